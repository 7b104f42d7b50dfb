"""The picture at the end of a check: each dot, and where the tracker put the look at it."""

import pygame

from gazeinput.events import Progress
from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.drawing import BAD, FAINT, GOOD, INK, draw_ring, draw_text

GOOD_DEG = 3.0  # a dot that was missed by more is drawn as a warning


def draw_error_map(surface: pygame.Surface, gaze: GazeInput, check: Progress) -> None:
    width, height = surface.get_size()
    unit = min(width, height) // 20
    for miss in check.misses:
        target = pygame.Vector2(gaze.to_pixels(miss.target.x, miss.target.y))
        point = pygame.Vector2(gaze.to_pixels(miss.point.x, miss.point.y))
        colour = GOOD if miss.error_deg <= GOOD_DEG else BAD
        pygame.draw.line(surface, colour, target, point, max(unit // 12, 1))
        draw_ring(surface, target, unit / 3, 1, INK, 2)
        pygame.draw.circle(surface, colour, point, unit / 5)
        away_px = 0.8 * unit * (1 if point.y < target.y else -1)
        draw_text(surface, f"{miss.error_deg}°", (target.x, target.y + away_px), int(0.8 * unit), colour)
    draw_text(surface, check.message, (width / 2, 0.8 * unit), unit, INK)
    legend = "Rings are the dots, and spots are where your gaze was put. Space closes this."
    draw_text(surface, legend, (width / 2, height - 0.6 * unit), int(0.75 * unit), FAINT)
