"""A made-up player in front of the tracker, with vision left out, so that a test reads as a timeline."""

import numpy as np

from gazeinput.config import Config
from gazeinput.events import Head, Point
from gazeinput.eyes.reader import StateReader
from gazeinput.geometry import angles, frame_along
from gazeinput.observation import DESCRIPTION_SIZE, EyeReading, FaceLevels, Look, Observation
from gazeinput.players.profiles import BLANK
from gazeinput.pointing.screen import Screen
from gazeinput.tracker import Tracker

SCREEN = Screen(32.0, 19.0, 0.0, 0.8)  # the default
MIDDLE = Point(0.5, 0.5)


def observation(
    at=MIDDLE,
    left=1.0,
    right=1.0,
    *,
    position=(0, -6, 55),
    pose=(0, 0, 0),
    error=(0, 0),
    screen=SCREEN,
    mouth=0.0,
    spread=2.0,
    gain=(1, 1),
    stuck=None,
    sureness=1.0,
    **rest,
):
    """`at` is None for the lens. An openness of None hides the eye.

    Each eye reads `gain` times its true look, plus `error`. The eye on side `stuck` never moves.
    """
    target = np.array([*screen.place_cm(at.x, at.y), 0]) if at else np.zeros(3)
    eyes = []
    for side, offset in enumerate((-3.15, 3.15)):
        eye = np.add(position, (offset, 0, 0))
        yaw, pitch = (
            np.multiply(angles((target - eye) @ frame_along(eye, pose[2])), gain) * (side != stuck) + error
        ).tolist()
        look = Look(yaw, pitch, *map(float, pose), *eye.tolist())
        eyes.append(EyeReading(look, spread))
    descriptions = np.zeros((2, DESCRIPTION_SIZE), "f4")
    descriptions[:, :2] = [(-1 if level is None else level, sureness) for level in (left, right)]
    values = {
        "levels": FaceLevels(mouth, 11.5 + mouth / 2, 5.0, 1.6),
        "eye_distance_px": 65,
        "brightness": 120,
        "sharpness": 1.5,
        "misfit_cm": 0.2,
    }
    return Observation(Head(*pose, *position), tuple(eyes), descriptions, **values | rest)


class PlainStates(StateReader):
    """In place of the state network: it takes the made-up eyes at their word. All that follows it is the product's."""

    closed, open_eyes = False, 0

    def _answers(self, descriptions, step_s):
        levels = [level for level in descriptions[:, 0].tolist() if level >= 0]
        open_eyes = sum(level > 0.7 for level in levels)
        blinked, self.open_eyes = self.closed and open_eyes > self.open_eyes, open_eyes
        self.closed = open_eyes < len(levels) and (self.closed or max(levels) < 0.3)
        rows = []
        for level, sureness in descriptions[:, :2].tolist():
            kind = 4 if level < 0 else 3 if level < 0.3 else 1 if level < 0.7 else 0
            probabilities = np.eye(5)[kind] * sureness + np.eye(5)[0 if kind > 2 else 3] * (1 - sureness)
            rows.append([*probabilities.tolist(), level, level >= 0.45, blinked])
        return rows


class Timeline:
    def __init__(self, config=None, profile=BLANK, fps=30, noise_deg=0.0, bias=(0, 0), **traits):
        self.tracker, self.fps, self.noise_deg, self.bias = Tracker(config or Config(), profile), fps, noise_deg, bias
        self.tracker.state_reader = PlainStates(self.tracker.config.tracker.eye)
        self.traits = traits
        self.samples, self.gestures = [], []
        self.rng = np.random.default_rng(0)

    def play(self, seconds, *args, gone=False, **state):
        for _ in range(max(round(seconds * self.fps), 1)):
            error = np.add(state.get("error", self.bias), self.rng.normal(0, self.noise_deg, 2))
            seen = None if gone else observation(*args, **self.traits | state | {"error": error})
            sample, gestures = self.tracker.interpret(seen, len(self.samples) / self.fps)
            self.samples.append(sample)
            self.gestures += gestures
        return self

    def blink(self, seconds=0.1):
        return self.play(seconds, left=0, right=0)

    @property
    def last(self):
        return self.samples[-1]

    @property
    def said(self):
        return [f"{gesture.name} {gesture.phase}" for gesture in self.gestures]


def miss_deg(point, target, screen=SCREEN):
    return np.degrees(np.hypot((point.x - target.x) * screen.width_cm, (point.y - target.y) * screen.height_cm) / 55)
