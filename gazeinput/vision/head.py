"""Head pose and position: a mean face fitted to the mesh's landmarks."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gazeinput.events import Head
from gazeinput.geometry import Array, Lens, frame_along, pose_angles, rotation
from gazeinput.observation import FaceLevels
from gazeinput.vision.face import EYE_CORNERS
from gazeinput.vision.runtime import WEIGHTS

# `points_cm`: the landmarks in the head's frame, from between the eyes. `weights`: how rigid each is.
# `pitch_line`: slope and offset from fitted to true pitch, which the mesh reads too flat.
MEAN_FACE = WEIGHTS / "mean_face.npz"
LIPS, MOUTH_CORNERS, BROWS = (13, 14), (61, 291), [55, 65, 285, 295]  # landmarks
NOSE_BRIDGE, CHIN = 168, 152
# Away from the image's middle, perspective makes a face look turned inward: by this over its distance, for each
# degree off the lens's axis, in yaw and pitch. Measured on renders.
KEYSTONE_CM = (6.7, 3.4)
REAL_PITCH_DEG = 4.0  # the mesh reads real heads that face the lens this much higher than the rendered ones
_CORNERS = np.array(EYE_CORNERS)


@dataclass(frozen=True, slots=True)
class HeadFit:
    axes: Array  # columns: the head's frame in the lens frame
    eyes_cm: Array  # 2 x 3: between the corners of the left and of the right eye

    def pose(self) -> Head:
        between = (self.eyes_cm[0] + self.eyes_cm[1]) / 2
        values = (*pose_angles(frame_along(between).T @ self.axes), *between.tolist())
        return Head(*(round(value, 2) for value in values))


class Shape(NamedTuple):
    levels: FaceLevels
    misfit_cm: float  # RMS distance from the mean face


def facing_points(landmarks: Array, lens: Lens) -> tuple[Array, Array]:
    """Landmarks as a camera aimed at the face would see them, in pixels, and that camera's axes."""
    centre = landmarks[_CORNERS.ravel(), :2].sum(axis=0) / 4
    ray = lens.unproject(centre, lens.focal_px)
    axes = frame_along(ray)
    linear = np.eye(3)
    linear[:2, :2] = cv2.invert(lens.jacobian(ray) @ axes[:, :2])[1].T
    return landmarks @ linear, axes


class HeadFitter:
    def __init__(self) -> None:
        with np.load(MEAN_FACE) as stored:
            points, self._weights = stored["points_cm"], stored["weights"] / stored["weights"].sum()
            self._pitch_slope, self._pitch_offset_deg = stored["pitch_line"].tolist()
        self._face = points - self._weights @ points
        self._eyes = self._face[_CORNERS].mean(axis=1)
        self._weighted = self._face * self._weights[:, None]
        self._spread = float((self._weighted * self._face).sum())

    def fit(self, landmarks: Array, lens: Lens) -> HeadFit:
        """Distance follows from size, so it assumes a face of average size."""
        points, facing = facing_points(landmarks, lens)
        turn, px_per_cm = self._align(points)
        yaw, pitch, roll = pose_angles(turn)
        off_axis_deg = np.degrees(facing[:2, 2]) * px_per_cm / lens.focal_px
        yaw, pitch = yaw + KEYSTONE_CM[0] * float(off_axis_deg[0]), pitch + KEYSTONE_CM[1] * float(off_axis_deg[1])
        axes = facing @ rotation(yaw, self._pitch_slope * pitch + self._pitch_offset_deg - REAL_PITCH_DEG, roll)
        depths = lens.focal_px / px_per_cm + self._eyes @ axes[2]
        pixels = landmarks[_CORNERS, :2].sum(axis=1) / 2
        eyes = np.array([lens.unproject(pixel, depth) for pixel, depth in zip(pixels, depths.tolist(), strict=True)])
        return HeadFit(axes, eyes)

    def shape(self, landmarks: Array, lens: Lens) -> Shape:
        """What is left when the pose is taken out."""
        points, _ = facing_points(landmarks, lens)
        turn, px_per_cm = self._align(points)
        shape = (points - self._weights @ points) @ (turn / px_per_cm)
        levels = FaceLevels(
            mouth_gap_cm=float(shape[LIPS[0], 1] - shape[LIPS[1], 1]),
            jaw_cm=float(shape[NOSE_BRIDGE, 1] - shape[CHIN, 1]),
            mouth_width_cm=float(shape[MOUTH_CORNERS[0], 0] - shape[MOUTH_CORNERS[1], 0]),
            brow_height_cm=float(shape[BROWS, 1].sum() - shape[_CORNERS, 1].sum()) / 4,
        )
        return Shape(levels, float((self._weights @ np.square(shape - self._face)).sum()) ** 0.5)

    def _align(self, points: Array) -> tuple[Array, float]:
        """Weighted Procrustes: the mean face's turn, and its pixels per cm."""
        stretch, u, v = cv2.SVDecomp(points.T @ self._weighted)
        return u @ v, float(stretch.sum()) / self._spread
