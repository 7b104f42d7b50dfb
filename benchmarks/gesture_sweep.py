"""Each gesture at each place on a 24-inch screen, by head pitch, preset and frame rate. On rendered people."""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, get_args

import cv2
import numpy as np

from benchmarks.common import row
from benchmarks.studio import MONITOR, Studio, winking
from gazeinput.config import Preset, TrackerConfig
from gazeinput.events import DELIBERATE_GESTURES, EXPRESSIONS, HELD_GESTURES, Gesture, Point
from gazeinput.tracker import Tracker
from models.render.person import Expression

PLACES = {"top": Point(0.5, 0.05), "side": Point(0.05, 0.5), "bottom": Point(0.5, 0.95), "corner": Point(0.95, 0.95)}
PITCHES_DEG = (-20, 0, 15)  # of the head, against the lens
RATES_FPS = (7.5, 15, 30, 60)
KEYBOARD = Point(0.5, 1.5)  # 42° below the lens
REST_S = 0.45  # before each act
LATE_S = 0.3  # how long after its time a gesture may come, besides one frame
HEAD_FOLLOWS_YAW = 0.3


class Act(NamedTuple):
    """The face goes to the pose, stays and comes back. `due` is the gesture that it makes, if any."""

    pose: str
    seconds: tuple[float, float, float]
    due: str | None


ACTS = {
    "blink": Act("shut", (0.08, 0.04, 0.16), "blink"),
    "wink_left": Act("wink_left", (0.08, 0.5, 0.14), "wink_left"),
    "squint": Act("squint", (0.1, 0.1, 0.15), None),
    "eyes_shut": Act("shut", (0.12, 1.0, 0.18), "eyes_shut"),
    "wink_right": Act("wink_right", (0.08, 0.5, 0.14), "wink_right"),
    "keyboard": Act("keyboard", (0.1, 0.9, 0.1), None),
    "mouth_open": Act("mouth", (0.15, 0.7, 0.15), "mouth_open"),
}


class Outcome(NamedTuple):
    act: str
    place: str
    pitch_deg: int
    preset: Preset
    fps: float
    found: bool | None  # None for an act that makes no gesture
    false: list[str]


class Performer:
    """One person at one place and head pitch. Frames are blended from pictures of each pose, half and whole."""

    def __init__(self, number: int, place: Point, pitch_deg: float) -> None:
        self.studio = Studio(number, MONITOR)
        self._place = place
        self._pose = (HEAD_FOLLOWS_YAW * 52 * (place.x - 0.5), pitch_deg, 0)
        self._picture = cache(self._render)

    def perform(self, preset: Preset, fps: float) -> Iterator[tuple[str, bool | None, list[str]]]:
        """For each act: whether its gesture came and ended in time, and what else was published."""
        studio = self.studio
        studio.tracker = Tracker(MONITOR.with_changes(tracker=TrackerConfig(preset=preset)))
        studio.fps = fps
        self._play(Act("shut", (0, 0, 0), None))
        for name, act in ACTS.items():
            studio.gestures = []
            began_s = studio.time_s
            self._play(act)
            begun = [gesture for gesture in studio.gestures if gesture.phase != "end"]
            wanted = next((g for g in begun if g.name == act.due), None)
            found = wanted is not None and _in_time(act, wanted, studio.gestures, began_s, 1 / fps)
            yield name, found if act.due else None, [g.name for g in begun if g is not wanted]

    def _play(self, act: Act) -> None:
        """The shutter is open for half of each frame."""
        fps = self.studio.fps
        corners_s = np.cumsum([0, *act.seconds])
        for frame in range(1, round((corners_s[-1] + REST_S) * fps) + 1):
            moments_s = (frame - np.array([0.1, 0.25, 0.4])) / fps
            halves = 2 * np.interp(moments_s, corners_s, (0, 1, 1, 0))
            shares = np.maximum(1 - np.abs(halves[:, None] - (0, 1, 2)), 0).mean(axis=0)
            picture = self._picture("shut", 0)
            total = shares[0]
            for half in 1, 2:
                if shares[half]:
                    total += shares[half]
                    share = shares[half] / total
                    picture = cv2.addWeighted(picture, 1 - share, self._picture(act.pose, half / 2), share, 0)
            self.studio.show(picture)

    def _render(self, pose: str, share: float) -> np.ndarray:
        at = self._place
        if pose == "keyboard":
            at = Point(at.x + share * (KEYBOARD.x - at.x), at.y + share * (KEYBOARD.y - at.y))
        expression = {
            "shut": winking(share, share),
            "wink_left": winking(share, 0),
            "wink_right": winking(0, share),
            "squint": Expression(squint=(share, share)),
            "mouth": Expression(shapes={"jawOpen": 0.8 * share}),
            "keyboard": Expression(),
        }[pose]
        return self.studio.picture(at, pose=self._pose, expression=expression)


def _in_time(act: Act, gesture: Gesture, published: list[Gesture], began_s: float, frame_s: float) -> bool:
    going_s, held_s, coming_s = act.seconds
    over_s = began_s + going_s + held_s + coming_s
    if gesture.name not in HELD_GESTURES:
        return gesture.time_s <= over_s + LATE_S + frame_s
    wait_s = {"eyes_shut": MONITOR.gestures.eyes_shut_s, "mouth_open": 0.2}.get(gesture.name, 0)
    ends_s = [g.time_s for g in published if g.name == gesture.name and g.phase == "end"]
    started = gesture.time_s <= began_s + going_s + wait_s + LATE_S + frame_s
    return started and len(ends_s) == 1 and over_s - coming_s <= ends_s[0] <= over_s + LATE_S + frame_s


def sweep(people: Sequence[int], runs_each: int) -> Iterator[Outcome]:
    """Each person does every place and pitch. The mixes of preset and rate take turns, `runs_each` at a time."""
    mixes = [(preset, fps) for preset in get_args(Preset) for fps in RATES_FPS]
    for number in people:
        for index, (place, pitch_deg) in enumerate(itertools.product(PLACES, PITCHES_DEG)):
            performer = Performer(number, PLACES[place], pitch_deg)
            for run in range(runs_each):
                preset, fps = mixes[(5 * (number + index) + run * len(mixes) // runs_each) % len(mixes)]
                for act, found, false in performer.perform(preset, fps):
                    yield Outcome(act, place, pitch_deg, preset, fps, found, false)


def report(outcomes: list[Outcome]) -> None:
    gestures = [name for name, act in ACTS.items() if act.due]
    row("found", *gestures, "false commands", "false blinks", "false expressions")
    groups = {"all": outcomes}
    for field in "place", "pitch_deg", "preset", "fps":
        for value in dict.fromkeys(sorted(getattr(outcome, field) for outcome in outcomes)):
            groups[f"{field} {value}"] = [outcome for outcome in outcomes if getattr(outcome, field) == value]
    for title, group in groups.items():
        shares = [np.mean([o.found for o in group if o.act == name]) for name in gestures]
        false = Counter(name for outcome in group for name in outcome.false)
        wrong = (sum(false[name] for name in names) for names in (DELIBERATE_GESTURES, ["blink"], EXPRESSIONS))
        row(title, *(f"{share:.0%}" for share in shares), *wrong)
    for title, fields in {"gesture, place and pitch": 3, "all five": 5}.items():
        cells: dict[tuple, list[bool]] = {}
        for outcome in outcomes:
            if outcome.found is not None:
                cells.setdefault(outcome[:fields], []).append(outcome.found)
        worst = min(cells, key=lambda cell: float(np.mean(cells[cell])))
        reached = sum(np.mean(found) >= 0.95 for found in cells.values())
        row(
            f"cells by {title}",
            f"{reached} of {len(cells)} at 95%",
            worst,
            f"{sum(cells[worst])} of {len(cells[worst])}",
        )
    row("false, by act", dict(Counter(f"{name} in {o.act}" for o in outcomes for name in o.false)), len(outcomes))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=10)
    parser.add_argument("--runs", type=int, default=1, choices=(1, 2, 3, 4, 6, 12), help="12 is every mix for everyone")
    args = parser.parse_args()
    report(list(sweep(range(args.people), args.runs)))
