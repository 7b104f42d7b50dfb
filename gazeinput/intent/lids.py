"""Each eye's openness against what is usual for this player, and which eyes can be trusted for gaze."""

import math
from collections import deque

from gazeinput.observation import EyeReading, TrustedEyes

Openness = tuple[float | None, float | None]  # left and right; None for a hidden eye

FIRST_USUAL, LEAST_USUAL = 0.9, 0.5  # on the network's scale
RISE_S, FALL_S = 1.0, 8.0  # the usual level follows wider eyes quickly and narrower ones slowly
LEARN_ABOVE = 0.5  # nothing is learnt while either eye is lower, so a long wink never becomes usual
TRUST_ABOVE = 0.3  # below this the iris is hidden
MOVING_LID, MOVING_S = 0.2, 0.15  # a lid this far under its highest of that long ago is closing
SETTLE_S = 0.06  # after a blink, the eye is still rolling back


class Lids:
    def __init__(self) -> None:
        self._usual = [FIRST_USUAL, FIRST_USUAL]
        self._recent: deque[tuple[float, Openness]] = deque()
        self._doubted_s = [-math.inf, -math.inf]

    def update(self, time_s: float, eyes: tuple[EyeReading, EyeReading]) -> tuple[Openness, TrustedEyes]:
        left, right = (
            min(max(eye.openness / usual, 0.0), 1.0) if eye.visible else None
            for eye, usual in zip(eyes, self._usual, strict=True)
        )
        openness = (left, right)
        step_s = min(time_s - self._recent[-1][0], 0.2) if self._recent else 0.0
        if all(level is None or level > LEARN_ABOVE for level in openness):
            for side, eye in enumerate(eyes):
                change = (eye.openness - self._usual[side]) * eye.visible
                self._usual[side] = max(self._usual[side] + change * step_s / (RISE_S if change > 0 else FALL_S), LEAST_USUAL)
        self._recent.append((time_s, openness))
        while time_s - self._recent[0][0] > MOVING_S:
            self._recent.popleft()
        return openness, (eyes[0] if self._trust(time_s, 0) else None, eyes[1] if self._trust(time_s, 1) else None)

    def _trust(self, time_s: float, side: int) -> bool:
        levels = [openness[side] or 0.0 for _, openness in self._recent]
        now = levels[-1]
        opening = len(levels) > 1 and now - levels[-2] > MOVING_LID
        if now < TRUST_ABOVE or max(levels) - now > MOVING_LID or opening:
            self._doubted_s[side] = time_s
        return time_s - self._doubted_s[side] > SETTLE_S
