"""The night: sky, hills and fireflies, in layers that shift with the head."""

import math
import random
from typing import NamedTuple

import numpy as np
import pygame

from demo_game.layout import Layout
from demo_game.sprites import Colour

MARGIN = 60  # design pixels: each layer is this much larger on every side, for the parallax
MOON = (0.82, 0.17)
SKY_STOPS, SKY_COLOURS = (0.0, 0.3, 0.55), ((8, 12, 38), (28, 36, 84), (92, 78, 128))  # from the top
SKY_SHIFT = 5.5
SKY_DEPTH, STRIP_DEPTH = 0.6, 0.24  # of the height: as far down as each can be seen


class Hill(NamedTuple):
    crest: float  # of the height
    roll: int  # design pixels, as are the next
    pine_size: int
    shift: float  # for each cm of the head
    pines: int
    colour: Colour


HILLS = (  # from the back
    Hill(0.42, 30, 34, 4.0, 110, (50, 54, 104)),
    Hill(0.5, 10, 90, 2.0, 26, (30, 44, 78)),
    Hill(0.66, 10, 0, 0.6, 0, (22, 42, 62)),
)


class Scenery:
    def __init__(self, layout: Layout) -> None:
        rng = random.Random(7)
        self._margin = layout.px(MARGIN)
        self._layers = [(_sky(rng, layout), -self._margin, SKY_SHIFT)]
        self._layers += [(*_hill(rng, layout, hill), hill.shift) for hill in HILLS]
        self._flies = [(layout.at(rng.random(), rng.uniform(0.55, 1)), rng.uniform(0, 99)) for _ in range(26)]
        self._fly = glow(layout.px(12), (210, 230, 110))

    def draw(self, surface: pygame.Surface, head_cm: pygame.Vector2, time_s: float) -> None:
        margin = self._margin
        unit = self._margin / MARGIN
        for layer, top, shift in self._layers:
            x, y = (min(max(unit * shift * cm, -margin), margin) for cm in (head_cm.x, head_cm.y / 2))
            surface.blit(layer, (x - margin, y + top))
        for home, phase in self._flies:
            if math.sin(0.9 * time_s + phase) > -0.2:
                drift = pygame.Vector2(30 * math.sin(0.31 * time_s + phase), 18 * math.sin(0.47 * time_s + 2 * phase))
                surface.blit(self._fly, home + unit * drift, special_flags=pygame.BLEND_RGB_ADD)


def glow(radius_px: int, colour: Colour) -> pygame.Surface:
    """To be added to the picture."""
    line = np.linspace(-1, 1, 2 * radius_px)
    strength = np.clip(1 - np.hypot(line[:, None], line), 0, 1) ** 3
    return pygame.surfarray.make_surface((strength[..., None] * colour).astype("u1")).convert()


def _sky(rng: random.Random, layout: Layout) -> pygame.Surface:
    margin = layout.px(MARGIN)
    width, height = layout.width + 2 * margin, int(SKY_DEPTH * layout.height) + 2 * margin
    depths = (np.arange(height) - margin) / layout.height
    rows = np.stack([np.interp(depths, SKY_STOPS, channel) for channel in np.transpose(SKY_COLOURS)], axis=1)
    dither = np.random.default_rng(0).random((width, height, 1), "f4")
    sky = pygame.surfarray.make_surface((rows.astype("f4") + dither).astype("u1")).convert()
    for _ in range(220):
        level = rng.randrange(110, 240)
        place = (rng.uniform(0, width), 0.46 * layout.height * rng.random() ** 1.5)
        pygame.draw.circle(sky, (level, level, 250), place, layout.px(rng.choice((1, 1, 1, 1.6))))
    centre = layout.at(*MOON) + (margin, margin)
    halo = glow(layout.px(260), (130, 130, 140))
    sky.blit(halo, halo.get_rect(center=centre), special_flags=pygame.BLEND_RGB_ADD)
    moon = pygame.Surface((400, 400), pygame.SRCALPHA)
    moon.fill((248, 244, 222, 0))
    pygame.draw.circle(moon, (248, 244, 222), (200, 200), 198)
    for x, y, radius in (140, 130, 44), (260, 240, 58), (130, 270, 26), (270, 110, 20):
        pygame.draw.circle(moon, (230, 225, 206), (x, y), radius)
    moon = pygame.transform.smoothscale(moon, (layout.px(100),) * 2)
    sky.blit(moon, moon.get_rect(center=centre))
    return sky


def _hill(rng: random.Random, layout: Layout, hill: Hill) -> tuple[pygame.Surface, int]:
    """A strip, drawn at twice its size for smooth edges, and where its top is."""
    margin = layout.px(MARGIN)
    unit = 2 * layout.px(1000) / 1000
    headroom = layout.px(2 * hill.roll + 2 * hill.pine_size + 30)
    depth = int((STRIP_DEPTH if hill.pines else 1 - hill.crest) * layout.height) + margin
    width, height = 2 * (layout.width + 2 * margin), 2 * (headroom + depth)
    strip = pygame.Surface((width, height), pygame.SRCALPHA)
    phase = rng.uniform(0, 9)
    strip.fill((*hill.colour, 0))

    def ground(x: float) -> float:
        waves = math.sin(x / unit / 215 + phase) + 0.5 * math.sin(x / unit / 85 + 2 * phase)
        return 2 * headroom + unit * hill.roll * waves

    skyline = [(x, ground(x)) for x in range(0, width + 8, 8)]
    pygame.draw.polygon(strip, hill.colour, [*skyline, (width, height), (0, height)])
    crowding = width / unit / 1400
    for _ in range(round(hill.pines * crowding)):
        x = rng.uniform(0, width)
        tall = unit * hill.pine_size * rng.uniform(0.6, 1.5)
        for tier in range(5):
            top = ground(x) + 6 * unit - tall * (1 - 0.16 * tier)
            half = tall * (0.08 + 0.04 * tier)
            low = top + 0.34 * tall
            pygame.draw.polygon(strip, hill.colour, [(x, top), (x + half, low), (x - half, low)])
    for _ in range(0 if hill.pines else round(900 * crowding)):  # grass, along the crest and in darker tufts in front
        x = rng.uniform(0, width)
        in_front = rng.random() < 0.55
        y = height - 2 * margin + unit * rng.uniform(0, 50) if in_front else ground(x) + 3 * unit
        tall = unit * (rng.uniform(30, 85) if in_front else rng.uniform(7, 22))
        blade = [(x - 2.5 * unit, y), (x + 2.5 * unit, y), (x + rng.uniform(-0.35, 0.35) * tall, y - tall)]
        pygame.draw.polygon(strip, (10, 24, 38) if in_front else hill.colour, blade)
    layer = pygame.transform.smoothscale(strip, (width // 2, height // 2)).convert_alpha()
    layer.set_alpha(255, pygame.RLEACCEL)  # nearly all of it is clear or solid, which then costs no blending
    return layer, int(hill.crest * layout.height) - headroom
