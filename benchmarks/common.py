"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import psutil

from benchmarks.data import DATA
from gazeinput.capture.files import Video
from gazeinput.config import Config, Preset, TrackerConfig
from gazeinput.tracker import Tracker
from tests.fake_cameras import FakeCameras, build_library

COMMAND = [sys.executable, "-m", "gazeinput"]
PORT = 27730
STILL_HEAD = ["talking.mp4", "glasses.mp4"]
MOVING_HEAD = ["dim.mp4", "looking-around.mp4"]
VGA = (640, 480)
cv2.setNumThreads(1)  # as in the tracker's own process


def tracker_for(preset: Preset) -> Tracker:
    return Tracker(Config(tracker=TrackerConfig(preset=preset)))


def clip_frames(name: str, count: int | None, size: tuple[int, int] = VGA) -> Iterator[np.ndarray]:
    """The middle of each frame, cut to the shape of `size` and scaled to it."""
    for frame in islice(Video(DATA / "clips" / name), count):
        height, width = frame.image.shape[:2]
        scale = min(width / size[0], height / size[1])
        left, top = int(width - scale * size[0]) // 2, int(height - scale * size[1]) // 2
        yield cv2.resize(frame.image[top : height - top, left : width - left], size, interpolation=cv2.INTER_AREA)


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder that is also the config folder, so that no stored setting counts."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GAZEINPUT_HOME"] = folder
        yield Path(folder)


@contextmanager
def camera_showing(clip: str, count: int = 300) -> Iterator[dict[str, str]]:
    """The environment of a process whose one camera gives so many frames, forth and back, as YUYV VGA at 30 fps.

    Use it at once: a film that has left the disk cache costs its reader a millisecond a frame.
    """
    rng = np.random.default_rng(0)  # a sensor never gives the same frame twice
    frames = [frame ^ rng.integers(2, size=frame.shape, dtype="u1") for frame in clip_frames(clip, count)]
    with tempfile.TemporaryDirectory() as folder:
        cameras = FakeCameras(Path(folder, "cameras"), build_library(Path(folder)))
        cameras.plug(0, "Webcam", cameras.mode(frames + frames[-2:0:-1]))
        yield os.environ | cameras.environment


@contextmanager
def running(*args: object, env: dict[str, str] | None = None) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        list(map(str, args)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=env,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def seconds_of(*args: object) -> float:
    """The wall time of one `gazeinput` command."""
    began = time.perf_counter()
    subprocess.run([*COMMAND, *map(str, args)], capture_output=True, check=True)
    return time.perf_counter() - began


def shares_of_a_core(processes: Sequence[subprocess.Popen[str]], seconds: float) -> np.ndarray:
    """In percent, over the time to come."""

    def used_s() -> np.ndarray:
        return np.array([sum(psutil.Process(process.pid).cpu_times()[:2]) for process in processes])

    before_s = used_s()
    time.sleep(seconds)
    if any(process.poll() is not None for process in processes):
        raise SystemExit("a process has ended while it was being measured")
    return 100 * (used_s() - before_s) / seconds


def subscriber(port: int) -> AbstractContextManager[subprocess.Popen[str]]:
    return running(sys.executable, "-c", f"from gazeinput import Client\nfor _ in Client({port}): pass")


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
