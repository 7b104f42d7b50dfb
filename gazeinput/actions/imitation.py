"""Give a perfect pointer, such as the mouse, the error and lag of a real player's gaze."""

import math
import random
from collections import deque
from dataclasses import dataclass

from gazeinput.actions.view import USUAL_ACCURACY, Pair
from gazeinput.errors import GazeInputError

# Most of a real error stays from look to look. These are shares of it, whose mean lengths add up to the whole.
OFFSET = 0.62
STRETCH = 0.45
PER_LOOK = 0.5
VERTICAL = 1.5  # up and down is worse by this much
NEW_LOOK = 0.5  # of the error: a step this long is a new look
GRID = [complex(x, y) / 8 for x in (-3, -1, 1, 3) for y in (-3, -1, 1, 3)]


@dataclass(frozen=True)
class Imitation:
    """`error_share` is the mean error as a share of the screen's diagonal. Raises GazeInputError if out of range."""

    error_share: float = USUAL_ACCURACY.error_share
    lag_s: float = 0.1
    seed: int | None = None  # the same seed is the same player

    def __post_init__(self) -> None:
        if not (0 < self.error_share <= 0.5 and 0 <= self.lag_s <= 2):
            raise GazeInputError("an imitation's error_share is over 0 and at most 0.5, and its lag_s from 0 to 2")


class Imitator:
    def __init__(self, imitation: Imitation) -> None:
        self._lag_s = imitation.lag_s
        self._rng = random.Random(imitation.seed)
        self._offset = OFFSET * self._direction()
        self._stretch = 2.5 * STRETCH * self._direction()  # from one edge to the other, on each axis
        sizes = [abs(self._steady(place) + self._noise()) for place in GRID for _ in range(16)]
        self._scale = len(sizes) / sum(sizes)
        self._recent: deque[tuple[float, complex]] = deque()
        self._look = complex(math.inf)
        self._of_look = 0j
        self._time_s = 0.0

    def distort(self, point: Pair, size: Pair, error_px: float, elapsed_s: float) -> Pair:
        """All in the pixels of a picture of `size`. Call it once a frame."""
        self._time_s += elapsed_s
        self._recent.append((self._time_s, complex(*point)))
        while len(self._recent) > 1 and self._recent[1][0] <= self._time_s - self._lag_s + 1e-9:
            self._recent.popleft()
        true = self._recent[0][1]
        if abs(true - self._look) > NEW_LOOK * error_px:
            self._look, self._of_look = true, self._noise()
        place = complex(true.real / size[0] - 0.5, true.imag / size[1] - 0.5)
        seen = true + error_px * self._scale * (self._steady(place) + self._of_look)
        return seen.real, seen.imag

    def _steady(self, place: complex) -> complex:
        return self._offset + complex(self._stretch.real * place.real, self._stretch.imag * place.imag)

    def _noise(self) -> complex:
        return PER_LOOK * complex(self._rng.gauss(0, 1 / VERTICAL), self._rng.gauss(0, 1))

    def _direction(self) -> complex:
        drawn = self._noise()
        return drawn / abs(drawn)
