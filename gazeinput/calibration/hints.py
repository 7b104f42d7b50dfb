"""Learning from play: a game's hints, some of which are wrong, refine the same fit that calibration made."""

import math
from collections import deque

import numpy as np

from gazeinput.calibration.belief import BIAS, Belief
from gazeinput.calibration.fit import Fixation, Looks
from gazeinput.calibration.solver import fit_bias
from gazeinput.events import Point
from gazeinput.observation import EyeReading, Look, TrustedEyes
from gazeinput.pointing.mapping import Calibration
from gazeinput.pointing.screen import Setup

LOOK_S = 0.15  # a hint is of the frames within this of the last one with trusted eyes
SAME_LOOK_DEG = 2.0  # a hint this near the last repeats it,
SAME_LOOK_S = 0.25  # as does one this soon after it
WRONG_SHARE = 0.25
MIN_HINTS = 4
HINTS_A_ROUND = 30
ENOUGH_EVIDENCE = 6.0  # in log likelihood, against hints that have nothing to do with gaze
DRIFT_DEG = 1.5  # of the bias, from one round to the next
FORGOTTEN = 0.01  # the share of a newcomer's doubt that comes back with each round


class HintLearner:
    """Hints come in rounds. Within one they are fitted together, and move the point only while they agree."""

    def __init__(self, calibration: Calibration, setup: Setup) -> None:
        self._setup = setup
        self._recent: deque[tuple[float, TrustedEyes]] = deque(maxlen=16)
        self._last_hint: tuple[float, complex] = (-math.inf, complex(math.inf))
        self._begin_round(calibration)

    @property
    def learnt(self) -> Calibration:
        """What is worth storing now. `settled` is the same as of the last round's end."""
        return self.settled if self.calibration is self._start else self.calibration

    def watch(self, time_s: float, eyes: TrustedEyes) -> None:
        if any(self.calibration.weights(eyes)):
            self._recent.append((time_s, eyes))

    def lose_sight(self) -> None:
        self._recent.clear()

    def hint(self, target: Point) -> bool:
        """The player is probably looking there now. False if their eyes are not seen."""
        if not self._recent:
            return False
        time_s = self._recent[-1][0]
        last_s, last_gaze = self._last_hint
        if abs(time_s - last_s) < SAME_LOOK_S:
            return True
        eyes = self._current_look()
        gaze = complex(*next(eye.look[:2] for eye in eyes if eye))
        if abs(gaze - last_gaze) >= SAME_LOOK_DEG:
            self._last_hint = (time_s, gaze)
            self._hints.append(Fixation(target, eyes))
            self._learn()
        return True

    def recentre(self, target: Point) -> bool:
        """The player is looking there now, for certain. False if their eyes are not seen."""
        if not self._recent:
            return False
        known = self.calibration
        looks = Looks([Fixation(target, self._current_look())], self._setup.screen, known.eye_weights)
        self._begin_round(fit_bias(looks, Belief.of(known, self._setup)).belief.stored_in(known), settled=self.settled)
        return True

    def _begin_round(self, calibration: Calibration, settled: Calibration | None = None) -> None:
        self.calibration = self._start = calibration
        self.settled = settled or calibration
        self._hints: list[Fixation] = []
        belief = Belief.of(calibration, self._setup).loosened(BIAS, DRIFT_DEG)
        self._prior = belief._replace(
            covariance=belief.covariance + FORGOTTEN * Belief.of_anyone(self._setup).covariance
        )

    def _learn(self) -> None:
        if len(self._hints) < MIN_HINTS:
            return
        screen = self._setup.screen
        weights = self._start.eye_weights
        last = len(self._hints) == HINTS_A_ROUND
        if last:
            weights = Looks(self._hints, screen, weights, WRONG_SHARE).own_weights(self._prior)
        fit = Looks(self._hints, screen, weights, WRONG_SHARE).fit(self._prior)
        agreed = fit.evidence > ENOUGH_EVIDENCE
        self.calibration = fit.calibration() if agreed else self._start
        if last:
            self._begin_round(self.calibration, settled=None if agreed else self.settled)

    def _current_look(self) -> TrustedEyes:
        newest_s = self._recent[-1][0]
        frames = [eyes for time_s, eyes in self._recent if newest_s - time_s <= LOOK_S]
        left, right = (_median([eyes[side] for eyes in frames]) for side in (0, 1))
        return left, right


def _median(readings: list[EyeReading | None]) -> EyeReading | None:
    if not (rows := [(*eye.look, eye.spread_deg) for eye in readings if eye]):
        return None
    *look, spread_deg = np.median(rows, axis=0).tolist()
    return EyeReading(Look(*look), spread_deg)
