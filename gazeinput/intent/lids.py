"""Each eye's lids against what is usual for this player, and which eyes can be trusted for gaze."""

import math
from collections import deque
from typing import NamedTuple

from gazeinput.events import SHUT
from gazeinput.observation import EyeReading, TrustedEyes

# In a poor picture, the network reads a shut eye as a slit. So this much openness does not count, unless the eyes
# look far enough down to narrow that much: not at all above the first pitch, and fully below the second.
SLIT, LOOKING_DOWN_DEG = 0.16, (-18.0, -28.0)
# A wink narrows the open eye too. Beside an eye that is shut, one that is clearly wider is at least half open.
SURELY_SHUT, CLEARLY_WIDER, HALF_OPEN = 0.2, 0.12, 0.5
FIRST_USUAL = (0.9, 0.8)  # the network's openness, and its gap in cm
LEAST_USUAL = (0.5, 0.35)
RISE_S, FALL_S = 1.5, 5.0  # the usual levels follow wider eyes quickly and narrower ones slowly
LEARN_ABOVE = 0.5  # nothing is learnt while either eye is less open, so a long wink never becomes usual
MOVING_LID, MOVING_S = 0.17, 0.1  # an eye this much less open than its most of that long ago is closing
SETTLE_S = 0.06  # after a blink, the eye is still rolling back
LONGEST_HOLD_S = 0.3  # lids that flicker for longer are not blinking, and the point must go on


class Lid(NamedTuple):
    """Both are 0 when shut and 1 as usual."""

    openness: float  # looking down does not lower it, so it tells a shut eye
    gap: float  # looking down does, but it follows a lid's movement more closely


LidPair = tuple[Lid | None, Lid | None]  # left and right; None for a hidden eye


class Lids:
    def __init__(self) -> None:
        self._usual = [FIRST_USUAL, FIRST_USUAL]
        self._recent: deque[tuple[float, LidPair]] = deque()
        self._moved_s = self._settled_s = -math.inf

    def update(self, time_s: float, eyes: tuple[EyeReading, EyeReading]) -> tuple[LidPair, TrustedEyes]:
        levels = _openness(*eyes), _openness(*eyes[::-1])
        left, right = (
            Lid(min(level / openness, 1.0), max(eye.gap_cm / gap_cm, 0.0)) if eye.visible else None
            for eye, level, (openness, gap_cm) in zip(eyes, levels, self._usual, strict=True)
        )
        if self._recent and all(lid is None or lid.openness > LEARN_ABOVE for lid in (left, right)):
            step_s = min(time_s - self._recent[-1][0], 0.2)
            for side, eye in enumerate(eyes):
                if eye.visible:
                    openness, gap_cm = self._usual[side]
                    self._usual[side] = (
                        max(_follow(openness, levels[side], step_s), LEAST_USUAL[0]),
                        max(_follow(gap_cm, eye.gap_cm, step_s), LEAST_USUAL[1]),
                    )
        self._recent.append((time_s, (left, right)))
        while len(self._recent) > 2 and time_s - self._recent[0][0] > MOVING_S:
            self._recent.popleft()
        if self._is_moving(0) or self._is_moving(1):
            self._moved_s = time_s
        settled = time_s - self._moved_s > SETTLE_S
        if settled or not any(lid and lid.openness >= SHUT for lid in (left, right)):
            self._settled_s = time_s
        steady = settled or time_s - self._settled_s > LONGEST_HOLD_S
        trusted = [
            eye if steady and lid and lid.openness >= SHUT else None
            for eye, lid in zip(eyes, (left, right), strict=True)
        ]
        return (left, right), (trusted[0], trusted[1])

    def _is_moving(self, side: int) -> bool:
        """One moving lid spoils both eyes' gaze, since the other lid goes along a little."""
        seen = [lid.openness for _, pair in self._recent if (lid := pair[side])]
        return len(seen) > 1 and max(seen) > SHUT and max(max(seen) - seen[-1], seen[-1] - seen[-2]) > MOVING_LID


def _openness(eye: EyeReading, other: EyeReading) -> float:
    if other.visible and other.openness < SURELY_SHUT and eye.openness > other.openness + CLEARLY_WIDER:
        return max(eye.openness, HALF_OPEN)
    level_deg, down_deg = LOOKING_DOWN_DEG
    slit = SLIT * min(max((eye.look.pitch_deg - down_deg) / (level_deg - down_deg), 0.0), 1.0)
    return max((eye.openness - slit) / (1 - slit), 0.0)


def _follow(usual: float, now: float, step_s: float) -> float:
    return usual + (now - usual) * step_s / (RISE_S if now > usual else FALL_S)
