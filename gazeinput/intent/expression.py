"""Mouth, smile and brow levels, against the player's own resting face."""

from typing import NamedTuple

from gazeinput.observation import FaceLevels

MOUTH_GAP_CM = (0.3, 2.8)  # from lips that just part to a jaw dropped wide
# The mesh takes a dark thing before the lips for an open mouth. So the mouth is no more open than the jaw has dropped.
JAW_DROP_CM = (-0.25, 1.35)  # as the mesh reads it, which is about half of the true drop
SPEAKING_JAW = 0.6  # of that. A drop beyond speech adds to the lips, which read too narrow under a lowered head.
JAW_SHUT_S = 0.4  # the resting jaw is learnt this quickly with the lips together,
JAW_AJAR_S = 4.0  # this slowly with them apart,
AJAR = 0.5  # and not at all from a mouth that is more open
SMILE_CM = 1.2  # a full smile's widening
BROW_CM = 0.4  # a full raise or frown
RESTING_WIDTH_CM, RESTING_BROW_CM = 5.0, 1.6  # of a usual face, until the player's is known
KNOWN_S = 3.0
RESTING_S = 60.0  # the longest that the resting face is averaged over


class Expression(NamedTuple):
    mouth_open: float
    smile: float
    brow: float
    rest_is_known: bool = True  # until then, a wide mouth or high brows may be just this player's face


class ExpressionMeter:
    def __init__(self) -> None:
        self._width_cm = RESTING_WIDTH_CM
        self._brow_cm = RESTING_BROW_CM
        self._time_s: float | None = None
        self._known_s = 0.5
        self._jaw_cm: float | None = None

    def update(self, time_s: float, levels: FaceLevels) -> Expression:
        step_s = 0.0 if self._time_s is None else min(time_s - self._time_s, 0.2)
        self._time_s = time_s
        self._known_s = min(self._known_s + step_s, RESTING_S)
        wider = levels.mouth_width_cm - self._width_cm
        higher = levels.brow_height_cm - self._brow_cm
        is_known = self._known_s > KNOWN_S
        share, slower = step_s / self._known_s, 0.3 if is_known else 1  # a smile or a raise is no resting face
        self._width_cm += wider * share * (slower if wider > 0 else 1)
        self._brow_cm += higher * share * (slower if higher > BROW_CM / 2 else 1)
        mouth_open = self._mouth_open(step_s, levels)
        return Expression(_level(mouth_open, 0), _level(wider / SMILE_CM, 0), _level(higher / BROW_CM, -1), is_known)

    def _mouth_open(self, step_s: float, levels: FaceLevels) -> float:
        lips = _share(levels.mouth_gap_cm, MOUTH_GAP_CM)
        if self._jaw_cm is None:  # one picture shows only the lips
            self._jaw_cm = levels.jaw_cm
            return lips
        drop_cm = levels.jaw_cm - self._jaw_cm
        jaw = _share(drop_cm, JAW_DROP_CM)
        mouth_open = min(lips + max(jaw - SPEAKING_JAW, 0), jaw)
        if mouth_open < AJAR:
            self._jaw_cm += drop_cm * step_s / (JAW_SHUT_S if lips < 0.1 else JAW_AJAR_S)
        return mouth_open


def _share(value: float, span: tuple[float, float]) -> float:
    return (value - span[0]) / (span[1] - span[0])


def _level(value: float, least: float) -> float:
    return round(float(min(max(value, least), 1)), 2)
