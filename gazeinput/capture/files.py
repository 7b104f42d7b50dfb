"""Videos and stills."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from gazeinput.capture.frames import Frame
from gazeinput.capture.limits import MAX_PIXELS, PIXEL_LIMIT
from gazeinput.errors import GazeInputError

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
MAX_IMAGE_BYTES = 1 << 28
TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg plays text files as video
USUAL_FPS = 30.0
MAX_BAD_FRAMES = 10_000  # in a row. OpenCV answers a damaged frame and the end of the file alike.
WIDEST_PIXEL = 4.0


def is_still(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def stills_in(folder: Path) -> list[Path]:
    """A folder's images in name order, without the hidden files that file managers leave."""
    paths = sorted((p for p in folder.iterdir() if is_still(p) and not p.name.startswith(".")), key=lambda p: p.name)
    if not paths:
        raise GazeInputError(f"{folder}: no images in this folder")
    return paths


def read_still(path: Path) -> np.ndarray:
    """8-bit BGR, turned as its EXIF tag says."""
    if _size_of(path) > MAX_IMAGE_BYTES:
        raise GazeInputError(f"{path}: over the limit of 256 MiB for an image")
    try:
        image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)  # imread fails on non-ASCII Windows paths
    except cv2.error:
        raise GazeInputError(f"{path}: over the limit of {PIXEL_LIMIT}, or damaged") from None
    if image is None:
        raise GazeInputError(f"{path}: not an image, or damaged")
    return image


class Video:
    """Frames on the file's own timestamps, turned as its rotation tag says, with square pixels.

    Frames that cannot be decoded are passed over, and counted in `damaged_frames`. A cut-off file ends early.
    """

    def __init__(self, path: Path) -> None:
        _size_of(path)
        self.path = path
        # An absolute path cannot be taken for a URL or another of FFmpeg's protocols.
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        if not self._capture.isOpened() or self._capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
            raise GazeInputError(f"{path}: not a video, or damaged")
        if self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            raise GazeInputError(f"{path}: over the limit of {PIXEL_LIMIT} a frame")
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self.frame_count = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)  # as the header claims
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.period_s = 1 / (fps if 1 <= fps <= 1000 else USUAL_FPS)
        self.damaged_frames = 0
        self._stretch = self._pixel_shape()

    def __iter__(self) -> Iterator[Frame]:
        last_s = None
        try:
            while (image := self._next_image()) is not None:
                time_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                last_s = time_s if last_s is None or time_s > last_s else last_s + self.period_s
                yield Frame(self._squared(image), last_s)
        finally:
            self._capture.release()
        if last_s is None:
            raise GazeInputError(f"{self.path}: no frame of this video can be decoded")

    def _next_image(self) -> np.ndarray | None:
        for failures in range(MAX_BAD_FRAMES):
            delivered, image = self._capture.read()
            if delivered:
                self.damaged_frames += failures
                return image
        return None

    def _pixel_shape(self) -> float:
        """Width over height, in the upright frame."""
        width, height = (self._capture.get(part) for part in (cv2.CAP_PROP_SAR_NUM, cv2.CAP_PROP_SAR_DEN))
        if width <= 0 or height <= 0:
            return 1.0
        if not 1 / WIDEST_PIXEL <= width / height <= WIDEST_PIXEL:
            raise GazeInputError(f"{self.path}: its pixels are {width:.0f}:{height:.0f}, over the limit of 4:1")
        return height / width if self._capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 else width / height

    def _squared(self, image: np.ndarray) -> np.ndarray:
        if self._stretch == 1:
            return image
        return cv2.resize(image, None, fx=max(self._stretch, 1), fy=max(1 / self._stretch, 1))


def _size_of(path: Path) -> int:
    if not path.is_file():
        raise GazeInputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    if not (size := path.stat().st_size):
        raise GazeInputError(f"{path}: the file is empty")
    return size
