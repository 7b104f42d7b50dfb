"""Rendered people at a rendered webcam, with known gaze, in front of the whole tracker."""

import math
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from benchmarks.common import DATA, VGA
from gazeinput.config import Config
from gazeinput.events import Point, Sample
from gazeinput.gaze.profiles import ANY_RIG, BLANK
from gazeinput.gaze.steps import LensStep, PointsStep, Subject
from gazeinput.geometry import Lens, frame_along, rotation
from gazeinput.tracker import Tracker
from gazeinput.vision.observer import USUAL_SHORT_SIDE_FOV_DEG
from models.dataset import UNSEEN_SEED
from models.render.head import HeadModel
from models.render.person import Expression, Person
from models.render.renderer import Renderer, Scene

FPS, SEAT_CM, MIDDLE = 30, (0.0, -4.0, 55.0), Point(0.5, 0.5)
NOISE_LEVELS, BLUR_PX = 2.0, 0.6  # a usual webcam's, in a lit room
LENS = Lens.of_image(*VGA, USUAL_SHORT_SIDE_FOV_DEG, across_px=VGA[1])
_GRAIN = np.random.default_rng(0).standard_normal((2 * VGA[1], 2 * VGA[0], 3), "f4")
Triple = tuple[float, float, float]


@cache
def _renderer() -> Renderer:
    return Renderer(HeadModel(DATA / "render/ict-head.npz", eyes_only=False))


class Studio:
    """One person who was not trained on, under one light."""

    def __init__(self, number: int, config: Config | None = None) -> None:
        self.person, self.tracker = Person(_renderer().model, UNSEEN_SEED + number), Tracker(config)
        self._number, self._rng, self._frames = number, np.random.default_rng(number), 0

    def picture(
        self,
        at: Point | None = MIDDLE,
        seat: Triple = SEAT_CM,
        pose: Triple = (0, 0, 0),
        shut: tuple[float, float] = (0, 0),
    ) -> np.ndarray:
        """Before the sensor. `at` is None for the lens. A wink squeezes its own eye, and narrows the other."""
        screen, position = self.tracker.setup.screen, np.array(seat)
        target = np.array([*screen.place_cm(at.x, at.y), 0]) if at else np.zeros(3)
        wink = abs(shut[0] - shut[1])
        expression = Expression(shut, (wink * (0.2 + 0.5 * shut[0]), wink * (0.2 + 0.5 * shut[1])))
        scene = Scene(position, frame_along(position) @ rotation(*pose), target, expression, self._number, 0.1)
        return cv2.GaussianBlur(_renderer().render(self.person, scene, LENS, VGA).image, (0, 0), BLUR_PX)

    def show(self, picture: np.ndarray, frames: int = 1) -> list[Sample]:
        """The tracker's samples, with new sensor noise on every frame."""
        samples = []
        for _ in range(frames):
            top, left = self._rng.integers(VGA[::-1])
            noisy = cv2.add(picture, NOISE_LEVELS * _GRAIN[top : top + VGA[1], left : left + VGA[0]], dtype=cv2.CV_8U)
            self._frames += 1
            samples.append(self.tracker.process(noisy, self._frames / FPS).sample)
        return samples

    def move(self, frames: int, picture_at: Callable[[float], np.ndarray]) -> list[Sample]:
        """`picture_at` goes from just above 0 to 1."""
        return [self.show(picture_at((index + 1) / frames))[0] for index in range(frames)]

    def restart(self) -> None:
        """As after a break, so that the face must be found again."""
        self._frames += 2 * FPS

    def calibrate(self) -> bool:
        """The live look at the lens."""
        step, progress = LensStep(Subject(BLANK, ANY_RIG, self.tracker.setup)), None
        while progress is None or progress.phase == "running":
            turn = self._frames / 7
            for sample in self.show(self.picture(None, pose=(6 * math.sin(turn), 4 * math.cos(0.7 * turn), 0))):
                progress = step.feed(sample, self.tracker.trusted_eyes)
        self.tracker.use(step.result or BLANK, ANY_RIG, self.tracker.setup)
        return step.result is not None

    def calibrate_on_dots(self) -> None:
        step, progress = PointsStep(Subject(BLANK, ANY_RIG, self.tracker.setup), 9), None
        while progress is None or progress.phase == "running":
            dot = progress.target if progress else MIDDLE
            picture = self.picture(dot)
            while progress is None or progress.target == dot:
                progress = step.feed(self.show(picture)[0], self.tracker.trusted_eyes)
        self.tracker.use(step.result or BLANK, ANY_RIG, self.tracker.setup)

    def degrees(self, samples: list[Sample], origin: Point = MIDDLE) -> np.ndarray:
        """The samples' points, as right and down from `origin`, in degrees from the seat. NaN where there is none."""
        points = np.array(
            [(s.point.x - origin.x, s.point.y - origin.y) if s.point else (np.nan, np.nan) for s in samples]
        )
        return np.degrees(points * self.tracker.setup.screen[:2] / SEAT_CM[2])
