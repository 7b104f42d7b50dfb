"""Which thing the player is looking at, and choosing it by looking long enough."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gazeinput.actions.targets import Box, box_of, is_same
from gazeinput.actions.view import GazeView
from gazeinput.easing import eased_share
from gazeinput.events import SHUT

STICKINESS = 2.0  # another target must be this many times as likely to take over
EVIDENCE_S = 0.1
FADE_RATE = 1.0  # a dwell that is broken off runs back as fast as it grew, so a stray moment costs little


@dataclass(eq=False)
class _Track:
    """One target from frame to frame, even if the game makes its rect anew each time."""

    target: Any
    box: Box
    belief: float = 0.0
    progress: float = 0.0  # of a dwell


class Picker:
    """The likeliest target within the player's error of the point. It may be far smaller than that, if it is alone.

    `error_px` is in the game's pixels, and defaults to the tracker's own figure.
    """

    def __init__(self, gaze: GazeView, error_px: float | None = None) -> None:
        self._gaze = gaze
        self._error_px = error_px
        self._tracks: list[_Track] = []
        self._picked: _Track | None = None

    @property
    def target(self) -> Any:
        """What `update` last gave."""
        return self._picked.target if self._picked else None

    def update(self, targets: Iterable[Any]) -> Any:
        """Call once a frame. Gives one of the targets, or None.

        A target is a rect, a sprite or anything else with a `rect`, a pygame-menu widget, or a Pygame Zero actor.
        Raises GazeInputError for anything else.
        """
        point = self._gaze.point
        error_px = self._error_px or self._gaze.error_px
        share = eased_share(self._gaze.elapsed_s, EVIDENCE_S)
        earlier = self._tracks
        self._tracks = []
        in_reach = []
        present = [(target, box) for target in targets if (box := box_of(target))]
        identities = {id(target) for target, _ in present}
        for target, box in present:
            track = _continued(earlier, target, box, identities)
            likelihood = 0.0
            if point and (outside := box.distance(point) / error_px) <= 1:
                in_reach.append(track)
                # Nearness to the middle only settles overlaps.
                likelihood = math.exp(-(outside**2)) / (1 + math.dist(point, box.centre) / (2 * error_px))
            track.belief += share * (likelihood - track.belief)
            if likelihood or track.progress:
                self._tracks.append(track)
        before = self._picked
        self._picked = max(in_reach, key=lambda t: t.belief * (STICKINESS if t is before else 1), default=None)
        return self.target


class Dwell(Picker):
    """Choose a target by looking at it for `seconds`. Blinks do not break it; to repeat it, look away first."""

    def __init__(self, gaze: GazeView, seconds: float = 1.0, error_px: float | None = None) -> None:
        super().__init__(gaze, error_px)
        self.seconds = seconds
        self._shown: _Track | None = None
        self._spent: _Track | None = None

    @property
    def target(self) -> Any:
        """What `progress` belongs to."""
        return self._shown.target if self._shown else None

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return self._shown.progress if self._shown else 0.0

    def update(self, targets: Iterable[Any]) -> Any:
        """Call once a frame, as Picker.update. Gives a target on the frame that it is chosen, else None."""
        super().update(targets)
        sample = self._gaze.sample
        step = self._gaze.elapsed_s / self.seconds
        self._spent = self._spent if self._picked is self._spent else None
        looked_at = None if self._spent or "eyes_shut" in sample.held else self._picked
        for track in self._tracks:
            change = step if track is looked_at else -FADE_RATE * step
            track.progress = min(max(track.progress + change, 0.0), 1.0)
        fading = self._shown if self._shown in self._tracks and self.progress else None
        self._shown = looked_at or fading
        if not looked_at or looked_at.progress < 1 or max(level or 0 for level in sample.openness) < SHUT:
            return None
        for track in self._tracks:
            track.progress = 0.0
        self._spent = looked_at
        self._shown = None
        return looked_at.target


def _continued(earlier: list[_Track], target: Any, box: Box, present: set[int]) -> _Track:
    """Takes its track out of `earlier`, or begins one."""
    for track in earlier:
        rebuilt = id(track.target) not in present and is_same(track.target, track.box, target, box)
        if track.target is target or rebuilt:
            earlier.remove(track)
            track.target = target
            track.box = box
            return track
    return _Track(target, box)
