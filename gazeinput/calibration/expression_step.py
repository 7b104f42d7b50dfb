"""Sets how strong an open mouth, a smile and raised brows must be, for this player."""

from msgspec.structs import replace

from gazeinput.calibration.poses import PosesStep
from gazeinput.config import Strengths
from gazeinput.events import Progress, Sample

FACES = ("mouth_open", "smile", "brows_raised")
MIN_CHANGE = 0.2  # a smaller one cannot be told from talking, and that gesture stays as it was
SHARE = 0.65  # of the way from rest to what the player showed


class ExpressionStep(PosesStep):
    name = "expressions"

    def __init__(self, present: Strengths) -> None:
        super().__init__(*(pose for face in FACES for pose in ("relax", face)))
        self._present = present

    def _levels_in(self, sample: Sample) -> tuple[float, ...] | None:
        return (sample.mouth_open or 0, sample.smile or 0, sample.brow or 0) if sample.head else None

    def _finish(self, usual: dict[str, list[float]]) -> Progress:
        found = {}
        for index, face in enumerate(FACES):
            resting = max(usual["relax"][index], 0)
            if (change := usual[face][index] - resting) >= MIN_CHANGE:
                found[face] = round(resting + SHARE * change, 2)
        if not found:
            return self.progress("failed", "no_expression")
        self.strengths = replace(self._present, **found)
        return self.progress("done", "saved", detail=f"tuned {', '.join(found)}")
