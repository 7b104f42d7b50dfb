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
    """Frames on the file's own timestamps, turned as its rotation tag says. A cut-off file ends early."""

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

    def __iter__(self) -> Iterator[Frame]:
        last_s = None
        try:
            while (read := self._capture.read())[0]:
                time_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                last_s = time_s if last_s is None or time_s > last_s else last_s + self.period_s
                yield Frame(read[1], last_s)
        finally:
            self._capture.release()
        if last_s is None:
            raise GazeInputError(f"{self.path}: no frame of this video can be decoded")


def _size_of(path: Path) -> int:
    if not path.is_file():
        raise GazeInputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    if not (size := path.stat().st_size):
        raise GazeInputError(f"{path}: the file is empty")
    return size
