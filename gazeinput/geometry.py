"""Directions, rotations and the pinhole lens.

Everything is in the lens frame: cm from the lens, x toward the player's right, y up, z toward the
player. A head's own frame has the same axes when it faces the lens, so its nose points along -z.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def direction(yaw_deg: float, pitch_deg: float) -> Array:
    """The unit vector of a look; (0, 0) is along -z."""
    yaw, pitch = math.radians(yaw_deg), math.radians(pitch_deg)
    return np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), -math.cos(yaw) * math.cos(pitch)])


def angles(vector: Array) -> tuple[float, float]:
    """Yaw and pitch in degrees: the inverse of `direction`, for a vector of any length."""
    x, y, z = vector.tolist()
    return math.degrees(math.atan2(x, -z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def rotation(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Array:
    """A head's axes as columns, when its nose is along `direction(yaw_deg, pitch_deg)`."""
    return frame_along(-direction(yaw_deg, pitch_deg), roll_deg)


def pose_angles(axes: Array) -> tuple[float, float, float]:
    """Yaw, pitch and roll in degrees: the inverse of `rotation`."""
    return *angles(-axes[:, 2]), math.degrees(math.atan2(-axes[1, 0], axes[1, 1]))


def frame_along(ray: Array, roll_deg: float = 0.0) -> Array:
    """Axes, as columns, with z along `ray` and x level, then rolled toward the right shoulder.

    For a ray from the lens to an eye, this is the frame in which (0, 0) is a look into the lens.
    """
    x, y, z = ray.tolist()
    length, level = math.sqrt(x * x + y * y + z * z), math.hypot(x, z)
    right_x, right_z = z / level, -x / level
    up_x, up_y, up_z = y * right_z / length, level / length, -y * right_x / length
    cos, sin = math.cos(math.radians(roll_deg)), math.sin(math.radians(roll_deg))
    return np.array(
        (
            (cos * right_x - sin * up_x, sin * right_x + cos * up_x, x / length),
            (-sin * up_y, cos * up_y, y / length),
            (cos * right_z - sin * up_z, sin * right_z + cos * up_z, z / length),
        )
    )


@dataclass(frozen=True, slots=True)
class Lens:
    """A pinhole camera with an unmirrored image; pixel centres are whole numbers."""

    focal_px: float
    centre_x_px: float
    centre_y_px: float

    @classmethod
    def of_image(cls, width_px: int, height_px: int, fov_deg: float, across_px: int) -> "Lens":
        """The lens that sees `fov_deg` over `across_px` pixels."""
        focal_px = across_px / 2 / math.tan(math.radians(fov_deg) / 2)
        return cls(focal_px, (width_px - 1) / 2, (height_px - 1) / 2)

    def project(self, points_cm: Array) -> Array:
        """Pixels of points whose last axis is x, y, z."""
        return (self.centre_x_px, self.centre_y_px) - self.focal_px * points_cm[..., :2] / points_cm[..., 2:]

    def unproject(self, pixel: Array, depth_cm: float) -> Array:
        """The point that is seen at `pixel` and has z = `depth_cm`."""
        (x, y), scale = pixel.tolist(), depth_cm / self.focal_px
        return np.array([(self.centre_x_px - x) * scale, (self.centre_y_px - y) * scale, depth_cm])

    def jacobian(self, point_cm: Array) -> Array:
        """2 x 3: how many pixels the point's image moves for a cm along each axis."""
        x, y, z = point_cm.tolist()
        scale = self.focal_px / z
        return np.array([[-scale, 0.0, scale * x / z], [0.0, -scale, scale * y / z]])
