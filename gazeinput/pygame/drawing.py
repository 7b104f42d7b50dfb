"""Text, rings and a schematic head. No camera image ever reaches the game."""

import math
from functools import lru_cache

import numpy as np
import pygame

from gazeinput.events import SHUT, Sample
from gazeinput.geometry import rotation
from gazeinput.pygame.window import Place

Colour = tuple[int, int, int]
INK = (236, 240, 248)
FAINT = (128, 140, 168)
GOOD = (120, 224, 190)
BAD = (255, 150, 110)
PANEL = (12, 17, 34)
TRACK = (34, 44, 72)  # what a ring or a bar has yet to fill
_TURN = np.linspace(0, 2 * math.pi, 33)


@lru_cache(maxsize=256)
def _rendered(text: str, size_px: int, colour: Colour) -> pygame.Surface:
    pygame.font.init()  # surfaces outlive pygame.quit, and fonts do not, so only surfaces are kept
    return pygame.font.Font(None, size_px).render(text, True, colour)


def draw_text(
    surface: pygame.Surface,
    text: str,
    at: Place,
    size_px: int,
    colour: Colour = INK,
    anchor: str = "center",
    room_px: float | None = None,
) -> pygame.Rect:
    """One line, made smaller if it is wider than `room_px` or the surface. Gives its rect.

    `anchor` names the point of that rect which lies at the pixel `at`.
    """
    image = _rendered(text, size_px, colour)
    room_px = room_px or 0.94 * surface.get_width()
    if image.get_width() > room_px:
        image = _rendered(text, int(size_px * room_px / image.get_width()), colour)
    return surface.blit(image, image.get_rect(**{anchor: (at[0], at[1])}))


def draw_ring(
    surface: pygame.Surface,
    centre: Place,
    radius_px: float,
    fraction: float,
    colour: Colour = GOOD,
    width_px: float = 6,
) -> None:
    """Around the pixel `centre`, clockwise from the top, as far as `fraction` from 0 to 1."""
    if fraction > 0:
        turn = np.linspace(0, 2 * math.pi * min(fraction, 1), 64)
        arc = np.stack([np.sin(turn), -np.cos(turn)], axis=1)
        outline = (np.vstack([arc * radius_px, arc[::-1] * (radius_px - width_px)]) + (centre[0], centre[1])).tolist()
        pygame.draw.polygon(surface, colour, outline)
        pygame.draw.aalines(surface, colour, True, outline)


def dim(surface: pygame.Surface, darkness: float) -> None:
    veil = pygame.Surface(surface.get_size())
    veil.set_alpha(round(255 * darkness))
    surface.blit(veil, (0, 0))


def draw_head(surface: pygame.Surface, sample: Sample, centre: Place, radius_px: float) -> None:
    """The player as in a mirror, from the pose, lids and mouth. Only an outline while there is no face."""
    head = sample.head
    colour = GOOD if sample.active else BAD if sample.head else FAINT
    axes = rotation(head.yaw_deg, head.pitch_deg, head.roll_deg) if head else np.eye(3)
    width_px = max(round(radius_px / 28), 1)

    def stroke(points: np.ndarray, turn: np.ndarray = axes, thickness_px: int = width_px) -> None:
        pixels = ((points @ turn.T)[:, :2] * (radius_px, -radius_px) + (centre[0], centre[1])).tolist()
        pygame.draw.lines(surface, colour, False, pixels, thickness_px)
        pygame.draw.aalines(surface, colour, False, pixels)

    def oval(x: float, y: float, across: float, up: float, z: float = -0.6) -> np.ndarray:
        return np.stack([x + across * np.cos(_TURN), y + up * np.sin(_TURN), np.full(len(_TURN), z)], axis=1)

    stroke(oval(0, 0, 0.8, 1, 0), rotation(0, 0, head.roll_deg if head else 0))
    if not head:
        return
    for x, eye in ((-0.3, sample.eyes.left), (0.3, sample.eyes.right)) if sample.eyes else ():
        if eye.openness is not None:
            stroke(oval(x, 0.18, 0.16, 0.1 * eye.openness))
            if eye.openness >= SHUT:
                stroke(oval(x, 0.18, 0.025, 0.025), thickness_px=2 * width_px)
    stroke(np.array([(0, 0.1, -0.7), (0, -0.2, -0.95), (0, -0.26, -0.7)]))
    stroke(oval(0, -0.52, 0.22 + 0.08 * (sample.smile or 0), 0.16 * (sample.mouth_open or 0)))
