"""Keyboard and mouse: as controls for actions, and as a stand-in for the eyes."""

from collections.abc import Collection, Iterable, Iterator

import pygame

from gazeinput.bus.commands import StandIn
from gazeinput.pygame.actions import Control
from gazeinput.pygame.window import Mapping

STAND_IN_HELP = "The mouse is your gaze.  Q or E: wink.  Both: shut eyes.  M: open mouth.  T: turn away."


class Devices:
    def __init__(self, keys: Collection[int]) -> None:
        self._keys = keys
        self._down: set[Control] = set()

    def changes(self, events: Iterable[pygame.event.Event]) -> Iterator[tuple[Control, bool]]:
        """Controls that went down or up. Only the events show a tap that is over within one frame."""
        keys, buttons = pygame.key.get_pressed() if self._keys else (), pygame.mouse.get_pressed()
        now: set[Control] = {("key", key) for key in self._keys if keys[key]}
        if any(buttons):
            now.update(("button", number) for number, down in enumerate(buttons, 1) if down)
        for event in events:
            if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
                tapped = ("key", event.key) if event.type == pygame.KEYDOWN else ("button", event.button)
                if tapped not in now and tapped not in self._down:
                    yield from ((tapped, True), (tapped, False))
        before, self._down = self._down, now
        for control in before ^ now:
            yield control, control in now


def stand_in(surface: Mapping) -> StandIn:
    keys = pygame.key.get_pressed()
    x, y = (min(max(value, -1.0), 2.0) for value in surface.to_fraction(*pygame.mouse.get_pos()))
    return StandIn(x, y, keys[pygame.K_q], keys[pygame.K_e], keys[pygame.K_m], keys[pygame.K_t])
