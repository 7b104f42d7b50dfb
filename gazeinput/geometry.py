"""Directions, rotations and the pinhole lens.

Everything is in the lens frame: cm from the lens, x toward the player's right, y up, z toward the
player. A head's own frame has the same axes when it faces the lens, so its nose points along -z.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
# What runs on every frame uses plain tuples: for three numbers, NumPy's calls cost more than the arithmetic.
Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector]  # a frame's x, y and z


def direction(yaw_deg: float, pitch_deg: float) -> Array:
    """The unit vector of a look; (0, 0) is along -z."""
    yaw, pitch = math.radians(yaw_deg), math.radians(pitch_deg)
    return np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), -math.cos(yaw) * math.cos(pitch)])


def angles(vector: Vector | Array) -> tuple[float, float]:
    """Yaw and pitch in degrees: the inverse of `direction`, for a vector of any length."""
    x, y, z = vector
    return math.degrees(math.atan2(x, -z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def head_axes(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Axes:
    """Of a head whose nose is along `direction(yaw_deg, pitch_deg)`."""
    yaw, pitch = math.radians(yaw_deg), math.radians(pitch_deg)
    return axes_along((-math.sin(yaw) * math.cos(pitch), -math.sin(pitch), math.cos(yaw) * math.cos(pitch)), roll_deg)


def rotation(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Array:
    """`head_axes` as a matrix's columns."""
    return np.array(head_axes(yaw_deg, pitch_deg, roll_deg)).T


def pose_angles(matrix: Array) -> tuple[float, float, float]:
    """Yaw, pitch and roll in degrees: the inverse of `rotation`."""
    (_, _, back_x), (across_y, up_y, back_y), (_, _, back_z) = matrix.tolist()
    return *angles((-back_x, -back_y, -back_z)), math.degrees(math.atan2(-across_y, up_y))


def axes_along(ray: Vector | Array, roll_deg: float = 0.0) -> Axes:
    """With z along `ray` and x level, then rolled toward the right shoulder.

    For a ray from the lens to an eye, this is the frame in which (0, 0) is a look into the lens.
    """
    x, y, z = ray
    length = math.hypot(x, y, z)
    level = math.hypot(x, z)
    right_x, right_z = z / level, -x / level
    up_x, up_y, up_z = y * right_z / length, level / length, -y * right_x / length
    cos, sin = math.cos(math.radians(roll_deg)), math.sin(math.radians(roll_deg))
    return (
        (cos * right_x - sin * up_x, -sin * up_y, cos * right_z - sin * up_z),
        (sin * right_x + cos * up_x, cos * up_y, sin * right_z + cos * up_z),
        (x / length, y / length, z / length),
    )


def frame_along(ray: Vector | Array, roll_deg: float = 0.0) -> Array:
    """`axes_along` as a matrix's columns."""
    return np.array(axes_along(ray, roll_deg)).T


def into(axes: Axes, vector: Vector | Array) -> Vector:
    """The vector's parts along these axes."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes
    x, y, z = vector
    return xx * x + xy * y + xz * z, yx * x + yy * y + yz * z, zx * x + zy * y + zz * z


def out_of(axes: Axes, parts: Vector) -> Vector:
    """The inverse of `into`."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes
    x, y, z = parts
    return xx * x + yx * y + zx * z, xy * x + yy * y + zy * z, xz * x + yz * y + zz * z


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
        pixels = self.pixel(np.moveaxis(points_cm, -1, 0))
        return np.stack([pixels.real, pixels.imag], axis=-1)

    def pixel(self, point_cm: Vector | Array) -> complex:
        """Of one point, as right + j down."""
        x, y, z = point_cm
        return self.centre_x_px + 1j * self.centre_y_px - self.focal_px * (x + 1j * y) / z

    def unproject(self, pixel: complex, depth_cm: float) -> Vector:
        """The point that is seen at `pixel` and has z = `depth_cm`."""
        scale = depth_cm / self.focal_px
        return (self.centre_x_px - pixel.real) * scale, (self.centre_y_px - pixel.imag) * scale, depth_cm

    def step_px(self, point_cm: Vector, way: Vector) -> complex:
        """How far the point's image moves, as right + j down, for each cm that the point moves along `way`."""
        x, y, z = point_cm
        return self.focal_px / z * (complex(x, y) * way[2] / z - complex(way[0], way[1]))
