"""Measure how the eye network misreads people, for calibration's prior: `python -m models.population`.

Rendered people look all over a monitor, through the whole tracker, and each is fitted with hardly any prior.
"""

import argparse

import msgspec
import numpy as np

from benchmarks.studio import MONITOR, SEAT_CM, Studio
from gazeinput.calibration.belief import OF_EYES, POPULATION_FILE, UNKNOWNS, Belief, Population
from gazeinput.calibration.fit import Fixation, Looks
from gazeinput.events import Point

FIRST_PERSON = 10_000  # the benchmarks' people are others
LOOKS = 30
WIDE_SPREAD = [10, 10, 5, 5, 0.4, 0.4, 0.2, 0.2, 0.3, 0.3, 3]  # of OF_EYES


def fixations_of(studio: Studio, rng: np.random.Generator) -> list[Fixation]:
    fixations = []
    for _ in range(LOOKS):
        target = Point(*rng.random(2).tolist())
        seat = tuple(SEAT_CM + rng.normal(0, (4, 2, 4)))
        studio.tracker.process_still(studio.picture(target, seat, (*rng.normal(0, 7, 2), 0)))  # type: ignore[arg-type]
        fixations += [Fixation(target, studio.tracker.trusted_eyes)] * all(studio.tracker.trusted_eyes)
    return fixations


def measure(people: int) -> Population:
    spread = np.zeros(UNKNOWNS)
    spread[OF_EYES] = WIDE_SPREAD
    wide = Belief(np.zeros(UNKNOWNS), np.diag(spread**2))
    means = []
    doubts = []
    noises_deg = []
    spreads_deg = []
    for number in range(FIRST_PERSON, FIRST_PERSON + people):
        rng = np.random.default_rng(number)
        studio = Studio(number, MONITOR, head_follows=rng.uniform(0, 0.5))
        if len(fixations := fixations_of(studio, rng)) < LOOKS / 2:
            continue
        fit = Looks(fixations, studio.tracker.setup.screen, (1.0, 1.0)).fit(wide)
        means.append(fit.belief.mean[OF_EYES])
        doubts.append(np.diag(fit.belief.covariance)[OF_EYES])
        noises_deg.append(float(np.sqrt(np.square(fit.misses_deg).sum() / (2 * len(fixations) - len(WIDE_SPREAD)))))
        spreads_deg.append(np.mean([eye.spread_deg for fixation in fixations for eye in fixation.eyes if eye]))
    # What the fits are unsure of is part of how they differ, but not of how the people do.
    variance = np.maximum(np.var(means, axis=0) - np.median(doubts, axis=0), np.var(means, axis=0) / 3)
    return Population(
        spread=np.sqrt(variance).round(3).tolist(),
        noise_deg=round(float(np.median(noises_deg)), 2),
        noise_per_spread=round(float(np.median(np.divide(noises_deg, spreads_deg))), 2),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=50)
    POPULATION_FILE.write_bytes(msgspec.json.encode(population := measure(parser.parse_args().people)) + b"\n")
    print(population)
