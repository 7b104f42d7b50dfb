"""A pair of glasses: lenses that refract and mirror the room, in a frame. All in the head model's frame."""

import cv2
import numpy as np

from models.render.head import SIDE_SIGN
from models.render.paint import Projection, blend, draw_lines, filled, noise

# A lens magnifies by 1 / (1 - distance * power): the eye from its surface, the world from its centre.
TO_CORNEA_M = 0.014
TO_EYEBALL_M = 0.027
STYLES = {"wire": 0.36, "plastic": 0.3, "half": 0.2, "rimless": 0.14}
_TURN = np.linspace(0, 2 * np.pi, 41)
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], 1)


class Glasses:
    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng([seed, 2])
        uniform = rng.uniform
        self._seed = seed
        dioptres = float(np.clip(rng.normal(-2.8, 2.2), -9, 3))
        self.eye_turn_share = 1 / (1 - TO_EYEBALL_M * dioptres)  # of the angle to what is looked at
        self._magnification = 1 / (1 - TO_CORNEA_M * dioptres)
        self._style = rng.choice(list(STYLES), p=list(STYLES.values()))
        half_size_cm = (uniform(2.05, 2.7), uniform(1.15, 1.7) if rng.random() < 0.6 else uniform(1.7, 2.3))
        outline = np.sign(_CIRCLE) * np.abs(_CIRCLE) ** uniform(0.4, 1) * half_size_cm
        outline[:, 0] *= 1 + uniform(0, 0.12) * _CIRCLE[:, 1]  # wider at the top
        outline[:, 1] += uniform(-0.05, 0.1) * outline[:, 0]
        # Some have slid down the nose, until the top of the frame crosses the eye.
        drop_cm = uniform(0.7, 1.3) if rng.random() < 0.2 else uniform(0, 0.7)
        self._centre = np.array([uniform(0, 0.35), -drop_cm, uniform(2.4, 3.1) + 0.3 * drop_cm])
        self._rim = self._centre + np.c_[outline, uniform(0, 0.15) * outline[:, 1] - 0.12 * outline[:, 0]]
        self._thickness_cm = uniform(0.16, 0.48) if self._style == "plastic" else uniform(0.05, 0.16)
        dark = rng.random() < (0.85 if self._style == "plastic" else 0.55)
        self._ink = uniform(5, 55) if dark else uniform(55, 220)
        self._opacity = uniform(0.15, 0.5) if self._style == "rimless" else uniform(0.6, 1)
        self._edge_opacity = uniform(0.1, 0.55)  # of a lens's bare edge
        self._shine = rng.random() ** (3 if self._style == "plastic" else 1)
        self._pad = (uniform(0.1, 0.28), uniform(0, 0.8), uniform(10, 240))  # size, opacity, level

    def apparent(self, points: np.ndarray, ball: np.ndarray, side: int, camera: np.ndarray) -> np.ndarray:
        """Where points behind a lens seem to be."""
        ray = ball + self._centre * (SIDE_SIGN[side], 1, 1) - camera
        behind_centre = camera + np.outer((points - camera) @ ray / (ray @ ray), ray)
        return behind_centre + self._magnification * (points - behind_centre)

    def refract(self, images: list[np.ndarray], balls: np.ndarray, project: Projection) -> None:
        for sign, ball in zip(SIDE_SIGN, balls, strict=True):
            centre = project(ball + self._centre * (sign, 1, 1))
            lens = filled(images[0].shape, project(ball + self._rim * (sign, 1, 1)))
            scaling = cv2.getRotationMatrix2D(tuple(centre), 0, self._magnification)
            for image in images:
                seen = cv2.warpAffine(image, scaling, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
                cv2.copyTo(seen, lens // 128, image)

    def draw(
        self,
        image: np.ndarray,
        balls: np.ndarray,
        project: Projection,
        px_per_cm: float,
        camera: np.ndarray,
        glare: float,
        light_seed: int,
    ) -> None:
        light = np.random.default_rng([light_seed, self._seed])
        frames, edges, pads, lenses = np.zeros((4, *image.shape[:2]), "u1")
        thickness_px = max(1, int(self._thickness_cm * px_per_cm - 0.3))  # OpenCV draws lines wider than asked
        for sign, ball in zip(SIDE_SIGN, balls, strict=True):
            rim = ball + self._rim * (sign, 1, 1)
            temple = np.array([rim[3], rim[3] + (sign * 0.9, 0, -0.6), rim[3] + (sign * 1.5, 0, -2.5)])
            bridge = np.array([rim[18], rim[18] * (0, 1, 1) + (0, 0.15, 0)])
            for line in (rim[:22] if self._style == "half" else rim, temple, bridge):
                draw_lines(frames, project(line)[None], 255, thickness_px)
            draw_lines(edges, project(rim - (0, 0, 0.3))[None], 255, max(1, round(0.07 * px_per_cm)))
            pad = project(rim[[22, 24]] - (0, 0, 0.6))
            draw_lines(pads, pad[None], 255, max(1, round(2 * self._pad[0] * px_per_cm)))
            lenses |= filled(image.shape, project(rim))
        offset = np.array([[1, 0, light.normal(0, 0.3) * px_per_cm], [0, 1, light.uniform(0, 1.1) * px_per_cm]])
        shadow = cv2.GaussianBlur(cv2.warpAffine(frames, offset, frames.shape[::-1]), (0, 0), 0.1 * px_per_cm)
        blend(image, shadow * light.uniform(0, 0.45), 0)
        blend(image, pads * self._pad[1], self._pad[2])

        def mirrored(blobs_per_cm: tuple[float, float]) -> np.ndarray:
            """Noise that slides over the glasses as the head turns."""
            cells = (max(3, int(16 * blobs_per_cm[0])), max(3, int(24 * blobs_per_cm[1])))
            room = noise(light, cells, (96, 144))
            middle = project(balls.mean(0) - 6 * camera * (1, 1, 0) / camera[2])
            to_image = np.c_[np.eye(2) * px_per_cm / 6, middle - px_per_cm * np.array((12, 8))]
            return cv2.warpAffine(room, to_image, image.shape[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)

        room = mirrored(tuple(light.uniform(0.3, 1.6, 2)))
        patches = np.clip((room - light.uniform(0.3, 1.7)) * light.uniform(0.5, 8), 0, 1)
        lamps = np.clip((mirrored((2.5, 2.5)) - light.uniform(2, 3.4)) * 6, 0, 1)
        veil = 0.3 * light.random() ** 2.5
        blend(image, lenses * np.clip(glare * patches + lamps + veil, 0, 1), 235)
        blend(image, edges * self._edge_opacity, light.uniform(30, 240))
        blend(image, frames * self._opacity, self._ink)
        blend(image, np.maximum(frames, edges // 2) * np.clip(self._shine * (room + light.normal(0, 0.4)), 0, 1), 245)
