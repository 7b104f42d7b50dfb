"""One opening of one camera, until it is closed or fails."""

import logging
import math
import threading
import time
from typing import Literal

import cv2
import numpy as np

from gazeinput.capture import devices
from gazeinput.capture.devices import MONOCHROME_FORMATS, Mode
from gazeinput.capture.frames import Frame
from gazeinput.capture.names import CameraInfo

START_S = 5.0  # for the first frame; DirectShow opens a busy camera, and then gives none
DARK_START_S = 2.0  # cameras start dark
FAULT_AFTER_S = 1.0  # of black or identical frames, or of none
BAD_FRAMES_S = 0.2  # empty and damaged frames are skipped for this long
AFTER_BAD_FRAME_S = 0.01
BLACK_LEVEL = 8  # of 255, for the brightest pixel
COLOUR_LEVEL = 6  # of 255, for the most that a pixel's channels differ
QUEUED_FRAMES = 4  # that V4L2 holds back while nobody reads
Trouble = Literal["starting", "absent", "busy", "refused", "black", "frozen", "lost"]
log = logging.getLogger(__name__)


class Stream:
    """A thread opens the device, and drains the driver's queue, which would otherwise hand out old frames."""

    def __init__(self, camera: CameraInfo, mode: Mode, zero_s: float, after: "Stream | None" = None) -> None:
        """Frames' times count from `zero_s` on time.perf_counter. It waits for `after` to let go of its device."""
        self.camera = camera
        self.trouble: Trouble | None = "starting"
        self.has_ended = False
        self.monochrome = False  # by its format, as infrared cameras are
        self.has_colour = False  # by its pictures
        self.first_frame_s: float | None = None
        self._zero_s = zero_s
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._closed = False
        self._period_s = 0.0
        self._yuyv_shape: tuple[int, int, int] | None = None
        self._after = after
        self._thread = threading.Thread(target=self._run, args=(mode,), name="camera", daemon=True)
        self._thread.start()

    def read(self, timeout_s: float) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None, timeout_s)
            frame = self._newest
            self._newest = None
        return frame

    def throttle(self, period_s: float) -> None:
        if period_s != self._period_s:
            with self._changed:
                self._period_s = period_s
                self._changed.notify_all()

    def close(self) -> None:
        """Never waits."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    def _run(self, mode: Mode) -> None:
        device = None
        try:
            if self._after:
                self._after.join(START_S)
                self._after = None  # or each stream would keep all before it alive
            if not self._closed:
                device = devices.open_device(self.camera.index, mode)
                self.trouble = self._pump(device) if device.isOpened() else "busy"
        except Exception:
            log.exception("reading %s failed", self.camera.label)
            self.trouble = "lost"
        finally:
            if device is not None:
                device.release()
            self.has_ended = True

    def _pump(self, device: cv2.VideoCapture) -> Trouble:
        """Hand out frames until the end, or a fault that calls for opening the device again."""
        self.monochrome = int(device.get(cv2.CAP_PROP_FOURCC)) in MONOCHROME_FORMATS
        self._yuyv_shape = devices.ask_for_yuyv(device)
        if (image := self._next_image(device, START_S)) is None:
            return "busy"
        log.info("%s gives %s at %.0f fps", self.camera.label, image.shape, device.get(cv2.CAP_PROP_FPS))
        last = np.zeros(0, np.uint8)
        moved_s = time.perf_counter()
        black_due_s = moved_s + DARK_START_S
        while image is not None:
            now_s = time.perf_counter()
            probe = self._probe(image)
            if probe.max() < BLACK_LEVEL:
                moved_s = now_s
                self.trouble = "black" if now_s > black_due_s else self.trouble
            elif not np.array_equal(probe, last):
                moved_s = now_s
                black_due_s = now_s + FAULT_AFTER_S
                self.has_colour = self.has_colour or np.ptp(probe, axis=2).max() > COLOUR_LEVEL
                self._deliver(Frame(image, now_s - self._zero_s, now_s, "yuyv" if self._yuyv_shape else "bgr"))
            elif now_s - moved_s > FAULT_AFTER_S:
                return "frozen"
            last = probe
            self._rest(device)
            image = self._next_image(device, BAD_FRAMES_S)
        return "lost"

    def _probe(self, image: np.ndarray) -> np.ndarray:
        """A few of the pixels, in BGR."""
        step = len(image) // 16 + 1
        if self._yuyv_shape:  # two pixels share their colour
            pairs = image.reshape(len(image), -1, 4)[::step, ::step]
            return cv2.cvtColor(pairs.reshape(len(pairs), -1, 2), cv2.COLOR_YUV2BGR_YUYV)
        return image[::step, ::step].copy()

    def _deliver(self, frame: Frame) -> None:
        with self._changed:
            self.trouble = None
            self.first_frame_s = self.first_frame_s or frame.arrived_s
            self._newest = frame
            self._changed.notify_all()

    def _rest(self, device: cv2.VideoCapture) -> None:
        if self._period_s:
            with self._changed:
                self._changed.wait_for(lambda: not self._period_s or self._closed, self._period_s)
            if self._period_s:
                all(not self._closed and device.grab() for _ in range(QUEUED_FRAMES))

    def _next_image(self, device: cv2.VideoCapture, patience_s: float) -> np.ndarray | None:
        """Not by `read`: on DirectShow, that gives true and a blank picture when no frame came."""
        end_s = time.perf_counter() + patience_s
        while not self._closed and time.perf_counter() < end_s:
            try:
                delivered, image = device.retrieve() if device.grab() else (False, None)
            except cv2.error:  # an empty MJPEG frame
                delivered = False
            if delivered and image is not None and (image := self._shaped(image)) is not None:
                return image
            time.sleep(AFTER_BAD_FRAME_S)
        return None

    def _shaped(self, image: np.ndarray) -> np.ndarray | None:
        """As YUYV or BGR. None for a frame that was cut short."""
        if self._yuyv_shape:
            size = math.prod(self._yuyv_shape)
            return image.ravel()[:size].reshape(self._yuyv_shape) if image.size >= size else None
        self.monochrome |= image.ndim == 2  # DirectShow
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image
