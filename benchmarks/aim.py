"""The head-refined aim: how quickly a rendered player acquires a target, and how still it rests on real heads."""

import cmath
import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from benchmarks.common import row, tracker_for
from benchmarks.data import DATA
from benchmarks.studio import FPS, MIDDLE, MONITOR, SEAT_CM, Studio
from gazeinput.actions.aim import HEAD_GAIN, Aim
from gazeinput.actions.view import Pair
from gazeinput.capture.files import Video
from gazeinput.events import Point, Sample

PEOPLE = 6
TRIALS = 6
ERROR_DEG = 3.0
TARGET_DEG = 1.0
STAYS_S = 0.2
PATIENCE_S = 3.0
REACTION_S = 0.2
SEEING_S = 0.15
NECK_S = 0.07
TREMOR_DEG = 0.03
CLIPS = ("talking.mp4", "glasses.mp4", "dim.mp4", "looking-around.mp4", "glance.mp4")
STILL_S = 1.0  # a stretch this long,
STILL_DEG = 1.0  # in which the head's measured angles each span less than this


@dataclass
class View:
    """A GazeView whose pixels are degrees."""

    sample: Sample
    point: Pair | None = None
    elapsed_s: float = 1 / FPS
    error_px: float = ERROR_DEG
    px_per_deg: float = 1.0


def acquire(studio: Studio, rng: np.random.Generator) -> float:
    """Seconds from a target's appearing until the aim comes onto it to stay.

    The player looks at it after a reaction time. From then on they see the aim late, wait for their last turn of the
    head to show, and turn again by what is left, misjudging that by about a fifth.
    """
    start = studio.picture()
    view = View(studio.show(start, FPS // 2)[-1])
    aim = Aim(view, HEAD_GAIN)
    place = Point(*(rng.choice((-1, 1), 2) * rng.uniform(0.15, 0.35, 2) + 0.5))
    target = complex(*np.degrees(np.subtract((place.x, place.y), 0.5) * studio.tracker.setup.screen[:2] / SEAT_CM[2]))
    at_rest = studio.degrees(studio.show(studio.picture(place), FPS // 3)[-1:], MIDDLE)[0]
    error = target + cmath.rect(ERROR_DEG, rng.uniform(0, math.tau)) - complex(*at_rest)  # in all, 3°
    studio.show(start, FPS // 2)
    seen: deque[complex] = deque(maxlen=round(SEEING_S * FPS) + 1)
    head = wanted = 0j
    next_turn_s = REACTION_S + 2 * SEEING_S
    on_target_s = 0.0
    for frame in range(round(PATIENCE_S * FPS)):
        time_s = frame / FPS
        head += (wanted - head) * (1 - math.exp(-1 / FPS / NECK_S))
        pose = (head.real + rng.normal(0, TREMOR_DEG), -head.imag + rng.normal(0, TREMOR_DEG), 0)
        (view.sample,) = studio.show(start if time_s < REACTION_S else studio.picture(place, pose=pose))
        point = complex(*studio.degrees([view.sample])[0]) + error
        view.point = (point.real, point.imag) if view.sample.point else None
        seen.append(complex(*aim.update()) - target)
        on_target_s = on_target_s + 1 / FPS if abs(seen[-1]) < TARGET_DEG / 2 else 0.0
        if on_target_s > STAYS_S:
            return time_s - STAYS_S
        if time_s >= next_turn_s and abs(seen[0]) > TARGET_DEG / 3:
            wanted -= seen[0] / HEAD_GAIN * rng.normal(1, 0.2)
            next_turn_s = time_s + SEEING_S + 3 * NECK_S
    return math.inf


def resting_spreads_deg(clip: str) -> list[float]:
    """For each still stretch, the root mean square of the aim's distance from its mean."""
    tracker = tracker_for("default")
    video = Video(DATA / "clips" / clip)
    view = View(Sample(), (0.0, 0.0))  # the eyes stay on one target
    aim = Aim(view, HEAD_GAIN)
    frames = round(STILL_S / video.period_s)
    spreads = []
    stretch: deque[tuple[float, ...]] = deque(maxlen=frames)
    for frame in video:
        view.sample = tracker.process(frame.image, frame.time_s).sample
        view.elapsed_s = video.period_s
        position = aim.update()
        if not (view.sample.active and (head := view.sample.head)):
            stretch.clear()
            continue
        stretch.append((head.yaw_deg, head.pitch_deg, *position))
        if len(stretch) == frames and np.ptp(rows := np.array(stretch), axis=0)[:2].max() < STILL_DEG:
            spreads.append(float(np.hypot(*rows[:, 2:].std(axis=0))))
            stretch.clear()
    return spreads


if __name__ == "__main__":
    times_s = []
    for number in range(PEOPLE):
        (person := Studio(number, MONITOR)).calibrate_quickly()
        times_s += [acquire(person, np.random.default_rng((number, trial))) for trial in range(TRIALS)]
    row("to acquire a target, s: median, 90th percentile", *np.percentile(times_s, [50, 90], method="higher"))
    row("within 1.5 s; never", f"{np.mean(np.less(times_s, 1.5)):.0%}", f"{np.isinf(times_s).mean():.0%}")
    resting = [spread for name in CLIPS for spread in resting_spreads_deg(name)]
    row(f"at rest, over {len(resting)} stretches, degrees: mean, worst", np.mean(resting), max(resting))
