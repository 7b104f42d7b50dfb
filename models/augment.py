"""What a webcam and a landmark model do to a stored eye, before the network sees it."""

import math

import cv2
import numpy as np

from gazeinput.vision.patches import EYE_PATCH, PatchShape, cut
from models.dataset import PARTS, STORED

MAP = PatchShape(EYE_PATCH.width_px // 4, EYE_PATCH.height_px // 4, EYE_PATCH.px_per_cm / 4)  # the network's last grid
CAMERA_PX_PER_CM = (4.5, 24.0)  # 27 to 150 px between the eyes; finer images are averaged down to no more than this
HIDDEN_SHARE = 0.07
_GRAIN = np.random.default_rng(0).standard_normal((512, 512), "f4")
_CLOUDS = cv2.resize(_GRAIN[:64, :64], (1024, 1024), interpolation=cv2.INTER_CUBIC)
_DOWNWARD = np.tanh(np.linspace(-2.5, 1.5, STORED.height_px, dtype="f4"))[:, None]  # a brow's shadow
_LEVELS = np.linspace(0, 1, 256, dtype="f4")


def augment(record: np.void, rng: np.random.Generator, crops: int, hide: bool) -> list[dict[str, np.ndarray]]:
    """Examples from one camera frame, each cut with a landmark error of its own. `hide` allows covering the eye."""
    hidden = hide and rng.random() < HIDDEN_SHARE
    covered = hidden or (hide and rng.random() < HIDDEN_SHARE)
    image = _filmed(_cover(record["patch"], rng, over_eye=hidden) if covered else record["patch"], rng)
    head_deg = record["head_deg"] * rng.normal(1, 0.1) + rng.normal(0, (1.5, 2)) + _head_error_deg(record)
    return [_cropped(image, record, head_deg, rng) | {"visible": np.array(not hidden)} for _ in range(crops)]


def _filmed(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Uneven light, blur, a lower resolution, sharpening, another tone curve, noise and compression."""
    u, n = rng.random(19).tolist(), rng.standard_normal(2).tolist()
    shading = 0.17 * u[1] ** 2 * _tile(_CLOUDS, image.shape, u[2], u[3]) + u[18] ** 3 * (0.3 + 0.3 * n[1]) * _DOWNWARD
    image = cv2.multiply(image, 1 + shading, dtype=cv2.CV_8U)
    if u[4] < 0.25:
        image = cv2.GaussianBlur(image, (0, 0), 0.4 + 1.3 * u[5], sigmaY=0.4 + 1.3 * u[6])
    low, high = CAMERA_PX_PER_CM
    px_per_cm = min(low * (high / low) ** (u[7] ** 0.8), STORED.px_per_cm)
    size = [round(side * px_per_cm / STORED.px_per_cm) for side in (STORED.width_px, STORED.height_px)]
    image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    if u[8] < 0.25:  # a camera's sharpening
        image = cv2.addWeighted(image, 1 + 1.2 * u[9], cv2.GaussianBlur(image, (5, 5), 1.2), -1.2 * u[9], 0)
    curve = _LEVELS ** math.exp(0.35 * n[0] + 0.15)
    curve *= (0.3 + 1.1 * u[10]) * 150 / max(float(curve[int(cv2.mean(image)[0])]), 0.05) * 0.8
    noisy = cv2.LUT(image, curve + 40 * u[11] ** 2) + (0.4 + 5 * u[12] ** 4) * _tile(_GRAIN, image.shape, u[13], u[14])
    image = cv2.convertScaleAbs(np.maximum(noisy, 0))
    if u[15] < 0.45:
        _, jpeg = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, int(35 + 60 * u[16])))
        image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
    return image


def _cropped(
    image: np.ndarray, record: np.void, head_deg: np.ndarray, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Angles and points follow the patch through the landmark error."""
    slip = 2.0 if rng.random() < 0.12 else 1.0  # the mesh sometimes lags or errs badly
    angle, scale = rng.normal(0, 0.05), math.exp(rng.normal(-0.03, 0.06))
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    shift = rng.normal(0, 0.13 * slip, 2)
    error = np.c_[scale * turn, shift]  # from the patch's cm to the stored cm
    per_cm = np.array(image.shape[::-1])[:, None] * STORED.px_per_cm / [[STORED.width_px], [STORED.height_px]]
    patch = cut(image, _centred(per_cm * error, image), EYE_PATCH)
    parts = cut(record["parts"], _centred(PARTS.px_per_cm * error, record["parts"]), EYE_PATCH)
    masks = np.dstack([parts > 128, parts > 213]).astype("f4")
    return {
        "patch": patch,
        "head_deg": head_deg @ turn,
        "gaze_deg": record["gaze_deg"] @ turn,
        "points_cm": (record["points_cm"] - shift) @ turn / scale,
        "masks": cv2.resize(masks, (MAP.width_px, MAP.height_px), interpolation=cv2.INTER_AREA),
        "gap_cm": record["gap_cm"] / scale,
        "openness": record["openness"],
    }


def _head_error_deg(record: np.void) -> np.ndarray:
    """Most of the mesh's error in head pose is the same on every frame of a person."""
    return _GRAIN.reshape(-1, 2)[record["person"] % (_GRAIN.size // 2)] * (2, 4)


def _centred(to_image: np.ndarray, image: np.ndarray) -> np.ndarray:
    to_image[:, 2] += ((image.shape[1] - 1) / 2, (image.shape[0] - 1) / 2)
    return to_image


def _tile(source: np.ndarray, shape: tuple[int, ...], across: float, down: float) -> np.ndarray:
    top, left = int(down * (len(source) - shape[0])), int(across * (len(source) - shape[1]))
    return source[top : top + shape[0], left : left + shape[1]]


def _cover(image: np.ndarray, rng: np.random.Generator, over_eye: bool) -> np.ndarray:
    """A hand, hair, a patch or glare: over the eye, or beside it so that an edge alone means nothing."""
    height, width = image.shape
    thing = rng.uniform(10, 240) * (1 + rng.uniform(0, 0.2) * _tile(_CLOUDS, image.shape, rng.random(), rng.random()))
    y, x = np.ogrid[-height // 2 : height // 2, -width // 2 : width // 2]
    angle = rng.uniform(0, 2 * np.pi)
    across = x * np.cos(angle) + y * np.sin(angle)
    if rng.random() < 0.6:  # fingers, or strands
        stripes = np.abs(np.sin(across / rng.uniform(1, 13) + rng.uniform(0, 3))) ** rng.uniform(0.1, 0.8)
        thing = thing * (1 - rng.uniform(0.2, 0.8) * (1 - stripes))
    if over_eye:
        inside = rng.uniform(24, 70) - np.hypot(x - rng.normal(0, 3), (y - rng.normal(0, 2)) * rng.uniform(1, 1.5))
    else:
        inside = across - rng.uniform(16, 30) - 10 * abs(np.cos(angle))
    share = np.clip(inside / rng.uniform(1, 6), 0, 1)
    return np.clip(image + share * (thing - image), 0, 255).astype("u1")
