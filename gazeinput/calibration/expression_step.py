"""Sets how strong an open mouth, a smile and raised brows must be, for this player."""

import numpy as np
from msgspec.structs import replace

from gazeinput.calibration.fixating import SETTLE_S
from gazeinput.calibration.steps import DOT_FRAMES, CalibrationStep
from gazeinput.config import Strengths
from gazeinput.events import Progress, Sample
from gazeinput.intent.expression import Expression
from gazeinput.observation import TrustedEyes

POSES = ("relax", "mouth_open", "relax", "smile", "relax", "brows_raised")
POSE_S = 2.0
LEAST_CHANGE = 0.2  # a smaller one cannot be told from talking, and that gesture stays as it was
SHARE = 0.65  # of the way from rest to what the player showed


class ExpressionStep(CalibrationStep):
    name = "expressions"

    def __init__(self, present: Strengths) -> None:
        self._present = present
        self._began_s: float | None = None
        self._seen: dict[str, list[Expression]] = {pose: [] for pose in POSES}

    def feed(self, sample: Sample, eyes: TrustedEyes) -> Progress:
        if self._began_s is None:
            self._began_s = sample.time_s
        elapsed_s = sample.time_s - self._began_s
        index, within_s = divmod(elapsed_s, POSE_S)
        if index < len(POSES):
            pose = POSES[int(index)]
            if within_s > SETTLE_S and sample.head:
                self._seen[pose].append(Expression(sample.mouth_open or 0, sample.smile or 0, sample.brow or 0))
            return self.progress("running", pose, elapsed_s / POSE_S / len(POSES))
        if min(map(len, self._seen.values())) < DOT_FRAMES:
            return self.progress("failed", "no_face")
        found = {}
        for name, resting in self._usual("relax").by_gesture().items():
            if (change := self._usual(name).by_gesture()[name] - max(resting, 0)) >= LEAST_CHANGE:
                found[name] = round(max(resting, 0) + SHARE * change, 2)
        if not found:
            return self.progress("failed", "no_expression")
        self.strengths = replace(self._present, **found)
        return self.progress("done", "saved", detail=f"tuned {', '.join(found)}")

    def _usual(self, pose: str) -> Expression:
        return Expression(*np.median([seen[:3] for seen in self._seen[pose]], axis=0).tolist())
