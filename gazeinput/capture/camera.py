"""A webcam: off until it is wanted, only ever the newest frame, and back by itself after any fault."""

import logging
import math
import time

from gazeinput.capture import devices
from gazeinput.capture.choice import CameraChoice, Merit
from gazeinput.capture.devices import Mode
from gazeinput.capture.frames import Frame
from gazeinput.capture.names import CameraInfo, CameraMemory
from gazeinput.capture.stream import Stream, Trouble
from gazeinput.config import AUTO, camera_index
from gazeinput.events import State

RETRY_S = 1.0
LOOK_S = 2.0  # how long a camera gets to show a face, while there are others to try
FAULTS: dict[Trouble, tuple[State, str]] = {
    "starting": ("starting", "Opening {}"),
    "absent": ("camera_unavailable", "Cannot open {}: it is not plugged in"),
    "busy": ("camera_unavailable", "Cannot open {}: it is busy. Close the program that is using it"),
    "refused": ("camera_unavailable", "Cannot open {}: access is refused. Allow it in the system's settings"),
    "black": ("camera_black", "{} gives only black: open its cover, or turn on a light"),
    "frozen": ("camera_frozen", "{} has frozen; opening it again"),
    "lost": ("camera_lost", "{} stopped sending frames; waiting for it to come back"),
}
log = logging.getLogger(__name__)


class Camera:
    """A Source. `source` is `auto`, an index or a name. One that the player has `picked` is remembered as that."""

    def __init__(self, source: str, mode: Mode, picked: bool = False) -> None:
        self.fault: tuple[State, str] | None = ("starting", "Opening the camera")
        self._zero_s = time.perf_counter()
        self._choice = CameraChoice(source, CameraMemory.load())
        self._mode = mode
        self._picked = picked
        self._cameras: list[CameraInfo] = []
        self._stream: Stream | None = None
        self._closing: Stream | None = None
        self._on = False
        self._remembered = False
        self._chosen_s = -math.inf
        self._choose()

    @property
    def name(self) -> str:
        camera = self._stream.camera if self._stream else self._choice.own
        return camera.label if camera else _in_words(self._choice.source)

    @property
    def rig(self) -> str:
        camera = self._stream.camera if self._stream else self._choice.own
        return camera.name if camera else self.name

    @property
    def camera(self) -> str:
        return self._choice.own.label if self._choice.own else self._choice.source

    def read(self, timeout_s: float) -> Frame | None:
        if self._on and not (self._stream and self._choice.own and not self.fault):
            self._search()
        if not (stream := self._stream):
            time.sleep(timeout_s)
            return None
        frame = stream.read(timeout_s)
        if frame and self._is_wanted(stream):
            self._report(None)
            return frame
        if stream is self._stream and stream.trouble not in (None, "starting"):
            self._fail(stream, stream.trouble)
        return None

    def note_face(self) -> None:
        if self._remembered or not (stream := self._stream):
            return
        if self._choice.own or stream.has_colour or self._is_good_enough(stream):
            self._choice.keep(stream.camera, stream.monochrome)
            self._remembered = True
            CameraMemory.remember(stream.camera.label, picked=False)
        else:
            self._move_on(stream, Merit.GREY_FACE)

    def throttle(self, period_s: float) -> None:
        if self._stream:
            self._stream.throttle(period_s)

    def turn(self, on: bool) -> None:
        if on != self._on:
            self._on = on
            self._close_stream()
            self._chosen_s = -math.inf
            self._report("starting")

    def close(self) -> None:
        self._on = False
        self._close_stream()
        if self._closing:
            self._closing.join(RETRY_S)

    def _search(self) -> None:
        """While there is no camera of our own that works. Listing them also lets macOS tell of a new one."""
        now_s = time.perf_counter()
        stream = self._stream
        if stream and not self._choice.own and not stream.trouble:
            if now_s - (stream.first_frame_s or now_s) < LOOK_S:
                return
            self._choice.judge(stream.camera, Merit.MONOCHROME if stream.monochrome else Merit.PICTURE)
        if now_s - self._chosen_s < RETRY_S:
            return
        camera = self._choose()
        if stream and (stream.trouble == "starting" or camera == stream.camera):
            return
        self._close_stream()
        if camera:
            self._stream = Stream(camera, self._mode, self._zero_s, after=self._closing)
        else:
            self._report("lost" if self._choice.own else "absent")

    def _choose(self) -> CameraInfo | None:
        self._chosen_s = time.perf_counter()
        self._cameras = devices.list_cameras()
        camera = self._choice.next(self._cameras, self._chosen_s)
        if camera and self._picked:
            self._picked = False
            CameraMemory.remember(camera.label, picked=True)
        return camera

    def _is_wanted(self, stream: Stream) -> bool:
        choice = self._choice
        if choice.own:
            wanted = choice.is_own(stream.camera, stream.monochrome)
        else:
            wanted = not stream.monochrome or self._is_good_enough(stream)
        if not wanted:
            self._move_on(stream, Merit.MONOCHROME)
        return wanted

    def _is_good_enough(self, stream: Stream) -> bool:
        """Whether one without colour will do."""
        return self._choice.is_known(stream.camera) or self._choice.is_last_resort(stream.camera, self._cameras)

    def _fail(self, stream: Stream, trouble: Trouble) -> None:
        choice = self._choice
        camera = stream.camera
        blocked = trouble in ("busy", "black")
        merit = Merit.BLOCKED if blocked and not stream.monochrome else Merit.NOTHING
        if choice.is_first_try(camera) and len(choice.candidates(self._cameras)) > 1:  # the best of them is reported
            self._move_on(stream, merit)
            return
        if not choice.own:
            choice.judge(camera, merit)
        if stream.has_ended or not self.fault or self.fault[0] != "camera_black":
            self._report("refused" if blocked and devices.is_refused(camera) else trouble)
        if stream.has_ended:
            self._close_stream()
            self._chosen_s = time.perf_counter()

    def _move_on(self, stream: Stream, merit: Merit) -> None:
        log.info("passing over %s: %s", stream.camera.label, merit.name)
        self._choice.judge(stream.camera, merit)
        self._close_stream()
        self._chosen_s = -math.inf

    def _close_stream(self) -> None:
        if self._stream:
            self._stream.close()
            self._closing = self._stream
            self._stream = None

    def _report(self, trouble: Trouble | None) -> None:
        fault = (FAULTS[trouble][0], self._words_for(trouble)) if trouble else None
        if fault != self.fault:
            log.info("%s", fault[1] if fault else "the camera works")
            self.fault = fault

    def _words_for(self, trouble: Trouble) -> str:
        words = FAULTS[trouble][1].format(self.name)
        if trouble == "absent" and self._cameras:
            return f"{words}. There is: {', '.join(camera.label for camera in self._cameras)}"
        return "No camera is plugged in" if trouble == "absent" and self._choice.source == AUTO else words


def _in_words(source: str) -> str:
    if source == AUTO:
        return "the camera"
    return f"camera {source}" if camera_index(source) is not None else f"camera {source!r}"
