"""The one real face of the tests, made to move, look and open its mouth. The image's left is the player's right."""

import cv2
import numpy as np
import skimage.transform

from gazeinput.geometry import rotation
from gazeinput.vision.lock import FaceLock

IRISES = (354, 207), (267, 202)  # left, right
MOUTH = (307, 290)


def moved(image, right_px=0, scale=1.0, clockwise_deg=0):
    matrix = cv2.getRotationMatrix2D((310, 220), -clockwise_deg, scale)
    matrix[0, 2] += right_px
    return cv2.warpAffine(image, matrix, (640, 480))


def pushed(image, middle, reach_px, by_px):
    """What lies at `middle` moves by `by_px`, right and down; what lies around it, less and less."""
    y, x = np.indices(image.shape[:2], "f4")
    share = np.exp(-((((x - middle[0]) / reach_px[0]) ** 2 + ((y - middle[1]) / reach_px[1]) ** 2) ** 2))
    return cv2.remap(image, x - by_px[0] * share, y - by_px[1] * share, cv2.INTER_LINEAR)


def with_irises_moved(face, right_px, down_px):
    for iris in IRISES:
        face = pushed(face, iris, (14, 12), (right_px, down_px))
    return face


def with_open_mouth(face):
    dropped = pushed(face, (MOUTH[0], MOUTH[1] + 75), (95, 62), (0, 26))
    return cv2.ellipse(dropped, (MOUTH[0], MOUTH[1] + 16), (30, 18), 0, 0, 360, (20, 15, 40), -1, cv2.LINE_AA)


def landmarks_of(face):
    return FaceLock().fit(face, 0, thorough=True).landmarks


def turned_landmarks(landmarks, yaw_pitch_roll_deg):
    middle = landmarks.mean(axis=0)
    to_lens_frame = np.array((-1, -1, 1))
    return ((landmarks - middle) * to_lens_frame) @ rotation(*yaw_pitch_roll_deg).T * to_lens_frame + middle


def bent(face, before, after):
    """So that its landmarks go from `before` to `after`. The image's corners stay."""
    corners = [(0, 0), (639, 0), (0, 479), (639, 479)]
    bend = skimage.transform.estimate_transform(
        "piecewise-affine", np.r_[after[::3, :2], corners], np.r_[before[::3, :2], corners]
    )
    return skimage.transform.warp(face, bend, preserve_range=True).astype("u1")
