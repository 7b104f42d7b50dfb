"""Who is playing: their profile, the calibration step under way, and switching by face."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from gazeinput.bus.commands import Calibrate
from gazeinput.errors import GazeInputError
from gazeinput.events import Progress, Sample
from gazeinput.gaze.profiles import Profile, ProfileStore
from gazeinput.gaze.recognition import FRONTAL_DEG, mean_signature, recognise
from gazeinput.gaze.screen import Setup
from gazeinput.gaze.steps import CalibrationStep, LensStep, PointsStep, Subject, WinkStep
from gazeinput.observation import TrustedEyes

SIGNATURES, SIGNATURE_EVERY_S = 5, 0.2


class Player:
    def __init__(self, store: ProfileStore, name: str, switch_by_face: bool) -> None:
        self._store, self._by_face = store, switch_by_face
        self.progress: Progress | None = None
        self._step: CalibrationStep | None = None
        self._signatures: list[list[float]] = []
        self._signed_s = 0.0
        self.use(name)

    def use(self, name: str) -> None:
        self.profile, self.name = self._store.load(name), name
        self.cancel()

    def calibrate(self, command: Calibrate, rig: str, setup: Setup) -> None:
        subject = Subject(self.profile, rig, setup)
        match command.step:
            case "lens":
                self._step = LensStep(subject)
            case "points":
                self._step = PointsStep(subject, command.points, command.area)
            case "winks":
                self._step = WinkStep(subject)
        self._signatures, self.progress = [], None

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
                return step.result is not None and self._save(step, step.result)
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

    def _save(self, step: CalibrationStep, profile: Profile) -> bool:
        if self._signatures:
            profile = msgspec.structs.replace(profile, face=mean_signature(self._signatures))
        try:
            self._store.save(self.name, profile)
        except GazeInputError as error:
            self.progress = step.progress("failed", "not_saved", detail=str(error))
            return False
        self.profile = profile
        return True
