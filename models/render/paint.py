"""Drawing on images."""

from collections.abc import Callable

import cv2
import numpy as np

SUBPIXEL_BITS = 4
Projection = Callable[[np.ndarray], np.ndarray]  # from the head model's frame to pixels


def noise(rng: np.random.Generator, cells: tuple[int, int], shape: tuple[int, ...]) -> np.ndarray:
    """Smooth noise of about unit spread, with that many blobs down and across."""
    return cv2.resize(rng.standard_normal(cells, "f4"), shape[1::-1], interpolation=cv2.INTER_CUBIC)


def draw_lines(layer: np.ndarray, lines_px: np.ndarray, value: float, thickness_px: int = 1) -> None:
    """Antialiased polylines, placed below one pixel, on an 8-bit layer."""
    cv2.polylines(layer, list(_fixed(lines_px)), False, value, thickness_px, cv2.LINE_AA, SUBPIXEL_BITS)


def filled(shape: tuple[int, ...], outline_px: np.ndarray) -> np.ndarray:
    """An 8-bit layer that is 255 inside the outline."""
    layer = np.zeros(shape[:2], "u1")
    cv2.fillPoly(layer, [_fixed(outline_px)], 255, cv2.LINE_AA, SUBPIXEL_BITS)
    return layer


def blend(image: np.ndarray, cover: np.ndarray, paint: float | np.ndarray) -> None:
    """Put a grey level or another image over the image, by `cover` from 0 to 255."""
    share = cover.astype("f4") / 255
    other = paint if isinstance(paint, np.ndarray) else np.full_like(image, paint)
    image[:] = cv2.blendLinear(image, other, 1 - share, share)


def _fixed(points_px: np.ndarray) -> np.ndarray:
    return np.rint(points_px * 2**SUBPIXEL_BITS).astype("i4")
