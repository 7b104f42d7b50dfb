"""Sample an image that is grey, BGR, or a camera's own YUYV. Only the part that is read is converted."""

import cv2
import numpy as np

YUYV_CHANNELS = 2
FULL_RANGE = np.clip((np.arange(256) - 16) * 255 / 219 + 0.5, 0, 255).astype("u1")  # of each Y, which spans 16 to 235
MARGIN_PX = 2  # for interpolation


def grey(image: np.ndarray) -> np.ndarray:
    if image.ndim == 2:
        return image
    if image.shape[2] == YUYV_CHANNELS:
        return cv2.LUT(cv2.extractChannel(image, 0), FULL_RANGE)
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def warp(
    image: np.ndarray,
    to_image: np.ndarray,
    width_px: int,
    height_px: int,
    sampling: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_REPLICATE,
) -> np.ndarray:
    """Sample `image` through a 2 x 3 map from the result's pixels to the image's. Of YUYV, only the grey survives."""
    flags = sampling | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, to_image, (width_px, height_px), flags=flags, borderMode=border)


def warp_to_bgr(
    image: np.ndarray, to_image: np.ndarray, side_px: int, border: int = cv2.BORDER_REPLICATE
) -> np.ndarray:
    """As `warp`, for a square in colour."""
    if image.shape[2:] == (YUYV_CHANNELS,):
        right, down, corner = (complex(*column) for column in to_image.T.tolist())
        half_px = side_px / 2
        image, origin = surroundings(image, corner + (right + down) * half_px, right * half_px, down * half_px)
        image = cv2.cvtColor(image, cv2.COLOR_YUV2BGR_YUYV)
        to_image = to_image - ((0, 0, origin.real), (0, 0, origin.imag))
    square = warp(image, to_image, side_px, side_px, border=border)
    return square if square.ndim == 3 else cv2.cvtColor(square, cv2.COLOR_GRAY2BGR)


def surroundings(image: np.ndarray, middle: complex, right: complex, down: complex) -> tuple[np.ndarray, complex]:
    """The part that holds `middle ± right ± down`, and its first pixel. All are pixels, as right + j down."""
    top, bottom = _span(middle.imag, abs(right.imag) + abs(down.imag), image.shape[0])
    left, end = _span(middle.real, abs(right.real) + abs(down.real), image.shape[1])
    left -= left % 2  # two pixels of YUYV share their colour
    return image[top:bottom, left : end + end % 2], complex(left, top)


def _span(middle_px: float, reach_px: float, length_px: int) -> tuple[int, int]:
    """Never empty: past the image's edge, it is the edge."""
    first = min(max(int(middle_px - reach_px) - MARGIN_PX, 0), length_px - 1)
    return first, max(int(middle_px + reach_px) + MARGIN_PX, first) + 1
