"""Steady in a fixation, quick in a saccade. Positions are complex numbers, in degrees as the player sees them."""

import math
from typing import Literal

SMOOTHING_S = 0.45  # the longest that a fixation is averaged over
JUMP_NOISES, LEAST_JUMP_DEG = 4.0, 1.5  # a step is a saccade beyond this many times the noise
FIRST_NOISE_DEG, NOISE_MEMORY_S = 0.6, 2.0
RECENT_S, DRIFT_NOISES = 0.08, 1.4  # a recent mean that stays this far off is a pursuit or a small saccade
LEAST_DRIFT_DEG = 0.3
SACCADE_S = 0.05  # how long a jump is reported as one


class FixationFilter:
    def __init__(self) -> None:
        self.noise_deg = FIRST_NOISE_DEG
        self.reset()

    def reset(self) -> None:
        self.position: complex | None = None
        self._recent = self._previous = 0j
        self._leap: complex | None = None
        self._time_s = self._jumped_s = -math.inf
        self._frames = 0

    def movement(self, time_s: float) -> Literal["fixation", "saccade"]:
        return "saccade" if time_s - self._jumped_s < SACCADE_S else "fixation"

    def hold(self) -> None:
        """This frame has no usable eye. A leap just before it was the lid closing."""
        self._leap = None

    def update(self, time_s: float, seen: complex) -> None:
        step_s, self._time_s = min(max(time_s - self._time_s, 1e-3), 0.1), time_s
        jump_deg = max(JUMP_NOISES * self.noise_deg, LEAST_JUMP_DEG)
        if self.position is None:
            self._start(seen, 1)
        elif abs(seen - self.position) <= jump_deg:
            self._leap, self._frames = None, self._frames + 1
            self.noise_deg += (abs(seen - self._previous) / 1.25 - self.noise_deg) * step_s / NOISE_MEMORY_S
            self._recent += (seen - self._recent) * (1 - math.exp(-step_s / RECENT_S))
            self.position += (seen - self.position) * max(1 / self._frames, 1 - math.exp(-step_s / SMOOTHING_S))
            if abs(self._recent - self.position) > max(DRIFT_NOISES * self.noise_deg, LEAST_DRIFT_DEG):
                self._start(self._recent, 2)
        elif self._leap is None and time_s - self._jumped_s > SACCADE_S:
            self._leap = seen  # one frame alone may be noise
        else:
            if self._leap is not None and abs(seen - self._leap) < jump_deg:
                self._start((seen + self._leap) / 2, 2)
            else:
                self._start(seen, 1)
            self._jumped_s = time_s
        self._previous = seen

    def _start(self, position: complex, frames: int) -> None:
        self.position = self._recent = position
        self._frames, self._leap = frames, None
