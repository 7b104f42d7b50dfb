"""How far pose, distance, cover and light can go, and how error rises as reliability falls. On rendered people."""

import itertools
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from benchmarks.common import row
from benchmarks.studio import LENS, SEAT_CM, Studio
from gazeinput.events import Point, Sample

PEOPLE = 10
ENOUGH = 9  # a level counts as reached if it and all before it work for this many
Shot = Callable[[Studio, float], np.ndarray]
FACE_WIDTH_CM = 15.0
GAMMA = 2.2


def posed(axis: int) -> Shot:
    return lambda studio, angle: studio.picture(
        None, pose=(angle * (axis == 0), angle * (axis == 1), angle * (axis == 2))
    )


def distant(studio: Studio, between_eyes_px: float) -> np.ndarray:
    return studio.picture(seat=(0, 0, LENS.focal_px * 6.3 / between_eyes_px))


def covered(studio: Studio, percent: float) -> np.ndarray:
    """A skin-coloured card slides in from one side."""
    picture = studio.picture()
    half_px = LENS.focal_px * FACE_WIDTH_CM / 2 / SEAT_CM[2]
    picture[:, : round(LENS.centre_x_px + half_px * (percent / 50 - 1))] = (110, 135, 185)
    return picture


def dark(studio: Studio, percent: float) -> np.ndarray:
    """Less light with no more exposure; the sensor's noise stays."""
    return cv2.convertScaleAbs(studio.picture(), alpha=(percent / 100) ** (1 / GAMMA))


def backlit(studio: Studio, percent: float) -> np.ndarray:
    """A white background takes the exposure and veils the lens, and the face keeps that share of its light."""
    picture = studio.picture()
    background = (picture == picture[0, 0]).all(axis=2)
    picture = cv2.convertScaleAbs(picture, alpha=(percent / 100) ** (1 / GAMMA), beta=25)
    picture[background] = 255
    return picture


SWEEPS: dict[str, tuple[Shot, Sequence[float]]] = {
    "yaw": (posed(0), range(5, 75, 5)),
    "pitch up": (posed(1), range(5, 80, 5)),
    "pitch down": (posed(1), range(-5, -65, -5)),
    "roll": (posed(2), range(5, 95, 5)),
    "px between the eyes": (distant, (60, 50, 42, 35, 30, 26, 23, 20, 17, 14)),
    "% of the face covered": (covered, range(10, 70, 10)),
    "% of the light": (dark, (50, 20, 10, 5, 2, 1, 0.5, 0.2)),
    "% of the light, backlit": (backlit, (50, 20, 10, 5, 2, 1, 0.5, 0.2)),
}


def sweep(shot: Shot, levels: Sequence[float]) -> list[object]:
    """The last level at which a face is locked from nothing, is followed, and has gaze active."""
    works = np.zeros((3, len(levels)))
    for number in range(PEOPLE):
        following = Studio(number)
        locking = Studio(number)
        following.show(following.picture())
        for index, level in enumerate(levels):
            locking.restart()
            last = following.show(picture := shot(following, level), 36 if shot in (dark, backlit) else 4)[-1]
            works[:, index] += (locking.show(picture)[0].head is not None, last.head is not None, last.active)
    reached = [len(list(itertools.takewhile(lambda count: count >= ENOUGH, counts))) for counts in works]
    return [levels[count - 1] if count else "none" for count in reached]


def smallest_movement() -> None:
    for distance_cm in 60, 100:
        misses_mm = []
        for number in range(PEOPLE):
            studio = Studio(number)
            seen = []
            for x_cm in 0, 0.2:
                samples = studio.show(studio.picture(seat=(x_cm, 0, distance_cm)), 20)[5:]
                seen.append(np.array([sample.head.x_cm for sample in samples if sample.head]))
            misses_mm.append(10 * (seen[1] - seen[0].mean() - 0.2))
        row(f"RMS miss on a 2 mm step at {distance_cm} cm, mm", np.sqrt(np.mean(np.square(np.concatenate(misses_mm)))))


def reliability_curve() -> None:
    found: list[tuple[Sample, float]] = []
    for number in range(PEOPLE):
        studio = Studio(number)
        rng = np.random.default_rng(number)
        studio.calibrate_at_lens()
        for _ in range(60):
            target = Point(*rng.random(2).tolist())
            picture = studio.picture(
                target, (0, -4, 45 + 70 * rng.random() ** 3), (rng.normal(0, 15), rng.normal(0, 10), 0)
            )
            picture = cv2.GaussianBlur(picture, (0, 0), 0.1 + 2.5 * rng.random() ** 5)
            studio.restart()
            (sample,) = studio.show(cv2.convertScaleAbs(picture, alpha=1 - 0.9 * rng.random() ** 4))
            found += [(sample, float(np.hypot(*studio.degrees([sample], target)[0])))] * bool(sample.point)
    row("reliability", "frames", "mean error, degrees")
    for low, high in itertools.pairwise((0, 0.4, 0.55, 0.7, 0.85, 1.001)):
        errors = [error for sample, error in found if low <= sample.reliability < high]
        row(f"{low} to {high:.2g}", len(errors), float(np.mean(errors)) if errors else "")


if __name__ == "__main__":
    row("", "locks", "follows", "gaze active")
    for title, (shoot, steps) in SWEEPS.items():
        row(title, *sweep(shoot, steps))
    smallest_movement()
    reliability_curve()
