"""Which thing the player is looking at, and choosing it by looking long enough."""

import math
from collections.abc import Iterable
from typing import Any

import pygame

from gazeinput.events import SHUT
from gazeinput.pygame.adapter import GazeInput

STICKINESS = 2.0  # another target must be this many times as likely to take over
EVIDENCE_S = 0.1
REACH_ERRORS = 1.5  # a target further than this many errors from the point is not looked at
FADE_RATE = 1.0  # a dwell that is broken off runs back as fast as it grew, so a stray moment costs little


class Picker:
    """The likeliest target, given the tracker's error. A target far smaller than that can be picked if it is alone."""

    def __init__(self, gaze: GazeInput, error_px: float | None = None) -> None:
        self.target: Any = None
        self._gaze, self._error_px = gaze, error_px
        self._belief: dict[int, float] = {}

    def update(self, targets: Iterable[Any]) -> Any:
        """Call once a frame with rects, or things with a `rect`: the same objects each time. Returns one, or None."""
        point, error_px = self._gaze.point, self._error_px or self._gaze.error_px
        share, belief, within = 1 - math.exp(-self._gaze.elapsed_s / EVIDENCE_S), {}, []
        for target in targets if point else ():
            rect, place = pygame.Rect(getattr(target, "rect", target)), pygame.Vector2(point or (0, 0))
            nearest = (min(max(place.x, rect.left), rect.right), min(max(place.y, rect.top), rect.bottom))
            outside = place.distance_to(nearest) / error_px
            # Nearness to the middle only settles overlaps.
            likelihood = math.exp(-(outside**2)) / (1 + place.distance_to(rect.center) / (2 * error_px))
            old = self._belief.get(id(target), 0.0)
            belief[id(target)] = old + share * (likelihood - old)
            if outside < REACH_ERRORS:
                within.append(target)
        self._belief, current = belief, self.target
        self.target = max(within, key=lambda t: belief[id(t)] * (STICKINESS if t is current else 1), default=None)
        return self.target


class Dwell:
    """Choose a target by looking at it for `seconds`. Blinks do not break it; to repeat it, look away first."""

    def __init__(self, gaze: GazeInput, seconds: float = 1.0, error_px: float | None = None) -> None:
        self.seconds = seconds
        self.target: Any = None  # what `progress` belongs to
        self.progress = 0.0  # from 0 to 1
        self._gaze, self._picker = gaze, Picker(gaze, error_px)
        self._spent: Any = None
        self._earned: dict[int, tuple[Any, float]] = {}  # by id, since rects cannot be hashed

    def update(self, targets: Iterable[Any]) -> Any:
        """Call once a frame, as Picker.update. Returns a target on the frame that it is chosen, else None."""
        sample, step = self._gaze.sample, self._gaze.elapsed_s / self.seconds
        looked_at = self._picker.update(targets)
        self._spent = self._spent if looked_at is self._spent else None
        if looked_at is self._spent or "eyes_shut" in sample.held:
            looked_at = None
        earned = self._earned.get(id(looked_at), (None, 0.0))[1] + step
        self._earned = {key: (t, p - FADE_RATE * step) for key, (t, p) in self._earned.items() if p > FADE_RATE * step}
        if looked_at is not None:
            self._earned[id(looked_at)] = (looked_at, min(earned, 1.0))
        self.target, self.progress = self._earned.get(id(self.target if looked_at is None else looked_at), (None, 0.0))
        if self.progress < 1 or max(level or 0 for level in sample.openness) < SHUT:  # shut eyes choose nothing
            return None
        self._spent, self.target, self.progress, self._earned = looked_at, None, 0.0, {}
        return looked_at
