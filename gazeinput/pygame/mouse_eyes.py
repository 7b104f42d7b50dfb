"""Mouse and keys in place of the eyes: for a tracker whose source is the mouse, and while there is no camera."""

import pygame

from gazeinput.bus.commands import StandIn
from gazeinput.bus.link import Link
from gazeinput.bus.stand_in import StandInEyes
from gazeinput.config import MOUSE
from gazeinput.events import Result
from gazeinput.pygame import devices
from gazeinput.pygame.window import ScreenRect

REPEAT_S = 0.1


class MouseEyes:
    def __init__(self, link: Link, fallback: StandInEyes | None) -> None:
        self.in_use = False
        self._link = link
        self._fallback = fallback
        self._said = StandIn()
        self._said_s = 0.0

    def update(self, result: Result, surface: ScreenRect, now_s: float) -> Result:
        """The tracker's result, or one in its place."""
        was_in_use = self.in_use
        if self._link.status.source == MOUSE and not self._link.has_no_camera:
            self.in_use = True
            eyes = devices.stand_in(surface)
            if pygame.key.get_focused() and (eyes != self._said or now_s - self._said_s > REPEAT_S):
                self._said = eyes
                self._said_s = now_s
                self._link.send(eyes)
            return result
        still_none = was_in_use and result.sample.reason in ("no_camera", "no_tracker")  # as during each new try
        self.in_use = bool(self._fallback) and (still_none or self._link.has_no_camera)
        if not self._fallback or not (self.in_use or was_in_use):
            return result
        sample, gestures = self._fallback.result(now_s, devices.stand_in(surface) if self.in_use else None)
        return Result(sample, result.gestures + gestures)
