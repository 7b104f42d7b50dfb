"""A frame, and the pixel formats that a program may push."""

from typing import Literal, NamedTuple

import cv2
import numpy as np

from gazeinput.capture.limits import MAX_PIXELS, PIXEL_LIMIT
from gazeinput.errors import GazeInputError

MIN_SIDE_PX, MAX_SIDE_PX = 16, 32000  # OpenCV's warps address no more
Pixels = Literal["grey", "bgr", "rgb", "i420", "nv12", "yuyv"]
# The length of the array's third axis (None: it has none), and OpenCV's conversion to BGR.
FORMATS: dict[str, tuple[int | None, int | None]] = {
    "grey": (None, None),
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "i420": (None, cv2.COLOR_YUV2BGR_I420),
    "nv12": (None, cv2.COLOR_YUV2BGR_NV12),
    "yuyv": (2, cv2.COLOR_YUV2BGR_YUYV),
}
TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class Frame(NamedTuple):
    image: np.ndarray
    time_s: float
    arrived_s: float = 0.0  # on time.perf_counter
    pixels: Pixels = "bgr"


def upright(image: np.ndarray, pixels: Pixels, mirrored: bool, rotation_deg: int) -> np.ndarray:
    """Grey, BGR or YUYV, upright and unmirrored. A frame that already is so is not copied."""
    if not isinstance(image, np.ndarray):
        raise GazeInputError(f"a frame is a NumPy array, not {type(image).__name__}; did reading it fail?")
    if pixels not in FORMATS:
        raise GazeInputError(f"unknown pixel format {pixels!r}; use one of: {', '.join(FORMATS)}")
    channels, conversion = FORMATS[pixels]
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] != ((channels,) if channels else ()):
        wanted = f"height x width{f' x {channels}' if channels else ''}"
        raise GazeInputError(f"a {pixels} frame is uint8, {wanted}; this is {image.dtype}, {image.shape}")
    height, width = image.shape[:2]
    if height * width > MAX_PIXELS or min(height, width) < MIN_SIDE_PX or max(height, width) > MAX_SIDE_PX:
        limits = f"{MIN_SIDE_PX} to {MAX_SIDE_PX:,} a side, {PIXEL_LIMIT}"
        raise GazeInputError(f"a frame of {width}x{height} is outside the limits: {limits}")
    is_read_as_it_is = pixels == "yuyv" and not (mirrored or rotation_deg or width % 2)
    if conversion is not None and not is_read_as_it_is:
        try:
            image = cv2.cvtColor(image, conversion)
        except cv2.error:
            raise GazeInputError(f"{image.shape} is not a possible shape for a {pixels} frame") from None
    if rotation_deg:
        image = cv2.rotate(image, TURNS[rotation_deg])
    return cv2.flip(image, 1) if mirrored else np.ascontiguousarray(image)
