"""What a webcam and a landmark model do to stored patches, before the network sees them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gazeinput.vision.patches import EYE_PATCH, PatchShape
from gazeinput.vision.pixels import warp
from models.dataset import STORED

CAMERA_PX_PER_CM = (4.6, 20.0)  # 29 to 125 px between the eyes; finer images are averaged down to what is stored
_GRAIN = np.random.default_rng(0).standard_normal((1024, 1024), "f4")
CLOUDS = cv2.resize(_GRAIN[:72, :72], (1024, 1024), interpolation=cv2.INTER_CUBIC)
_FOLDS = cv2.resize(_GRAIN[:280, :45], (1024, 1024), interpolation=cv2.INTER_CUBIC)  # long and level, like lids
SPECKLE = cv2.resize(_GRAIN[:200, :300], (1024, 1024), interpolation=cv2.INTER_CUBIC)
_LEVELS = np.linspace(0, 1, 256, dtype="f4")


def places_cm(shape: PatchShape) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's way to the right of and below the patch's centre, as a row and a column."""
    right, down = ((np.arange(n, dtype="f4") - (n - 1) / 2) / shape.px_per_cm for n in shape.size_px)
    return right[None], down[:, None]


RIGHT_CM, DOWN_CM = places_cm(STORED)


def tile(source: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random piece, of a stored patch's size."""
    top, left = rng.integers(len(source) - STORED.width_px, size=2)
    return source[top : top + STORED.height_px, left : left + STORED.width_px]


@dataclass(frozen=True)
class Webcam:
    """A camera and the light in its room: what all frames of a sitting share."""

    mottling: float
    speckle: float  # pores, stubble and what a codec leaves of earlier frames
    ghost: float  # the share of the open eye that denoising leaves in a closed one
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
        chance = rng.random
        uniform = rng.uniform
        low, high = CAMERA_PX_PER_CM
        scale = min(low * (high / low) ** chance() ** 0.8 / STORED.px_per_cm, 1)
        return cls(
            mottling=0.17 * chance() ** 2,
            speckle=0.13 * chance() ** 2.5,
            ghost=uniform(0, 0.2) if chance() < 0.35 else 0,
            folds=0.15 * chance() ** 2.5 * tile(_FOLDS, rng),
            socket=_socket_shadow(rng) if chance() < 0.35 else np.ones((), "f4"),
            blur_px=(uniform(0.4, 1.5), uniform(0.4, 1.5)) if chance() < 0.25 else None,
            size_px=(round(scale * STORED.width_px), round(scale * STORED.height_px)),
            sharpening=uniform(0, 1.3) if chance() < 0.4 else 0,
            curve=_tone_curve(rng),
            mean_level=uniform(36, 185),
            black_level=45 * chance() ** 2,
            noise_levels=0.4 + 5 * chance() ** 4,
            jpeg_quality=int(uniform(30, 95)) if chance() < 0.45 else None,
        )

    def shading(self, rng: np.random.Generator) -> np.ndarray:
        """Of one eye: blemishes and shadows that the renderer lacks."""
        slope = rng.normal(0, 0.05) * RIGHT_CM
        blemishes = self.mottling * tile(CLOUDS, rng) + self.speckle * tile(SPECKLE, rng)
        return self.socket * (1 + slope + rng.uniform(0.3, 1.3) * self.folds + blemishes)

    def record(self, patches: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Frames x height x width of light, as the camera's own pixels. They are worked on as one tall image."""
        width, height = self.size_px
        image = patches.reshape(-1, STORED.width_px).astype("f4", copy=False)
        if self.blur_px:
            image = cv2.GaussianBlur(image, (7, 7), self.blur_px[0], sigmaY=self.blur_px[1])
        image = cv2.convertScaleAbs(cv2.resize(image, (width, len(patches) * height), interpolation=cv2.INTER_AREA))
        gain = self.mean_level / max(float(self.curve[int(cv2.mean(image[:height])[0])]), 0.05)
        levels: np.ndarray = cv2.LUT(image, gain * self.curve + self.black_level)
        grain = _GRAIN.take(np.arange(levels.size) + rng.integers(_GRAIN.size), mode="wrap").reshape(levels.shape)
        levels += self.noise_levels * grain
        blurred = cv2.GaussianBlur(levels, (5, 5), 1.2) if self.sharpening else levels
        image = cv2.addWeighted(levels, 1 + self.sharpening, blurred, -self.sharpening, 0, dtype=cv2.CV_8U)
        if self.jpeg_quality:
            _, jpeg = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality))
            image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return image.reshape(len(patches), height, width)


class Crops(NamedTuple):
    """Where the landmarks put one eye's patch on each frame, against where the eye is."""

    turns: np.ndarray  # frames x 2 x 2
    scales: np.ndarray  # stored cm for each cm of the patch
    shifts_cm: np.ndarray

    @classmethod
    def random(cls, frames: int, rng: np.random.Generator, shake: float = 1.0) -> "Crops":
        """Most of the error stays with the person. The mesh takes real faces for a little smaller than they are."""
        angles = rng.normal(0, 0.045) + rng.normal(0, 0.02 * shake, frames)
        scales = np.exp(rng.normal(-0.06, 0.06) + rng.normal(0, 0.02 * shake, frames))
        slips = np.where(rng.random((frames, 1)) < 0.08, 2.5, 1.0)
        lasting_cm = rng.normal((0, -0.04), 0.09 if rng.random() < 0.88 else (0.15, 0.3))  # frames mislead the mesh
        shifts_cm = lasting_cm + slips * rng.normal(0, 0.08 * shake, (frames, 2))
        cos, sin = np.cos(angles), np.sin(angles)
        return cls(np.stack([cos, -sin, sin, cos], 1).reshape(-1, 2, 2), scales, shifts_cm)

    def cut(self, images: np.ndarray, shape: PatchShape = EYE_PATCH) -> np.ndarray:
        """From images that cover what a stored patch does, at any resolution."""
        size_px = np.array(images.shape[2:0:-1])
        px_per_cm = (size_px * STORED.px_per_cm / STORED.size_px)[:, None]
        linear = px_per_cm * self.turns * self.scales[:, None, None] / shape.px_per_cm
        corner = (size_px - 1) / 2 + px_per_cm.T * self.shifts_cm - linear @ (np.array(shape.size_px) - 1) / 2
        maps = np.dstack([linear, corner])
        return np.array([warp(image, to_image, *shape.size_px) for image, to_image in zip(images, maps, strict=True)])

    def turned(self, vectors: np.ndarray) -> np.ndarray:
        return np.einsum("n...i,nij->n...j", vectors, self.turns)

    def placed(self, points_cm: np.ndarray) -> np.ndarray:
        return self.turned(points_cm - self.shifts_cm[:, None]) / self.scales[:, None, None]


def meshed_head_deg(head_deg: np.ndarray, rng: np.random.Generator, shake: float = 1.0) -> np.ndarray:
    """One person's head angles on each frame, as the mesh would give them."""
    return (
        head_deg * rng.normal(1, 0.1, 2) + rng.normal(0, (2, 4.5)) + shake * rng.normal(0, (1.3, 2.4), head_deg.shape)
    )


def _tone_curve(rng: np.random.Generator) -> np.ndarray:
    """Some cameras press all that is bright together, and an eye's white is then as light as the skin."""
    curve = _LEVELS ** math.exp(rng.normal(0.1, 0.35))
    return np.tanh(rng.uniform(1, 3) * curve) if rng.random() < 0.25 else curve


def _socket_shadow(rng: np.random.Generator) -> np.ndarray:
    """Dark above a curved edge, which lies anywhere from the upper lid to the cheek."""
    edge_cm = rng.uniform(-0.5, 1.5) - rng.uniform(0, 0.22) * (RIGHT_CM - rng.normal(0, 0.5)) ** 2
    shaded = np.clip(0.5 + (edge_cm - DOWN_CM) / rng.uniform(0.3, 1.8), 0, 1)
    return 1 - rng.uniform(0.1, 0.6) * shaded
