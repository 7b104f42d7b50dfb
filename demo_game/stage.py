"""What every screen shares: the gaze, the layout, what is saved, the scenery and the sounds."""

import random
from functools import lru_cache
from typing import Protocol

import pygame

from demo_game.layout import Layout
from demo_game.saved import SaveFile
from demo_game.scenery import Scenery
from demo_game.sprites import Colour
from gazeinput.pygame import Binding, GazeInput, Parallax, Spotlight, draw_text, tones

INK = (240, 242, 250)
FAINT = (164, 172, 204)
GOLD = (255, 208, 92)
PANEL = (13, 18, 40)
EDGE = (70, 82, 130)
WINKS = ("wink_left", "wink_right")
SCOPE = Binding(gestures=(*WINKS, "mouth_open"), keys=("space",), buttons=("right",), pad_buttons=("lefttrigger",))
BINDINGS = {
    "scope": SCOPE,
    # Looking never chooses: that takes a gesture which nobody makes by chance.
    "choose": Binding(gestures=(*WINKS, "eyes_shut"), hold_s=0.25, keys=("return",), pad_buttons=("a",)),
    "click": Binding(buttons=("left",)),
    "back": Binding(keys=("escape",), pad_buttons=("b",)),
    "recentre": Binding(keys=("c",)),
    "pause": Binding(keys=("p",), pad_buttons=("start",)),
}
SOUNDS = {
    "choose": ([587, 880], 0.06),
    "picture": ([784, 988, 1319], 0.06),
    "spoilt": ([233, 220], 0.07),
    "stag": ([523, 659, 784, 1047], 0.09),
    "scope": ([440, 554], 0.03),
    "night": ([392, 494, 587, 784], 0.14),
    "lost": ([392, 349, 294], 0.2),
}


class Stage:
    def __init__(self, gaze: GazeInput, size: tuple[int, int], seed: int | None = None) -> None:
        self.gaze = gaze
        self.file = SaveFile()
        self.rng = random.Random(seed)
        self.events: list[pygame.event.Event] = []  # this frame's
        self.time_s = 0.0
        self.paused = self.quit = False
        self._parallax = Parallax(gaze)
        self._sounds = {name: tones(*notes) for name, notes in SOUNDS.items()}
        self.resize(size)
        self.bind_scope()

    def resize(self, size: tuple[int, int]) -> None:
        self.layout = Layout(*size)
        self.torch = Spotlight(self.gaze, self.layout.px(230), (44, 42, 30))

    def bind_scope(self) -> None:
        self.gaze.bind("scope", SCOPE.with_changes(mode="toggle" if self.file.saved.scope_stays else "hold"))

    def update(self, events: list[pygame.event.Event]) -> None:
        self.events = events
        self.time_s += self.gaze.elapsed_s
        self._parallax.update()
        self.torch.update()

    def draw_scenery(self, surface: pygame.Surface) -> None:
        _scenery(self.layout).draw(surface, self._parallax.offset_cm, self.time_s)

    def write(self, surface: pygame.Surface, text: str, y: float, size: int, colour: Colour = INK) -> None:
        """A centred line, at a fraction of the height and in design pixels."""
        draw_text(surface, text, self.layout.at(0.5, y), self.layout.px(size), colour)

    def play(self, name: str) -> None:
        if self.file.saved.sound and (sound := self._sounds[name]):
            sound.play()


class Screen(Protocol):
    def update(self) -> "Screen":
        """Gives the screen to show next: itself, to stay."""

    def draw(self, surface: pygame.Surface) -> None: ...


@lru_cache(maxsize=16)
def panel(size: tuple[int, int], border: Colour = EDGE, border_px: int = 2) -> pygame.Surface:
    surface = pygame.Surface(size, pygame.SRCALPHA)
    radius_px = min(size) // 7
    pygame.draw.rect(surface, (*PANEL, 215), surface.get_rect(), border_radius=radius_px)
    pygame.draw.rect(surface, border, surface.get_rect(), border_px, border_radius=radius_px)
    return surface


_scenery = lru_cache(maxsize=1)(Scenery)
