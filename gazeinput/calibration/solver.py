"""A calibration from looks at known targets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazeinput.calibration.belief import BETWEEN_EYES, BIAS, LENS, OF_EYES, Belief
from gazeinput.calibration.fit import Fit, Fixation, Looks
from gazeinput.pointing.mapping import Calibration
from gazeinput.pointing.screen import Setup

OTHER_PLACE_COST = 3.0  # in log likelihood: the lens is on top unless the looks clearly say otherwise
WRONG_LOOK_COST = 1.0  # likewise: a look at the lens was one, unless the dots say otherwise
# One target tells the bias, whatever it was before; and leaves it no surer than that target can make it.
ANY_BIAS_DEG = 60.0
NEW_BIAS_DEG = 5.0


class Solution(NamedTuple):
    calibration: Calibration
    misses_deg: list[float]  # the median at each target that was fitted
    lens_doubt: float  # in log likelihood, how much the other targets say that the look at the lens went elsewhere

    @property
    def lens_left_out(self) -> bool:
        return self.lens_doubt > WRONG_LOOK_COST


def solve(fixations: Sequence[Fixation], setup: Setup, base: Calibration | None = None) -> Solution:
    """One target gives each eye's bias, and keeps the rest of `base`. Several start from what is known of anyone."""
    targets = {fixation.target for fixation in fixations}
    if len(targets) == 1:
        weights = base.eye_weights if base and any(any(base.weights(f.eyes)) for f in fixations) else (1.0, 1.0)
        return _solution(fit_bias(Looks(fixations, setup.screen, weights), _kept(base, setup)))
    priors = _priors(setup, len(targets))
    at_dots = [fixation for fixation in fixations if fixation.target]
    best = _best_fit(fixations, setup, priors)
    if None in targets and len(targets) > 2:
        without_lens = _best_fit(at_dots, setup, priors)
        doubt = without_lens.evidence - best.evidence
        return _solution(without_lens if doubt > WRONG_LOOK_COST else best, doubt)
    return _solution(best)


def fit_bias(looks: Looks, prior: Belief) -> Fit:
    """The fit in which these looks, at one target, settle each eye's bias anew and move nothing else."""
    only_bias = Belief(prior.mean, np.zeros_like(prior.covariance))
    moved = looks.fit(only_bias.loosened(BIAS, ANY_BIAS_DEG).loosened(BETWEEN_EYES, ANY_BIAS_DEG))
    doubted = Belief(moved.belief.mean, prior.covariance).loosened(BIAS, NEW_BIAS_DEG)
    covariance = looks.fit(doubted).belief.covariance
    return moved._replace(belief=Belief(moved.belief.mean, covariance))


def _kept(base: Calibration | None, setup: Setup) -> Belief:
    if base is None:
        return Belief.of_anyone(setup)
    belief = Belief.of(base, setup)
    if not base.is_current:  # another network misread the eyes in another way; the set-up still holds
        belief.mean[OF_EYES] = 0
    return belief


def _priors(setup: Setup, targets: int) -> list[Belief]:
    """One for each place that the lens may have: as assumed, below the screen, and beside it."""
    usual = Belief.of_anyone(setup)
    if setup.lens_known or targets < 3:
        return [usual]
    width, height, _, up = setup.screen
    priors = [usual]
    for shift_cm in (0, -height - 2 * up), (-width / 2 - up, -height / 2 - up), (width / 2 + up, -height / 2 - up):
        priors.append(Belief(usual.mean.copy(), usual.covariance))
        priors[-1].mean[LENS] = shift_cm
    return priors


def _best_fit(fixations: Sequence[Fixation], setup: Setup, priors: list[Belief]) -> Fit:
    both = Looks(fixations, setup.screen, (1.0, 1.0))
    weighted = Looks(fixations, setup.screen, both.own_weights(priors[0]))
    fits = [weighted.fit(prior) for prior in priors]
    costs = [OTHER_PLACE_COST * (index > 0) for index in range(len(priors))]
    best = int(np.argmax([fit.evidence - cost for fit, cost in zip(fits, costs, strict=True)]))
    if best > 0:  # the eyes were weighed with the lens in the wrong place
        fits[best] = Looks(fixations, setup.screen, both.own_weights(priors[best])).fit(priors[best])
    return fits[best]._replace(evidence=fits[best].evidence - costs[best])


def _solution(fit: Fit, lens_doubt: float = -math.inf) -> Solution:
    misses_deg = [float(np.median(fit.misses_deg[fit.places == place])) for place in np.unique(fit.places)]
    return Solution(fit.calibration(), misses_deg, lens_doubt)
