"""What is known of a player's calibration, as a Gaussian over its numbers; and what is known before any look."""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from gazeinput.geometry import Array
from gazeinput.pointing.mapping import NETWORK, Calibration
from gazeinput.pointing.screen import Setup

# The unknowns. Pairs are yaw and pitch, or right and up. Gains and scales are in natural logarithms.
BIAS, BETWEEN_EYES, GAIN, SHEAR, HEAD_GAIN = (slice(first, first + 2) for first in range(0, 10, 2))
BEND = 10
LENS = slice(11, 13)
SIZE = 13
SHAPE = 14
FOCAL = 15
TILT = 16
OF_EYES = slice(0, 11)
UNKNOWNS = 17
# Standard deviations of a set-up that the settings and the system do not state.
LENS_SHIFT_CM = 2.0
SCREEN_SIZE = 0.25
SCREEN_SHAPE = 0.1
FOCAL_SCALE = 0.15
BUILT_IN_TILT_DEG = 2.0
CLIPPED_ON_TILT_DEG = 9.0
WIDEST_LAPTOP_CM = 40.0
FITTED_FIELDS = Calibration.__struct_fields__[: Calibration.__struct_fields__.index("eye_weights")]
NUDGE = 1e-4  # of a standard deviation
POPULATION_FILE = Path(__file__).with_name("population.json")


class Population(msgspec.Struct, frozen=True):
    """How the eye network misreads rendered people: see `models.population`."""

    spread: list[float]  # of OF_EYES, about no correction at all
    noise_deg: float  # what is left of a look at one target after the best fit, on each axis
    noise_per_spread: float  # the same, for each degree of the network's own doubt


POPULATION = msgspec.json.decode(POPULATION_FILE.read_bytes(), type=Population)


class Belief(NamedTuple):
    mean: Array
    covariance: Array

    @classmethod
    def of_anyone(cls, setup: Setup) -> "Belief":
        mean, spread = np.zeros((2, UNKNOWNS))
        spread[OF_EYES] = POPULATION.spread
        spread[LENS] = 0 if setup.lens_known else LENS_SHIFT_CM
        spread[[SIZE, SHAPE]] = 0 if setup.size_known else (SCREEN_SIZE, SCREEN_SHAPE)
        spread[FOCAL] = 0 if setup.focal_known else FOCAL_SCALE
        spread[TILT] = CLIPPED_ON_TILT_DEG if setup.screen.width_cm > WIDEST_LAPTOP_CM else BUILT_IN_TILT_DEG
        return cls(mean, np.diag(spread**2))

    @classmethod
    def of(cls, calibration: Calibration, setup: Setup) -> "Belief":
        """A calibration that does not say how sure it is counts as no surer than a guess."""
        if calibration.is_current and len(calibration.covariance) == UNKNOWNS**2:
            return cls(_numbers(calibration), np.reshape(calibration.covariance, (UNKNOWNS, UNKNOWNS)))
        return cls(_numbers(calibration), cls.of_anyone(setup).covariance)

    def loosened(self, unknowns: slice, spread: float) -> "Belief":
        """These may have changed since, by this standard deviation."""
        variance = np.zeros(UNKNOWNS)
        variance[unknowns] = spread**2
        return Belief(self.mean, self.covariance + np.diag(variance))

    def axes(self) -> Array:
        """Columns of one standard deviation each, for all the ways in which it is free."""
        variances, directions = np.linalg.eigh(self.covariance)
        free = variances > 1e-9
        return np.asarray(directions[:, free] * np.sqrt(variances[free]))

    def nudged(self, axes: Array) -> Array:
        """Columns: the mean, then the mean moved by NUDGE along each axis. What differs between them gives slopes."""
        return self.mean[:, None] + np.c_[np.zeros(UNKNOWNS), NUDGE * axes]

    def stored_in(self, calibration: Calibration) -> Calibration:
        """That calibration, with this belief in place of its own."""
        fitted = calibration_of(self.mean)
        values = {name: np.asarray(getattr(fitted, name)).tolist() for name in FITTED_FIELDS}
        plain = {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
        covariance = tuple(float(f"{value:.7g}") for value in self.covariance.round(12).ravel())
        return msgspec.structs.replace(calibration, **plain, covariance=covariance)


def calibration_of(numbers: Any) -> Calibration:
    """The unknowns lie along the first axis. With further axes, each field holds that many calibrations at once."""
    scale: Any = np.exp([numbers[SIZE] + numbers[SHAPE], numbers[SIZE] - numbers[SHAPE]])
    return Calibration(
        left_bias_deg=numbers[BIAS] + numbers[BETWEEN_EYES],
        right_bias_deg=numbers[BIAS] - numbers[BETWEEN_EYES],
        gain=np.exp(numbers[GAIN]),
        shear=numbers[SHEAR],
        head_gain=numbers[HEAD_GAIN],
        screen_scale=scale,
        lens_shift_cm=numbers[LENS] * scale,  # a lens below the screen goes along with the screen's size
        focal_scale=np.exp(numbers[FOCAL]),
        bend_deg=numbers[BEND],
        network=NETWORK,
        tilt_deg=numbers[TILT],
    )


def _numbers(calibration: Calibration) -> Array:
    """The inverse of `calibration_of`."""
    numbers = np.empty(UNKNOWNS)
    (wider, taller) = np.log(calibration.screen_scale)
    numbers[BIAS] = np.add(calibration.left_bias_deg, calibration.right_bias_deg) / 2
    numbers[BETWEEN_EYES] = np.subtract(calibration.left_bias_deg, calibration.right_bias_deg) / 2
    numbers[GAIN] = np.log(calibration.gain)
    numbers[SHEAR] = calibration.shear
    numbers[HEAD_GAIN] = calibration.head_gain
    numbers[BEND] = calibration.bend_deg
    numbers[LENS] = np.divide(calibration.lens_shift_cm, calibration.screen_scale)
    numbers[[SIZE, SHAPE]] = (wider + taller) / 2, (wider - taller) / 2
    numbers[FOCAL] = np.log(calibration.focal_scale)
    numbers[TILT] = calibration.tilt_deg
    return numbers
