"""Where the player looked."""

import numpy as np
import pygame

from demo_game.layout import Layout

CELL_PX = 10
BLUR_CELLS = 3.5
# By heat, from none to most: red, green, blue and opacity.
STOPS = (0, 0.15, 0.5, 1)
COLOURS = ((90, 60, 200, 0), (130, 70, 210, 130), (250, 110, 90, 205), (255, 240, 160, 240))


class HeatMap:
    def __init__(self, layout: Layout) -> None:
        self._seconds = np.zeros((layout.height // layout.px(CELL_PX), layout.width // layout.px(CELL_PX)))

    def add(self, x: float, y: float, seconds: float) -> None:
        """At fractions of the picture."""
        if 0 <= x < 1 and 0 <= y < 1:
            self._seconds[int(y * self._seconds.shape[0]), int(x * self._seconds.shape[1])] += seconds

    def picture(self, size: tuple[int, int]) -> pygame.Surface:
        down, across = (
            np.exp(-((np.subtract.outer(range(n), range(n)) / BLUR_CELLS) ** 2) / 2) for n in self._seconds.shape
        )
        heat = down @ self._seconds @ across
        rgba = np.stack(
            [np.interp(heat / (heat.max() or 1), STOPS, channel) for channel in np.transpose(COLOURS)], axis=2
        )
        small = pygame.image.frombytes(rgba.astype("u1").tobytes(), (heat.shape[1], heat.shape[0]), "RGBA")
        return pygame.transform.smoothscale(small, size)
