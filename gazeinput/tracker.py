"""One frame's way: from pixels to a sample and gestures."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gazeinput.calibration.accuracy import expected_accuracy
from gazeinput.calibration.hints import HintLearner
from gazeinput.capture.frames import Pixels, upright
from gazeinput.config import Config, GateConfig, GestureConfig
from gazeinput.errors import GazeInputError
from gazeinput.events import Accuracy, Eye, Eyes, Point, Result, Sample
from gazeinput.eyes.reader import StateReader
from gazeinput.eyes.state import EyeState
from gazeinput.intent.expression import ExpressionMeter
from gazeinput.intent.gate import Gate
from gazeinput.intent.gestures import Gestures
from gazeinput.intent.presence import PresenceWatch
from gazeinput.observation import Look, Observation, TrustedEyes
from gazeinput.players.profiles import ANY_RIG, BLANK, Profile
from gazeinput.pointing.mapping import Calibration
from gazeinput.pointing.pointer import Pointer
from gazeinput.pointing.screen import Setup
from gazeinput.vision.observer import EFFORTS, Observer
from gazeinput.vision.stillness import Stillness

IDLE_AFTER_S = 2.0  # with nobody there for this long,
IDLE_PERIOD_S = 0.4  # look this rarely
STILL_PERIOD_S = 2.0  # and this rarely, once the picture has not changed for as long
LONGEST_GAP_S = 1.0  # after a longer gap between frames, nothing that was under way still holds


class Tracker:
    """The pipeline alone, for frames that a program has itself. It owns no camera, thread or socket."""

    def __init__(self, config: Config | None = None, profile: Profile = BLANK) -> None:
        self.config = config = config or Config()
        self.observer = Observer(EFFORTS[config.tracker.preset], config.camera.horizontal_fov_deg)
        self.state_reader = StateReader(config.tracker.eye)
        self.gestures = Gestures(config.gestures)
        self.gate = Gate(config.gate)
        self._rotation_deg: int = config.camera.rotation_deg
        self.trusted_eyes: TrustedEyes = (None, None)  # of the last frame
        self._frame = -1
        self._time_s = -math.inf
        self._found_s: float  # when a face was last seen, or else when looking began; infinite before the first frame
        self._searched_s: float
        self._face_number: int | None
        self._expression: ExpressionMeter
        self._presence: PresenceWatch
        self.use(profile, ANY_RIG, Setup.of(config.screen, config.camera))
        self._forget()

    @property
    def idle(self) -> bool:
        return self._time_s - self._found_s > IDLE_AFTER_S

    @property
    def calibration(self) -> Calibration:
        """The one in use, with what hints have taught it."""
        return self.pointer.calibration

    def calibration_to_keep(self, leaving: bool) -> Calibration:
        """As of the last whole round of hints; with all since then too, if this player is `leaving`."""
        return self.learner.learnt if leaving else self.learner.settled

    def configure(self, gate: GateConfig | None, gestures: Sequence[GestureConfig]) -> None:
        """Go on with these settings over the tracker's own, in place of those that were given before."""
        self.gate.limits = gate or self.config.gate
        self.gestures.configure(gestures)

    def use(self, profile: Profile, rig: str, setup: Setup, turned_deg: int = 0) -> None:
        """Go on with another player, calibration or screen. The screen and its camera may be turned clockwise."""
        # A camera that turns clockwise for the player turns the other way from its own point of view.
        self._rotation_deg = (self.config.camera.rotation_deg - turned_deg) % 360
        calibration = profile.calibration(rig)
        self.setup = setup
        self.pointer = Pointer(setup.screen, calibration)
        self.learner = HintLearner(calibration, setup)
        self.accuracy: Accuracy = expected_accuracy(calibration, setup)
        self.gestures.winks = profile.winks
        self.gestures.strengths = profile.strengths

    def hint(self, looked_at: Point, certain: bool = False) -> bool:
        """The player is probably, or certainly, looking there now. False if their eyes are not seen."""
        taken = self.learner.recentre(looked_at) if certain else self.learner.hint(looked_at)
        if self.learner.calibration is not self.pointer.calibration:
            reweighted = self.learner.calibration.eye_weights != self.pointer.calibration.eye_weights
            self.pointer.refine(self.learner.calibration, at_once=certain or reweighted)
            self.accuracy = expected_accuracy(self.learner.calibration, self.setup)
        return taken

    def process(self, image: np.ndarray, time_s: float, pixels: Pixels = "bgr") -> Result:
        """The next frame of a stream, taken at `time_s` on any clock. Raises GazeInputError for a malformed frame."""
        time_s = _seconds(time_s)
        image = self._upright(image, pixels)
        ended = []
        if not 0 <= time_s - self._time_s <= LONGEST_GAP_S:
            self.gestures.cut_off()
            ended = self.gestures.release(self._frame + 1, round(time_s, 4))
            self._forget()
        first = self._found_s == math.inf
        seen = None
        if not self.idle or self._search_is_due(image, time_s):
            self._searched_s = time_s
            seen = self.observer.observe(image, time_s, thorough=first)
        sample, gestures = self.interpret(seen, time_s)
        return Result(sample, ended + gestures)

    def process_still(self, image: np.ndarray, pixels: Pixels = "bgr") -> Sample:
        """An image that has nothing to do with any other."""
        self._time_s = -math.inf
        return self.process(image, 0.0, pixels).sample

    def interpret(self, seen: Observation | None, time_s: float) -> Result:
        """Everything after vision."""
        self._frame += 1
        self._time_s = time_s
        frame = self._frame
        time_s = round(time_s, 4)
        self._found_s = time_s if seen else min(self._found_s, time_s)
        if seen is None:
            self.gate.lose_face()
            return self._without_face("no_face")
        if seen.face_number != self._face_number:
            self._face_number = seen.face_number
            self._expression = ExpressionMeter()
            self.state_reader.reset()
        states = self.state_reader.update(time_s, seen.descriptions, self.gestures.eyes_at_rest)
        if states.blinked:
            self.observer.note_blink()
        reliability, reason = self.gate.update(time_s, seen, states, self.pointer.screen.edges_cm)
        face = self._expression.update(time_s, seen.levels)
        if reason:
            self._lose_gaze()
            point = None
            gestures = self.gestures.release(frame, time_s)
        else:
            self.trusted_eyes = states.trusted(seen.eyes)
            self.learner.watch(time_s, self.trusted_eyes)
            point = self.pointer.update(time_s, self.trusted_eyes)
            gestures = self.gestures.update(frame, time_s, states, face)
        sample = Sample(
            frame=frame,
            time_s=time_s,
            active=reason is None,
            reliability=reliability,
            reason=reason,
            point=point,
            gaze=self.pointer.gaze(seen.head),
            movement=self.pointer.filter.movement(time_s) if point else None,
            head=seen.head,
            eyes=Eyes(_eye(states.eyes[0], seen.eyes[0].look), _eye(states.eyes[1], seen.eyes[1].look)),
            mouth_open=face.mouth_open,
            smile=face.smile,
            brow=face.brow,
            presence=self._presence.update(time_s, True, point, states.shut),
            held=self.gestures.held,
            counts=self.gestures.counts,
        )
        return Result(sample, gestures)

    def interrupt(self, reason: str, elapsed_s: float) -> Result:
        """There is no frame, `elapsed_s` after the last result: end all that is held and say why."""
        self._frame = self._frame + 1
        self._time_s = max(self._time_s + elapsed_s, 0.0)
        self.gestures.cut_off()
        result = self._without_face(reason)
        self._forget()
        return result

    def signature(self, image: np.ndarray, pixels: Pixels = "bgr") -> list[float] | None:
        """What tells the player from others, in the frame that was just processed."""
        return self.observer.signature(self._upright(image, pixels))

    def _search_is_due(self, image: np.ndarray, time_s: float) -> bool:
        still = self._stillness.seconds(image, time_s) > STILL_PERIOD_S
        return time_s - self._searched_s >= (STILL_PERIOD_S if still else IDLE_PERIOD_S)

    def _upright(self, image: np.ndarray, pixels: Pixels) -> np.ndarray:
        return upright(image, pixels, self.config.camera.mirrored, self._rotation_deg)

    def _without_face(self, reason: str) -> Result:
        frame = self._frame
        time_s = round(self._time_s, 4)
        self._lose_gaze()
        gestures = self.gestures.release(frame, time_s)
        presence = self._presence.update(time_s, False, None, False)
        sample = Sample(frame=frame, time_s=time_s, reason=reason, presence=presence, counts=self.gestures.counts)
        return Result(sample, gestures)

    def _lose_gaze(self) -> None:
        self.trusted_eyes = (None, None)
        self.pointer.reset()
        self.learner.lose_sight()

    def _forget(self) -> None:
        self.observer.reset()
        self._lose_gaze()
        self.gate = Gate(self.gate.limits)
        self._face_number = None
        self._presence = PresenceWatch()
        self._found_s = math.inf
        self._searched_s = -math.inf
        self._stillness = Stillness()


def _seconds(time_s: float) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(seconds := float(time_s)):
            return seconds
    raise GazeInputError(f"a frame's time must be a finite number of seconds, not {time_s!r:.40}")


def _eye(state: EyeState, look: Look) -> Eye:
    openness = None if state.hidden else math.floor(1000 * state.openness) / 1000  # rounded down: shut stays shut
    return Eye(openness, round(look.x_cm, 2), round(look.y_cm, 2), round(look.z_cm, 2))
