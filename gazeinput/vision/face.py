"""Find faces and their 468 landmarks, with MediaPipe's detector and mesh."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazeinput.geometry import Array
from gazeinput.vision.pixels import warp_to_bgr
from gazeinput.vision.runtime import WEIGHTS, load

DETECTOR_PX = 128
MESH_PX = 192
# The detector has 2 anchors in each cell of a 16 x 16 grid, then 6 in each of an 8 x 8 grid.
ANCHOR_GRIDS = ((16, 2), (8, 6))
MIN_DETECTION_LOGIT = -0.8  # 31%: generous, since the mesh checks every candidate
MAX_FACES = 4
MARGIN = 1.5  # the mesh was trained on squares of this many face sizes
EYE_CORNERS = ((362, 263), (133, 33))  # inner and outer, of the player's left and right eye


@dataclass(frozen=True, slots=True)
class Region:
    """A rotated square of the image."""

    x_px: float
    y_px: float
    size_px: float
    angle_rad: float = 0.0

    @classmethod
    def around(cls, landmarks: Array) -> "Region":
        """Where to look next for the face that has these landmarks."""
        across_x, across_y, _ = (landmarks[EYE_CORNERS[0][1]] - landmarks[EYE_CORNERS[1][1]]).tolist()
        angle = math.atan2(across_y, across_x)
        upright = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        points = upright @ landmarks.T[:2]
        low, high = points.min(axis=1), points.max(axis=1)
        x, y = ((low + high) / 2 @ upright).tolist()
        return cls(x, y, MARGIN * float((high - low).max()), angle)

    def to_image(self, side_px: int) -> Array:
        """The 2 x 3 map from a crop of this region, `side_px` wide, to the image."""
        scale = self.size_px / side_px
        half = (side_px - 1) / 2
        cos, sin = scale * math.cos(self.angle_rad), scale * math.sin(self.angle_rad)
        return np.array([[cos, -sin, self.x_px - half * (cos - sin)], [sin, cos, self.y_px - half * (sin + cos)]])

    def distance(self, other: "Region") -> float:
        """Between the centres, in sizes of this region."""
        return math.hypot(self.x_px - other.x_px, self.y_px - other.y_px) / self.size_px

    def ratio(self, other: "Region") -> float:
        """The larger size over the smaller."""
        return max(self.size_px, other.size_px) / max(min(self.size_px, other.size_px), 1e-6)

    def toward(self, other: "Region", share: float) -> "Region":
        x_px = self.x_px + share * (other.x_px - self.x_px)
        y_px = self.y_px + share * (other.y_px - self.y_px)
        return Region(x_px, y_px, self.size_px + share * (other.size_px - self.size_px))


class Detector:
    def __init__(self) -> None:
        self._session = load(WEIGHTS / "mediapipe/detector.onnx")
        grids = [(np.indices((n, n))[::-1].reshape(2, -1).T + 0.5).repeat(per, axis=0) / n for n, per in ANCHOR_GRIDS]
        self._anchors = np.concatenate(grids) * DETECTOR_PX - 0.5

    def find(self, image: np.ndarray, within: Region) -> list[Region]:
        """Regions that may hold a face, the largest first."""
        to_image = within.to_image(DETECTOR_PX)
        fine_px = 2 * DETECTOR_PX
        fine = warp_to_bgr(image, within.to_image(fine_px), fine_px, border=cv2.BORDER_CONSTANT)
        crop = cv2.resize(fine, (DETECTOR_PX, DETECTOR_PX), interpolation=cv2.INTER_AREA)
        boxes, logits = self._session.run(None, {"image": crop[None]})
        logits = logits.ravel()
        likely = np.flatnonzero(logits > MIN_DETECTION_LOGIT)
        regions: list[Region] = []
        for index in likely[np.argsort(-logits[likely])]:
            centre, size, right_eye, left_eye = boxes[0, index, :8].reshape(4, 2)
            x, y = (to_image @ (*(centre + self._anchors[index]), 1)).tolist()
            angle = within.angle_rad + math.atan2(left_eye[1] - right_eye[1], left_eye[0] - right_eye[0])
            region = Region(x, y, MARGIN * float(size.max()) * within.size_px / DETECTOR_PX, angle)
            if region.size_px > 0 and all(kept.distance(region) > 0.3 for kept in regions):
                regions.append(region)
        return sorted(regions[:MAX_FACES], key=lambda region: -region.size_px)


@dataclass(frozen=True, slots=True)
class Mesh:
    landmarks: Array  # 468 x 3 in the image's pixels; z is depth on the same scale, positive away from the lens
    logit: float  # that there was a face
    region: Region  # where to look for it next


class Mesher:
    def __init__(self) -> None:
        self._session = load(WEIGHTS / "mediapipe/mesh.onnx")

    def fit(self, image: np.ndarray, region: Region) -> Mesh:
        to_image = region.to_image(MESH_PX)
        points, logit = self._session.run(None, {"image": warp_to_bgr(image, to_image, MESH_PX)[None]})
        linear = np.diag([0, 0, region.size_px / MESH_PX])
        linear[:2, :2] = to_image[:, :2].T
        # The model puts pixel centres at halves.
        landmarks = points.reshape(-1, 3) @ linear + (*(to_image @ (-0.5, -0.5, 1)), 0)
        return Mesh(landmarks, logit.item(), Region.around(landmarks))
