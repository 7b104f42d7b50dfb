"""The player's head on every frame: from the mesh when time or movement calls for it, else by optical flow."""

import math
import operator
from typing import NamedTuple

import numpy as np

from gazeinput.geometry import Array, Lens
from gazeinput.vision.claim import Claim
from gazeinput.vision.flow import FaceFlow
from gazeinput.vision.head import HeadFit, HeadFitter, MeshPose, Shape
from gazeinput.vision.lock import FaceLock

# The mesh shakes, and tilts the head with every blink; flow is steady but drifts. So the pose goes on
# with the flow, and closes its gap to each new mesh over this time.
SETTLE_S = 0.2
LONGEST_GAP_CM, LONGEST_GAP_DEG = 1.2, 20.0  # beyond either, the flow had slipped or followed someone else
NO_GAP = (0.0,) * len(MeshPose._fields)
EXPRESSION_EVERY_S = 0.15  # only the mesh reads the expression: it runs this often while that changes,
WIDE_MOUTH_CM = 1.3  # or while the lips are further apart than in most of speech
JOLT_S = 0.2  # a face that the flow loses this soon after the mesh has jumped; later, it may only have turned


class Cadence(NamedTuple):
    mesh_every_s: float  # under a still head
    mesh_after_deg: float  # of the head's turning, at once
    flow_every_s: float = 0.0  # at the latest
    flow_after_cm: float = 0.0  # of movement, at the head's last speed

    def mesh_due_s(self, turned_deg: float) -> float:
        """The sooner, the further the head has turned since the last: flow misjudges a nod by up to half."""
        return self.mesh_every_s * (1 - turned_deg / self.mesh_after_deg) if turned_deg < self.mesh_after_deg else 0.0


class HeadTracker:
    def __init__(self, cadence: Cadence) -> None:
        self.shape: Shape  # as of the mesh's last run
        self.meshed_s = 0.0  # when that was
        self._cadence = cadence
        self._lock = FaceLock()
        self._fitter = HeadFitter()
        self._landmarks: Array
        self._time_s = 0.0
        self.reset()

    def reset(self) -> None:
        self._lock.reset()
        self._flow: FaceFlow | None = None
        self._gap: tuple[complex, ...] = NO_GAP

    @property
    def claim(self) -> Claim:
        return self._lock.claim

    def landmarks(self) -> Array:
        """The mesh's last, shifted to where the face is now."""
        moved_px = self._flow.moved_px if self._flow else 0j
        return self._landmarks + (moved_px.real, moved_px.imag, 0)

    def doubt(self) -> None:
        """There were no eyes where the last fit put them."""
        self._flow = None
        self._lock.doubted = True

    def is_current(self, time_s: float) -> bool:
        """Whether the last fit may still serve."""
        age_s = time_s - self._time_s
        if self._flow is None or age_s >= self._cadence.flow_every_s:
            return False
        return age_s * self._flow.cm_per_s < self._cadence.flow_after_cm and not self._mesh_is_due(time_s)

    def follow(self, image: np.ndarray, lens: Lens, time_s: float, thorough: bool) -> HeadFit | None:
        """None if the player's face is not in the image."""
        step_s = max(time_s - self._time_s, 0)
        self._time_s = time_s
        pose = self._flow.follow(image, step_s) if self._flow else None
        self._lock.doubted |= self._flow is not None and pose is None and time_s - self.meshed_s < JOLT_S
        if pose is None or self._mesh_is_due(time_s):
            pose = self._mesh(image, lens, thorough, pose)
        kept = math.exp(-step_s / SETTLE_S)
        self._gap = tuple([kept * part for part in self._gap])
        return self._fitter.place(self._with_gap(pose), lens) if pose else None

    def _mesh_is_due(self, time_s: float) -> bool:
        flow = self._flow
        age_s = time_s - self.meshed_s
        if flow is None or age_s >= self._cadence.mesh_due_s(flow.turned_deg):
            return True
        if age_s < EXPRESSION_EVERY_S:
            return False
        mouth_is_wide = self.shape.levels.mouth_gap_cm > WIDE_MOUTH_CM
        return mouth_is_wide or flow.has_new_expression() or self.claim.check_is_due(time_s)

    def _mesh(self, image: np.ndarray, lens: Lens, thorough: bool, followed: MeshPose | None) -> MeshPose | None:
        last = self._flow
        self._flow = None
        if last:
            self._lock.move(last.moved_px.real, last.moved_px.imag)
        if (mesh := self._lock.fit(image, self._time_s, thorough)) is None:
            return None
        pose, self.shape = self._fitter.align(mesh.landmarks, lens)
        self._flow = FaceFlow(image, mesh.landmarks, pose, last.px_per_s if last else 0j)
        self._landmarks = mesh.landmarks
        self.meshed_s = self._time_s
        self._gap = _gap_between(self._with_gap(followed), pose) if followed else NO_GAP
        return pose

    def _with_gap(self, pose: MeshPose) -> MeshPose:
        return MeshPose._make(map(operator.add, pose, self._gap))


def _gap_between(followed: MeshPose, meshed: MeshPose) -> tuple[complex, ...]:
    gap = MeshPose._make(map(operator.sub, followed, meshed))
    near = max(abs(gap.left_px), abs(gap.right_px)) < LONGEST_GAP_CM * meshed.px_per_cm
    return gap if near and math.hypot(*gap[:3]) < LONGEST_GAP_DEG else NO_GAP
