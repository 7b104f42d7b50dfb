"""Where the screen is: a rectangle in the lens's own plane."""

from typing import NamedTuple, TypeVar

import numpy as np

from gazeinput.config import CameraConfig, ScreenConfig

USUAL_SIZE_CM = (32.0, 19.0)  # between a 14-inch and a 15.6-inch laptop
USUAL_BEZEL_CM = 0.8
Value = TypeVar("Value", float, np.ndarray)


class Screen(NamedTuple):
    width_cm: float
    height_cm: float
    lens_right_cm: float  # from the middle of the top edge
    lens_up_cm: float

    def turned(self, clockwise_deg: int) -> "Screen":
        """After the screen is turned by quarters, as the player sees it, with the lens fixed to it."""
        width, height, right, up = self
        for _ in range(clockwise_deg // 90 % 4):
            width, height, right, up = height, width, up + height / 2, -right - width / 2
        return Screen(width, height, right, up)

    @property
    def edges_cm(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, in the lens frame."""
        return *self.place_cm(0.0, 0.0), *self.place_cm(1.0, 1.0)

    def fraction(self, x_cm: Value, y_cm: Value) -> tuple[Value, Value]:
        """From the lens frame to fractions of the screen."""
        return (x_cm + self.lens_right_cm) / self.width_cm + 0.5, -(y_cm + self.lens_up_cm) / self.height_cm

    def place_cm(self, x: Value, y: Value) -> tuple[Value, Value]:
        """The inverse of `fraction`."""
        return (x - 0.5) * self.width_cm - self.lens_right_cm, -y * self.height_cm - self.lens_up_cm


class Setup(NamedTuple):
    """The assumed screen, and which parts of the set-up calibration need not solve for."""

    screen: Screen
    size_known: bool
    lens_known: bool
    focal_known: bool

    @classmethod
    def of(cls, screen: ScreenConfig, camera: CameraConfig) -> "Setup":
        size_cm = (screen.width_cm or USUAL_SIZE_CM[0], screen.height_cm or USUAL_SIZE_CM[1])
        assumed = Screen(*size_cm, camera.right_cm or 0.0, USUAL_BEZEL_CM if camera.up_cm is None else camera.up_cm)
        lens_known = camera.right_cm is not None or camera.up_cm is not None
        return cls(assumed, screen.width_cm is not None, lens_known, camera.horizontal_fov_deg is not None)
