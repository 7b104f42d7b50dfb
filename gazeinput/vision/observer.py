"""A frame in, an observation out."""

from typing import NamedTuple

import numpy as np

from gazeinput.config import Preset
from gazeinput.events import Head
from gazeinput.geometry import Array, Lens
from gazeinput.observation import Observation
from gazeinput.vision.eyes import EyePair, EyeReader
from gazeinput.vision.head import HeadFitter, Shape
from gazeinput.vision.landmarks import Cadence, Landmarker
from gazeinput.vision.patches import EyeView, view_of
from gazeinput.vision.signature import signature

# Webcams see about this across their image's shorter side: 59° across 4:3, and 74° across 16:9.
USUAL_SHORT_SIDE_FOV_DEG = 46.0
MEAN_EYE_DISTANCE_CM = 6.3
WIDE_MOUTH_CM = 1.3  # between the lips: wider than most of speech
SLACK_CM = 0.4  # the eye network still reads an eye that is this far off its patch's middle


class Effort(NamedTuple):
    cadence: Cadence
    eye_crops: int = 1


EFFORTS: dict[Preset, Effort] = {
    "low": Effort(Cadence(1.0, 20, 0.19, SLACK_CM)),
    "default": Effort(Cadence(0.15, 3, 0.05, 0.02)),
    "quality": Effort(Cadence(0, 0), 5),
}


class _Face(NamedTuple):
    """All that follows from the landmarks."""

    landmarks: Array
    head: Head
    views: list[EyeView]


class Observer:
    def __init__(self, effort: Effort, horizontal_fov_deg: float | None = None) -> None:
        self._crops, self._fov_deg = effort.eye_crops, horizontal_fov_deg
        self._landmarker, self._fitter, self._reader = Landmarker(effort.cadence), HeadFitter(), EyeReader()
        self._size = (0, 0)
        self._lens: Lens
        self._face: _Face | None = None
        self._shape: Shape  # this and the light are of the last frame on which the mesh ran
        self._light: tuple[float, float]

    def reset(self) -> None:
        """Forget the face."""
        self._landmarker.reset()
        self._face = None

    def observe(self, image: np.ndarray, time_s: float, thorough: bool = False) -> Observation | None:
        """Read an upright, unmirrored grey or BGR frame; None if the player's face is not in it."""
        if image.shape[:2] != self._size:
            self._size, self._lens = image.shape[:2], self._lens_of(*image.shape[:2])
            self.reset()
        if self._face and self._landmarker.is_current(time_s):
            pair = self._reader.read(image, self._face.views, self._crops)
            if pair.off_centre_cm < SLACK_CM:
                return self._observation(self._face, pair)
        if (found := self._landmarker.find(image, time_s, thorough)) is None:
            self._face = None
            return None
        self._face = self._face_of(found.steady)
        pair = self._reader.read(image, self._face.views, self._crops)
        if pair.centres_cm == [None, None]:
            self._landmarker.doubt()
        if found.meshed is not None:
            self._shape, self._light = self._fitter.shape(found.meshed, self._lens), pair.light()
            self._landmarker.mouth_is_wide = self._shape.levels.mouth_gap_cm > WIDE_MOUTH_CM
        return self._observation(self._face, pair)

    def vouch(self) -> None:
        """The face has blinked, so it is no picture."""
        self._landmarker.claim.vouch()

    def signature(self, image: np.ndarray) -> list[float] | None:
        """What tells the face that was just observed in `image` from others."""
        return signature(image, self._face.landmarks) if self._face else None

    def _observation(self, face: _Face, pair: EyePair) -> Observation:
        levels, misfit_cm = self._shape
        eye_distance_px = MEAN_EYE_DISTANCE_CM * self._lens.focal_px / face.head.z_cm
        number = self._landmarker.claim.number
        return Observation(
            face.head, pair.readings, pair.descriptions, levels, eye_distance_px, *self._light, misfit_cm, number
        )

    def _face_of(self, landmarks: Array) -> _Face:
        fit = self._fitter.fit(landmarks, self._lens)
        views = [view_of(self._lens, eye_cm, fit.axes, side) for side, eye_cm in enumerate(fit.eyes_cm)]
        return _Face(landmarks, fit.pose(), views)

    def _lens_of(self, height_px: int, width_px: int) -> Lens:
        if self._fov_deg:
            return Lens.of_image(width_px, height_px, self._fov_deg, across_px=width_px)
        return Lens.of_image(width_px, height_px, USUAL_SHORT_SIDE_FOV_DEG, across_px=min(width_px, height_px))
