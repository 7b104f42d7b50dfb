"""Calibration, steadiness and winks, on rendered sequences with known gaze."""

import math
from collections import defaultdict

import numpy as np

from benchmarks.common import row
from benchmarks.studio import FPS, MIDDLE, SEAT_CM, Studio
from gazeinput.events import Point

PEOPLE = 16
SIDES = [Point(0.05, 0.5), Point(0.95, 0.5), Point(0.5, 0.05), Point(0.5, 0.95)]
SACCADE_DEG = 10.0
Figures = dict[str, list[float]]


def settled(studio: Studio, picture: np.ndarray, origin: Point = MIDDLE) -> np.ndarray:
    return np.asarray(studio.degrees(studio.show(picture, 24)[-8:], origin).mean(axis=0))


def calibration(studio: Studio, figures: Figures) -> None:
    figures["look at the lens accepted, share"].append(studio.calibrate())
    # Whatever the network itself gets wrong about a person is part of their bias, so the known part is added on.
    twin = Studio(studio.person.seed % 1000)
    twin.person.kappa_deg = twin.person.kappa_deg + np.array([(3, 2), (-3, 2)])
    twin.calibrate()
    biases = [
        np.add(c.left_bias_deg, c.right_bias_deg) / 2 for c in (s.tracker.pointer.calibration for s in (studio, twin))
    ]
    figures["miss on a known bias of 3° and 2°, degrees"].append(math.dist(biases[1] - biases[0], (3, 2)))
    lens = Point(*studio.tracker.setup.screen.fraction(0.0, 0.0))
    figures["miss at the lens afterwards, degrees"].append(math.hypot(*settled(studio, studio.picture(None), lens)))


def steadiness(studio: Studio, figures: Figures) -> None:
    start = settled(studio, middle := studio.picture())
    figures["RMS in a fixation, degrees"].append(studio.degrees(studio.show(middle, 90)).var(axis=0).sum() ** 0.5)
    aside = Point(0.5 + math.radians(SACCADE_DEG) * SEAT_CM[2] / studio.tracker.setup.screen.width_cm, 0.5)
    track = studio.degrees(studio.show(studio.picture(aside), 24))[:, 0] - start[0]
    figures["share of a 10° saccade after 2 frames"].append(track[1] / track[-8:].mean())


def turning(studio: Studio, figures: Figures) -> None:
    """The eyes stay on the middle while the head swings, at up to 45° a second."""
    start = settled(studio, studio.picture())

    def swung(share: float) -> np.ndarray:
        return studio.picture(pose=(10 * math.sin(math.tau * share), 5 * math.sin(2 * math.tau * share), 0))

    shifts = np.hypot(*(studio.degrees(studio.move(42, swung)) - start).T)
    figures["mean shift while the head swings, degrees"].append(shifts.mean())


def geometry(studio: Studio, figures: Figures, step: str) -> None:
    middle = studio.picture()
    for name, side in zip(("left", "right", "top", "bottom"), SIDES, strict=True):
        figures[f"{step}: miss at the {name} side, degrees"].append(
            math.hypot(*settled(studio, studio.picture(side), side))
        )
    for name, (right, nearer) in {"sideways": (10, 0), "nearer": (0, 10)}.items():
        studio.restart()
        start = settled(studio, middle)

        def moved(share: float, right: float = right, nearer: float = nearer) -> np.ndarray:
            return studio.picture(seat=(SEAT_CM[0] + right * share, SEAT_CM[1], SEAT_CM[2] - nearer * share))

        studio.move(12, moved)
        figures[f"{step}: shift from moving 10 cm {name}, degrees"].append(math.dist(settled(studio, moved(1)), start))


def lids(studio: Studio, figures: Figures) -> None:
    studio.restart()
    middle = studio.picture()
    for name, (left, right) in {"wink_left": (1, 0), "wink_right": (0, 1), "blink": (1, 1)}.items():
        start, before = settled(studio, middle), studio.tracker.gestures.counts
        half, shut = (studio.picture(shut=(share * left, share * right)) for share in (0.5, 1))
        samples = studio.show(half) + studio.show(shut, 3 if name == "blink" else 24) + studio.show(half, 2)
        samples += studio.show(middle, 8)
        fired = {key for key, count in samples[-1].counts.items() if count > before[key]}
        kind = name.partition("_")[0]
        figures[f"{kind} found, and nothing else, share"].append(fired == {name})
        figures[f"largest shift in a {kind}, degrees"].append(np.hypot(*(studio.degrees(samples) - start).T).max())
        if held := [index for index, sample in enumerate(samples) if name in sample.held]:
            figures["from a shut lid to the wink's start, ms"].append(1000 * (held[0] - 1) / FPS)


if __name__ == "__main__":
    results: Figures = defaultdict(list)
    for number in range(PEOPLE):
        sitting = Studio(number)
        for measure in calibration, steadiness, turning, lids:
            measure(sitting, results)
        geometry(sitting, results, "after the lens")
        sitting.calibrate_on_dots()
        geometry(sitting, results, "after nine dots")
    row(f"over {PEOPLE} people", "mean", "least", "most")
    for title, values in results.items():
        row(title, float(np.mean(values)), float(min(values)), float(max(values)))
