"""The window and the loop."""

from typing import Any

import pygame

from demo_game.menus import Calibrating, Title
from demo_game.stage import BINDINGS, Screen, Stage
from gazeinput.pygame import GazeInput, StatusBadge

FPS = 60
WINDOW_SHARE = 0.7  # of the screen, after F11


class Game:
    def __init__(self, gaze: GazeInput, size: tuple[int, int], seed: int | None = None) -> None:
        self.stage = Stage(gaze, size, seed)
        self.screen: Screen = Title(self.stage)
        self._badge = StatusBadge(gaze)
        self._offered_calibration = False

    def update(self, events: list[pygame.event.Event]) -> None:
        stage = self.stage
        gaze = self.stage.gaze
        screen = self.screen
        gaze.update(events)
        stage.update(events)
        if gaze.pressed("pause"):  # no toggle binding: that would turn the camera back on when the focus goes
            stage.paused = not stage.paused
            gaze.pause(stage.paused)
        if gaze.pressed("recentre"):
            gaze.recentre(stage.layout.at(0.5, 0.5))
        if gaze.needs_calibration and not self._offered_calibration and isinstance(screen, Title):
            self._offered_calibration = True
            self.screen = Calibrating(stage, "quick")
        elif gaze.pressed("back"):
            if isinstance(screen, Calibrating):
                screen.cancel()
            stage.quit = isinstance(screen, Title)
            self.screen = Title(stage)
        elif not stage.paused:
            self.screen = screen.update()
        if self.screen is not screen:
            stage.bind_scope()  # the wink that chose a button must not leave the scope up

    def draw(self, surface: pygame.Surface) -> None:
        if surface.get_size() != self.stage.layout.size:
            self.stage.resize(surface.get_size())
        self.screen.draw(surface)
        if self.stage.paused:
            self.stage.write(surface, "Paused, with the camera off. Press P to go on.", 0.42, 56)
        elif not isinstance(self.screen, Calibrating):
            self._badge.draw(surface)


def play(**tracker_options: Any) -> None:
    """Until the player quits. The options go to GazeInput."""
    with GazeInput(BINDINGS, mouse_fallback=True, **tracker_options) as gaze:
        pygame.display.set_caption("Moonlit")
        surface = _open_window(full_screen=True)  # gaze is only good to a few centimetres
        game = Game(gaze, surface.get_size())
        clock = pygame.time.Clock()
        while not game.stage.quit:
            events = pygame.event.get()
            game.update(events)
            game.draw(surface)
            pygame.display.flip()
            clock.tick(FPS)
            for event in events:
                game.stage.quit |= event.type == pygame.QUIT
                if event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
                    surface = _open_window(full_screen=not surface.get_flags() & pygame.FULLSCREEN)


def _open_window(full_screen: bool) -> pygame.Surface:
    width, height = pygame.display.get_desktop_sizes()[0]
    if full_screen:
        return pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
    return pygame.display.set_mode((WINDOW_SHARE * width, WINDOW_SHARE * height), pygame.RESIZABLE)
