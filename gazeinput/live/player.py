"""Who is playing: their profile, the calibration step under way, and switching by face."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from gazeinput.bus.commands import Calibrate
from gazeinput.calibration.steps import CalibrationStep, CheckStep, LensStep, PointsStep, QuickStep
from gazeinput.calibration.wink_step import WinkStep
from gazeinput.errors import GazeInputError
from gazeinput.events import Progress, Sample
from gazeinput.observation import TrustedEyes
from gazeinput.players.profiles import ANY_RIG, ProfileStore
from gazeinput.players.recognition import FRONTAL_DEG, mean_signature, recognise
from gazeinput.pointing.mapping import Calibration
from gazeinput.pointing.screen import Setup

SIGNATURES, SIGNATURE_EVERY_S = 5, 0.2


class Player:
    def __init__(self, store: ProfileStore, name: str, switch_by_face: bool) -> None:
        self._store, self._by_face = store, switch_by_face
        self.progress: Progress | None = None
        self._step: CalibrationStep | None = None
        self._signatures: list[list[float]] = []
        self._signed_s = 0.0
        self._rig = ANY_RIG  # of the step
        self.use(name)

    def use(self, name: str) -> None:
        self.profile, self.name = self._store.load(name), name
        self.cancel()

    def calibrate(self, command: Calibrate, rig: str, setup: Setup, present: Calibration) -> None:
        """`present` is the calibration in use, with what hints have taught it."""
        match command.step:
            case "quick":
                self._step = QuickStep(setup, command.area)
            case "lens":
                self._step = LensStep(setup, present)
            case "points":
                self._step = PointsStep(setup, command.points, command.area)
            case "check":
                self._step = CheckStep(setup, present, command.area)
            case "winks":
                self._step = WinkStep(self.profile.winks)
        self._rig, self._signatures, self.progress = rig, [], None

    def keep_learning(self, rig: str, learnt: Calibration) -> None:
        """Store what hints have made of the calibration, unless another program has stored a newer one meanwhile."""
        if not self.profile.knows(rig) or learnt == self.profile.calibration(rig):
            return
        stored = self._store.load(self.name)
        if stored.calibration(rig) == self.profile.calibration(rig):
            self._store.save(self.name, refined := stored.with_calibration(rig, learnt))
            self.profile = refined

    def cancel(self) -> None:
        if self._step:
            self.progress = self._step.progress("failed", "cancelled")
            self._step = None

    def watch(self, sample: Sample, eyes: TrustedEyes, signature: Callable[[], list[float] | None]) -> bool:
        """Take in one frame. True if the profile has changed."""
        signed = self._by_face and self._sign(sample, signature)
        if self._step:
            self.progress = self._step.feed(sample, eyes)
            if self.progress.phase != "running":
                step, self._step = self._step, None
                return bool(step.calibration or step.winks) and self._save(step)
        elif signed and len(self._signatures) == SIGNATURES:
            return self._switch()
        return False

    def _sign(self, sample: Sample, signature: Callable[[], list[float] | None]) -> bool:
        """Collect a few signatures each time that somebody arrives."""
        if sample.presence == "absent":
            self._signatures = []
        head, due = sample.head, abs(sample.time_s - self._signed_s) >= SIGNATURE_EVERY_S
        frontal = head is not None and sample.active and max(abs(head.yaw_deg), abs(head.pitch_deg)) < FRONTAL_DEG
        if frontal and due and len(self._signatures) < SIGNATURES and (face := signature()):
            self._signatures.append(face)
            self._signed_s = sample.time_s
            return True
        return False

    def _switch(self) -> bool:
        faces = {}
        for name in self._store.names():
            with suppress(GazeInputError):  # a damaged profile is reported when it is asked for by name
                faces[name] = self._store.load(name).face
        if (found := recognise(mean_signature(self._signatures), faces)) in (None, self.name):
            return False
        self.use(str(found))
        return True

    def _save(self, step: CalibrationStep) -> bool:
        profile = self.profile.with_calibration(self._rig, step.calibration) if step.calibration else self.profile
        profile = msgspec.structs.replace(profile, winks=step.winks or profile.winks)
        if self._signatures:
            profile = msgspec.structs.replace(profile, face=mean_signature(self._signatures))
        try:
            self._store.save(self.name, profile)
        except GazeInputError as error:
            self.progress = step.progress("failed", "not_saved", detail=str(error))
            return False
        self.profile = profile
        return True
