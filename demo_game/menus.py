"""Title, settings, calibration and results."""

import pygame

from demo_game.animals import sprite
from demo_game.buttons import Button, Buttons
from demo_game.heat_map import HeatMap
from demo_game.play import Play, Tutorial
from demo_game.rules import Outing
from demo_game.scenery import SIZE, WIDTH
from demo_game.stage import FAINT, GOLD, INK, Screen, Stage
from demo_game.viewfinder import print_of
from gazeinput.events import Step
from gazeinput.pygame import CalibrationScreen, CameraPicker, draw_text

COLUMNS = (230, 640, 1050)
MAP = pygame.Rect(60, 190, 560, 315)


def start(stage: Stage) -> Screen:
    if not stage.taught:
        return Tutorial(stage, lambda: start(stage))
    return Play(stage, lambda outing, heat: Results(stage, outing, heat))


class Menu:
    def __init__(self, stage: Stage, *buttons: Button) -> None:
        self.stage, self.buttons = stage, Buttons(stage, *buttons)

    def update(self) -> Screen:
        return self.buttons.update() or self

    def draw(self, surface: pygame.Surface) -> None:
        self.stage.draw_scenery(surface)
        self.stage.torch.draw(surface)
        self.buttons.draw(surface)


class Title(Menu):
    def __init__(self, stage: Stage) -> None:
        super().__init__(
            stage,
            Button("Settings", (COLUMNS[0], 590), lambda: Options(stage)),
            Button(
                "Play",
                (COLUMNS[1], 590),
                lambda: start(stage),
                lambda: f"best {stage.best}" if stage.best else "look here",
            ),
            Button("Quit", (COLUMNS[2], 590), lambda: Farewell(stage)),
        )

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        for kind, size, feet in ("stag", 190, (250, 490)), ("fox", 110, (660, 490)), ("hare", 80, (1040, 490)):
            image = sprite(kind, size, feet[0] < WIDTH / 2)
            surface.blit(image, image.get_rect(midbottom=feet))
        draw_text(surface, "M O O N L I T", (WIDTH / 2, 150), 124, INK)
        draw_text(surface, "Photograph the night with your eyes", (WIDTH / 2, 222), 36, GOLD)


class Farewell(Menu):
    """A stray look must not end the game, so this asks again, at the other side."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(
            stage,
            Button("Yes, quit", (COLUMNS[0], 400), lambda: setattr(stage, "quit", True)),
            Button("Stay", (COLUMNS[2], 400), lambda: Title(stage)),
        )


class Options(Menu):
    def __init__(self, stage: Stage) -> None:
        def switch(label: str, centre: tuple[int, int], name: str, off: str, on: str) -> Button:
            return Button(
                label,
                centre,
                lambda: setattr(stage.settings, name, not getattr(stage.settings, name)),
                lambda: on if getattr(stage.settings, name) else off,
            )

        super().__init__(
            stage,
            Button("Calibrate", (COLUMNS[0], 90), lambda: Calibrating(stage, "quick"), lambda: "the lens and two dots"),
            Button("Fine-tune", (COLUMNS[1], 90), lambda: Calibrating(stage, "points"), lambda: "nine dots"),
            Button("Tune winks", (COLUMNS[2], 90), lambda: Calibrating(stage, "winks"), lambda: "if they are missed"),
            switch("Scope", (COLUMNS[0], 345), "scope_stays", "hold a wink", "wink or open mouth: on, off"),
            switch("Dwell", (COLUMNS[1], 345), "slow_dwell", "quick", "slow"),
            switch("Sound", (COLUMNS[2], 345), "sound", "off", "on"),
            Button("Camera", (COLUMNS[0], 600), lambda: Cameras(stage), lambda: stage.gaze.status.source[:26]),
            Button("Back", (COLUMNS[2], 600), lambda: Title(stage)),
        )

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        for row, line in enumerate(("C   recentre on the middle", "P   pause, camera off", "F11   full screen")):
            draw_text(surface, line, (WIDTH / 2, 500 + 30 * row), 28, FAINT)


class Calibrating:
    def __init__(self, stage: Stage, step: Step) -> None:
        self._stage, self._screen = stage, CalibrationScreen(stage.gaze, step)

    def update(self) -> Screen:
        return Title(self._stage) if self._screen.update() else self

    def cancel(self) -> None:
        self._screen.cancel()

    def draw(self, surface: pygame.Surface) -> None:
        self._screen.draw(surface)


class Cameras(Menu):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage, Button("Back", (COLUMNS[1], 600), lambda: Options(stage)))
        self._picker = CameraPicker(stage.gaze)

    def update(self) -> Screen:
        return Options(self.stage) if any(map(self._picker.handle, self.stage.events)) else super().update()

    def draw(self, surface: pygame.Surface) -> None:
        self._picker.draw(surface)
        self.buttons.draw(surface)


class Results(Menu):
    def __init__(self, stage: Stage, outing: Outing, heat: HeatMap) -> None:
        super().__init__(
            stage, Button("Again", (340, 610), lambda: start(stage)), Button("Menu", (940, 610), lambda: Title(stage))
        )
        self.outing, self._record = outing, 0 < stage.best < outing.score
        stage.best = max(stage.best, outing.score)
        scene = pygame.Surface(SIZE)
        stage.draw_scenery(scene)
        self._map = pygame.transform.smoothscale(scene, MAP.size)
        self._map.blit(heat.picture(MAP.size), (0, 0))
        self._prints = [print_of(p) for p in sorted(outing.album, key=lambda picture: -picture.points)[:8]]

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill((17, 23, 52))
        self.stage.torch.draw(surface)
        self.buttons.draw(surface)
        outing = self.outing
        draw_text(surface, "The album is full" if outing.won else "Dawn came too soon", (WIDTH / 2, 58), 72, INK)
        summary = f"{outing.score} points from {len(outing.album)} pictures" + ", a new best" * self._record
        draw_text(surface, summary, (WIDTH / 2, 112), 36, GOLD)
        draw_text(surface, "Where you looked", (MAP.left, 168), 28, FAINT, "midleft")
        surface.blit(self._map, MAP)
        pygame.draw.rect(surface, FAINT, MAP, 1)
        draw_text(surface, "Your best pictures", (680, 168), 28, FAINT, "midleft")
        for index, card in enumerate(self._prints):
            surface.blit(card, (680 + 142 * (index % 4), MAP.top + 179 * (index // 4)))
