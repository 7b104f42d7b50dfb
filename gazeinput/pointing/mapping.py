"""From one eye's look to where it lands, through a player's calibration."""

import math
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, structs

from gazeinput.observation import TrustedEyes
from gazeinput.pointing.screen import Screen

Angle = Annotated[float, Meta(ge=-180, le=180)]
Factor = Annotated[float, Meta(ge=0.01, le=100)]
Shift = Annotated[float, Meta(ge=-1000, le=1000)]
Share = Annotated[float, Meta(ge=0, le=1)]
NETWORK = 3  # counts the eye networks that were released: each reads a person with another bias
PIVOT_PITCH_DEG = -12.0  # gain acts about the middle of a usual screen, so that it is apart from bias
BEND_REACH_DEG = 15.0
STEEPEST_DEG = 75.0  # a look this far aside misses any screen; limiting it keeps the point finite


class Calibration(Struct, frozen=True, forbid_unknown_fields=True):
    """Corrections to the network and to the assumed set-up. Pairs are (yaw, pitch) or (right, up)."""

    left_bias_deg: tuple[Angle, Angle] = (0.0, 0.0)
    right_bias_deg: tuple[Angle, Angle] = (0.0, 0.0)
    gain: tuple[Factor, Factor] = (1.0, 1.0)
    shear: tuple[Shift, Shift] = (0.0, 0.0)  # yaw per degree of pitch, pitch per degree of yaw
    head_gain: tuple[Shift, Shift] = (0.0, 0.0)  # gaze per degree of head angle
    screen_scale: tuple[Factor, Factor] = (1.0, 1.0)
    lens_shift_cm: tuple[Shift, Shift] = (0.0, 0.0)
    focal_scale: Factor = 1.0
    bend_deg: Angle = 0.0  # added to pitch at BEND_REACH_DEG from the pivot, either way: lids follow the eye unevenly
    network: int = 1  # that it was measured with; profiles of format 1 do not say
    tilt_deg: Annotated[float, Meta(ge=-60, le=60)] = 0.0  # of the camera against the screen; positive if it looks down
    # The fields above are what a fit solves for.
    eye_weights: tuple[Share, Share] = (1.0, 1.0)  # left, right; 0 for an eye that does not follow
    noise_deg: Annotated[float, Meta(gt=0, le=90)] | None = None  # of one look at one target, on each axis
    distance_cm: Annotated[float, Meta(gt=0, le=10_000)] | None = None  # from the lens, while it was measured
    covariance: tuple[Shift, ...] = ()  # of what was fitted, row by row: see `calibration.belief`

    @property
    def is_current(self) -> bool:
        """Whether it was measured with this release's eye network."""
        return self.network == NETWORK

    def of_eyes(self) -> "Calibration":
        """The part that still holds with another camera or screen."""
        return structs.replace(
            self, screen_scale=(1.0, 1.0), lens_shift_cm=(0.0, 0.0), focal_scale=1.0, tilt_deg=0.0, covariance=()
        )

    def weights(self, eyes: TrustedEyes) -> tuple[float, float]:
        """How much each eye counts on one frame: by its own fit, and by the network's trust in this reading."""
        left, right = (w / eye.spread_deg**2 if eye else 0.0 for w, eye in zip(self.eye_weights, eyes, strict=True))
        return left, right

    def screen(self, assumed: Screen) -> Screen:
        width, height, right, up = assumed
        (wider, taller) = self.screen_scale
        (further_right, further_up) = self.lens_shift_cm
        return Screen(width * wider, height * taller, right + further_right, up + further_up)


def landing_cm(calibration: Calibration, side: int, look: Any) -> tuple[Any, Any]:
    """Where a Look meets the screen's plane, in cm to the right of and above the lens.

    The look's fields may be floats or arrays; with arrays, the calibration's may be arrays too.
    """
    raw_yaw, raw_pitch, head_yaw, head_pitch, roll_deg, x, y, z = look
    xp: Any = math if isinstance(raw_yaw, float) else np
    least: Any = min if xp is math else np.minimum
    bias = calibration.right_bias_deg if side else calibration.left_bias_deg
    gain = calibration.gain
    shear = calibration.shear
    head_gain = calibration.head_gain
    raw_pitch = raw_pitch - PIVOT_PITCH_DEG
    bend = calibration.bend_deg * least((raw_pitch / BEND_REACH_DEG) ** 2, 4.0)
    yaw = xp.radians(bias[0] + gain[0] * raw_yaw + shear[0] * raw_pitch + head_gain[0] * head_yaw)
    pitch = xp.radians(
        bias[1] + gain[1] * raw_pitch + shear[1] * raw_yaw + head_gain[1] * head_pitch + bend + PIVOT_PITCH_DEG
    )
    rolled_right = xp.sin(yaw) * xp.cos(pitch)
    rolled_up = xp.sin(pitch)
    ahead = xp.cos(yaw) * xp.cos(pitch)
    cos, sin = xp.cos(xp.radians(roll_deg)), xp.sin(xp.radians(roll_deg))
    right, up = cos * rolled_right + sin * rolled_up, cos * rolled_up - sin * rolled_right
    # Out of the frame that faces the lens from the eye (geometry.frame_along), into the lens's.
    z = z * calibration.focal_scale
    level = xp.hypot(x, z)
    length = xp.sqrt(x * x + y * y + z * z)
    outward = -(up * y / level + ahead) / length
    dx, dy, dz = right * z / level + outward * x, (up * level - ahead * y) / length, outward * z - right * x / level
    cos, sin = xp.cos(xp.radians(calibration.tilt_deg)), xp.sin(xp.radians(calibration.tilt_deg))
    y, z, dy, dz = cos * y - sin * z, sin * y + cos * z, cos * dy - sin * dz, sin * dy + cos * dz
    reach = -z / least(dz, -math.cos(math.radians(STEEPEST_DEG)))
    return x + reach * dx, y + reach * dy
