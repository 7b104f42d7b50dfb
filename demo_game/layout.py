"""Where things are on a screen of any size and shape."""

import math
from dataclasses import dataclass

import pygame

DESIGN_AREA = 1280 * 720  # sizes are written for a screen of this many pixels


@dataclass(frozen=True)
class Layout:
    width: int
    height: int

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def upright(self) -> bool:
        return self.height > self.width

    @property
    def diagonal(self) -> float:
        return math.hypot(self.width, self.height)

    def px(self, design_px: float) -> int:
        return max(round(design_px * math.sqrt(self.width * self.height / DESIGN_AREA)), 1)

    def at(self, x: float, y: float) -> pygame.Vector2:
        """From fractions of the picture to its pixels."""
        return pygame.Vector2(x * self.width, y * self.height)

    def rect(self, left: float, top: float, right: float, bottom: float) -> pygame.Rect:
        return pygame.Rect(self.at(left, top), self.at(right - left, bottom - top))
