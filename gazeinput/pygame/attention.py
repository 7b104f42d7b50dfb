"""Showing what the player attends to, and noticing when they are gone."""

import numpy as np
import pygame

from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.drawing import dim, draw_text
from gazeinput.pygame.motion import ease

HUD_IN_S = 0.2
HUD_OUT_S = 1.0
SPOT_EASE_S = 0.06
CURTAIN_S = 0.4
CURTAIN_DARKNESS = 0.75


class HudFade:
    """A part of the HUD that is faint unless it is looked at. With gaze off it stays readable.

    `rect` is in pixels. `faintest` and `opacity` are from 0 to 1.
    """

    def __init__(self, gaze: GazeInput, rect: pygame.Rect, faintest: float = 0.3) -> None:
        self.rect = rect
        self.opacity = 1.0
        self._gaze = gaze
        self._faintest = faintest

    def update(self) -> int:
        """Gives the alpha, from 0 to 255, for `Surface.set_alpha`."""
        point = self._gaze.point
        margin = 2 * self._gaze.error_px
        wanted = point is None or self.rect.inflate(margin, margin).collidepoint(point)
        step = self._gaze.elapsed_s / (HUD_IN_S if wanted else -HUD_OUT_S)
        self.opacity = min(max(self.opacity + step, self._faintest), 1.0)
        return round(255 * self.opacity)


class Spotlight:
    """A soft light on the region that is looked at: kinder than a cursor, which the eye would chase."""

    def __init__(self, gaze: GazeInput, radius_px: int = 200, colour: tuple[int, int, int] = (60, 54, 36)) -> None:
        self.position: pygame.Vector2 | None = None  # in pixels
        self._gaze = gaze
        squares = np.linspace(-1, 1, 2 * radius_px) ** 2
        falloff = np.clip(1 - squares[:, None] - squares, 0, 1) ** 2
        self._glow = pygame.surfarray.make_surface((falloff[..., None] * colour).astype("u1"))

    def update(self) -> None:
        if (point := self._gaze.point) is None:
            self.position = None
        else:
            start = pygame.Vector2(point) if self.position is None else self.position
            self.position = ease(start, point, self._gaze.elapsed_s, SPOT_EASE_S)

    def draw(self, surface: pygame.Surface) -> None:
        if self.position is not None:
            surface.blit(self._glow, self._glow.get_rect(center=self.position), special_flags=pygame.BLEND_RGB_ADD)


class AwayCurtain:
    """Pauses and dims when the player leaves. Someone whom the camera has never seen is never paused."""

    def __init__(self, gaze: GazeInput, text: str = "Paused until you are back") -> None:
        self.paused = False
        self._gaze = gaze
        self._text = text
        self._seen = False
        self._drawn = 0.0

    def update(self) -> bool:
        """Returns whether the game should stand still."""
        sample = self._gaze.sample
        self._seen = self._seen or sample.presence != "absent"
        self.paused = self._seen and sample.presence == "absent" and sample.reason == "no_face"
        self._drawn = min(max(self._drawn + self._gaze.elapsed_s / (CURTAIN_S if self.paused else -CURTAIN_S), 0), 1)
        return self.paused

    def draw(self, surface: pygame.Surface) -> None:
        if self._drawn:
            dim(surface, CURTAIN_DARKNESS * self._drawn)
        if self.paused:
            draw_text(surface, self._text, surface.get_rect().center, surface.get_height() // 14)
