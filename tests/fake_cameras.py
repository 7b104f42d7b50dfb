"""V4L2 cameras for child processes, through tools/fakecam.c, so that OpenCV's own back end runs."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

AVAILABLE = sys.platform == "linux" and shutil.which("cc") is not None


class Event(NamedTuple):
    time_s: float  # on time.monotonic
    index: int
    process: int
    what: str


def build_library(folder):
    library = folder / "fakecam.so"
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", "-o", library, Path(__file__).parent / "tools/fakecam.c"], check=True
    )
    return library


def with_noise(image, count=4):
    """A sensor never gives the same frame twice."""
    rng = np.random.default_rng(0)
    return [cv2.add(image, rng.integers(4, size=(*image.shape[:2], 1), dtype="u1").repeat(3, 2)) for _ in range(count)]


def encoded(frame, fourcc):
    if fourcc == "MJPG":
        return cv2.imencode(".jpg", frame)[1].tobytes()
    return cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY if fourcc == "GREY" else cv2.COLOR_BGR2YUV_YUYV).tobytes()


class FakeCameras:
    def __init__(self, folder, library):
        self.folder = folder
        self.environment = {"FAKECAM": str(folder), "LD_PRELOAD": str(library)}
        self._films = 0
        folder.mkdir()
        (folder / "log").touch()

    def mode(self, frames, fourcc="YUYV", fps=30):
        """A line for `plug`. The frames are played in a loop."""
        self._films += 1
        with (film := self.folder / f"film{self._films}").open("wb") as file:
            file.writelines(encoded(frame, fourcc) for frame in frames)
        return f"mode {fourcc} {frames[0].shape[1]} {frames[0].shape[0]} {fps} {film}"

    def plug(self, index, name, *lines):
        (draft := self.folder / "draft").write_text("\n".join([name, *lines, ""]))
        draft.rename(self.folder / f"video{index}")

    def unplug(self, index):
        (self.folder / f"video{index}").unlink()

    def mark(self, index, state, on=True):
        """`state` is `busy` or `refused`."""
        marker = self.folder / f"video{index}.{state}"
        marker.touch() if on else marker.unlink(missing_ok=True)

    def events(self, kind, since_s=0.0):
        """Such as `frame` and `STREAMON`."""
        lines = (line.split(" ", 3) for line in (self.folder / "log").read_text().split("\n")[:-1])
        events = (Event(float(time_s), int(camera[5:]), int(pid), what) for time_s, camera, pid, what in lines)
        return [event for event in events if event.what.startswith(kind) and event.time_s > since_s]

    def turned_on(self, since_s=0.0):
        return {event.index for event in self.events("STREAMON", since_s)}
