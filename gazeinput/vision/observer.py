"""A frame in, an observation out."""

from typing import NamedTuple

import numpy as np

from gazeinput.config import Preset
from gazeinput.events import Head
from gazeinput.geometry import Lens
from gazeinput.observation import Observation
from gazeinput.vision.eyes import EyePair, EyeReader
from gazeinput.vision.head_tracker import Cadence, HeadTracker
from gazeinput.vision.patches import EyeView, view_of
from gazeinput.vision.signature import signature

# Webcams see about this across their image's shorter side: 59° across 4:3, and 74° across 16:9.
USUAL_SHORT_SIDE_FOV_DEG = 46.0
MEAN_EYE_DISTANCE_CM = 6.3
SLACK_CM = 0.4  # the eye network still reads an eye that is this far off its patch's middle


class Effort(NamedTuple):
    cadence: Cadence
    eye_crops: int = 1


EFFORTS: dict[Preset, Effort] = {
    "low": Effort(Cadence(1.0, 30, 0.19, SLACK_CM)),
    "default": Effort(Cadence(0.5, 3, 0.05, 0.02)),
    "quality": Effort(Cadence(0, 0), 5),
}


class _Face(NamedTuple):
    head: Head
    views: list[EyeView]


class Observer:
    def __init__(self, effort: Effort, horizontal_fov_deg: float | None = None) -> None:
        self._crops = effort.eye_crops
        self._fov_deg = horizontal_fov_deg
        self._head_tracker = HeadTracker(effort.cadence)
        self._reader = EyeReader()
        self._size = (0, 0)
        self._lens: Lens
        self._face: _Face | None = None
        self._light: tuple[float, float]  # of the last frame on which the mesh ran

    def reset(self) -> None:
        """Forget the face."""
        self._head_tracker.reset()
        self._face = None

    def observe(self, image: np.ndarray, time_s: float, thorough: bool = False) -> Observation | None:
        """Read an upright, unmirrored frame in grey, BGR or YUYV; None if the player's face is not in it."""
        if image.shape[:2] != self._size:
            self._size = image.shape[:2]
            self._lens = self._lens_of(*self._size)
            self.reset()
        if self._face and self._head_tracker.is_current(time_s):
            pair = self._reader.read(image, self._face.views, self._crops)
            if pair.off_centre_cm < SLACK_CM:
                return self._observation(self._face.head, pair)
        if (fit := self._head_tracker.follow(image, self._lens, time_s, thorough)) is None:
            self._face = None
            return None
        views = [view_of(self._lens, eye_cm, fit.axes, side) for side, eye_cm in enumerate(fit.eyes_cm)]
        self._face = _Face(fit.head, views)
        pair = self._reader.read(image, views, self._crops)
        if pair.centres_cm == [None, None]:
            self._head_tracker.doubt()
        if self._head_tracker.meshed_s == time_s:
            self._light = pair.light()
        return self._observation(fit.head, pair)

    def note_blink(self) -> None:
        """The face has blinked, so it is no picture."""
        self._head_tracker.claim.note_blink()

    def signature(self, image: np.ndarray) -> list[float] | None:
        """What tells the face that was just observed in `image` from others."""
        return signature(image, self._head_tracker.landmarks()) if self._face else None

    def _observation(self, head: Head, pair: EyePair) -> Observation:
        levels, _, misfit_cm = self._head_tracker.shape
        eye_distance_px = MEAN_EYE_DISTANCE_CM * self._lens.focal_px / head.z_cm
        number = self._head_tracker.claim.number
        return Observation(
            head, pair.readings, pair.descriptions, levels, eye_distance_px, *self._light, misfit_cm, number
        )

    def _lens_of(self, height_px: int, width_px: int) -> Lens:
        if self._fov_deg:
            return Lens.of_image(width_px, height_px, self._fov_deg, across_px=width_px)
        return Lens.of_image(width_px, height_px, USUAL_SHORT_SIDE_FOV_DEG, across_px=min(width_px, height_px))
