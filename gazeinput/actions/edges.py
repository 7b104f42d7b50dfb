"""Looking toward the screen's edges: as a push for a view, and as gestures that can hold a key."""

import math
from typing import Literal

from gazeinput.debounce import Debounce
from gazeinput.events import Gesture, Point, Sample

ZONES = ("look_left", "look_right", "look_up", "look_down")
ENTER_S = 0.15  # a glance does not enter a zone
STICKY = 0.05  # of the screen: a zone is this much wider to leave than to enter
ELSEWHERE = 0.35  # a point this far off the screen is a look at something else


def push(value: float, dead_zone: float) -> float:
    """From -1 to 1, for a value that is 0 in the middle and ±1 at the edges. It is 0 within the dead zone."""
    return math.copysign(min(max(abs(value) - dead_zone, 0) / (1 - dead_zone), 1), value)


def attended_point(sample: Sample) -> Point | None:
    """None also while the eyes are shut, or look well away from the screen."""
    point = sample.point
    if point is None or "eyes_shut" in sample.held or max(abs(point.x - 0.5), abs(point.y - 0.5)) > 0.5 + ELSEWHERE:
        return None
    return point


class Zones:
    """`width` is the share of the screen that each edge's zone takes."""

    def __init__(self, width: float) -> None:
        self._width = width
        self._held: set[str] = set()
        self._entering = {name: Debounce() for name in ZONES}

    def update(self, sample: Sample) -> list[Gesture]:
        point = attended_point(sample)
        gestures = []
        from_edges = (point.x, 1 - point.x, point.y, 1 - point.y) if point else (math.inf,) * len(ZONES)
        for name, distance in zip(ZONES, from_edges, strict=True):
            was_held = name in self._held
            is_inside = distance < self._width + STICKY * was_held
            if self._entering[name].reaches(ENTER_S, is_inside, sample.time_s) != was_held:
                self._held ^= {name}
                phase: Literal["start", "end"] = "end" if was_held else "start"
                gestures.append(Gesture(name=name, phase=phase, frame=sample.frame, time_s=sample.time_s))
        return gestures
