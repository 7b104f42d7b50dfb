"""Run the eye network on both eyes."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from gazeinput.observation import EyeReading, Look
from gazeinput.vision.patches import EYE_PATCH, MIRROR, EyeView, cut
from gazeinput.vision.runtime import WEIGHTS, load

EYE_NETWORK = WEIGHTS / "eyes.onnx"
# The network's readings for an eye. The centre is between its corners: cm right of and below the patch's middle.
GAZE = slice(0, 2)
SPREAD = slice(2, 4)
CENTRE = slice(4, 6)
DESCRIPTION = slice(6, None)
VISIBILITY = 6  # part of the description: how likely it is that the patch shows an eye at all
# Extra crops for the quality preset, shifted by these cm so that their errors partly cancel.
SHIFTS_CM = [(0, 0), (0.12, 0.04), (-0.12, -0.04), (-0.04, 0.12), (0.04, -0.12)]


class EyePair(NamedTuple):
    readings: tuple[EyeReading, EyeReading]
    descriptions: np.ndarray
    centres_cm: list[complex | None]  # as CENTRE, right + j down; None where no eye is found
    patches: np.ndarray

    @property
    def off_centre_cm(self) -> float:
        """The mean over the eyes that are found; infinite with none."""
        distances_cm = [abs(centre) for centre in self.centres_cm if centre is not None]
        return sum(distances_cm) / len(distances_cm) if distances_cm else math.inf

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
        footprints = [view.footprint for view in views]
        footprints += [view.footprint.shifted(*shift) for shift in SHIFTS_CM[1:crops] for view in views]
        patches = np.array([cut(image, footprint, EYE_PATCH) for footprint in footprints])
        heads = np.array([view.head_deg for view in views] * crops, "f4")
        (outputs,) = self._session.run(None, {"patches": patches, "head_deg": heads})
        if crops > 1:
            outputs = outputs.reshape(crops, 2, -1).mean(axis=0)  # the shifts sum to zero
        readings = []
        centres_cm = []
        for row, view, mirror in zip(outputs.tolist(), views, MIRROR, strict=True):
            (yaw, pitch) = row[GAZE]
            (head_yaw, head_pitch) = view.head_deg
            look = Look(mirror * yaw, pitch, mirror * head_yaw, head_pitch, view.roll_deg, *view.position_cm)
            readings.append(EyeReading(look, sum(row[SPREAD]) / 2))
            centres_cm.append(complex(*row[CENTRE]) if row[VISIBILITY] > 0.5 else None)
        return EyePair((readings[0], readings[1]), outputs[:, DESCRIPTION], centres_cm, patches)
