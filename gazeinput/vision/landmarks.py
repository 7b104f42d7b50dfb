"""The player's landmarks on every frame: from the mesh when time or movement calls for it, else by optical flow."""

import math
from typing import NamedTuple

import numpy as np

from gazeinput.geometry import Array
from gazeinput.vision.claim import Claim
from gazeinput.vision.flow import FaceFlow
from gazeinput.vision.lock import FaceLock

# The mesh shakes, and tilts the head with every blink; flow is steady but drifts. So the landmarks go on
# with the flow, and close their gap to each new mesh over this time.
SETTLE_S = 0.2
LONGEST_GAP = 0.03  # of the face's region: beyond it, the flow had slipped or followed someone else
# Only the mesh reads the mouth. Where it runs more rarely than this, a lip that moves or a wide mouth calls it.
MOUTH_EVERY_S, LIP_MOVED_CM = 0.18, 0.5
JOLT_S = 0.2  # a face that the flow loses this soon after the mesh has jumped; later, it may only have turned


class Cadence(NamedTuple):
    mesh_every_s: float  # at the latest
    mesh_after_deg: float  # of the head's turning
    flow_every_s: float = 0.0  # at the latest
    flow_after_cm: float = 0.0  # of movement, at the head's last speed


class Landmarks(NamedTuple):
    steady: Array  # 468 x 3, as in Mesh
    meshed: Array | None  # the mesh's own, if it ran on this frame: these show the expression at once


class Landmarker:
    def __init__(self, cadence: Cadence) -> None:
        self._cadence, self._lock = cadence, FaceLock()
        self.reset()

    def reset(self) -> None:
        self._lock.reset()
        self._flow: FaceFlow | None = None
        self._gap: Array | float = 0.0
        self._time_s = self._meshed_s = 0.0
        self.mouth_is_wide = False

    @property
    def claim(self) -> Claim:
        return self._lock.claim

    def doubt(self) -> None:
        """There were no eyes where the last landmarks put them."""
        self._flow, self._lock.doubted = None, True

    def is_current(self, time_s: float) -> bool:
        """Whether the last landmarks may still serve."""
        age_s, cadence = time_s - self._time_s, self._cadence
        if self._flow is None or age_s >= cadence.flow_every_s:
            return False
        return age_s * self._flow.cm_per_s < cadence.flow_after_cm and not self._is_due(time_s)

    def find(self, image: np.ndarray, time_s: float, thorough: bool) -> Landmarks | None:
        """None if the player's face is not in the image."""
        step_s, self._time_s = max(time_s - self._time_s, 0), time_s
        points = self._flow.follow(image, step_s) if self._flow else None
        self._lock.doubted |= self._flow is not None and points is None and time_s - self._meshed_s < JOLT_S
        meshed = None
        if points is None or self._is_due(time_s) or self._mouth_is_stale(time_s):
            points = meshed = self._mesh(image, time_s, thorough, points)
        self._gap *= math.exp(-step_s / SETTLE_S)
        return None if points is None else Landmarks(points + self._gap, meshed)

    def _is_due(self, time_s: float) -> bool:
        turned = self._flow is None or self._flow.turned_deg >= self._cadence.mesh_after_deg
        return turned or time_s - self._meshed_s >= self._cadence.mesh_every_s

    def _mouth_is_stale(self, time_s: float) -> bool:
        if self._flow is None or time_s - self._meshed_s < MOUTH_EVERY_S:
            return False
        return self.mouth_is_wide or self._flow.lip_moved_cm() > LIP_MOVED_CM

    def _mesh(self, image: np.ndarray, time_s: float, thorough: bool, followed: Array | None) -> Array | None:
        last, self._flow = self._flow, None
        if last:
            self._lock.move(last.moved_px.real, last.moved_px.imag)
        if (mesh := self._lock.fit(image, time_s, thorough)) is None:
            return None
        self._flow, self._meshed_s = FaceFlow(image, mesh.landmarks, last.px_per_s if last else 0j), time_s
        gap = 0.0 if followed is None else followed + self._gap - mesh.landmarks
        self._gap = gap if np.abs(gap).mean() < LONGEST_GAP * mesh.region.size_px else 0.0
        return mesh.landmarks
