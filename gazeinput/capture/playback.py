"""A video played at its own pace, as if it were a camera."""

import time
from collections.abc import Iterator
from pathlib import Path

from gazeinput.capture.files import Video
from gazeinput.capture.frames import Frame
from gazeinput.capture.pace import Pace
from gazeinput.events import State


class Playback:
    """A Source that drops no frame."""

    rig = "video"
    camera = None

    def __init__(self, path: Path, loop: bool = False, speed: float = 1.0) -> None:
        self.name = path.name
        self.fault: tuple[State, str] | None = None
        self._frames = _frames(Video(path), loop)
        self._next: Frame | None = next(self._frames)
        self._pace = Pace(speed)
        self._on = False

    def read(self, timeout_s: float) -> Frame | None:
        frame = self._next = self._next or next(self._frames, None)  # decoded after the last sample has gone out
        if frame is None:
            self.fault = ("ended", f"{self.name} has ended")
        elif not self._on:
            time.sleep(timeout_s)
        elif self._pace.wait_for(frame.time_s, timeout_s):
            self._next = None
            return frame._replace(arrived_s=time.perf_counter())
        return None

    def note_face(self) -> None:
        """There is nothing to choose."""

    def throttle(self, period_s: float) -> None:
        """A video must be decoded whole anyway."""

    def turn(self, on: bool) -> None:
        self._on = on

    def close(self) -> None:
        self._frames = iter(())


def _frames(video: Video, loop: bool) -> Iterator[Frame]:
    start_s = end_s = 0.0
    while True:
        for frame in video:
            end_s = start_s + frame.time_s
            yield frame._replace(time_s=end_s)
        if not loop:
            return
        start_s = end_s + video.period_s
        video = Video(video.path)
