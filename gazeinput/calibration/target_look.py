"""The frames of one look at one target."""

from collections import Counter

import numpy as np

from gazeinput.calibration.fit import Fixation
from gazeinput.events import Point, Sample
from gazeinput.observation import TrustedEyes

SETTLE_S = 0.7  # to take in the cue and move the eyes
GLANCE_DEG = 5.0  # a frame this far from the median look is a glance elsewhere
STEADY_SHARE = 0.6  # with fewer frames near the median, the gaze wandered


class TargetLook:
    def __init__(self, target: Point | None) -> None:
        self.target = target
        self.elapsed_s = 0.0
        self.points: list[Point] = []  # where the present calibration put the look
        self._began_s: float | None = None
        self._fixations: list[Fixation] = []
        self._troubles: Counter[str] = Counter()

    def feed(self, sample: Sample, eyes: TrustedEyes) -> None:
        if self._began_s is None:
            self._began_s = sample.time_s
        self.elapsed_s = sample.time_s - self._began_s
        if self.elapsed_s < SETTLE_S:
            return
        if any(eyes):
            self._fixations.append(Fixation(self.target, eyes))
            self.points += [sample.point] if sample.point else []
        else:
            self._troubles[sample.reason or "eyes_shut"] += 1

    def steady(self) -> list[Fixation]:
        """The frames without glances; none if the gaze wandered. Each eye is held against its own median."""
        if not self._fixations:
            return []
        looks = np.array([[eye.look[:2] if eye else (np.nan, np.nan) for eye in f.eyes] for f in self._fixations])
        looks = looks[:, ~np.isnan(looks[..., 0]).all(axis=0)]
        near = np.hypot(*np.nanmean(looks - np.nanmedian(looks, axis=0), axis=1).T) < GLANCE_DEG
        return [f for f, keep in zip(self._fixations, near, strict=True) if keep] if near.mean() >= STEADY_SHARE else []

    def trouble(self) -> str:
        """Why there are too few steady frames: `wandering`, `eyes_shut`, or the gate's reason."""
        return self._troubles.most_common(1)[0][0] if self._troubles.total() > len(self._fixations) else "wandering"
