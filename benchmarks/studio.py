"""Rendered people at a rendered webcam, with known gaze, in front of the whole tracker."""

import math
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from benchmarks.common import VGA
from benchmarks.data import HEAD
from gazeinput.calibration.steps import CalibrationStep, LensStep, PointsStep, QuickStep
from gazeinput.config import Config, ScreenConfig
from gazeinput.events import Gesture, Point, Progress, Sample
from gazeinput.geometry import Lens, angles, frame_along, rotation
from gazeinput.players.profiles import ANY_RIG, BLANK
from gazeinput.pointing.mapping import Calibration
from gazeinput.tracker import Tracker
from gazeinput.vision.observer import USUAL_SHORT_SIDE_FOV_DEG
from models.dataset import UNSEEN_SEED
from models.render.head import HeadModel
from models.render.person import Expression, Person
from models.render.renderer import Renderer, Scene

FPS = 30
SEAT_CM = (0.0, -4.0, 55.0)
MIDDLE = Point(0.5, 0.5)
MONITOR = Config(screen=ScreenConfig(53.1, 29.9))  # 24 inches
NOISE_LEVELS, BLUR_PX = 2.0, 0.6  # a usual webcam's, in a lit room
LENS = Lens.of_image(*VGA, USUAL_SHORT_SIDE_FOV_DEG, across_px=VGA[1])
_GRAIN = (
    (NOISE_LEVELS * np.random.default_rng(0).standard_normal((2 * VGA[1], 2 * VGA[0], 3), "f4")).round().astype("i1")
)
Triple = tuple[float, float, float]


@cache
def _renderer() -> Renderer:
    return Renderer(HeadModel(HEAD, eyes_only=False))


def winking(left: float, right: float) -> Expression:
    """Lids closed this far. A wink squeezes its own eye, and narrows the other."""
    wink = abs(left - right)
    return Expression((left, right), (wink * (0.2 + 0.5 * left), wink * (0.2 + 0.5 * right)))


class Studio:
    """One person who was not trained on, under one light. `head_follows` is the share of a look that the head makes."""

    def __init__(self, number: int, config: Config | None = None, head_follows: float = 0.0) -> None:
        self.person = Person(_renderer().model, UNSEEN_SEED + number)
        self.tracker = Tracker(config)
        self.gestures: list[Gesture] = []
        self.fps: float = FPS
        self.time_s = 0.0
        self._number = number
        self._head_follows = head_follows
        self._rng = np.random.default_rng(number)

    def picture(
        self,
        at: Point | None = MIDDLE,
        seat: Triple = SEAT_CM,
        pose: Triple = (0, 0, 0),
        expression: Expression | None = None,
    ) -> np.ndarray:
        """Before the sensor. `at` is None for the lens. `pose` is against the lens."""
        screen = self.tracker.setup.screen
        position = np.array(seat)
        target = np.array([*screen.place_cm(at.x, at.y), 0]) if at else np.zeros(3)
        look_deg = angles((target - position) @ frame_along(position))
        axes = frame_along(position) @ rotation(*np.add(pose, self._head_follows * np.array([*look_deg, 0])))
        scene = Scene(position, axes, target, expression or Expression(), self._number, 0.1)
        return cv2.GaussianBlur(_renderer().render(self.person, scene, LENS, VGA).image, (0, 0), BLUR_PX)

    def frame_of(self, picture: np.ndarray) -> np.ndarray:
        """With new sensor noise."""
        top, left = self._rng.integers(VGA[::-1])
        return cv2.add(picture, _GRAIN[top : top + VGA[1], left : left + VGA[0]], dtype=cv2.CV_8U)

    def show(self, picture: np.ndarray, frames: int = 1) -> list[Sample]:
        """The tracker's samples."""
        samples = []
        for _ in range(frames):
            self.time_s += 1 / self.fps
            sample, gestures = self.tracker.process(self.frame_of(picture), self.time_s)
            samples.append(sample)
            self.gestures += gestures
        return samples

    def move(self, frames: int, picture_at: Callable[[float], np.ndarray]) -> list[Sample]:
        """`picture_at` goes from just above 0 to 1."""
        return [self.show(picture_at((index + 1) / frames))[0] for index in range(frames)]

    def restart(self) -> None:
        """As after a break, so that the face must be found again."""
        self.time_s += 2

    def calibrate_at_lens(self) -> bool:
        """The look at the lens alone, with the head moving a little."""
        turns = np.linspace(0, math.tau, 12, endpoint=False)
        pictures = [self.picture(None, pose=(5 * math.sin(turn), 3 * math.cos(turn), 0)) for turn in turns]
        step = LensStep(self.tracker.setup, Calibration())
        return self._perform(step, lambda _: pictures[int(10 * self.time_s) % len(pictures)])

    def calibrate_quickly(self, first_look: Point | None = None) -> bool:
        """The default calibration. `first_look` is where the player looks when asked for the lens."""
        return self._perform(QuickStep(self.tracker.setup), cache(lambda dot: self.picture(dot or first_look)))

    def calibrate_on_dots(self) -> bool:
        return self._perform(PointsStep(self.tracker.setup, 9), cache(lambda dot: self.picture(dot or MIDDLE)))

    def degrees(self, samples: list[Sample], origin: Point = MIDDLE) -> np.ndarray:
        """The samples' points, as right and down from `origin`, in degrees from the seat. NaN where there is none."""
        points = np.array(
            [(s.point.x - origin.x, s.point.y - origin.y) if s.point else (np.nan, np.nan) for s in samples]
        )
        return np.degrees(points * self.tracker.setup.screen[:2] / SEAT_CM[2])

    def _perform(self, step: CalibrationStep, picture_for: Callable[[Point | None], np.ndarray]) -> bool:
        progress: Progress | None = None
        while progress is None or progress.phase == "running":
            (sample,) = self.show(picture_for(progress.target if progress else None))
            progress = step.feed(sample, self.tracker.trusted_eyes)
        profile = BLANK.with_calibration(ANY_RIG, step.calibration) if step.calibration else BLANK
        self.tracker.use(profile, ANY_RIG, self.tracker.setup)
        return step.calibration is not None
