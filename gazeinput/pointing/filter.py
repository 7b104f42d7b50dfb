"""Steady in a fixation, quick in a saccade. Positions are complex numbers, in degrees as the player sees them.

The position passes no threshold, so nearly the same readings always give nearly the same point.
"""

import math
from typing import Literal

from gazeinput.easing import eased_share

# A name that ends in PER_NOISE is a distance in multiples of the measured noise.
SMOOTHING_S = 0.45  # the longest that a fixation is averaged over
FIRST_NOISE_DEG = 0.6
MIN_NOISE_DEG = 0.15
NOISE_MEMORY_S = 2.0
MOVEMENT_PER_NOISE = 3.0  # a step this large between two frames is half taken for a movement, and half for noise
STEP_PER_NOISE = 1.25  # the mean step between two frames, for an RMS noise of 1
RECENT_S = 0.08
FORGET_PER_NOISE = 1.1  # when recent frames lie this far from the fixation, half of it is forgotten on each
SACCADE_PER_NOISE = 4.0  # a longer step,
MIN_SACCADE_DEG = 1.5  # if it is longer than this too, is reported as a saccade
SACCADE_S = 0.05  # for this long


class FixationFilter:
    def __init__(self) -> None:
        self.noise_deg = FIRST_NOISE_DEG
        self.reset()

    def reset(self) -> None:
        self.position: complex | None = None
        self._previous: complex | None = None
        self._time_s = self._jumped_s = -math.inf
        self._recent = 0j  # the mean of recent steps
        self._frames = 1.0  # how many frames the position is the mean of

    def movement(self, time_s: float) -> Literal["fixation", "saccade"]:
        return "saccade" if time_s - self._jumped_s < SACCADE_S else "fixation"

    def hold(self) -> None:
        """This frame has no usable eye. A leap just before it was the lid closing."""
        self._previous = None

    def update(self, time_s: float, seen: complex) -> None:
        step_s = min(max(time_s - self._time_s, 1e-3), 0.1)
        self._time_s = time_s
        previous = self._previous
        self._previous = seen
        if self.position is None:
            self.position = seen
        elif previous is not None:
            step = _agreed(previous - self.position, seen - self.position)
            self._recent += (step - self._recent) * eased_share(step_s, RECENT_S)
            kept = _within(abs(self._recent), FORGET_PER_NOISE * self.noise_deg)
            self._frames = 1 + self._frames * kept * math.exp(-step_s / SMOOTHING_S)
            self.position += step / self._frames
            self._recent *= 1 - 1 / self._frames
            if abs(step) > max(SACCADE_PER_NOISE * self.noise_deg, MIN_SACCADE_DEG):
                self._jumped_s = time_s
            measured_deg = max(abs(seen - previous) / STEP_PER_NOISE, MIN_NOISE_DEG)
            share = _within(measured_deg, MOVEMENT_PER_NOISE * self.noise_deg) * step_s / NOISE_MEMORY_S
            self.noise_deg += (measured_deg - self.noise_deg) * share


def _within(value: float, limit: float) -> float:
    """1 well below the limit, a half at it, and 0 well above."""
    return 1 / (1 + (value / limit) ** 4)


def _agreed(a: complex, b: complex) -> complex:
    """As much of two steps as both contain, on each axis: one frame alone may be noise."""
    return complex(sorted((0, a.real, b.real))[1], sorted((0, a.imag, b.imag))[1])
