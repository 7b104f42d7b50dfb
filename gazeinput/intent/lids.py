"""Each eye's lids against what is usual for this player, and which eyes can be trusted for gaze."""

import math
from collections import deque
from typing import NamedTuple

from gazeinput.events import SHUT
from gazeinput.observation import EyeReading, TrustedEyes

# The network's openness for a shut and for a fully open eye. In a poor picture it reads a shut eye as a slit, so
# in a level look a slit counts as shut. Eyes that look far down are slits, and open.
LEVEL_RANGE, DOWN_RANGE = (0.16, 1.0), (0.0, 0.78)
LEVEL_DEG, DOWN_DEG = -18.0, -32.0  # of the look's pitch; in between, the ranges are blended
# A wink narrows the open eye too. Beside an eye that is shut, one that is clearly wider is at least half open.
SURELY_SHUT, CLEARLY_WIDER, HALF_OPEN = 0.2, 0.12, 0.5
DOUBTED_DEG, NARROWED = 7.0, 0.65  # a narrowed eye that the network doubts this much is a slow blink, not a look down
FIRST_USUAL = (0.9, 0.8)  # the network's openness, and its gap in cm
LEAST_USUAL = (0.5, 0.35)
RISE_S, FALL_S = 1.5, 5.0  # the usual levels follow wider eyes quickly and narrower ones slowly
LEARN_ABOVE = 0.5  # nothing is learnt while either eye is less open, so a long wink never becomes usual
MOVING_LID, MOVING_S = 0.17, 0.1  # an eye this much less open than its most of that long ago is closing
SETTLE_S = 0.06  # after a blink, the eye is still rolling back
LONGEST_HOLD_S = 0.3  # lids that flicker for longer are not blinking, and the point must go on


class Lid(NamedTuple):
    """The levels are 0 when shut and 1 as usual."""

    openness: float  # looking down does not lower it, so it tells a shut eye
    gap: float  # looking down does, but it follows a lid's movement more closely
    looks_down: bool = False


LidPair = tuple[Lid | None, Lid | None]  # left and right; None for a hidden eye


class Lids:
    def __init__(self) -> None:
        self._usual = [FIRST_USUAL, FIRST_USUAL]
        self._recent: deque[tuple[float, LidPair]] = deque()
        self._moved_s = self._settled_s = -math.inf

    def update(self, time_s: float, eyes: tuple[EyeReading, EyeReading]) -> tuple[LidPair, TrustedEyes]:
        levels = _openness(*eyes), _openness(*eyes[::-1])
        left, right = (
            Lid(min(level / openness, 1.0), max(eye.gap_cm / gap_cm, 0.0), eye.look.pitch_deg < LEVEL_DEG)
            if eye.visible
            else None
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
            eye if steady and _shows_iris(eye, lid) else None for eye, lid in zip(eyes, (left, right), strict=True)
        ]
        return (left, right), (trusted[0], trusted[1])

    def _is_moving(self, side: int) -> bool:
        """One moving lid spoils both eyes' gaze, since the other lid goes along a little."""
        seen = [lid.openness for _, pair in self._recent if (lid := pair[side])]
        return len(seen) > 1 and max(seen) > SHUT and max(max(seen) - seen[-1], seen[-1] - seen[-2]) > MOVING_LID


def _openness(eye: EyeReading, other: EyeReading) -> float:
    down = min(max((eye.look.pitch_deg - LEVEL_DEG) / (DOWN_DEG - LEVEL_DEG), 0.0), 1.0)
    beside_shut = other.visible and other.openness < min(SURELY_SHUT, eye.openness - CLEARLY_WIDER)
    if beside_shut and down < 0.5:  # a lid that lags in a blink reads as looking far down
        return max(eye.openness, HALF_OPEN)
    shut, wide = (a + down * (b - a) for a, b in zip(LEVEL_RANGE, DOWN_RANGE, strict=True))
    return min(max((eye.openness - shut) / (wide - shut), 0.0), 1.0)


def _shows_iris(eye: EyeReading, lid: Lid | None) -> bool:
    return lid is not None and lid.openness >= (SHUT if eye.spread_deg < DOUBTED_DEG else NARROWED)


def _follow(usual: float, now: float, step_s: float) -> float:
    return usual + (now - usual) * step_s / (RISE_S if now > usual else FALL_S)
