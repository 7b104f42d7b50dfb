"""The real tracker process on frames from memory, at 30 fps. A sample's `time_s` is when its frame arrived."""

import sys
import threading
import time
from typing import Any

import numpy as np

from gazeinput.bus.server import Server
from gazeinput.capture.camera import Camera
from gazeinput.config import BusConfig, Config, OscTarget, TrackerConfig
from gazeinput.live.service import serve
from gazeinput.live.video_feed import VideoFeed

SHAPE = (480, 640, 3)


class MemoryDevice:
    """In place of the driver: plays the frames forth and back, reading each from the file as a camera would copy it."""

    def __init__(self, path: str) -> None:
        self._file, self._count = open(path, "rb", buffering=0), 0  # noqa: SIM115 - for the life of the process
        self._frames = self._file.seek(0, 2) // int(np.prod(SHAPE))

    def grab(self) -> bool:
        return True

    def read(self) -> tuple[bool, Any]:
        time.sleep(1 / 30 - time.perf_counter() % (1 / 30))
        self._count += 1
        image = np.empty(SHAPE, "u1")
        self._file.seek(image.size * abs(self._count % (2 * self._frames - 2) - self._frames + 1))
        self._file.readinto(image.data)
        return True, image

    def isOpened(self) -> bool:
        return True

    def release(self) -> None:
        pass


if __name__ == "__main__":
    port, extras = int(sys.argv[2]), sys.argv[3:]
    tracker = TrackerConfig(preset="low" if "low" in extras else "default")
    config = Config(tracker=tracker, bus=BusConfig(port), osc=(OscTarget(port=port + 2),) * ("osc" in extras))
    camera = Camera(0, lambda _: MemoryDevice(sys.argv[1]))
    camera.began_s = 0.0
    with Server(config) as server:
        serve(VideoFeed(camera, config), server, threading.Event())
