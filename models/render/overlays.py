"""Lashes and glasses: thin things, drawn over the rendered image from their 3D curves."""

from collections.abc import Callable

import cv2
import numpy as np

from models.render.head import SIDE_SIGN
from models.render.person import Lids, Person
from models.render.skin import SUBPIXEL_BITS, draw_lines, noise

Projection = Callable[[np.ndarray], np.ndarray]  # from the head model's frame to pixels


def draw_lashes(image: np.ndarray, person: Person, lids: list[Lids], project: Projection, px_per_cm: float) -> None:
    rng = np.random.default_rng([person.seed, 1])
    length_cm, darkness = person.lashes
    layer = np.zeros(image.shape[:2], "u1")
    steps = np.linspace(0, 1, 4)[:, None]
    for sign, lid in zip(SIDE_SIGN, lids, strict=True):
        lift = person.lash_curl - 1.3 * lid.drop_cm
        for margin, count, size, angle, curl, droop, ink in (
            (lid.lower, 16, 0.45, -0.7, -0.3, 0, 90),
            (lid.upper, 56, 1, lift, 0.6, person.lash_droop, 200),
        ):
            along = rng.uniform(0.15, 0.99, count)
            roots = np.stack([np.interp(along, np.linspace(0, 1, len(margin)), axis) for axis in margin.T], 1)
            bend = angle - droop * along**3 + rng.normal(0, 0.15, count) + curl * steps
            aside = np.broadcast_to(sign * (along - 0.4 + rng.normal(0, 0.15, count)), bend.shape)
            reach = size * length_cm * rng.uniform(0.5, 1, count) * np.sin(2.4 * along) ** 0.5 * steps
            lashes = (
                roots + np.array((0, 0, 0.1)) + reach[..., None] * np.stack([aside, np.sin(bend), np.cos(bend)], -1)
            )
            draw_lines(layer, project(lashes.swapaxes(0, 1)), ink * darkness * min(px_per_cm / 20, 1))
    _blend(image, cv2.GaussianBlur(layer, (5, 5), rng.uniform(0.025, 0.06) * px_per_cm), 12)


def draw_glasses(
    image: np.ndarray, person: Person, project: Projection, px_per_cm: float, glare: float, light_seed: int
) -> None:
    rng, light = np.random.default_rng([person.seed, 2]), np.random.default_rng(light_seed)
    width, height, squareness = rng.uniform(2.0, 2.7), rng.uniform(1.2, 2.3), rng.uniform(0.45, 1)
    drop, ahead = rng.uniform(0, 0.75), rng.uniform(2.5, 3.1)
    thickness_cm = rng.uniform(0.04, 0.16) if rng.random() < 0.5 else rng.uniform(0.16, 0.5)
    ink = rng.uniform(5, 50) if rng.random() < 0.65 else rng.uniform(50, 230)
    turn = np.linspace(0, 2 * np.pi, 41)
    unit = np.stack([np.cos(turn), np.sin(turn)], 1)
    outline = np.sign(unit) * np.abs(unit) ** squareness * (width, height)
    frames, lenses = np.zeros((2, *image.shape[:2]), "u1")
    thickness_px = max(1, round(thickness_cm * px_per_cm))
    for sign, ball in zip(SIDE_SIGN, person.balls, strict=True):
        rim = ball + np.c_[sign * (outline[:, 0] + 0.2), outline[:, 1] - drop, ahead - 0.12 * outline[:, 0]]
        temple = np.array([rim[3], rim[3] + (sign * 0.9, 0, -0.6), rim[3] + (sign * 1.5, 0, -2.5)])
        bridge = np.array([rim[18], rim[18] * (0, 1, 1) + (0, 0.15, 0)])
        for line in (rim, temple, bridge):
            draw_lines(frames, project(line)[None], 255, thickness_px)
        cv2.fillPoly(lenses, [np.rint(project(rim) * 2**SUBPIXEL_BITS).astype("i4")], 255, cv2.LINE_AA, SUBPIXEL_BITS)
    offset = np.array([[1, 0, light.normal(0, 0.3) * px_per_cm], [0, 1, light.uniform(0, 0.9) * px_per_cm]])
    shadow = cv2.GaussianBlur(cv2.warpAffine(frames, offset, frames.shape[::-1]), (0, 0), 0.1 * px_per_cm)
    _blend(image, shadow * light.uniform(0, 0.45), 0)
    cells = max(3, int(light.uniform(0.3, 1.3) * len(image) / px_per_cm))
    patches = np.clip((noise(light, cells, frames.shape) - light.uniform(0.5, 1.7)) * light.uniform(1, 8), 0, 1)
    _blend(image, lenses * np.clip(glare * patches + light.uniform(0, 0.13), 0, 1), 235)
    _blend(image, frames * rng.uniform(0.6, 1), ink)


def _blend(image: np.ndarray, cover: np.ndarray, value: float) -> None:
    """Paint `value` over the image, by `cover` from 0 to 255."""
    share = cover.astype("f4") / 255
    image[:] = cv2.blendLinear(image, np.full_like(image, value), 1 - share, share)
