"""Whether anything moves in an empty room, at a small part of what looking for a face costs."""

import cv2
import numpy as np

from gazeinput.vision.pixels import grey

CELLS = (16, 12)
SAMPLES = (64, 48)
CHANGE_LEVELS = 10  # a cell that changes by more is no sensor noise


class Stillness:
    def __init__(self) -> None:
        self._cells: np.ndarray | None = None
        self._changed_s = 0.0

    def seconds(self, image: np.ndarray, time_s: float) -> float:
        """For how long the picture has stayed as it is."""
        samples = grey(cv2.resize(image, SAMPLES, interpolation=cv2.INTER_NEAREST))
        cells = cv2.resize(samples, CELLS, interpolation=cv2.INTER_AREA)
        if self._cells is None or cv2.norm(cells, self._cells, cv2.NORM_INF) > CHANGE_LEVELS:
            self._cells = cells
            self._changed_s = time_s
        return time_s - self._changed_s
