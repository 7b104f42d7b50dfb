"""Run the eye network on both eyes."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazeinput.observation import EyeReading, Look
from gazeinput.vision.patches import EYE_PATCH, MIRROR, EyeView, cut
from gazeinput.vision.runtime import WEIGHTS, load

EYE_NETWORK = WEIGHTS / "eyes.onnx"
# The network's readings for an eye. The points are x, y in cm from the patch's centre: inner corner,
# outer corner, pupil, middle of the upper lid, middle of the lower lid.
GAZE, SPREAD, OPENNESS, GAP, VISIBILITY, POINTS = slice(0, 2), slice(2, 4), 4, 5, 6, slice(7, 17)
# Extra crops for the quality preset, shifted by these cm so that their errors partly cancel.
SHIFTS_CM = np.array([(0, 0), (0.12, 0.04), (-0.12, -0.04), (-0.04, 0.12), (0.04, -0.12)])


@dataclass(frozen=True, slots=True)
class EyePair:
    readings: tuple[EyeReading, EyeReading]
    off_centre_cm: float  # of the visible eye that lies nearer to its patch's middle; infinite with none
    patches: np.ndarray

    def light(self) -> tuple[float, float]:
        """Brightness and sharpness of the brighter eye."""
        (mean, spread), patch = max(
            ((cv2.meanStdDev(patch), patch) for patch in self.patches[:2]), key=lambda item: item[0][0].item()
        )
        detail = cv2.meanStdDev(cv2.Laplacian(patch, cv2.CV_16S, ksize=3))[1]
        return mean.item(), detail.item() / (spread.item() + 1)


class EyeReader:
    def __init__(self) -> None:
        self._session = load(EYE_NETWORK)

    def read(self, image: np.ndarray, views: list[EyeView], crops: int = 1) -> EyePair:
        """Both eyes, each as the mean over `crops` slightly shifted patches."""
        maps = [view.to_image for view in views]
        for shift in SHIFTS_CM[1:crops]:
            maps += [np.c_[view.to_image[:, :2], view.to_image @ (*shift, 1)] for view in views]
        patches = np.array([cut(image, to_image, EYE_PATCH) for to_image in maps])
        heads = np.array([view.head_deg for view in views] * crops, "f4")
        (outputs,) = self._session.run(None, {"patches": patches, "head_deg": heads})
        if crops > 1:
            outputs = outputs.reshape(crops, 2, -1).mean(axis=0)  # the shifts sum to zero
        readings, off_centre_cm = [], math.inf
        for row, view, mirror in zip(outputs.tolist(), views, MIRROR, strict=True):
            (yaw, pitch), (head_yaw, head_pitch) = row[GAZE], view.head_deg
            look = Look(mirror * yaw, pitch, mirror * head_yaw, head_pitch, view.roll_deg, *view.position_cm.tolist())
            readings.append(EyeReading(look, sum(row[SPREAD]) / 2, row[OPENNESS], row[GAP], row[VISIBILITY]))
            if readings[-1].visible:
                inner_x, inner_y, outer_x, outer_y = row[POINTS][:4]
                off_centre_cm = min(off_centre_cm, math.hypot(inner_x + outer_x, inner_y + outer_y) / 2)
        return EyePair((readings[0], readings[1]), off_centre_cm, patches)
