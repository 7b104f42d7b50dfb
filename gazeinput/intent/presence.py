"""Whether the player is there, looking at the screen, and awake."""

import math

from gazeinput.debounce import Debounce
from gazeinput.events import Point, Presence

ARRIVE_S, LEAVE_S, AWAY_S = 0.2, 1.0, 0.4  # a passer-by, a sneeze and a glance change nothing
SCREEN_MARGIN = 0.25  # of the screen: a point this far outside may still be our error
# Drowsiness is the share of recent time with both eyes shut (PERCLOS). Blinking alone makes about 5%.
DROWSY_SHARE = 0.2
AWAKE_SHARE = 0.12
DROWSY_MEMORY_S = 30.0


class PresenceWatch:
    def __init__(self) -> None:
        self._present = self._drowsy = False
        self._changing = Debounce()
        self._looked_s = self._time_s = -math.inf
        self._shut_share = 0.0

    def update(self, time_s: float, found: bool, point: Point | None, eyes_shut: bool) -> Presence:
        first = self._time_s == -math.inf
        if self._changing.reaches(ARRIVE_S if found else LEAVE_S, found != self._present, time_s) or first:
            self._present = found
            self._changing.restart()
        step_s = min(time_s - self._time_s, 0.2)
        self._time_s = time_s
        self._shut_share += (eyes_shut - self._shut_share) * step_s / DROWSY_MEMORY_S
        self._drowsy = self._shut_share > (AWAKE_SHARE if self._drowsy else DROWSY_SHARE)
        if point and max(abs(point.x - 0.5), abs(point.y - 0.5)) < 0.5 + SCREEN_MARGIN:
            self._looked_s = time_s
        if not self._present:
            return "absent"
        if time_s - self._looked_s > AWAY_S:
            return "away"
        return "drowsy" if self._drowsy else "looking"
