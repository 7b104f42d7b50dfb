"""A person's skin, brows and hair, painted as seen from the front."""

import cv2
import numpy as np

from models.render import paint
from models.render.paint import draw_lines

SIZE_PX = 512
HALF_CM = 12.0
PX_PER_CM = SIZE_PX / (2 * HALF_CM)
X, Y = np.meshgrid(*[(np.arange(SIZE_PX, dtype="f4") + 0.5) / PX_PER_CM - HALF_CM] * 2)
# Linear RGB reflectance, from the lightest skin to the darkest.
TONES = np.array([(0.66, 0.47, 0.39), (0.55, 0.35, 0.24), (0.33, 0.18, 0.10), (0.08, 0.042, 0.026)])


def noise(rng: np.random.Generator, cells: int) -> np.ndarray:
    return paint.noise(rng, (cells, cells), (SIZE_PX, SIZE_PX))


def paint_skin(rng: np.random.Generator, tone: float) -> np.ndarray:
    """RGB reflectance, and in a fourth channel the wrinkles that a squint deepens. `tone`: 0 light, 1 dark."""
    base = np.array([np.interp(tone, np.linspace(0, 1, len(TONES)), channel) for channel in TONES.T], "f4")
    shade = 1 + sum(rng.uniform(0, most) * noise(rng, cells) for cells, most in ((14, 0.09), (60, 0.06), (250, 0.07)))
    shade *= 1 - rng.uniform(-0.1, 0.6) * _blob(3.1, 3.5, rng.uniform(1.3, 2), rng.uniform(0.7, 1.3))  # the socket
    shade *= 1 - rng.uniform(0, 0.4) * _blob(rng.uniform(1.7, 2.6), rng.uniform(2.3, 3.3), 0.7, 0.5)  # a dark circle
    if rng.random() < 0.15:  # eye shadow
        shade *= 1 - rng.uniform(-0.3, 0.7) * _blob(rng.uniform(3, 4), 4.1, 1.4, 0.55)
    if rng.random() < 0.25:  # freckles and moles
        shade *= 1 - 0.45 * np.clip(noise(rng, 170) - rng.uniform(1.3, 2.6), 0, 1)
    colour = np.clip(shade, 0.1, 2)[..., None] * base
    hair = np.array((1, 0.72, 0.5), "f4") * (rng.uniform(0.008, 0.04) if rng.random() < 0.7 else rng.uniform(0.04, 0.3))
    lips = np.clip(2.5 * _blob(0, -3.5, 2.0, 0.75) - 0.7, 0, 1) * 0.7
    nostrils = np.clip(2 * _blob(0.85, -0.85, 0.4, 0.22), 0, 0.8)
    covered = np.maximum.reduce([_brows(rng), _hair(rng), nostrils])
    for amount, pigment in ((lips, base * np.array((0.8, 0.45, 0.5), "f4")), (covered, hair)):
        colour += amount[..., None] * (pigment - colour)
    return np.dstack([colour, _wrinkles(rng)]).astype("f4")


def _blob(x_cm: float, y_cm: float, width_cm: float, height_cm: float) -> np.ndarray:
    """A soft spot on both halves of the face."""
    across = np.exp(-(((np.abs(X[0]) - x_cm) / width_cm) ** 2))
    return np.outer(np.exp(-(((Y[:, 0] - y_cm) / height_cm) ** 2)), across).astype("f4")


def _strokes(lines_cm: np.ndarray, blur_px: float, mirrored: bool = True) -> np.ndarray:
    layer = np.zeros((SIZE_PX, SIZE_PX), "u1")
    for sign in (1, -1) if mirrored else (1,):
        draw_lines(layer, (lines_cm * (sign, 1) + HALF_CM) * PX_PER_CM, 255)
    return cv2.GaussianBlur(layer, (0, 0), blur_px).astype("f4") / 255


def _brows(rng: np.random.Generator) -> np.ndarray:
    count = rng.integers(60, 450)
    along = rng.random(count) ** 1.2
    x = rng.uniform(0.8, 1.5) + along * rng.uniform(3.8, 4.7)
    y = rng.uniform(4.5, 5.8) + rng.uniform(0.1, 0.7) * np.sin(along * 2.7) - rng.uniform(0, 0.6) * along**3
    y += rng.normal(0, rng.uniform(0.08, 0.27), count) * (1.1 - 0.6 * along)
    angle = 0.9 * np.exp(-5 * along) + 0.2 - 0.6 * along + rng.normal(0, 0.25, count)
    roots = np.stack([x, y], 1)
    tips = roots + 0.45 * np.stack([np.cos(angle), np.sin(angle)], 1)
    return _strokes(np.stack([roots, tips], 1), rng.uniform(0.6, 2)) * np.float32(rng.uniform(0.55, 1))


def _hair(rng: np.random.Generator) -> np.ndarray:
    hairline = rng.uniform(8.5, 11) - rng.uniform(0.02, 0.07) * X**2
    hair = np.clip(2 * (Y - hairline) + noise(rng, 60), 0, 1)
    if rng.random() < 0.25:  # a fringe
        count = rng.integers(100, 900)
        x = rng.uniform(-8, 8, count)
        lean = rng.normal(rng.normal(0, 1), 0.5, count)
        ends = rng.uniform(4.4, 6.5) + rng.normal(0, 0.55, count) + 0.5 * np.sin(x * rng.uniform(0.3, 2))
        strands = np.stack([np.stack([x, np.full(count, 11)], 1), np.stack([x + lean, ends], 1)], 1)
        hair = np.maximum(hair, _strokes(strands, 0.8, mirrored=False))
    if rng.random() < 0.2:  # a beard
        beard = np.clip(-1.3 - Y + 0.05 * X**2, 0, 1) * np.clip(1 - 2 * _blob(0, -3.5, 2.0, 0.7), 0, 1) * (Y > -9)
        hair = np.maximum(hair, beard * np.clip(rng.uniform(0.2, 0.9) + 0.2 * noise(rng, 300), 0, 1))
    return hair


def _wrinkles(rng: np.random.Generator) -> np.ndarray:
    t = np.linspace(0, 1, 8)
    lines = []
    for _ in range(rng.integers(2, 6)):  # crow's feet
        angle = rng.uniform(-0.9, 0.5)
        reach = rng.uniform(0.1, 0.4) + t * rng.uniform(0.7, 1.5)
        lines.append(np.stack([4.45 + reach * np.cos(angle), 3.35 + reach * np.sin(angle)], 1))
    for _ in range(rng.integers(2, 6)):  # under the eye
        x = rng.uniform(1.6, 2.4) + t * rng.uniform(1.2, 3)
        lines.append(np.stack([x, rng.uniform(2.4, 3.1) - rng.uniform(0.2, 0.7) * np.sin((x - 1.6) * 0.9)], 1))
    for _ in range(rng.integers(0, 4)):  # beside the nose
        lines.append(np.stack([1.8 - t * rng.uniform(0.5, 1.2), rng.uniform(3, 4) + t * rng.normal(0, 0.5)], 1))
    return _strokes(np.array(lines), rng.uniform(0.7, 1.6)) * 1.6
