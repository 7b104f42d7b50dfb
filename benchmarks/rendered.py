"""Calibration, steadiness and winks, on rendered sequences with known gaze."""

import argparse
import math
from collections import defaultdict

import numpy as np

from benchmarks.common import row
from benchmarks.studio import FPS, MIDDLE, MONITOR, SEAT_CM, Studio, winking
from gazeinput.events import Point

PEOPLE = 10
HINTS = 200
WRONG_HINT_EVERY = 5
GRID = [Point(x, y) for x in (0.15, 0.38, 0.62, 0.85) for y in (0.2, 0.45, 0.8)]
SIDES = [Point(0.05, 0.5), Point(0.95, 0.5), Point(0.5, 0.05), Point(0.5, 0.95)]
SACCADE_DEG = 10.0
Figures = dict[str, list[float]]


def settled(studio: Studio, picture: np.ndarray, origin: Point = MIDDLE) -> np.ndarray:
    return np.asarray(studio.degrees(studio.show(picture, 24)[-8:], origin).mean(axis=0))


def calibration(studio: Studio, figures: Figures) -> None:
    figures["look at the lens accepted, share"].append(studio.calibrate_at_lens())
    # Whatever the network itself gets wrong about a person is part of their bias, so the known part is added on.
    twin = Studio(studio.person.seed % 1000)
    twin.person.kappa_deg = twin.person.kappa_deg + np.array([(3, 2), (-3, 2)])
    twin.calibrate_at_lens()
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


def sides(studio: Studio, figures: Figures, step: str) -> None:
    for name, side in zip(("left", "right", "top", "bottom"), SIDES, strict=True):
        figures[f"{step}: miss at the {name} side, degrees"].append(
            math.hypot(*settled(studio, studio.picture(side), side))
        )


def moving(studio: Studio, figures: Figures) -> None:
    middle = studio.picture()
    for name, (right, nearer) in {"sideways": (10, 0), "nearer": (0, 10)}.items():
        studio.restart()
        start = settled(studio, middle)

        def moved(share: float, right: float = right, nearer: float = nearer) -> np.ndarray:
            return studio.picture(seat=(SEAT_CM[0] + right * share, SEAT_CM[1], SEAT_CM[2] - nearer * share))

        studio.move(12, moved)
        figures[f"shift from moving 10 cm {name}, degrees"].append(math.dist(settled(studio, moved(1)), start))


def lids(studio: Studio, figures: Figures) -> None:
    studio.restart()
    middle = studio.picture()
    for name, (left, right) in {"wink_left": (1, 0), "wink_right": (0, 1), "blink": (1, 1)}.items():
        start = settled(studio, middle)
        before = studio.tracker.gestures.counts
        half, shut = (studio.picture(expression=winking(share * left, share * right)) for share in (0.5, 1))
        samples = studio.show(half) + studio.show(shut, 3 if name == "blink" else 24) + studio.show(half, 2)
        samples += studio.show(middle, 8)
        fired = {key for key, count in samples[-1].counts.items() if count > before[key]}
        kind = name.partition("_")[0]
        figures[f"{kind} found, and nothing else, share"].append(fired == {name})
        figures[f"largest shift in a {kind}, degrees"].append(np.hypot(*(studio.degrees(samples) - start).T).max())
        if held := [index for index, sample in enumerate(samples) if name in sample.held]:
            figures["from a shut lid to the wink's start, ms"].append(1000 * (held[0] - 1) / FPS)


def on_laptop(number: int, figures: Figures) -> None:
    studio = Studio(number)
    for measure in calibration, steadiness, turning, lids, moving:
        measure(studio, figures)


def on_monitor(number: int, figures: Figures) -> None:
    """The head makes a third of each look, as it does before a large screen."""
    studio = Studio(number, MONITOR, head_follows=1 / 3)
    pictures = {place: studio.picture(place) for place in GRID}

    def error_deg() -> float:
        misses = [
            studio.degrees(studio.show(picture, 8)[-3:], place).mean(axis=0) for place, picture in pictures.items()
        ]
        return float(np.nanmean(np.hypot(*np.transpose(misses))))

    began_s = studio.time_s
    figures["default calibration accepted, share"].append(studio.calibrate_quickly())
    figures["its looks take, s"].append(studio.time_s - began_s)
    sides(studio, figures, "default calibration")
    figures["mean error after the default calibration, degrees"].append(error_deg())
    studio.calibrate_quickly(first_look=MIDDLE)
    figures["the same, if the first look went to the screen's middle"].append(error_deg())
    studio.calibrate_on_dots()
    figures["mean error after nine dots, degrees"].append(error_deg())
    studio.calibrate_at_lens()
    figures["mean error after the lens alone, degrees"].append(error_deg())
    rng = np.random.default_rng(number)
    places = [Point(*rng.random(2).tolist()) for _ in range(HINTS // 4)]
    looks = [studio.picture(place) for place in places]
    studio.fps = FPS / 2
    for count, index in enumerate(np.concatenate([rng.permutation(len(places)) for _ in range(4)])):
        studio.show(looks[index], 5)
        studio.tracker.hint(places[index] if count % WRONG_HINT_EVERY else Point(*rng.random(2).tolist()))
    studio.fps = FPS
    figures[f"the same after {HINTS} hints, a fifth of them wrong"].append(error_deg())


if __name__ == "__main__":
    screens = {"laptop": on_laptop, "monitor": on_monitor}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screen", choices=screens, help="only that one")
    only = parser.parse_args().screen
    results: Figures = defaultdict(list)
    for sit in [screens[only]] if only else screens.values():
        for person in range(PEOPLE):
            sit(person, results)
    row(f"over {PEOPLE} people", "mean", "median", "least", "most")
    for title, values in results.items():
        row(
            title,
            *(
                float(statistic(np.array(values, float)))
                for statistic in (np.nanmean, np.nanmedian, np.nanmin, np.nanmax)
            ),
        )
