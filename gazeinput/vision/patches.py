"""Eye patches as a virtual camera would see them: facing the eye, at a fixed scale, with roll cancelled.

The right eye is mirrored, so every patch shows a left eye with the nose on the patch's left.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazeinput.geometry import Array, Lens, angles, frame_along

# Which way the player's x runs in a patch's frame, for the left and the right eye.
MIRROR = (1.0, -1.0)


@dataclass(frozen=True, slots=True)
class PatchShape:
    width_px: int
    height_px: int
    px_per_cm: float

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, self.height_px


# 4.5 x 2.6 cm: an eye and its lids, at what VGA resolves from 50 cm.
EYE_PATCH = PatchShape(56, 32, 12.5)


@dataclass(frozen=True, slots=True)
class EyeView:
    """The virtual camera for one eye."""

    position_cm: Array
    roll_deg: float
    axes: Array  # columns: the patch's frame in the lens frame; a reflection for the right eye
    to_image: Array  # 2 x 3: from cm right of and below the patch's centre to the image's pixels
    head_deg: tuple[float, float]  # yaw and pitch of the head in the patch's frame


def view_of(lens: Lens, eye_cm: Array, head_axes: Array, side: int) -> EyeView:
    """The view of the eye at `eye_cm`; `side` is 0 for the left eye and 1 for the right."""
    across_x, across_y, _ = (head_axes[:, 0] @ frame_along(eye_cm)).tolist()
    roll_deg = math.degrees(math.atan2(-across_y, across_x))
    axes = frame_along(eye_cm, roll_deg)
    axes[:, 0] *= MIRROR[side]
    to_image = np.empty((2, 3))
    to_image[:, :2] = -lens.jacobian(eye_cm) @ axes[:, :2]
    to_image[:, 2] = lens.project(eye_cm)
    return EyeView(eye_cm, roll_deg, axes, to_image, angles(-head_axes[:, 2] @ axes))


def cut(image: np.ndarray, to_image: Array, shape: PatchShape) -> np.ndarray:
    """The grey patch from a grey or BGR image, and black beyond it. Its cost does not depend on the image's size."""
    (a, b, x), (c, d, y) = to_image.tolist()
    # Sample finely and average, where the image has detail that would otherwise alias.
    oversampling = 2 if math.hypot(a, c) > 1.3 * shape.px_per_cm else 1
    width, height, scale = (oversampling * n for n in (shape.width_px, shape.height_px, shape.px_per_cm))
    half_x, half_y = (width - 1) / 2 / scale, (height - 1) / 2 / scale
    reach_x, reach_y = abs(a) * half_x + abs(b) * half_y + 2, abs(c) * half_x + abs(d) * half_y + 2
    if reach_x * reach_y < width * height:  # under four pixels a sample: it is quicker to drop the colour first
        rows, columns = _span(y, reach_y, image.shape[0]), _span(x, reach_x, image.shape[1])
        image, x, y = grey(image[rows, columns]), x - columns.start, y - rows.start
    matrix = np.array(
        [[a / scale, b / scale, x - a * half_x - b * half_y], [c / scale, d / scale, y - c * half_x - d * half_y]]
    )
    patch = grey(warp(image, matrix, int(width), int(height), border=cv2.BORDER_CONSTANT))
    if oversampling > 1:
        patch = cv2.resize(patch, (shape.width_px, shape.height_px), interpolation=cv2.INTER_AREA)
    return patch


def grey(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image


def warp(
    image: np.ndarray,
    to_image: np.ndarray,
    width_px: int,
    height_px: int,
    sampling: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_REPLICATE,
) -> np.ndarray:
    """Sample `image` through a 2 x 3 map from the result's pixels to the image's."""
    flags = sampling | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, to_image, (width_px, height_px), flags=flags, borderMode=border)


def _span(middle_px: float, reach_px: float, length_px: int) -> slice:
    """Never empty: past the image's edge, it is the edge."""
    first = min(max(int(middle_px - reach_px), 0), length_px - 1)
    return slice(first, max(int(middle_px + reach_px), first) + 1)
