"""A frame in, an observation out. The eye network reads every frame; the mesh runs when it must."""

import math
from dataclasses import dataclass

import numpy as np

from gazeinput.config import Preset
from gazeinput.geometry import Array, Lens
from gazeinput.observation import FaceLevels, Observation
from gazeinput.vision.eyes import EyePair, EyeReader
from gazeinput.vision.face import Mesh
from gazeinput.vision.head import HeadFit, HeadFitter
from gazeinput.vision.lock import FaceLock
from gazeinput.vision.patches import view_of
from gazeinput.vision.signature import signature

# Webcams see about this across their image's shorter side: 59° across 4:3, and 74° across 16:9.
USUAL_SHORT_SIDE_FOV_DEG = 46.0
MEAN_EYE_DISTANCE_CM = 6.3
SURE_VISIBILITY = 0.9  # under this, an eye's corners cannot carry the tracking


@dataclass(frozen=True, slots=True)
class Effort:
    mesh_every_s: float  # at the latest
    mesh_after_cm: float  # of movement of the eyes; a head that turns by 1° moves them about 0.17 cm
    eye_crops: int = 1


EFFORTS: dict[Preset, Effort] = {"low": Effort(0.5, 0.9), "default": Effort(0.15, 0.2), "quality": Effort(0, 0, 5)}


@dataclass(frozen=True, slots=True)
class _Anchor:
    """The last frame on which the mesh ran."""

    time_s: float
    lens: Lens
    mesh: Mesh
    fit: HeadFit
    levels: FaceLevels
    centres_px: Array
    light: tuple[float, float]


class Observer:
    def __init__(self, effort: Effort, horizontal_fov_deg: float | None = None) -> None:
        self._effort, self._fov_deg = effort, horizontal_fov_deg
        self._lock, self._fitter, self._reader = FaceLock(), HeadFitter(), EyeReader()
        self._size = (0, 0)
        self.reset()

    def reset(self) -> None:
        """Forget the face."""
        self._lock.reset()
        self._anchor: _Anchor | None = None
        self._moved_px, self._step_px = np.zeros((2, 2)), np.zeros((2, 2))
        self._eyes_carry = False

    def observe(self, image: np.ndarray, time_s: float, thorough: bool = False) -> Observation | None:
        """Read an upright, unmirrored grey or BGR frame; None if the player's face is not in it."""
        if image.shape[:2] != self._size:
            self._size = image.shape[:2]
            self.reset()
        anchor = self._anchor
        if anchor and self._eyes_carry and 0 <= time_s - anchor.time_s < self._effort.mesh_every_s:
            expected_px = self._moved_px + self._step_px
            if self._is_near(anchor, expected_px) and (observation := self._carry(image, anchor, expected_px)):
                return observation
        return self._refit(image, time_s, thorough)

    def signature(self, image: np.ndarray) -> list[float] | None:
        """What tells the face that was just observed in `image` from others."""
        return signature(image, self._anchor.mesh.landmarks) if self._anchor else None

    def _carry(self, image: np.ndarray, anchor: _Anchor, expected_px: Array) -> Observation | None:
        """Follow the eyes by their corners, with the head turned as it was. None if they moved too far for that."""
        eyes_cm = anchor.fit.eyes_cm.copy()
        eyes_cm[:, :2] -= (expected_px[0] + expected_px[1]) * (eyes_cm[0, 2] / anchor.lens.focal_px / 2)
        pair = self._read(image, anchor.lens, anchor.fit, eyes_cm)
        moved_px = pair.centres_px - anchor.centres_px
        if not self._eyes_carry or not self._is_near(anchor, moved_px):
            return None
        self._moved_px, self._step_px = moved_px, (moved_px - self._moved_px + self._step_px) / 2
        return _observation(anchor, eyes_cm, pair)

    def _refit(self, image: np.ndarray, time_s: float, thorough: bool) -> Observation | None:
        self._lock.move(*((self._moved_px[0] + self._moved_px[1]) / 2).tolist())
        mesh, last = self._lock.fit(image, time_s, thorough), self._anchor
        last_px = last.centres_px + self._moved_px if last else None
        self._anchor, self._moved_px = None, np.zeros((2, 2))
        if mesh is None:
            return None
        lens = self._lens(*self._size)
        fit = self._fitter.fit(mesh.landmarks, lens)
        pair = self._read(image, lens, fit, fit.eyes_cm)
        self._step_px = np.zeros((2, 2)) if last_px is None else (pair.centres_px - last_px + self._step_px) / 2
        self._anchor = _Anchor(time_s, lens, mesh, fit, fit.levels(), pair.centres_px, pair.light())
        return _observation(self._anchor, fit.eyes_cm, pair)

    def _read(self, image: np.ndarray, lens: Lens, fit: HeadFit, eyes_cm: Array) -> EyePair:
        views = [view_of(lens, eye_cm, fit.axes, side) for side, eye_cm in enumerate(eyes_cm)]
        pair = self._reader.read(image, views, self._effort.eye_crops)
        self._eyes_carry = all(eye.visibility > SURE_VISIBILITY for eye in pair.readings)
        return pair

    def _is_near(self, anchor: _Anchor, moved_px: Array) -> bool:
        (left_x, left_y), (right_x, right_y) = moved_px.tolist()
        mean_px = (math.hypot(left_x, left_y) + math.hypot(right_x, right_y)) / 2
        return bool(mean_px * anchor.fit.eyes_cm[0, 2] / anchor.lens.focal_px < self._effort.mesh_after_cm)

    def _lens(self, height_px: int, width_px: int) -> Lens:
        if self._fov_deg:
            return Lens.of_image(width_px, height_px, self._fov_deg, across_px=width_px)
        return Lens.of_image(width_px, height_px, USUAL_SHORT_SIDE_FOV_DEG, across_px=min(width_px, height_px))


def _observation(anchor: _Anchor, eyes_cm: Array, pair: EyePair) -> Observation:
    head = anchor.fit.pose(eyes_cm)
    eye_distance_px = MEAN_EYE_DISTANCE_CM * anchor.lens.focal_px / head.z_cm
    return Observation(head, pair.readings, anchor.levels, eye_distance_px, *anchor.light, anchor.fit.misfit_cm)
