"""The live calibration steps. Each is fed frames, says what to do, and ends in a result or a refusal."""

import math
from abc import ABC, abstractmethod

import numpy as np
from msgspec.structs import astuple, replace

from gazeinput.calibration.accuracy import expected_accuracy
from gazeinput.calibration.fit import Fixation
from gazeinput.calibration.solver import solve
from gazeinput.calibration.target_look import TargetLook
from gazeinput.config import Strengths
from gazeinput.events import ADVICE, CUES, Miss, Phase, Point, Progress, Sample, Step
from gazeinput.intent.gestures import WinkLevels
from gazeinput.observation import TrustedEyes
from gazeinput.pointing.mapping import Calibration
from gazeinput.pointing.screen import Setup

Area = tuple[float, float, float, float]  # left, top, right and bottom, in fractions of the screen
WHOLE_SCREEN: Area = (0, 0, 1, 1)
LENS_S = 3.0
LENS_PATIENCE_S = 6.0
LENS_FRAMES = 9
VARIED_DEG = 3.0
POSE_BIN_DEG = 1.5
FRAMES_PER_BIN = 9
LARGEST_BIAS_DEG = 15.0  # five times the spread between people
DOT_S = 1.5
DOT_PATIENCE_S = 4.0
DOT_FRAMES = 5
FITTED_FRAMES = 8  # of each target: the fit holds up the frames
QUICK_LENS_S = 2.2
SURE_OF_LENS = 1.0  # in log likelihood
WORST_FIT_DEG = 5.0  # the median miss over the targets
WORST_TARGET_DEG = 7.5  # the largest miss
NEAR = 0.08
FAR = 0.92
DOTS = [
    (0.5, 0.5),
    (NEAR, NEAR),
    (FAR, NEAR),
    (FAR, FAR),
    (NEAR, FAR),
    (NEAR, 0.5),
    (0.5, NEAR),
    (FAR, 0.5),
    (0.5, FAR),
]
LOW_DOTS, HIGH_DOT = [(NEAR, FAR), (FAR, FAR)], (0.5, NEAR)
CHECK_CELLS = 3  # along each side
CHECK_MARGIN = 0.25  # of a cell


class CalibrationStep(ABC):
    name: Step
    # One of these is set when the step is done, unless it only measures.
    calibration: Calibration | None = None
    winks: tuple[WinkLevels, WinkLevels] | None = None
    strengths: Strengths | None = None

    @abstractmethod
    def feed(self, sample: Sample, eyes: TrustedEyes) -> Progress:
        """`eyes` are those that can be trusted for gaze on this frame."""

    def progress(self, phase: Phase, cue: str, fraction: float = 1.0, detail: str = "") -> Progress:
        return Progress(self.name, phase, round(min(fraction, 1.0), 2), cue, CUES[cue] + (detail and f": {detail}"))

    def _refusal(self, trouble: str) -> Progress:
        if trouble in CUES:
            return self.progress("failed", trouble)
        return self.progress("failed", "gaze_off", detail=ADVICE[trouble].lower())

    def _success(self, calibration: Calibration, setup: Setup) -> Progress:
        self.calibration = calibration
        error_deg = expected_accuracy(calibration, setup).error_deg
        return replace(
            self.progress("done", "saved", detail=f"expect an error of about {error_deg}°"), error_deg=error_deg
        )


class LensStep(CalibrationStep):
    """One look into the lens, at several head poses. It keeps all of `base` but the bias."""

    name = "lens"

    def __init__(self, setup: Setup, base: Calibration) -> None:
        self._setup = setup
        self._base = base
        self._look = TargetLook(None)

    def feed(self, sample: Sample, eyes: TrustedEyes) -> Progress:
        self._look.feed(sample, eyes)
        elapsed_s = self._look.elapsed_s
        if elapsed_s < LENS_S:
            return self.progress("running", "look_at_lens", 0.9 * elapsed_s / LENS_S)
        steady = self._look.steady()
        poses = np.array([next(eye.look[2:4] for eye in f.eyes if eye) for f in steady])
        enough = len(steady) >= LENS_FRAMES
        # A player who cannot move the head is accepted when patience runs out.
        if elapsed_s < LENS_PATIENCE_S and not (enough and np.ptp(poses, axis=0).max() >= VARIED_DEG):
            cue = "move_head" if enough else "look_at_lens"
            return self.progress("running", cue, 0.8 + 0.2 * elapsed_s / LENS_PATIENCE_S)
        if not enough:
            return self._refusal(self._look.trouble())
        # The nearer eye decides: the other may be one that does not follow.
        looks = [[eye.look[:2] for f in steady if (eye := f.eyes[side])] for side in (0, 1)]
        if min(np.hypot(*np.mean(seen, axis=0)) for seen in looks if seen) > LARGEST_BIAS_DEG:
            return self.progress("failed", "not_at_lens")
        bins: dict[tuple[float, ...], list[Fixation]] = {}
        for fixation, pose in zip(steady, poses, strict=True):
            bins.setdefault(tuple(pose // POSE_BIN_DEG), []).append(fixation)
        even = [fixation for group in bins.values() for fixation in group[-FRAMES_PER_BIN:]]
        return self._success(solve(even, self._setup, self._base).calibration, self._setup)


class _TargetsStep(CalibrationStep):
    """Looks at one target after another."""

    def __init__(self, setup: Setup, targets: list[Point | None]) -> None:
        self._setup = setup
        self._looks = [TargetLook(target) for target in targets]
        self._done = 0

    def feed(self, sample: Sample, eyes: TrustedEyes) -> Progress:
        look = self._looks[self._done]
        look.feed(sample, eyes)
        if look.elapsed_s >= _duration_s(look) and len(look.steady()) >= DOT_FRAMES:
            self._done += 1
        elif look.elapsed_s > DOT_PATIENCE_S:
            return self._refusal(look.trouble())
        if self._done == len(self._looks) and (ending := self._finish()):
            return ending
        look = self._looks[self._done]
        share = min(look.elapsed_s / _duration_s(look), 1)
        cue = "look_at_dot" if look.target else "look_at_lens"
        running = self.progress("running", cue, (self._done + share) / len(self._looks))
        return replace(running, target=look.target, dot_fraction=round(share, 2) if look.target else None)

    @abstractmethod
    def _finish(self) -> Progress | None:
        """None if it has added a target."""

    def _fixations(self) -> list[Fixation]:
        steady = [look.steady() for look in self._looks]
        return [fixation for frames in steady for fixation in frames[:: math.ceil(len(frames) / FITTED_FRAMES)]]

    def _not_followed(self) -> Progress:
        return self.progress("failed", "wandering", detail="it did not follow the dots")


class PointsStep(_TargetsStep):
    """5 or 9 dots, which also tell the gains and the set-up."""

    name = "points"

    def __init__(self, setup: Setup, count: int, area: Area = WHOLE_SCREEN) -> None:
        super().__init__(setup, [_within(area, dot) for dot in DOTS[:count]])

    def _finish(self) -> Progress:
        solution = solve(self._fixations(), self._setup)
        if np.median(solution.misses_deg) > WORST_FIT_DEG:
            return self._not_followed()
        return self._success(solution.calibration, self._setup)


class QuickStep(_TargetsStep):
    """The lens and two low dots. If they leave in doubt that the first look was at the lens, a high dot settles it."""

    name = "quick"

    def __init__(self, setup: Setup, area: Area = WHOLE_SCREEN) -> None:
        super().__init__(setup, [None, *(_within(area, dot) for dot in LOW_DOTS)])
        self._spare: TargetLook | None = TargetLook(_within(area, HIGH_DOT))

    def _finish(self) -> Progress | None:
        solution = solve(self._fixations(), self._setup)
        followed = max(solution.misses_deg) <= WORST_TARGET_DEG
        if self._spare and (solution.lens_doubt > -SURE_OF_LENS or not followed):
            self._looks.append(self._spare)
            self._spare = None
            return None
        return self._success(solution.calibration, self._setup) if followed else self._not_followed()


class CheckStep(_TargetsStep):
    """Measures the present calibration on dots that it has not seen, one in each part of the area."""

    name = "check"

    def __init__(self, setup: Setup, present: Calibration, area: Area = WHOLE_SCREEN) -> None:
        rng = np.random.default_rng()
        cells = rng.permutation(list(np.ndindex(CHECK_CELLS, CHECK_CELLS)))
        places = (cells + rng.uniform(CHECK_MARGIN, 1 - CHECK_MARGIN, cells.shape)) / CHECK_CELLS
        super().__init__(setup, [_within(area, place) for place in places.tolist()])
        self._present = present

    def _finish(self) -> Progress:
        size_cm = self._present.screen(self._setup.screen)[:2]
        misses = []
        for look in self._looks:
            if not (look.target and look.points):
                return self._refusal("eyes_hidden")
            point = np.median([astuple(point) for point in look.points], axis=0)
            distance_cm = np.median([eye.look.z_cm for f in look.steady() for eye in f.eyes if eye])
            miss_cm = np.hypot(*(point - astuple(look.target)) * size_cm)
            error_deg = math.degrees(math.atan2(miss_cm, distance_cm * self._present.focal_scale))
            misses.append(Miss(look.target, Point(*point.round(4).tolist()), round(error_deg, 1)))
        error_deg = round(sum(miss.error_deg for miss in misses) / len(misses), 1)
        detail = f"{error_deg}° on average, {max(miss.error_deg for miss in misses)}° at worst"
        return replace(self.progress("done", "checked", detail=detail), error_deg=error_deg, misses=tuple(misses))


def _duration_s(look: TargetLook) -> float:
    return DOT_S if look.target else QUICK_LENS_S


def _within(area: Area, place: tuple[float, float]) -> Point:
    (left, top, right, bottom) = area
    (x, y) = place
    return Point(round(left + x * (right - left), 4), round(top + y * (bottom - top), 4))
