"""What dwell and aim need to know of the gaze, in any engine's pixels."""

from typing import Protocol

from gazeinput.events import Accuracy, Sample

Pair = tuple[float, float]
USUAL_ACCURACY = Accuracy(3.0, 0.08)  # where no tracker says: about what calibration leaves on real faces
LONGEST_FRAME_S = 0.1  # a stall does not count toward dwelling or fading
STALE_POINT_S = 0.5  # a point with no sample after it for this long is no longer where the player looks


class GazeView(Protocol):
    sample: Sample
    point: Pair | None
    elapsed_s: float  # since the last frame

    @property
    def error_px(self) -> float: ...

    @property
    def px_per_deg(self) -> float: ...
