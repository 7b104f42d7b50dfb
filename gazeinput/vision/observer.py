"""A frame in, an observation out. The eye network reads every frame; the mesh runs when it must."""

from dataclasses import dataclass

import numpy as np
from msgspec import structs

from gazeinput.config import Preset
from gazeinput.geometry import Lens
from gazeinput.observation import Observation
from gazeinput.vision.eyes import EyeReader
from gazeinput.vision.face import Mesh
from gazeinput.vision.head import HeadFitter
from gazeinput.vision.lock import FaceLock
from gazeinput.vision.patches import EyeView, view_of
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


EFFORTS: dict[Preset, Effort] = {"low": Effort(1.0, 1.8), "default": Effort(0.15, 0.26), "quality": Effort(0, 0, 5)}


@dataclass(frozen=True, slots=True)
class _Anchor:
    """The last frame on which the mesh ran."""

    time_s: float
    mesh: Mesh
    views: list[EyeView]
    centres_px: tuple[complex, complex]
    seen: Observation


class Observer:
    """Movements in the image are complex numbers: pixels right and down."""

    def __init__(self, effort: Effort, horizontal_fov_deg: float | None = None) -> None:
        self._effort, self._fov_deg = effort, horizontal_fov_deg
        self._lock, self._fitter, self._reader = FaceLock(), HeadFitter(), EyeReader()
        self._size = (0, 0)
        self.reset()

    def reset(self) -> None:
        """Forget the face."""
        self._lock.reset()
        self._anchor: _Anchor | None = None
        self._moved_px = self._step_px = 0j  # since the anchor; from frame to frame

    def observe(self, image: np.ndarray, time_s: float, thorough: bool = False) -> Observation | None:
        """Read an upright, unmirrored grey or BGR frame; None if the player's face is not in it."""
        if image.shape[:2] != self._size:
            self._size = image.shape[:2]
            self.reset()
        anchor = self._anchor
        if anchor and 0 <= time_s - anchor.time_s < self._effort.mesh_every_s and (seen := self._carry(image, anchor)):
            return seen
        return self._refit(image, time_s, thorough)

    def signature(self, image: np.ndarray) -> list[float] | None:
        """What tells the face that was just observed in `image` from others."""
        return signature(image, self._anchor.mesh.landmarks) if self._anchor else None

    def _carry(self, image: np.ndarray, anchor: _Anchor) -> Observation | None:
        """Follow the eyes by their corners, with the head turned as it was. None if that cannot be trusted."""
        expected_px, reach_px = self._moved_px + self._step_px, self._effort.mesh_after_cm / anchor.views[0].cm_per_px
        in_view = [side for side, eye in enumerate(anchor.seen.eyes) if eye.visibility > SURE_VISIBILITY]
        if not in_view or abs(expected_px) > reach_px:
            return None
        views = [view.moved(expected_px.real, expected_px.imag) for view in anchor.views]
        pair = self._reader.read(image, views, self._effort.eye_crops)
        moves_px = [pair.centres_px[side] - anchor.centres_px[side] for side in in_view]
        lost = any(pair.readings[side].visibility < SURE_VISIBILITY for side in in_view)
        if lost or sum(map(abs, moves_px)) > reach_px * len(in_view):
            return None
        moved_px = sum(moves_px) / len(in_view)
        self._moved_px, self._step_px = moved_px, (moved_px - self._moved_px + self._step_px) / 2
        head, moved_cm = anchor.seen.head, moved_px * anchor.views[0].cm_per_px
        head = structs.replace(head, x_cm=round(head.x_cm - moved_cm.real, 2), y_cm=round(head.y_cm - moved_cm.imag, 2))
        return anchor.seen._replace(head=head, eyes=pair.readings)

    def _refit(self, image: np.ndarray, time_s: float, thorough: bool) -> Observation | None:
        last, moved_px = self._anchor, self._moved_px
        self._lock.move(moved_px.real, moved_px.imag)
        self._anchor, self._moved_px = None, 0j
        if (mesh := self._lock.fit(image, time_s, thorough)) is None:
            return None
        lens = self._lens(*self._size)
        fit = self._fitter.fit(mesh.landmarks, lens)
        views = [view_of(lens, eye_cm, fit.axes, side) for side, eye_cm in enumerate(fit.eyes_cm)]
        pair = self._reader.read(image, views, self._effort.eye_crops)
        self._step_px = (
            ((sum(pair.centres_px) - sum(last.centres_px)) / 2 - moved_px + self._step_px) / 2 if last else 0j
        )
        eye_distance_px = MEAN_EYE_DISTANCE_CM / views[0].cm_per_px
        seen = Observation(fit.pose(), pair.readings, fit.levels(), eye_distance_px, *pair.light(), fit.misfit_cm)
        self._anchor = _Anchor(time_s, mesh, views, pair.centres_px, seen)
        return seen

    def _lens(self, height_px: int, width_px: int) -> Lens:
        if self._fov_deg:
            return Lens.of_image(width_px, height_px, self._fov_deg, across_px=width_px)
        return Lens.of_image(width_px, height_px, USUAL_SHORT_SIDE_FOV_DEG, across_px=min(width_px, height_px))
