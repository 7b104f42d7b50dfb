"""Head pose and position: a mean face fitted to the mesh's landmarks."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from gazeinput.events import Head
from gazeinput.geometry import Array, Axes, Lens, Vector, axes_along, head_axes, out_of, pose_angles
from gazeinput.observation import FaceLevels
from gazeinput.vision.face import EYE_CORNERS
from gazeinput.vision.runtime import WEIGHTS

# `points_cm`: the landmarks in the head's frame, from between the eyes. `weights`: how rigid each is.
# `pitch_line`: slope and offset from fitted to true pitch, which the mesh reads too flat.
# `pitch_by_shape`: degrees to add for each cm that a landmark is off the mean face. A smile alone reads as a nod.
MEAN_FACE = WEIGHTS / "mean_face.npz"
LIPS, MOUTH_CORNERS, BROWS = (13, 14), (61, 291), [55, 65, 285, 295]  # landmarks
NOSE_BRIDGE = 168
CHIN = 152
# Away from the image's middle, perspective makes a face look turned inward: by this over its distance, for each
# degree off the lens's axis, in yaw and pitch. Measured on renders.
KEYSTONE_CM = (6.7, 3.4)
REAL_PITCH_DEG = 3.0  # the mesh reads real heads that face the lens this much higher than the rendered ones
_CORNERS = np.array(EYE_CORNERS)


class MeshPose(NamedTuple):
    """A head as the picture shows it. The angles are against the lens."""

    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    px_per_cm: float
    left_px: complex  # between the left eye's corners, as right + j down
    right_px: complex


class Shape(NamedTuple):
    """What is left of the landmarks when the pose is taken out."""

    levels: FaceLevels
    offsets_cm: Array  # of each landmark, from the mean face
    misfit_cm: float  # RMS distance from the mean face


class HeadFit(NamedTuple):
    head: Head
    axes: Axes  # the head's frame in the lens frame
    eyes_cm: tuple[Vector, Vector]  # between the corners of the left and of the right eye


def facing_points(landmarks: Array, lens: Lens) -> tuple[Array, Axes]:
    """Landmarks as a camera aimed at the face would see them, in pixels, and that camera's axes."""
    ray = lens.unproject(complex(*landmarks[_CORNERS.ravel(), :2].sum(axis=0).tolist()) / 4, lens.focal_px)
    axes = axes_along(ray)
    right, up = (lens.step_px(ray, axis) for axis in axes[:2])
    to_image = np.array(((right.real, right.imag, 0), (up.real, up.imag, 0), (0, 0, 1)))
    return landmarks @ cv2.invert(to_image)[1], axes


class HeadFitter:
    def __init__(self) -> None:
        with np.load(MEAN_FACE) as stored:
            points = stored["points_cm"]
            self._weights = stored["weights"] / stored["weights"].sum()
            self._pitch_slope, self._pitch_offset_deg = stored["pitch_line"].tolist()
            self._pitch_by_shape = stored["pitch_by_shape"].ravel()
        self._face = points - self._weights @ points
        self._eyes = self._face[_CORNERS].mean(axis=1).tolist()
        self._weighted = self._face * self._weights[:, None]
        self._spread = float((self._weighted * self._face).sum())

    def align(self, landmarks: Array, lens: Lens) -> tuple[MeshPose, Shape]:
        """Fit the mean face by weighted Procrustes."""
        points, _ = facing_points(landmarks, lens)
        stretch, u, v = cv2.SVDecomp(points.T @ self._weighted)
        turn = u @ v
        px_per_cm = float(stretch.sum()) / self._spread
        left_px, right_px = (complex(*eye) / 2 for eye in landmarks[_CORNERS, :2].sum(axis=1).tolist())
        shape = self._shape_of((points - self._weights @ points) @ (turn / px_per_cm))
        yaw, pitch, roll = pose_angles(turn)
        pitch += float(self._pitch_by_shape @ shape.offsets_cm.ravel())
        return MeshPose(yaw, pitch, roll, px_per_cm, left_px, right_px), shape

    def place(self, pose: MeshPose, lens: Lens) -> HeadFit:
        """Distance follows from size, so it assumes a face of average size."""
        facing = axes_along(lens.unproject((pose.left_px + pose.right_px) / 2, lens.focal_px))
        distance_cm = lens.focal_px / pose.px_per_cm
        yaw = pose.yaw_deg + KEYSTONE_CM[0] * math.degrees(facing[2][0]) / distance_cm
        pitch = pose.pitch_deg + KEYSTONE_CM[1] * math.degrees(facing[2][1]) / distance_cm
        pitch = self._pitch_slope * pitch + self._pitch_offset_deg - REAL_PITCH_DEG
        across, up, back = head_axes(yaw, pitch, pose.roll_deg)
        axes = out_of(facing, across), out_of(facing, up), out_of(facing, back)
        left_cm = lens.unproject(pose.left_px, distance_cm + out_of(axes, self._eyes[0])[2])
        right_cm = lens.unproject(pose.right_px, distance_cm + out_of(axes, self._eyes[1])[2])
        between_cm = [(left + right) / 2 for left, right in zip(left_cm, right_cm, strict=True)]
        head = Head(*[round(value, 2) for value in (yaw, pitch, pose.roll_deg, *between_cm)])
        return HeadFit(head, axes, (left_cm, right_cm))

    def _shape_of(self, points_cm: Array) -> Shape:
        levels = FaceLevels(
            mouth_gap_cm=float(points_cm[LIPS[0], 1] - points_cm[LIPS[1], 1]),
            jaw_cm=float(points_cm[NOSE_BRIDGE, 1] - points_cm[CHIN, 1]),
            mouth_width_cm=float(points_cm[MOUTH_CORNERS[0], 0] - points_cm[MOUTH_CORNERS[1], 0]),
            brow_height_cm=float(points_cm[BROWS, 1].sum() - points_cm[_CORNERS, 1].sum()) / 4,
        )
        offsets_cm = points_cm - self._face
        return Shape(levels, offsets_cm, float((self._weights @ np.square(offsets_cm)).sum()) ** 0.5)
