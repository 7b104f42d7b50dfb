"""One robust least-squares fit of a belief to looks at known targets. Steps, stills and hints all go through it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazeinput.calibration.belief import NUDGE, POPULATION, Belief, calibration_of
from gazeinput.events import Point
from gazeinput.geometry import Array
from gazeinput.observation import Look, TrustedEyes
from gazeinput.pointing.mapping import Calibration, landing_cm
from gazeinput.pointing.screen import Screen

TAILS = 8.0  # misses follow Student's t with this many degrees of freedom
PLACE_WORTH = 2.5  # looks at one place share their errors: together they count as this many at most
PLACES = 6  # along each side of the screen
SETTLED = 0.03  # of a standard deviation
MAX_ROUNDS = 10
ESTIMATE_WORTH = 3.0  # the network's own estimate of the noise, in looks
WILD_MISS = 5.0  # in standard deviations
WELL_FITTED_DEG = 2.5  # an eye that misses by much less than this counts in full
MIN_EYE_WEIGHT = 0.15  # beside the other eye; below it, an eye does not follow


class Fixation(NamedTuple):
    """One frame in which the player looked at a known target."""

    target: Point | None  # None for the lens
    eyes: TrustedEyes


class Fit(NamedTuple):
    belief: Belief
    evidence: float  # the log likelihood of the looks, against a player who looked anywhere on the screen
    misses_deg: Array  # of each look
    places: np.ndarray  # of each look: a number that the looks at one place share
    noise_deg: float  # to expect of a new look on each axis, by the network's doubt and by these misses
    eye_weights: tuple[float, float]
    distance_cm: float

    def calibration(self) -> Calibration:
        measured = Calibration(eye_weights=self.eye_weights, noise_deg=self.noise_deg, distance_cm=self.distance_cm)
        return self.belief.stored_in(measured)


class Looks:
    """Fixations as arrays. A share `wrong` of the targets may have nothing to do with the looks."""

    def __init__(
        self, fixations: Sequence[Fixation], screen: Screen, eye_weights: tuple[float, float], wrong: float = 0.0
    ) -> None:
        self._fixations = fixations
        self._screen = screen
        self._eye_weights = eye_weights
        self._wrong = wrong
        weights_of = Calibration(eye_weights=eye_weights).weights
        fixations = [f for f in fixations if any(weights_of(f.eyes))]
        self.count = len(fixations)
        if not fixations:
            return
        self._at_lens = np.array([f.target is None for f in fixations])
        self._targets = np.array([(f.target.x, f.target.y) if f.target else (0, 0) for f in fixations], float).T
        seen = [[f.eyes[side] or f.eyes[1 - side] for f in fixations] for side in (0, 1)]
        self._looks = [Look(*np.array([eye.look for eye in eyes if eye]).T) for eyes in seen]
        spreads = np.array([[eye.spread_deg if eye else 0.0 for eye in f.eyes] for f in fixations]).T
        sureness = np.array([weights_of(f.eyes) for f in fixations]).T
        self._shares = sureness / sureness.sum(axis=0)
        self._both = (sureness > 0).all(axis=0)
        doubt_deg = (self._shares * spreads).sum(axis=0)
        self._noise_deg = POPULATION.noise_per_spread * doubt_deg
        cells = np.where(self._at_lens, np.inf, np.floor(self._targets * PLACES))
        _, self._places, counts = np.unique(cells, axis=1, return_inverse=True, return_counts=True)
        self._worth = (PLACE_WORTH / (counts + PLACE_WORTH - 1))[self._places]
        self._deg_per_cm = np.degrees(1 / self._looks[0].z_cm)
        # How much likelier a look is to land right on its target than anywhere. A place earns that only once.
        self._peak = screen.width_cm * screen.height_cm * (self._deg_per_cm / self._noise_deg) ** 2 / math.tau
        self._chance = (np.log(self._peak * self._worth * counts[self._places]) / counts[self._places]).sum()

    def fit(self, prior: Belief) -> Fit:
        """Gauss-Newton steps, with the unknowns counted in the prior's standard deviations."""
        axes = prior.axes()
        moved = np.zeros(axes.shape[1])
        nudged = prior.nudged(axes)
        for rounds in range(MAX_ROUNDS):
            misses = self._misses(nudged + (axes @ moved)[:, None]) / self._noise_deg
            now = misses[0]
            slopes = ((misses[1:] - misses[0]) / NUDGE).reshape(len(moved), -1)
            # The first rounds are lenient, so that looks which agree are found though the prior is far from them.
            leniency = 3.0 ** max(2 - rounds, 0)
            trust, _, _ = self._trust(np.square(now) / leniency)
            weights = (self._worth * trust).ravel()
            curvature = (slopes * weights) @ slopes.T + np.eye(len(moved))
            change = np.linalg.solve(curvature, slopes @ (weights * now.ravel()) + moved)
            moved -= change / max(1, np.abs(change).max() / 3)
            if leniency == 1 and np.abs(change).max() < SETTLED:
                break
        _, share_right, likelihood = self._trust(np.square(now))
        evidence = self._worth @ likelihood + self._chance - (moved @ moved + np.linalg.slogdet(curvature)[1]) / 2
        left_free = np.linalg.inv(curvature)
        belief = Belief(prior.mean + axes @ moved, axes @ left_free @ axes.T)
        noise_deg = self._noise_seen_deg(now, share_right, fitted=len(moved) - np.trace(left_free))
        misses_deg = np.hypot(*now[:2]) * self._noise_deg
        distance_cm = round(float(np.median(self._looks[0].z_cm)), 1)
        return Fit(belief, float(evidence), misses_deg, self._places, noise_deg, self._eye_weights, distance_cm)

    def own_weights(self, prior: Belief) -> tuple[float, float]:
        """How much each eye should count, by how well it alone can be fitted. An eye that was hardly seen counts."""
        alone = [Looks(self._fixations, self._screen, only, self._wrong) for only in ((1.0, 0.0), (0.0, 1.0))]
        if 3 * min(looks.count for looks in alone) < len(self._fixations):
            return 1.0, 1.0
        # The lower misses, since some of the targets may be wrong.
        misses_deg = [np.sort(looks.fit(prior).misses_deg) for looks in alone]
        squares = [np.square(misses[: math.ceil((1 - self._wrong) * len(misses))]).mean() for misses in misses_deg]
        weights = 1 / (WELL_FITTED_DEG**2 + np.array(squares))
        left, right = (round(w, 2) if w >= MIN_EYE_WEIGHT else 0.0 for w in (weights / weights.max()).tolist())
        return left, right

    def _trust(self, squares: Array) -> tuple[Array, Array, Array]:
        """The weight of each miss; how likely each target is to be right; each look's log likelihood against a hit."""
        joint, between = 1 + squares.reshape(2, 2, -1).sum(axis=1) / TAILS
        right = (1 - self._wrong) * joint ** (-1 - TAILS / 2)
        likelihood = right + self._wrong / self._peak
        weights = right / likelihood * (1 + 2 / TAILS) / np.array([joint, joint, between, between])
        return weights, right / likelihood, np.log(likelihood)

    def _noise_seen_deg(self, misses: Array, share_right: Array, fitted: float) -> float:
        """The network's own estimate counts as a few looks, so that a fit with none to spare keeps it."""
        looks = self._worth * share_right
        squares = np.square(misses[:2]).sum(axis=0).clip(max=WILD_MISS**2)
        spare = max(2 * looks.sum() - fitted, 0)
        variance = (2 * ESTIMATE_WORTH + looks @ squares) / (2 * ESTIMATE_WORTH + spare)
        return round(float(np.sqrt(variance) * np.median(self._noise_deg)), 2)

    def _misses(self, numbers: Array) -> Array:
        """Calibrations x 4 x looks, in degrees: the two eyes' joint miss, and half of what lies between them."""
        calibration = calibration_of(numbers[..., None])
        targets = np.where(self._at_lens, 0, calibration.screen(self._screen).place_cm(*self._targets))
        left, right = (np.array(landing_cm(calibration, side, self._looks[side])) - targets for side in (0, 1))
        misses = np.array([self._shares[0] * left + self._shares[1] * right, self._both * (left - right) / 2])
        # Measured on the assumed screen, or shrinking everything would pass for a better fit.
        misses = misses * self._deg_per_cm / np.array(calibration.screen_scale)
        return misses.reshape(4, -1, self.count).swapaxes(0, 1)
