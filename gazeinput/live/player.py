"""Who is playing: their profile, and switching by face."""

import logging
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from gazeinput.calibration.steps import CalibrationStep
from gazeinput.errors import GazeInputError
from gazeinput.events import Sample
from gazeinput.players.profiles import FORMAT, Profile, ProfileStore
from gazeinput.players.recognition import FRONTAL_DEG, mean_signature, recognise
from gazeinput.pointing.mapping import Calibration

SIGNATURES = 5
SIGNATURE_EVERY_S = 0.2
log = logging.getLogger(__name__)


class Player:
    """A guest uses a stored profile but changes nothing in it: the face in a video is probably a stranger's."""

    def __init__(self, store: ProfileStore, name: str, switch_by_face: bool, is_guest: bool = False) -> None:
        self._store = store
        self._by_face = switch_by_face
        self._signatures: list[list[float]] = []
        self._signed_s = 0.0
        self.use(name)
        self.is_guest = is_guest

    def use(self, name: str) -> None:
        self.profile = self._store.load(name)
        self.name = name
        self.is_guest = False

    def look_anew(self) -> None:
        """Forget the face that was seen so far."""
        self._signatures = []

    def adopt(self, step: CalibrationStep, rig: str) -> None:
        """Take what a finished step has found. Raises GazeInputError if it cannot be saved."""

        def with_findings(profile: Profile) -> Profile:
            profile = profile.with_calibration(rig, step.calibration) if step.calibration else profile
            face = mean_signature(self._signatures) if self._signatures else profile.face
            strengths = step.strengths or profile.strengths
            return replace(profile, version=FORMAT, winks=step.winks or profile.winks, strengths=strengths, face=face)

        self.profile = with_findings(self.profile) if self.is_guest else self._store.update(self.name, with_findings)

    def keep_learning(self, rig: str, learnt: Calibration) -> None:
        """Store what hints have made of the calibration, unless another program has stored a newer one meanwhile."""
        known = self.profile.calibration(rig)
        if self.is_guest or not self.profile.knows(rig) or learnt == known:
            return

        def refined(stored: Profile) -> Profile:
            return stored.with_calibration(rig, learnt) if stored.calibration(rig) == known else stored

        try:
            if (saved := self._store.update(self.name, refined)).calibration(rig) == learnt:
                self.profile = saved
        except GazeInputError as error:  # play goes on with it, and the next round tries to store it again
            log.warning("%s", error)

    def recognise(self, sample: Sample, signature: Callable[[], list[float] | None]) -> str | None:
        """Take in one frame. Gives another player's name, once, when it is clear that they have sat down."""
        if not self._by_face or not self._sign(sample, signature) or len(self._signatures) < SIGNATURES:
            return None
        faces = {}
        for name in self._store.names():
            with suppress(GazeInputError):  # a damaged profile is reported when it is asked for by name
                faces[name] = self._store.load(name).face
        found = recognise(mean_signature(self._signatures), faces)
        return None if found == self.name else found

    def _sign(self, sample: Sample, signature: Callable[[], list[float] | None]) -> bool:
        """Collect a few signatures each time that somebody arrives."""
        if sample.presence == "absent":
            self.look_anew()
        head = sample.head
        due = abs(sample.time_s - self._signed_s) >= SIGNATURE_EVERY_S
        frontal = head is not None and sample.active and max(abs(head.yaw_deg), abs(head.pitch_deg)) < FRONTAL_DEG
        if frontal and due and len(self._signatures) < SIGNATURES and (face := signature()):
            self._signatures.append(face)
            self._signed_s = sample.time_s
            return True
        return False
