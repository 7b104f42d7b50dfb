"""Eye patches as a virtual camera would see them: facing the eye, at a fixed scale, with roll cancelled.

The right eye is mirrored, so every patch shows a left eye with the nose on the patch's left.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gazeinput.geometry import Axes, Lens, Vector, angles, axes_along, into
from gazeinput.vision.pixels import grey, surroundings, warp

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


class Footprint(NamedTuple):
    """Where a patch lies in the image. Each is in pixels, as right + j down."""

    middle: complex
    right: complex  # one cm along the patch's rows
    down: complex

    def shifted(self, right_cm: float, down_cm: float) -> "Footprint":
        return self._replace(middle=self.middle + right_cm * self.right + down_cm * self.down)


class EyeView(NamedTuple):
    """The virtual camera for one eye."""

    position_cm: Vector
    roll_deg: float
    axes: Axes  # the patch's frame in the lens frame; a reflection for the right eye
    footprint: Footprint
    head_deg: tuple[float, float]  # yaw and pitch of the head in the patch's frame


def view_of(lens: Lens, eye_cm: Vector, head_axes: Axes, side: int) -> EyeView:
    """The view of the eye at `eye_cm`; `side` is 0 for the left eye and 1 for the right."""
    across_x, across_y, _ = into(axes_along(eye_cm), head_axes[0])
    roll_deg = math.degrees(math.atan2(-across_y, across_x))
    (x, y, z), up, back = axes_along(eye_cm, roll_deg)
    across = (-x, -y, -z) if MIRROR[side] < 0 else (x, y, z)
    footprint = Footprint(lens.pixel(eye_cm), -lens.step_px(eye_cm, across), -lens.step_px(eye_cm, up))
    x, y, z = into((across, up, back), head_axes[2])
    return EyeView(eye_cm, roll_deg, (across, up, back), footprint, angles((-x, -y, -z)))


def cut(image: np.ndarray, footprint: Footprint, shape: PatchShape) -> np.ndarray:
    """The grey patch, and black beyond the image. Its cost does not depend on the image's size."""
    # Sample finely and average, where the image has detail that would otherwise alias.
    oversampling = 2 if abs(footprint.right) > 1.3 * shape.px_per_cm else 1
    width, height = oversampling * shape.width_px, oversampling * shape.height_px
    right = footprint.right / (oversampling * shape.px_per_cm)
    down = footprint.down / (oversampling * shape.px_per_cm)
    corner = footprint.middle - right * (width - 1) / 2 - down * (height - 1) / 2
    if abs(right) < 2:  # under four pixels a sample: it is quicker to drop the colour first
        image, origin = surroundings(image, footprint.middle, right * width / 2, down * height / 2)
        image = grey(image)
        corner = corner - origin
    to_image = np.array(((right.real, down.real, corner.real), (right.imag, down.imag, corner.imag)))
    patch = grey(warp(image, to_image, width, height, border=cv2.BORDER_CONSTANT))
    return cv2.resize(patch, shape.size_px, interpolation=cv2.INTER_AREA) if oversampling > 1 else patch
