"""Fit a calibration to looks at known targets: robust least squares, with a prior on every unknown."""

from dataclasses import dataclass

import numpy as np

from gazeinput.events import Point
from gazeinput.gaze.mapping import NETWORK, Calibration, landing_cm
from gazeinput.gaze.screen import Setup
from gazeinput.geometry import Array
from gazeinput.observation import EyeReading, Look, TrustedEyes

# Standard deviations of what is unknown. Gains and scales are in natural logarithms.
BIAS_DEG, BETWEEN_EYES_DEG = 6.0, 4.0
GAIN, SHEAR, HEAD_GAIN = 0.15, 0.05, 0.06
SCREEN_SIZE, SCREEN_SHAPE, FOCAL = 0.3, 0.1, 0.15
LENS_SHIFT_CM, BEND_DEG = 3.0, 1.5
NOISE_DEG = 2.0  # of one look; a miss of twice this counts half
TARGET_WORTH = 3  # frames of one target share their errors: together they count as this many at most
MIN_TARGETS_FOR_SETUP = 4
OTHER_PLACE_COST = 3.0  # in log likelihood: the lens is on top unless the looks clearly say otherwise
ITERATIONS = 8


@dataclass(frozen=True, slots=True)
class Fixation:
    """One frame in which the player looked at a known target."""

    target: Point | None  # None for the lens
    eyes: TrustedEyes


@dataclass(frozen=True, slots=True)
class Solution:
    calibration: Calibration
    scatter_deg: float  # the median miss on the frames that were fitted
    error_deg: float | None  # the mean miss on each target when it is left out; needs several targets


def solve(fixations: list[Fixation], setup: Setup, base: Calibration | None = None) -> Solution:
    """One target gives each eye's bias, and keeps the rest of `base`. Several give gains and the set-up anew."""
    targets = list(dict.fromkeys(fixation.target for fixation in fixations))
    problem = _Problem(fixations, targets, setup, base if base and len(targets) == 1 else Calibration())
    everything = np.ones(len(fixations), bool)
    fits = []
    for index, place in enumerate(problem.lens_places_cm()):
        unknowns, cost = problem.fit(place, everything, np.zeros(problem.spreads.size), ITERATIONS)
        fits.append((cost + OTHER_PLACE_COST * (index > 0), index, place, unknowns))
    _, _, place, unknowns = min(fits)
    calibration = problem.calibration(unknowns, place)
    error_deg = None
    if len(targets) >= MIN_TARGETS_FOR_SETUP:
        # Many targets are left out in groups, so that time grows only with the number of frames.
        folds = [problem.target_of % 16 == fold for fold in range(min(len(targets), 16))]
        others = [problem.calibration(problem.fit(place, ~fold, unknowns, 3)[0], place) for fold in folds]
        error_deg = float(np.mean([problem.miss_deg(c)[fold].mean() for c, fold in zip(others, folds, strict=True)]))
    return Solution(calibration, float(np.median(problem.miss_deg(calibration))), error_deg)


class _Problem:
    """The unknowns are counted in their priors' standard deviations; a spread of zero holds one fixed."""

    def __init__(self, fixations: list[Fixation], targets: list[Point | None], setup: Setup, base: Calibration):
        self._base, self._screen = base, setup.screen
        numbers = {target: number for number, target in enumerate(targets)}
        self.target_of = np.array([numbers[fixation.target] for fixation in fixations])
        self._at_lens = np.array([fixation.target is None for fixation in fixations])
        self._targets = np.array([(f.target.x, f.target.y) if f.target else (0, 0) for f in fixations], float).T
        seen = [[f.eyes[side] or f.eyes[1 - side] for f in fixations] for side in (0, 1)]
        self._looks = [Look(*np.array([eye.look for eye in eyes if eye]).T) for eyes in seen]
        sure = np.array([[eye_weight(eye) for eye in f.eyes] for f in fixations]).T
        self._shares = sure / sure.sum(axis=0)
        self._both = (sure > 0).all(axis=0)
        # Among one target's frames, one that caught a lid half down counts for little.
        frames, sureness = np.bincount(self.target_of), sure.sum(axis=0)
        self._weights = (
            sureness * (np.minimum(frames, TARGET_WORTH) / np.bincount(self.target_of, sureness))[self.target_of]
        )
        self._deg_per_cm = np.degrees(1 / self._looks[0].z_cm)
        several, many = len(targets) > 1, len(targets) >= MIN_TARGETS_FOR_SETUP
        size_unknown = many and not setup.size_known
        self._lens_unknown = many and not setup.lens_known
        pairs = [BIAS_DEG * (1 if several else 5), BETWEEN_EYES_DEG, GAIN * several, SHEAR * many, HEAD_GAIN * many]
        self.spreads = np.array(
            [
                *np.repeat([*pairs, LENS_SHIFT_CM * self._lens_unknown], 2),
                SCREEN_SIZE * size_unknown,
                SCREEN_SHAPE * size_unknown,
                FOCAL * (many and not setup.focal_known),
                BEND_DEG * many,
            ]
        )

    def lens_places_cm(self) -> list[tuple[float, float]]:
        """Shifts from the assumed place: none, below the screen, and beside it."""
        width, height, _, up = self._screen
        others = [(0, -height - 2 * up), (-width / 2 - up, -height / 2 - up), (width / 2 + up, -height / 2 - up)]
        return [(0.0, 0.0), *others] if self._lens_unknown else [(0.0, 0.0)]

    def calibration(self, unknowns: Array, place_cm: tuple[float, float]) -> Calibration:
        values, base = unknowns * self.spreads, self._base
        bias, between, gain, shear, head_gain, lens, (size, shape), (focal, bend) = values.reshape(-1, 2)
        scale = np.exp((size + shape, size - shape))
        return Calibration(
            _pair(bias + between),
            _pair(bias - between),
            _pair(np.exp(gain) * base.gain),
            _pair(shear + base.shear),
            _pair(head_gain + base.head_gain),
            _pair(scale * base.screen_scale),
            _pair(lens + scale * place_cm + base.lens_shift_cm),
            float(np.exp(focal) * base.focal_scale),
            float(bend + base.bend_deg),
            NETWORK,
        )

    def miss_deg(self, calibration: Calibration) -> Array:
        return np.asarray(np.hypot(*self._misses(calibration)[:2]))

    def fit(self, place_cm: tuple[float, float], used: np.ndarray, start: Array, rounds: int) -> tuple[Array, float]:
        """Gauss-Newton steps on a Cauchy loss; also returns the negative log posterior."""
        unknowns, free, step = start.copy(), np.flatnonzero(self.spreads), 1e-4

        def residuals(at: Array) -> Array:
            return self._misses(self.calibration(at, place_cm)) / NOISE_DEG

        for _ in range(rounds):
            now = residuals(unknowns)
            weights = np.tile(self._weights * used / (1 + np.square(now).sum(axis=0) / 4), len(now))
            slopes = np.array([(residuals(unknowns + step * unit) - now).ravel() for unit in np.eye(len(start))[free]])
            slopes /= step
            curvature = (slopes * weights) @ slopes.T + np.eye(len(free))
            change = np.linalg.solve(curvature, slopes @ (weights * now.ravel()) + unknowns[free])
            unknowns[free] -= change / max(1, np.abs(change).max() / 2)
        loss = 2 * np.log1p(np.square(residuals(unknowns)).sum(axis=0) / 4)
        return unknowns, float((self._weights * used) @ loss + unknowns @ unknowns / 2)

    def _misses(self, calibration: Calibration) -> Array:
        """4 x frames, in degrees: the two eyes' joint miss, and half of what lies between them."""
        screen = calibration.screen(self._screen)
        targets = np.where(self._at_lens, 0, screen.place_cm(*self._targets))
        left, right = (np.array(landing_cm(calibration, side, self._looks[side])) - targets for side in (0, 1))
        misses = np.vstack([self._shares[0] * left + self._shares[1] * right, self._both * (left - right) / 2])
        # Measured on the assumed screen, or shrinking everything would pass for a better fit.
        return np.asarray(misses * self._deg_per_cm / np.tile(calibration.screen_scale, 2)[:, None])


def eye_weight(eye: EyeReading | None) -> float:
    """How much an eye counts beside the other."""
    return 1 / eye.spread_deg**2 if eye else 0.0


def _pair(values: Array) -> tuple[float, float]:
    return float(values[0]), float(values[1])
