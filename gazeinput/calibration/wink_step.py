"""Sets the wink levels for a player who cannot shut one eye fully."""

from gazeinput.calibration.poses import PosesStep
from gazeinput.events import WINKS, Progress, Sample
from gazeinput.intent.gestures import WinkLevels

MIN_WINK_APART = 0.2


class WinkStep(PosesStep):
    name = "winks"

    def __init__(self, present: tuple[WinkLevels, WinkLevels]) -> None:
        super().__init__("keep_open", "wink_left", "keep_open", "wink_right")
        self._present = present

    def _levels_in(self, sample: Sample) -> tuple[float, ...] | None:
        left, right = sample.openness
        return None if left is None or right is None else (left, right)

    def _finish(self, usual: dict[str, list[float]]) -> Progress:
        left, right = (_tuned(side, usual["keep_open"], usual[WINKS[side]]) for side in (0, 1))
        if not (left or right):  # many people can wink with one eye only
            return self.progress("failed", "no_wink")
        self.winks = (left or self._present[0], right or self._present[1])
        return self.progress("done", "saved")


def _tuned(side: int, resting: list[float], winking: list[float]) -> WinkLevels | None:
    lowered = winking[side]
    other = winking[1 - side]
    usual = WinkLevels()
    if min(other, resting[side]) - lowered < MIN_WINK_APART:
        return None
    shut = max(usual.shut, lowered + (resting[side] - lowered) / 3)
    return WinkLevels(round(shut, 3), round(min(usual.apart, 0.6 * (other - lowered)), 3))
