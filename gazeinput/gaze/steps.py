"""The live calibration steps. Each is fed frames, says what to do, and ends in a new profile or a refusal."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import NamedTuple

import msgspec
import numpy as np

from gazeinput.events import ADVICE, CUES, Phase, Point, Progress, Sample, Step
from gazeinput.gaze.profiles import Profile, WinkLevels
from gazeinput.gaze.screen import Setup
from gazeinput.gaze.solver import Fixation, solve
from gazeinput.observation import TrustedEyes

SETTLE_S = 0.7  # to read the cue and move the eyes
GLANCE_DEG = 5.0  # a frame this far from the median look is a glance elsewhere
STEADY_SHARE = 0.6  # with fewer frames near the median, the gaze wandered
LENS_S, LENS_PATIENCE_S, LENS_FRAMES = 3.0, 6.0, 9
VARIED_DEG, POSE_BIN_DEG, FRAMES_PER_BIN = 3.0, 1.5, 9
LARGEST_BIAS_DEG = 15.0  # five times the spread between people
DOT_S, DOT_PATIENCE_S, DOT_FRAMES = 1.5, 4.0, 5
WORST_FIT_DEG = 5.0
DOTS = [
    (0.5, 0.5),
    (0.08, 0.08),
    (0.92, 0.08),
    (0.92, 0.92),
    (0.08, 0.92),
    (0.08, 0.5),
    (0.5, 0.08),
    (0.92, 0.5),
    (0.5, 0.92),
]
WINK_POSE_S, LEAST_WINK_APART = 2.0, 0.2


class Subject(NamedTuple):
    """What a step calibrates."""

    profile: Profile
    rig: str
    setup: Setup


class CalibrationStep(ABC):
    name: Step

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.result: Profile | None = None  # set when the step is done
        self._began_s: float | None = None
        self._fixations: list[Fixation] = []
        self._troubles: Counter[str] = Counter()

    def feed(self, sample: Sample, eyes: TrustedEyes) -> Progress:
        """`eyes` are those that can be trusted for gaze on this frame."""
        if self._began_s is None:
            self._began_s = sample.time_s
        return self._advance(sample.time_s - self._began_s, sample, eyes)

    def progress(self, phase: Phase, cue: str, fraction: float = 1.0, detail: str = "") -> Progress:
        return Progress(self.name, phase, round(min(fraction, 1.0), 2), cue, CUES[cue] + (detail and f": {detail}"))

    @abstractmethod
    def _advance(self, elapsed_s: float, sample: Sample, eyes: TrustedEyes) -> Progress: ...

    def _collect(self, elapsed_s: float, target: Point | None, sample: Sample, eyes: TrustedEyes) -> None:
        if elapsed_s < SETTLE_S:
            return
        if any(eyes):
            self._fixations.append(Fixation(target, eyes))
        else:
            self._troubles[sample.reason or "eyes_shut"] += 1

    def _steady(self) -> list[Fixation]:
        """The collected frames without glances; none if the gaze wandered."""
        if not self._fixations:
            return []
        looks = np.array([np.mean([eye.look[:2] for eye in f.eyes if eye], axis=0) for f in self._fixations])
        near = np.hypot(*(looks - np.median(looks, axis=0)).T) < GLANCE_DEG
        return [f for f, keep in zip(self._fixations, near, strict=True) if keep and near.mean() >= STEADY_SHARE]

    def _refusal(self) -> Progress:
        if self._troubles.total() <= len(self._fixations):
            return self.progress("failed", "wandering")
        ((trouble, _),) = self._troubles.most_common(1)
        if trouble in CUES:
            return self.progress("failed", trouble)
        return self.progress("failed", "gaze_off", detail=ADVICE[trouble].lower())


class LensStep(CalibrationStep):
    """One look into the lens, at several head poses."""

    name = "lens"

    def _advance(self, elapsed_s: float, sample: Sample, eyes: TrustedEyes) -> Progress:
        self._collect(elapsed_s, None, sample, eyes)
        if elapsed_s < LENS_S:
            return self.progress("running", "look_at_lens", 0.9 * elapsed_s / LENS_S)
        steady = self._steady()
        poses = np.array([next(eye.look[2:4] for eye in f.eyes if eye) for f in steady])
        enough = len(steady) >= LENS_FRAMES
        # A player who cannot move the head is accepted when patience runs out.
        if elapsed_s < LENS_PATIENCE_S and not (enough and np.ptp(poses, axis=0).max() >= VARIED_DEG):
            return self.progress(
                "running", "move_head" if enough else "look_at_lens", 0.8 + 0.2 * elapsed_s / LENS_PATIENCE_S
            )
        if not enough:
            return self._refusal()
        bins: dict[tuple[float, ...], list[Fixation]] = {}
        for fixation, pose in zip(steady, poses, strict=True):
            bins.setdefault(tuple(pose // POSE_BIN_DEG), []).append(fixation)
        profile, rig, setup = self._subject
        base = profile.calibration(rig)
        calibration = solve([f for group in bins.values() for f in group[-FRAMES_PER_BIN:]], setup, base).calibration
        if np.hypot(*np.mean([eye.look[:2] for f in steady for eye in f.eyes if eye], axis=0)) > LARGEST_BIAS_DEG:
            return self.progress("failed", "not_at_lens")
        self.result = profile.with_calibration(rig, calibration)
        return self.progress("done", "saved")


class PointsStep(CalibrationStep):
    """5 or 9 dots, which also tell the gains and the set-up."""

    name = "points"

    def __init__(self, subject: Subject, count: int, area: tuple[float, float, float, float] = (0, 0, 1, 1)) -> None:
        super().__init__(subject)
        left, top, right, bottom = area
        self._dots = [Point(left + x * (right - left), top + y * (bottom - top)) for x, y in DOTS[:count]]
        self._kept: list[list[Fixation]] = []

    def _advance(self, elapsed_s: float, sample: Sample, eyes: TrustedEyes) -> Progress:
        self._collect(elapsed_s, self._dots[len(self._kept)], sample, eyes)
        if elapsed_s >= DOT_S and len(steady := self._steady()) >= DOT_FRAMES:
            self._kept.append(steady)
            self._began_s, self._fixations, self._troubles, elapsed_s = sample.time_s, [], Counter(), 0
        if elapsed_s > DOT_PATIENCE_S:
            return self._refusal()
        if (done := len(self._kept)) < len(self._dots):
            running = self.progress("running", "look_at_dot", (done + min(elapsed_s / DOT_S, 1)) / len(self._dots))
            return msgspec.structs.replace(running, target=self._dots[done])
        profile, rig, setup = self._subject
        solution = solve([fixation for dot in self._kept for fixation in dot], setup)
        if solution.scatter_deg > WORST_FIT_DEG:
            return self.progress("failed", "wandering", detail="it did not follow the dots")
        self.result = profile.with_calibration(rig, solution.calibration)
        error_deg = round(solution.error_deg or 0, 1)
        finished = self.progress("done", "saved", detail=f"expect an error of about {error_deg}°")
        return msgspec.structs.replace(finished, error_deg=error_deg)


class WinkStep(CalibrationStep):
    """Sets the wink levels for a player who cannot shut one eye fully, or keep the other wide."""

    name = "winks"
    POSES = ("keep_open", "wink_left", "keep_open", "wink_right")

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._seen: dict[str, list[tuple[float, float]]] = {pose: [] for pose in self.POSES}

    def _advance(self, elapsed_s: float, sample: Sample, eyes: TrustedEyes) -> Progress:
        index, within_s = divmod(elapsed_s, WINK_POSE_S)
        if index < len(self.POSES):
            pose = self.POSES[int(index)]
            left, right = sample.openness
            if within_s > SETTLE_S and left is not None and right is not None:
                self._seen[pose].append((left, right))
            return self.progress("running", pose, elapsed_s / WINK_POSE_S / len(self.POSES))
        if min(map(len, self._seen.values())) < DOT_FRAMES:
            return self.progress("failed", "no_face")
        levels, resting = list(self._subject.profile.winks), np.median(self._seen["keep_open"], axis=0)
        tuned = False
        for side, pose in enumerate(("wink_left", "wink_right")):
            winking = np.median(self._seen[pose], axis=0)
            shut, other = float(winking[side]), float(winking[1 - side])
            if min(other, resting[side]) - shut >= LEAST_WINK_APART:  # many people can wink with one eye only
                usual = WinkLevels()
                levels[side] = WinkLevels(
                    max(usual.shut, shut + (1 - shut) / 4), min(usual.apart, 0.6 * (other - shut))
                )
                tuned = True
        if not tuned:
            return self.progress("failed", "no_wink")
        self.result = msgspec.structs.replace(self._subject.profile, winks=tuple(levels))
        return self.progress("done", "saved")
