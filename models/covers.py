"""Things that come between an eye and the lens, drawn on stored patches."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gazeinput.vision.patches import EYE_PATCH
from models.webcam import CLOUDS, DOWN_CM, RIGHT_CM, places_cm, tile

HIDDEN_FROM, HIDDEN_AT = 0.25, 0.5  # shares of the eye's opening: an eye counts as more and more hidden in between
Layers = tuple[np.ndarray, np.ndarray | float]  # opacity, and grey level
# From cm along the way that the thing comes from, and cm across it; its end is at 0.
Drawing = Callable[[np.ndarray, np.ndarray], Layers]


def _opening(right_cm: np.ndarray, down_cm: np.ndarray) -> np.ndarray:
    weights = np.exp(-((right_cm / 1.0) ** 2) - ((down_cm + 0.1) / 0.45) ** 2)
    return weights / weights.sum()


_PATCH_CM = places_cm(EYE_PATCH)
_STORED_OPENING = _opening(RIGHT_CM, DOWN_CM)
_PATCH_OPENING = _opening(*_PATCH_CM)


class Cover(NamedTuple):
    """`reach_cm` is how far its end has come past the middle of the eye; it is negative for a thing beside the eye."""

    drawing: Drawing | None  # None for the picture's edge
    angle_rad: float  # of the way that it comes from

    @classmethod
    def random(cls, skin_level: float, rng: np.random.Generator) -> "Cover":
        kind = rng.choice(len(_KINDS), p=list(_KINDS.values()))
        make = list(_KINDS)[kind]
        return cls(make(skin_level, rng) if make else None, rng.uniform(0, math.tau))

    def before_lens(self, patch: np.ndarray, reach_cm: float, aside_cm: float = 0.0) -> float:
        """Paint it on a stored patch of floats. Gives the share of the eye that it covers."""
        if self.drawing is None:
            return 0.0
        along, across = self._coordinates(RIGHT_CM, DOWN_CM)
        opacity, level = self.drawing(along + reach_cm, across + aside_cm)
        patch += opacity * (level - patch)
        return float((opacity * _STORED_OPENING).sum())

    def after_crop(self, patch: np.ndarray, reach_cm: float) -> float:
        """The same for the network's patch, which is black beyond the picture's edge."""
        if self.drawing is not None:
            return 0.0
        outside = _step(self._coordinates(*_PATCH_CM)[0] + reach_cm, 0.1)
        patch[:] = patch * (1 - outside)
        return float((outside * _PATCH_OPENING).sum())

    def _coordinates(self, right_cm: np.ndarray, down_cm: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cos, sin = math.cos(self.angle_rad), math.sin(self.angle_rad)
        return right_cm * cos + down_cm * sin, down_cm * cos - right_cm * sin


def hiddenness(covered: np.ndarray) -> np.ndarray:
    """From 0 to 1, for the shares of eyes that are covered."""
    return np.clip((covered - HIDDEN_FROM) / (HIDDEN_AT - HIDDEN_FROM), 0, 1)


def _step(inside_cm: np.ndarray, softness_cm: float) -> np.ndarray:
    return np.clip(0.5 + inside_cm / softness_cm, 0, 1)


def _fingers(skin_level: float, rng: np.random.Generator) -> Drawing:
    """Side by side. The dark line between two looks much like a shut eye's lashes."""
    count = rng.integers(1, 5)
    radius_cm = rng.uniform(0.65, 1.05)
    middles_cm = (np.arange(count) - (count - 1) / 2) * radius_cm * rng.uniform(1.8, 2.15) + rng.normal(0, 0.35)
    tips_cm = radius_cm + np.abs(rng.normal(0, 0.5, count))
    level = skin_level * rng.uniform(0.65, 1.5) * (1 + rng.uniform(0, 0.1) * tile(CLOUDS, rng))
    rim = rng.uniform(0.2, 0.75)
    roundness = rng.uniform(0.3, 1)
    side_light = rng.normal(0, 0.15)
    nail = rng.normal(0.05, 0.12)
    softness_cm = rng.uniform(0.05, 0.25)

    def draw(along: np.ndarray, across: np.ndarray) -> Layers:
        aside = across - middles_cm[:, None, None]
        ahead = along - tips_cm[:, None, None]
        depths = 1 - np.hypot(aside, np.minimum(ahead, 0)) / radius_cm
        lights = rim + (1 - rim) * np.clip(depths * 1.3, 0, 1) ** roundness + side_light * aside
        lights += nail * (np.hypot(aside, ahead * 0.8) < 0.6 * radius_cm)
        light = np.take_along_axis(lights, depths.argmax(0)[None], 0)[0]
        return _step(depths.max(0) * radius_cm + 0.05, softness_cm), level * np.maximum(light, 0.1)

    return draw


def _oval(level: np.ndarray, opacity: np.ndarray | float, softness_cm: float, rng: np.random.Generator) -> Drawing:
    length_cm = rng.uniform(1.3, 4)
    width_cm = rng.uniform(1.1, 3.5)

    def draw(along: np.ndarray, across: np.ndarray) -> Layers:
        inside_cm = (1 - np.hypot(along / length_cm - 1, across / width_cm)) * min(length_cm, width_cm)
        return opacity * _step(inside_cm, softness_cm), level

    return draw


def _slab(skin_level: float, rng: np.random.Generator) -> Drawing:
    """A palm, a cup or an eye patch."""
    level = skin_level * rng.uniform(0.7, 1.4) if rng.random() < 0.4 else 8 + 235 * rng.random() ** 2
    return _oval(level * (1 + rng.uniform(0, 0.2) * tile(CLOUDS, rng)), 1.0, rng.uniform(0.05, 0.4), rng)


def _glare(_: float, rng: np.random.Generator) -> Drawing:
    opacity = np.clip(rng.uniform(0.9, 1.3) + rng.uniform(0, 0.15) * tile(CLOUDS, rng), 0, 1)
    return _oval(rng.uniform(170, 270) + rng.uniform(0, 20) * tile(CLOUDS, rng), opacity, rng.uniform(0.1, 0.9), rng)


def _sunglasses(_: float, rng: np.random.Generator) -> Drawing:
    mirrored = rng.uniform(0, 120) * np.clip(tile(CLOUDS, rng) - rng.uniform(0.3, 2), 0, 1)
    return _oval(rng.uniform(3, 35) + mirrored, rng.uniform(0.94, 1), 0.1, rng)


def _hair(_: float, rng: np.random.Generator) -> Drawing:
    level = 10 + 130 * rng.random() ** 2
    spacing_cm = rng.uniform(0.05, 0.3)
    phase = rng.uniform(0, math.tau)

    def draw(along: np.ndarray, across: np.ndarray) -> Layers:
        strands = np.sin(across / spacing_cm + phase) * np.sin(0.37 * across / spacing_cm + 0.3 * along)
        return _step(along + 0.5 * strands, 0.6), level * (1 + 0.4 * strands)

    return draw


_KINDS = {_fingers: 0.4, _slab: 0.14, _glare: 0.14, _sunglasses: 0.08, _hair: 0.06, None: 0.18}
