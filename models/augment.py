"""What a webcam and a landmark model do to a stored pair of eyes, before the network sees it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazeinput.vision.patches import EYE_PATCH, PatchShape, cut
from models.dataset import PARTS, STORED

MAP = PatchShape(EYE_PATCH.width_px // 4, EYE_PATCH.height_px // 4, EYE_PATCH.px_per_cm / 4)  # the network's last grid
CAMERA_PX_PER_CM = (4.5, 24.0)  # 28 to 150 px between the eyes; finer images are averaged down to what is stored
HIDDEN_SHARE = 0.06
_GRAIN = np.random.default_rng(0).standard_normal((512, 512), "f4")
_CLOUDS = cv2.resize(_GRAIN[:64, :64], (1024, 1024), interpolation=cv2.INTER_CUBIC)
_FOLDS = cv2.resize(_GRAIN[:256, :40], (1024, 1024), interpolation=cv2.INTER_CUBIC)  # long and level, like lids
_DOWN_CM, _ACROSS_CM = (
    np.linspace(-n / 2, n / 2, n, dtype="f4") / STORED.px_per_cm for n in (STORED.height_px, STORED.width_px)
)
_LEVELS = np.linspace(0, 1, 256, dtype="f4")


def augment(pair: np.ndarray, rng: np.random.Generator, frames: int, hide: bool) -> list[dict[str, np.ndarray]]:
    """The left and the right eye, on frames that differ in noise and landmark error. `hide` allows covering an eye."""
    webcam, examples = Webcam.random(rng), []
    head_deg = pair["head_deg"] * rng.normal(1, 0.1) + rng.normal(0, (1.5, 2), (2, 2)) + _head_error_deg(pair)
    for record, head in zip(pair, head_deg, strict=True):
        hidden = hide and rng.random() < HIDDEN_SHARE
        covered = hidden or (hide and rng.random() < HIDDEN_SHARE)
        light = webcam.focus(_cover(record["patch"], rng, over_eye=hidden) if covered else record["patch"], rng)
        seen = {"visible": np.array(not hidden)}
        examples.append([_cropped(webcam.record(light, rng), record, head, rng) | seen for _ in range(frames)])
    return [example for frame in zip(*examples, strict=True) for example in frame]


@dataclass(frozen=True)
class Webcam:
    """A camera and the light in its room: what both eyes of a frame share."""

    mottling: float
    folds: np.ndarray  # light and shade in bands, much alike on both sides
    socket: np.ndarray  # the share of the light that reaches each pixel, under the brow
    blur_px: tuple[float, float] | None
    size_px: tuple[int, int]
    sharpening: float
    curve: np.ndarray  # from each grey level to its share of white
    mean_level: float
    black_level: float
    noise_levels: float
    jpeg_quality: int | None

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Webcam":
        chance, uniform = rng.random, rng.uniform
        low, high = CAMERA_PX_PER_CM
        scale = min(low * (high / low) ** chance() ** 0.8 / STORED.px_per_cm, 1)
        return cls(
            mottling=0.17 * chance() ** 2,
            folds=0.2 * chance() ** 2 * _tile(_FOLDS, (STORED.height_px, STORED.width_px), rng),
            socket=_socket_shadow(rng) if chance() < 0.3 else np.ones((), "f4"),
            blur_px=(uniform(0.4, 1.7), uniform(0.4, 1.7)) if chance() < 0.25 else None,
            size_px=(round(scale * STORED.width_px), round(scale * STORED.height_px)),
            sharpening=uniform(0, 1.2) if chance() < 0.25 else 0,
            curve=_LEVELS ** math.exp(rng.normal(0.15, 0.35)),
            mean_level=uniform(36, 168),
            black_level=40 * chance() ** 2,
            noise_levels=0.4 + 5 * chance() ** 4,
            jpeg_quality=int(uniform(35, 95)) if chance() < 0.45 else None,
        )

    def focus(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The levels that the sensor would give without noise."""
        shading = self.socket * (
            1 + rng.uniform(0.3, 1.3) * self.folds + self.mottling * _tile(_CLOUDS, image.shape, rng)
        )
        image = cv2.multiply(image, shading, dtype=cv2.CV_8U)
        if self.blur_px:
            image = cv2.GaussianBlur(image, (0, 0), self.blur_px[0], sigmaY=self.blur_px[1])
        image = cv2.resize(image, self.size_px, interpolation=cv2.INTER_AREA)
        if self.sharpening:
            image = cv2.addWeighted(
                image, 1 + self.sharpening, cv2.GaussianBlur(image, (5, 5), 1.2), -self.sharpening, 0
            )
        gain = self.mean_level / max(float(self.curve[int(cv2.mean(image)[0])]), 0.05)
        return cv2.LUT(image, gain * self.curve + self.black_level)

    def record(self, levels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        image = cv2.addWeighted(levels, 1, _tile(_GRAIN, levels.shape, rng), self.noise_levels, 0, dtype=cv2.CV_8U)
        if self.jpeg_quality:
            _, jpeg = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality))
            image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return image


def _socket_shadow(rng: np.random.Generator) -> np.ndarray:
    """Dark above a curved edge, which lies anywhere from the upper lid to the cheek."""
    edge_cm = rng.uniform(-0.5, 1.5) - rng.uniform(0, 0.22) * (_ACROSS_CM - rng.normal(0, 0.5)) ** 2
    shaded = np.clip(0.5 + (edge_cm - _DOWN_CM[:, None]) / rng.uniform(0.3, 1.8), 0, 1)
    return 1 - rng.uniform(0.1, 0.6) * shaded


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


def _head_error_deg(pair: np.ndarray) -> np.ndarray:
    """Most of the mesh's error in head pose is the same on every frame of a person."""
    return _GRAIN.reshape(-1, 2)[pair["person"] % (_GRAIN.size // 2)] * (2, 4)


def _centred(to_image: np.ndarray, image: np.ndarray) -> np.ndarray:
    to_image[:, 2] += ((image.shape[1] - 1) / 2, (image.shape[0] - 1) / 2)
    return to_image


def _tile(source: np.ndarray, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    top, left = int(rng.random() * (len(source) - shape[0])), int(rng.random() * (len(source) - shape[1]))
    return source[top : top + shape[0], left : left + shape[1]]


def _cover(image: np.ndarray, rng: np.random.Generator, over_eye: bool) -> np.ndarray:
    """A hand, hair, a patch or glare: over the eye, or beside it so that an edge alone means nothing."""
    height, width = image.shape
    thing = rng.uniform(10, 240) * (1 + rng.uniform(0, 0.2) * _tile(_CLOUDS, image.shape, rng))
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
