"""What every screen shares: the gaze, the settings, the scenery and the sounds."""

import random
from dataclasses import dataclass
from typing import Protocol

import pygame

from demo_game.scenery import Scenery
from gazeinput.pygame import Binding, GazeInput, Parallax, Spotlight, tones

INK, FAINT, GOLD, PANEL = (240, 242, 250), (164, 172, 204), (255, 208, 92), (13, 18, 40)
WINKS = ("wink_left", "wink_right")
BINDINGS = {
    "scope": Binding(gestures=WINKS, keys=("space",), buttons=("right",)),
    "scope_switch": Binding(gestures=(*WINKS, "mouth_open"), keys=("space",), buttons=("right",), mode="toggle"),
    "choose": Binding(keys=("return",), buttons=("left",)),
    "back": Binding(keys=("escape",)),
    "recentre": Binding(keys=("c",)),
    "pause": Binding(keys=("p",)),
}
SOUNDS = {
    "choose": ([587, 880], 0.06),
    "picture": ([1568, 1175], 0.04),
    "close_up": ([784, 988, 1319], 0.06),
    "arrival": ([330], 0.08),
    "scope": ([440, 554], 0.03),
    "night": ([392, 494, 587, 784], 0.14),
    "lost": ([392, 349, 294], 0.2),
}


@dataclass
class Settings:
    scope_stays: bool = False  # a wink switches the scope, for players who cannot hold one
    slow_dwell: bool = False
    sound: bool = True


class Stage:
    def __init__(self, gaze: GazeInput, seed: int | None = None) -> None:
        self.gaze, self.settings, self.rng = gaze, Settings(), random.Random(seed)
        self.events: list[pygame.event.Event] = []  # this frame's
        self.time_s, self.best = 0.0, 0
        self.taught = self.paused = self.quit = False
        self.torch = Spotlight(gaze, 230, (44, 42, 30))
        self._scenery, self._parallax = Scenery(), Parallax(gaze)
        self._sounds = {name: tones(*notes) for name, notes in SOUNDS.items()}

    def update(self, events: list[pygame.event.Event]) -> None:
        self.events, self.time_s = events, self.time_s + self.gaze.elapsed_s
        self._parallax.update()
        self.torch.update()

    def draw_scenery(self, surface: pygame.Surface) -> None:
        self._scenery.draw(surface, self._parallax.offset_cm, self.time_s)

    def play(self, name: str) -> None:
        if self.settings.sound and (sound := self._sounds[name]):
            sound.play()


class Screen(Protocol):
    def update(self) -> "Screen":
        """Returns the screen to show next: itself, to stay."""

    def draw(self, surface: pygame.Surface) -> None: ...


def panel(size: tuple[int, int], border: tuple[int, int, int] = (70, 82, 130)) -> pygame.Surface:
    surface = pygame.Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(surface, (*PANEL, 215), surface.get_rect(), border_radius=18)
    pygame.draw.rect(surface, border, surface.get_rect(), 2, border_radius=18)
    return surface
