"""The calibration step that is under way, and the client that it belongs to."""

import logging
from collections.abc import Collection

from msgspec.structs import replace

from gazeinput.bus.commands import NO_LEASE, Calibrate
from gazeinput.calibration.expression_step import ExpressionStep
from gazeinput.calibration.steps import CalibrationStep, CheckStep, LensStep, PointsStep, QuickStep
from gazeinput.calibration.wink_step import WinkStep
from gazeinput.errors import GazeInputError
from gazeinput.events import Progress, Sample
from gazeinput.live.player import Player
from gazeinput.observation import TrustedEyes
from gazeinput.pointing.mapping import Calibration
from gazeinput.pointing.screen import Setup

SHOWN_S = 0.3  # a window that has been silent for longer has stalled, and shows an old dot
GUEST_NOTE = ". It is not stored, since no player was named for this video"
log = logging.getLogger(__name__)


class Calibrator:
    def __init__(self, player: Player) -> None:
        self.progress: Progress | None = None
        self._player = player
        self._step: CalibrationStep | None = None
        self._rig = ""
        self._number = 0
        self._lease = NO_LEASE
        self._shown_s: float | None = None  # None for a client that does not say
        self._last_sample_s: float | None = None
        self._elapsed_s = 0.0  # the step's own clock, which stands still while the window or the frames do

    @property
    def is_running(self) -> bool:
        return self._step is not None

    def start(self, command: Calibrate, lease: int, rig: str, setup: Setup, present: Calibration) -> None:
        """`present` is the calibration in use, with what hints have taught it."""
        self.refuse_stranger(lease)
        step: CalibrationStep
        match command.step:
            case "quick":
                step = QuickStep(setup, command.area)
            case "lens":
                step = LensStep(setup, present)
            case "points":
                step = PointsStep(setup, command.points, command.area)
            case "check":
                step = CheckStep(setup, present, command.area)
            case "winks":
                step = WinkStep(self._player.profile.winks)
            case "expressions":
                step = ExpressionStep(self._player.profile.strengths)
        self._step = step
        self._rig = rig
        self._lease = lease
        self._number += 1
        self._shown_s = self._last_sample_s = self.progress = None
        self._elapsed_s = 0.0
        self._player.look_anew()

    def keep_going(self, lease: int, now_s: float) -> None:
        if lease == self._lease:
            self._shown_s = now_s

    def refuse_stranger(self, lease: int) -> None:
        if self._step and self._lease not in (lease, NO_LEASE):
            raise GazeInputError("another program is calibrating")

    def cancel(self) -> None:
        if self._step:
            self._report(self._step.progress("failed", "cancelled"))

    def cancel_unless_among(self, leases: Collection[int]) -> None:
        if self._lease not in leases:
            self.cancel()

    def feed(self, sample: Sample, eyes: TrustedEyes, now_s: float) -> bool:
        """Take in one frame. True if the player's profile has changed."""
        if not (step := self._step):
            return False
        step_s = 0.0 if self._last_sample_s is None else sample.time_s - self._last_sample_s
        self._last_sample_s = sample.time_s
        if self._shown_s is not None and now_s - self._shown_s > SHOWN_S:
            return False
        self._elapsed_s += min(max(step_s, 0), 2 * SHOWN_S)
        progress = step.feed(replace(sample, time_s=self._elapsed_s), eyes)
        found = progress.phase == "done" and bool(step.calibration or step.winks or step.strengths)
        if found:
            progress = self._adopt(step, progress)
        self._report(progress)
        return found and progress.phase == "done"

    def _adopt(self, step: CalibrationStep, success: Progress) -> Progress:
        try:
            self._player.adopt(step, self._rig)
        except GazeInputError as error:
            return step.progress("failed", "not_saved", detail=str(error))
        return replace(success, message=success.message + GUEST_NOTE) if self._player.is_guest else success

    def _report(self, progress: Progress) -> None:
        self.progress = replace(progress, number=self._number, lease=self._lease)
        if progress.phase != "running":
            log.info("calibration step %s: %s", progress.step, progress.message)
            self._step = None
