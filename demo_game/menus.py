"""Title, settings, calibration and results."""

from functools import partial

import pygame

from demo_game.buttons import HELP, Button, Buttons
from demo_game.heat_map import HeatMap
from demo_game.play import Lessons, Play
from demo_game.rules import Outing
from demo_game.sprites import sprite
from demo_game.stage import FAINT, GOLD, Screen, Stage
from demo_game.viewfinder import print_of
from gazeinput import commands
from gazeinput.events import Step
from gazeinput.pygame import CalibrationScreen, draw_text

MAX_CAMERAS = 5
PRINTS = 8


def start(stage: Stage) -> Screen:
    if not stage.file.saved.taught:
        return Lessons(stage, partial(start, stage))
    return Play(stage, partial(Results, stage))


class Menu:
    def __init__(
        self, stage: Stage, buttons: list[Button], span: tuple[float, float], columns: tuple[int, int]
    ) -> None:
        self.stage = stage
        self.buttons = Buttons(stage, buttons, span, columns)

    def update(self) -> Screen:
        return self.buttons.update() or self

    def draw(self, surface: pygame.Surface) -> None:
        stage = self.stage
        self.draw_backdrop(surface)
        stage.torch.draw(surface)
        self.buttons.draw(surface)
        stage.write(surface, stage.file.trouble or HELP, 0.035, 28, GOLD if stage.file.trouble else FAINT)

    def draw_backdrop(self, surface: pygame.Surface) -> None:
        self.stage.draw_scenery(surface)


class Title(Menu):
    def __init__(self, stage: Stage) -> None:
        best = stage.file.saved.best
        buttons = [
            Button("Settings", partial(Options, stage)),
            Button("Play", partial(start, stage), lambda: f"best {best[0]}" if best else ""),
            Button("Quit", partial(Farewell, stage)),
        ]
        super().__init__(stage, buttons, (0.66, 0.93), (3, 3))

    def draw_backdrop(self, surface: pygame.Surface) -> None:
        stage = self.stage
        layout = self.stage.layout
        stage.draw_scenery(surface)
        for kind, size, x in ("stag", 190, 0.2), ("fox", 110, 0.52), ("hare", 80, 0.81):
            image = sprite(kind, layout.px(size), x < 0.5)
            surface.blit(image, image.get_rect(midbottom=layout.at(x, 0.62)))
        stage.write(surface, "M O O N L I T", 0.27 if layout.upright else 0.21, 124)
        stage.write(surface, "Photograph the night with your eyes", 0.33 if layout.upright else 0.31, 36, GOLD)


class Farewell(Menu):
    def __init__(self, stage: Stage) -> None:
        buttons = [Button("Yes, quit", lambda: setattr(stage, "quit", True)), Button("Stay", partial(Title, stage))]
        super().__init__(stage, buttons, (0.2, 0.9), (2, 1))


class Options(Menu):
    def __init__(self, stage: Stage) -> None:
        saved = stage.file.saved

        def switch(label: str, name: str, off: str, on: str) -> Button:
            def flip() -> None:
                setattr(saved, name, not getattr(saved, name))
                stage.file.write()
                stage.bind_scope()

            return Button(label, flip, lambda: on if getattr(saved, name) else off)

        buttons = [
            Button("Calibrate", partial(Calibrating, stage, "quick"), lambda: "the lens and two dots"),
            Button("Fine-tune", partial(Calibrating, stage, "points"), lambda: "nine dots"),
            Button("Tune winks", partial(Calibrating, stage, "winks"), lambda: "if they are missed"),
            switch("Scope", "scope_stays", "up while you hold a wink", "a wink raises or lowers it"),
            switch("Sound", "sound", "off", "on"),
            Button("Lessons", lambda: Lessons(stage, partial(Title, stage)), lambda: "once more"),
            Button("Camera", partial(Cameras, stage), lambda: stage.gaze.status.source),
            Button("Back", partial(Title, stage), lambda: "C recentres, P pauses, F11 window"),
        ]
        super().__init__(stage, buttons, (0.06, 0.94), (3, 2))


class Cameras(Menu):
    def __init__(self, stage: Stage) -> None:
        stage.gaze.send(commands.ListCameras())
        self._listed: dict[int, str] = {}
        self._list(stage)

    def update(self) -> Screen:
        if self.stage.gaze.status.cameras != self._listed:
            self._list(self.stage)
        return super().update()

    def _list(self, stage: Stage) -> None:
        def camera(index: int, name: str) -> Button:
            return Button(
                name,
                lambda: stage.gaze.send(commands.UseCamera(index)),
                lambda: "in use" if stage.gaze.status.source == name else "",
            )

        self._listed = stage.gaze.status.cameras
        buttons = [camera(*entry) for entry in list(self._listed.items())[:MAX_CAMERAS]]
        buttons.append(Button("Back", partial(Options, stage), lambda: "" if self._listed else "no camera was found"))
        super().__init__(stage, buttons, (0.1, 0.9), (min(len(buttons), 3), 1))


class Calibrating:
    def __init__(self, stage: Stage, step: Step) -> None:
        self._stage = stage
        self._screen = CalibrationScreen(stage.gaze, step)

    def update(self) -> Screen:
        return Title(self._stage) if self._screen.update() else self

    def cancel(self) -> None:
        self._screen.cancel()

    def draw(self, surface: pygame.Surface) -> None:
        self._screen.draw(surface)


class Results(Menu):
    def __init__(self, stage: Stage, outing: Outing, heat: HeatMap) -> None:
        buttons = [Button("Again", partial(start, stage)), Button("Menu", partial(Title, stage))]
        super().__init__(stage, buttons, (0.75, 0.96), (2, 2))
        self.outing = outing
        self._heat = heat
        self._is_record = 0 < max(stage.file.saved.best, default=0) < outing.score
        self._page: pygame.Surface | None = None
        if outing.score:
            stage.file.add_score(outing.score)

    def draw_backdrop(self, surface: pygame.Surface) -> None:
        if self._page is None or self._page.get_size() != surface.get_size():
            self._page = self._drawn_page()
        surface.blit(self._page, (0, 0))

    def _drawn_page(self) -> pygame.Surface:
        stage = self.stage
        layout = self.stage.layout
        outing = self.outing
        page = pygame.Surface(layout.size).convert()
        stage.draw_scenery(page)
        where = layout.rect(0.05, 0.3, 0.47, 0.72)
        seen = pygame.transform.smoothscale(page, where.size)
        seen.blit(self._heat.picture(where.size), (0, 0))
        page.fill((17, 23, 52))
        stage.write(page, "The album is full" if outing.won else "Dawn came too soon", 0.11, 68)
        summary = f"{outing.score} points from {len(outing.album)} pictures" + ", a new best" * self._is_record
        stage.write(page, summary, 0.175, 36, GOLD)
        if stage.file.saved.best:
            stage.write(page, "Best: " + ",  ".join(map(str, stage.file.saved.best)), 0.22, 28, FAINT)
        page.blit(seen, where)
        pygame.draw.rect(page, FAINT, where, 1)
        album = layout.rect(0.53, 0.3, 0.95, 0.72)
        for title, box in ("Where you looked", where), ("Your best pictures", album):
            draw_text(page, title, (box.left, box.top - layout.px(6)), layout.px(28), FAINT, "bottomleft")
        columns = 2 if layout.upright else 4
        cell = pygame.Vector2(album.width / columns, album.height / (PRINTS / columns))
        for index, picture in enumerate(sorted(outing.album, key=lambda picture: -picture.points)[:PRINTS]):
            card = print_of(picture, int(0.92 * min(cell.x, cell.y / 1.22)))
            page.blit(card, (album.left + cell.x * (index % columns), album.top + cell.y * (index // columns)))
        return page
