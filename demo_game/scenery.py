"""The night: sky, hills and fireflies, in layers that shift with the head."""

import math
import random

import numpy as np
import pygame

SIZE = WIDTH, HEIGHT = 1280, 720
MARGIN = 60  # each layer is this much larger on every side, for the parallax
MOON = (1040, 130)
SKY_STOPS, SKY_COLOURS = (0.0, 0.3, 0.55), ((8, 12, 38), (28, 36, 84), (92, 78, 128))  # from the top
# From the back: the crest's height, how far it rolls, colour, the pines' height and number, pixels a cm of the head.
HILLS = (
    (330, 34, (50, 54, 104), 34, 110, 4.0),
    (400, 16, (30, 44, 78), 90, 26, 2.5),
    (560, 14, (19, 38, 56), 0, 0, 1.0),
)
SKY_SHIFT_PX_PER_CM = 5.5


class Scenery:
    def __init__(self) -> None:
        rng = random.Random(7)
        self._layers = [(_sky(rng), 0, SKY_SHIFT_PX_PER_CM)]
        self._layers += [(*_hill(rng, *hill[:-1]), hill[-1]) for hill in HILLS]
        self._flies = [(rng.uniform(0, WIDTH), rng.uniform(400, HEIGHT), rng.uniform(0, 99)) for _ in range(26)]
        self._fly = glow(12, (210, 230, 110))

    def draw(self, surface: pygame.Surface, head_cm: pygame.Vector2, time_s: float) -> None:
        for layer, top, px_per_cm in self._layers:
            x, y = (min(max(px_per_cm * cm, -MARGIN), MARGIN) for cm in (head_cm.x, head_cm.y / 2))
            surface.blit(layer, (x - MARGIN, y + top - MARGIN))
        for x, y, phase in self._flies:
            if math.sin(0.9 * time_s + phase) > -0.2:
                place = (x + 30 * math.sin(0.31 * time_s + phase), y + 18 * math.sin(0.47 * time_s + 2 * phase))
                surface.blit(self._fly, place, special_flags=pygame.BLEND_RGB_ADD)


def glow(radius_px: int, colour: tuple[int, int, int]) -> pygame.Surface:
    """To be added to the picture."""
    line = np.linspace(-1, 1, 2 * radius_px)
    strength = np.clip(1 - np.hypot(line[:, None], line), 0, 1) ** 3
    return pygame.surfarray.make_surface((strength[..., None] * colour).astype("u1"))


def _sky(rng: random.Random) -> pygame.Surface:
    width, height = WIDTH + 2 * MARGIN, 560
    rows = np.stack(
        [np.interp(np.arange(height) / (HEIGHT + MARGIN), SKY_STOPS, c) for c in np.transpose(SKY_COLOURS)], axis=1
    )
    dither = np.random.default_rng(0).random((width, height, 1))
    sky = pygame.surfarray.make_surface((rows + dither).astype("u1")).convert()
    for _ in range(220):
        level = rng.randrange(110, 240)
        pygame.draw.circle(
            sky, (level, level, 250), (rng.uniform(0, width), 330 * rng.random() ** 1.5), rng.choice((1, 1, 1, 2))
        )
    centre = pygame.Vector2(MOON) + (MARGIN, MARGIN)
    sky.blit(glow(260, (130, 130, 140)), centre - (260, 260), special_flags=pygame.BLEND_RGB_ADD)
    moon = pygame.Surface((400, 400), pygame.SRCALPHA)
    moon.fill((248, 244, 222, 0))
    pygame.draw.circle(moon, (248, 244, 222), (200, 200), 198)
    for x, y, radius in (140, 130, 44), (260, 240, 58), (130, 270, 26), (270, 110, 20):
        pygame.draw.circle(moon, (230, 225, 206), (x, y), radius)
    sky.blit(pygame.transform.smoothscale(moon, (100, 100)), centre - (50, 50))
    return sky


def _hill(
    rng: random.Random, crest: int, roll: int, colour: tuple[int, int, int], pine_px: int, pines: int
) -> tuple[pygame.Surface, int]:
    """A strip, drawn at twice its size for smooth edges, and where its top is."""
    headroom = 2 * roll + 2 * pine_px + 30
    width, height = WIDTH + 2 * MARGIN, headroom + (230 if pines else HEIGHT + MARGIN - crest)
    strip, phase = pygame.Surface((2 * width, 2 * height), pygame.SRCALPHA), rng.uniform(0, 9)
    strip.fill((*colour, 0))

    def ground(x: float) -> float:
        return 2 * (headroom + roll * (math.sin(x / 430 + phase) + 0.5 * math.sin(x / 170 + 2 * phase)))

    skyline = [(x, ground(x)) for x in range(0, 2 * width + 8, 8)]
    pygame.draw.polygon(strip, colour, [*skyline, (2 * width, 2 * height), (0, 2 * height)])
    for _ in range(pines):
        x, tall = rng.uniform(0, 2 * width), 2 * pine_px * rng.uniform(0.6, 1.5)
        for tier in range(5):
            top, half = ground(x) + 12 - tall * (1 - 0.16 * tier), tall * (0.08 + 0.04 * tier)
            pygame.draw.polygon(strip, colour, [(x, top), (x + half, top + 0.34 * tall), (x - half, top + 0.34 * tall)])
    for _ in range(0 if pines else 900):  # grass, along the crest and in darker tufts in front
        x, front = rng.uniform(0, 2 * width), rng.random() < 0.55
        y, tall = (
            (2 * (height - MARGIN + rng.uniform(0, 50)), rng.uniform(60, 170))
            if front
            else (ground(x) + 6, rng.uniform(14, 44))
        )
        blade = [(x - 5, y), (x + 5, y), (x + rng.uniform(-0.35, 0.35) * tall, y - tall)]
        pygame.draw.polygon(strip, (10, 24, 38) if front else colour, blade)
    return pygame.transform.smoothscale(strip, (width, height)).convert_alpha(), crest - headroom + MARGIN
