"""A step in which the player holds one face after another."""

from abc import abstractmethod
from collections import defaultdict

import numpy as np

from gazeinput.calibration.steps import DOT_FRAMES, CalibrationStep
from gazeinput.calibration.target_look import SETTLE_S
from gazeinput.events import Progress, Sample
from gazeinput.observation import TrustedEyes

POSE_S = 2.0


class PosesStep(CalibrationStep):
    """`poses` are cues, in order. One may come twice."""

    def __init__(self, *poses: str) -> None:
        self._poses = poses
        self._began_s: float | None = None
        self._seen: dict[str, list[tuple[float, ...]]] = defaultdict(list)

    def feed(self, sample: Sample, eyes: TrustedEyes) -> Progress:
        if self._began_s is None:
            self._began_s = sample.time_s
        elapsed_s = sample.time_s - self._began_s
        index, within_s = divmod(elapsed_s, POSE_S)
        if index < len(self._poses):
            pose = self._poses[int(index)]
            if within_s > SETTLE_S and (levels := self._levels_in(sample)):
                self._seen[pose].append(levels)
            return self.progress("running", pose, elapsed_s / POSE_S / len(self._poses))
        if min(len(self._seen[pose]) for pose in self._poses) < DOT_FRAMES:
            return self.progress("failed", "no_face")
        return self._finish({pose: np.median(seen, axis=0).tolist() for pose, seen in self._seen.items()})

    @abstractmethod
    def _levels_in(self, sample: Sample) -> tuple[float, ...] | None:
        """None if they are not seen."""

    @abstractmethod
    def _finish(self, usual: dict[str, list[float]]) -> Progress:
        """With the median levels of each pose."""
