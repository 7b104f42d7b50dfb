"""The window and the loop."""

from typing import Any

import pygame

from demo_game.menus import Calibrating, Title
from demo_game.scenery import SIZE
from demo_game.stage import BINDINGS, Screen, Stage
from gazeinput.pygame import GazeInput, StatusBadge, draw_text

FPS = 60


class Game:
    def __init__(self, gaze: GazeInput, seed: int | None = None) -> None:
        self.stage = Stage(gaze, seed)
        self.screen: Screen = Title(self.stage)
        self._badge, self._offered_calibration = StatusBadge(gaze), False

    def update(self, events: list[pygame.event.Event]) -> None:
        stage, gaze = self.stage, self.stage.gaze
        gaze.update(events)
        stage.update(events)
        if gaze.pressed("pause"):  # no toggle binding: that would turn the camera back on when the focus goes
            stage.paused = not stage.paused
            gaze.pause(stage.paused)
        if gaze.pressed("recentre"):
            gaze.recentre(pygame.Vector2(SIZE) / 2)
        if gaze.needs_calibration and not self._offered_calibration and isinstance(self.screen, Title):
            self._offered_calibration, self.screen = True, Calibrating(stage, "quick")
        if gaze.pressed("back"):
            if isinstance(self.screen, Calibrating):
                self.screen.cancel()
            stage.quit, self.screen = isinstance(self.screen, Title), Title(stage)
        if not stage.paused:
            self.screen = self.screen.update()

    def draw(self, surface: pygame.Surface) -> None:
        self.screen.draw(surface)
        if self.stage.paused:
            draw_text(surface, "Paused, with the camera off. Press P to go on.", surface.get_rect().center, 56)
        elif not isinstance(self.screen, Calibrating):
            self._badge.draw(surface)


def play(**tracker_options: Any) -> None:
    """Until the player quits. The options go to GazeInput."""
    with GazeInput(BINDINGS, mouse_fallback=True, **tracker_options) as gaze:
        # Full screen, because gaze is only good to a few centimetres.
        surface = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE | pygame.FULLSCREEN)
        pygame.display.set_caption("Moonlit")
        game, clock = Game(gaze), pygame.time.Clock()
        while not game.stage.quit:
            events = pygame.event.get()
            game.update(events)
            game.draw(surface)
            pygame.display.flip()
            clock.tick(FPS)
            for event in events:
                game.stage.quit |= event.type == pygame.QUIT
                if event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
                    pygame.display.toggle_fullscreen()
