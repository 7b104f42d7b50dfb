"""A webcam: only ever the newest frame, and back by itself after any fault."""

import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from gazeinput.capture.frames import Frame
from gazeinput.events import State

# DirectShow, since Media Foundation can take many seconds to open. Indexes differ between backends.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
SIZE_PX, FPS = (640, 480), 30  # every webcam gives this without compression
RETRY_S = 1.0
FAULT_AFTER_S = 1.0  # of black or identical frames; cameras start dark
BLACK_LEVEL = 8
QUEUED_FRAMES = 4  # that V4L2 holds back while nobody reads
FAULTS: dict[State, str] = {
    "starting": "Opening {}",
    "camera_unavailable": "Cannot open {}: it is not plugged in, another program has it, or access is refused",
    "camera_black": "{} gives only black: open its cover, or allow camera access in the system's privacy settings",
    "camera_frozen": "{} has frozen; opening it again",
    "camera_lost": "{} stopped sending frames; waiting for it to come back",
}


def camera_names() -> dict[int, str]:
    """By index."""
    return {camera.index: camera.name for camera in enumerate_cameras(BACKEND)}


def open_device(index: int) -> cv2.VideoCapture:
    device = cv2.VideoCapture(index, BACKEND)
    device.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE_PX[0])
    device.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE_PX[1])
    device.set(cv2.CAP_PROP_FPS, FPS)
    return device


class Camera:
    """A Source. A thread drains the driver's queue, which would otherwise hand out old frames."""

    def __init__(self, index: int, opener: Callable[[int], Any] = open_device) -> None:
        self._names = camera_names()
        self.name = self._names.get(index, f"camera {index}")
        self.fault: tuple[State, str] | None = None
        self._index, self._opener = index, opener
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._paused = self._closed = False
        self._period_s = 0.0
        self.began_s = self._heard_s = self._listed_s = time.perf_counter()
        device = opener(index)  # on the caller's thread: macOS asks for permission only from the main one
        self._fail("starting" if device.isOpened() else "camera_unavailable")
        self._thread = threading.Thread(target=self._run, args=(device,), name="camera", daemon=True)
        self._thread.start()

    def read(self, timeout_s: float) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None, timeout_s)
            frame, self._newest = self._newest, None
            if not self.fault and time.perf_counter() - self._heard_s > FAULT_AFTER_S:
                self._fail("camera_lost")  # the driver is stuck in a read
        if self.fault and time.perf_counter() - self._listed_s > RETRY_S:
            self._listed_s = time.perf_counter()
            camera_names()  # runs the main thread's loop, without which macOS tells nobody of a camera plugged in
        return frame

    def throttle(self, period_s: float) -> None:
        if period_s != self._period_s:
            with self._changed:
                self._period_s = period_s
                self._changed.notify_all()

    def pause(self, paused: bool) -> None:
        with self._changed:
            if paused != self._paused:
                self._paused, self._newest = paused, None
                self._fail("starting")
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(RETRY_S)

    def _run(self, device: Any) -> None:
        while True:
            if device.isOpened():
                self._pump(device)
            elif not self.fault or self.fault[0] != "camera_lost":
                self._fail("camera_unavailable")
            device.release()
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._paused, RETRY_S)
                self._changed.wait_for(lambda: self._closed or not self._paused)
                if self._closed:
                    return
            device = self._reopen()

    def _reopen(self) -> Any:
        """Indexes shift when a camera is unplugged: follow this one by name, and never open another in its place."""
        names, known = camera_names(), self._index in self._names
        if known and names.get(self._index) != self.name:
            index = next((index for index, name in names.items() if name == self.name), None)
            if index is None:
                return cv2.VideoCapture()
            self._index, self._names = index, names
        return self._opener(self._index)

    def _pump(self, device: Any) -> None:
        """Hand out frames until a pause, the end, or a fault that calls for opening the device again."""
        last = np.zeros(0, np.uint8)
        lit_s = moved_s = time.perf_counter()
        while not (self._paused or self._closed):
            if (image := self._next_image(device)) is None:
                return self._fail("camera_lost")
            now_s = self._heard_s = time.perf_counter()
            probe = image[:: len(image) // 16 + 1, :: len(image) // 16 + 1].copy()
            black, same = probe.max() < BLACK_LEVEL, np.array_equal(probe, last)
            lit_s, moved_s, last = lit_s if black else now_s, moved_s if same and not black else now_s, probe
            if now_s - moved_s > FAULT_AFTER_S:
                return self._fail("camera_frozen")
            if now_s - lit_s > FAULT_AFTER_S:
                self._fail("camera_black")
            elif not black and not same:
                with self._changed:
                    self.fault, self._newest = None, Frame(image, now_s - self.began_s, now_s)
                    self._changed.notify_all()
        return None

    def _next_image(self, device: Any) -> np.ndarray | None:
        """Only `read` is sure to wait for a frame: DirectShow's `grab` returns at once, and a loop on it would spin."""
        if self._period_s:
            with self._changed:
                self._changed.wait_for(lambda: not self._period_s or self._paused or self._closed, self._period_s)
            if self._period_s and not all(device.grab() for _ in range(QUEUED_FRAMES)):
                return None
        delivered, image = device.read()
        if not delivered:
            return None
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image  # DirectShow, for a mono camera

    def _fail(self, state: State) -> None:
        self.fault = (state, FAULTS[state].format(self.name))
