"""Sets the wink levels for a player who cannot shut one eye fully."""

import numpy as np

from gazeinput.calibration.fixating import SETTLE_S
from gazeinput.calibration.steps import DOT_FRAMES, CalibrationStep
from gazeinput.events import Progress, Sample
from gazeinput.intent.gestures import WINKS, WinkLevels
from gazeinput.observation import TrustedEyes

POSES = ("keep_open", "wink_left", "keep_open", "wink_right")
POSE_S, LEAST_WINK_APART = 2.0, 0.2


class WinkStep(CalibrationStep):
    name = "winks"

    def __init__(self, present: tuple[WinkLevels, WinkLevels]) -> None:
        self._present = present
        self._began_s: float | None = None
        self._seen: dict[str, list[tuple[float, float]]] = {pose: [] for pose in POSES}

    def feed(self, sample: Sample, eyes: TrustedEyes) -> Progress:
        if self._began_s is None:
            self._began_s = sample.time_s
        elapsed_s = sample.time_s - self._began_s
        index, within_s = divmod(elapsed_s, POSE_S)
        if index < len(POSES):
            pose = POSES[int(index)]
            left, right = sample.openness
            if within_s > SETTLE_S and left is not None and right is not None:
                self._seen[pose].append((left, right))
            return self.progress("running", pose, elapsed_s / POSE_S / len(POSES))
        if min(map(len, self._seen.values())) < DOT_FRAMES:
            return self.progress("failed", "no_face")
        left_levels, right_levels = self._levels(0), self._levels(1)
        if not (left_levels or right_levels):  # many people can wink with one eye only
            return self.progress("failed", "no_wink")
        self.winks = (left_levels or self._present[0], right_levels or self._present[1])
        return self.progress("done", "saved")

    def _levels(self, side: int) -> WinkLevels | None:
        resting = np.median(self._seen["keep_open"], axis=0).tolist()
        winking = np.median(self._seen[WINKS[side]], axis=0).tolist()
        lowered, other, usual = winking[side], winking[1 - side], WinkLevels()
        if min(other, resting[side]) - lowered < LEAST_WINK_APART:
            return None
        shut = max(usual.shut, lowered + (resting[side] - lowered) / 3)
        return WinkLevels(round(shut, 3), round(min(usual.apart, 0.6 * (other - lowered)), 3))
