"""Lashes, drawn over the rendered image from their 3D curves."""

import cv2
import numpy as np

from models.render.head import SIDE_SIGN
from models.render.paint import Projection, blend, draw_lines
from models.render.person import Lids, Person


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
    blend(image, cv2.GaussianBlur(layer, (5, 5), rng.uniform(0.025, 0.06) * px_per_cm), 12)
