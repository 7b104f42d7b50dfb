"""A made-up player in front of the tracker, with vision left out, so that a test reads as a timeline."""

import numpy as np

from gazeinput.config import Config
from gazeinput.events import Head, Point
from gazeinput.gaze.profiles import BLANK
from gazeinput.gaze.screen import Screen
from gazeinput.geometry import angles, frame_along
from gazeinput.observation import EyeReading, FaceLevels, Look, Observation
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
    **rest,
):
    """`at` is None for the lens. An openness of None hides the eye. `error` is added to what each eye reads."""
    target = np.array([*screen.place_cm(at.x, at.y), 0]) if at else np.zeros(3)
    eyes = []
    for openness, offset in (left, -3.15), (right, 3.15):
        eye = np.add(position, (offset, 0, 0))
        yaw, pitch = np.add(angles((target - eye) @ frame_along(eye, pose[2])), error).tolist()
        look = Look(yaw, pitch, *map(float, pose), *eye.tolist())
        eyes.append(EyeReading(look, spread, 0.9 * (openness or 0), 0.8 * (openness or 0), float(openness is not None)))
    values = {
        "levels": FaceLevels(mouth, 5.0, 1.6),
        "eye_distance_px": 65,
        "brightness": 120,
        "sharpness": 1.5,
        "misfit_cm": 0.2,
    }
    return Observation(Head(*pose, *position), tuple(eyes), **values | rest)


class Timeline:
    def __init__(self, config=None, profile=BLANK, fps=30, noise_deg=0.0, bias=(0, 0)):
        self.tracker, self.fps, self.noise_deg, self.bias = Tracker(config or Config(), profile), fps, noise_deg, bias
        self.samples, self.gestures = [], []
        self.rng = np.random.default_rng(0)

    def play(self, seconds, *args, gone=False, **state):
        for _ in range(max(round(seconds * self.fps), 1)):
            error = np.add(state.get("error", self.bias), self.rng.normal(0, self.noise_deg, 2))
            seen = None if gone else observation(*args, **state | {"error": error})
            sample, gestures = self.tracker.interpret(seen, len(self.samples) / self.fps)
            self.samples.append(sample)
            self.gestures += gestures
        return self

    def blink(self, seconds=0.1, depth=0.0):
        return self.play(seconds, left=depth, right=depth)

    @property
    def last(self):
        return self.samples[-1]

    @property
    def said(self):
        return [f"{gesture.name} {gesture.phase}" for gesture in self.gestures]


def miss_deg(point, target, screen=SCREEN):
    return np.degrees(np.hypot((point.x - target.x) * screen.width_cm, (point.y - target.y) * screen.height_cm) / 55)
