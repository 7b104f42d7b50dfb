"""A short description of a face, to tell a few players apart. No picture can be rebuilt from it."""

import cv2
import numpy as np

from gazeinput.geometry import Array
from gazeinput.vision.face import EYE_CORNERS
from gazeinput.vision.pixels import warp_to_bgr

SIDE_PX = 48
CELL_PX = 8
ORIENTATIONS = 8
UPPER_LIP = 0
PLACES_PX = np.array([(35, 15), (12, 15), (23.5, 39)], "f4")  # of the left eye, the right eye and the upper lip


def signature(image: np.ndarray, landmarks: Array) -> list[float]:
    """How much of each cell's edges run in each direction, over the aligned face; of unit length."""
    anchors = np.array([*landmarks[np.array(EYE_CORNERS), :2].mean(axis=1), landmarks[UPPER_LIP, :2]], "f4")
    to_image = cv2.getAffineTransform(2 * PLACES_PX, anchors)
    face = cv2.pyrDown(warp_to_bgr(image, to_image, 2 * SIDE_PX).astype("f4").mean(axis=2))
    down, right = np.gradient(np.log(face + 10))
    facing = np.cos(np.arctan2(down, right)[..., None] - np.arange(ORIENTATIONS) * 2 * np.pi / ORIENTATIONS)
    edges = np.hypot(down, right)[..., None] * np.maximum(facing, 0) ** 6
    cells = SIDE_PX // CELL_PX
    votes = np.sqrt(edges.reshape(cells, CELL_PX, cells, CELL_PX, -1).mean(axis=(1, 3)))
    votes /= np.linalg.norm(votes, axis=2, keepdims=True) + 0.05
    votes -= votes.mean()
    return list((votes.ravel() / (np.linalg.norm(votes) + 1e-9)).round(4).tolist())
