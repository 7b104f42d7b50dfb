"""Fit the mean face that head pose is measured against: `python -m models.mean_face HEAD.npz`."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from gazeinput.geometry import Array, Lens, direction, rotation
from gazeinput.vision.face import EYE_CORNERS
from gazeinput.vision.head import MEAN_FACE, REAL_PITCH_DEG, HeadFitter, facing_points
from gazeinput.vision.lock import FaceLock
from models.render.head import HeadModel
from models.render.person import Person
from models.render.renderer import Renderer, Scene
from models.scenes import Sitting

PEOPLE = 300
SIDE_PX = 320
POSITION_CM = np.array([0, 0, 55.0])
LENS = Lens(620, SIDE_PX / 2, 0.4 * SIDE_PX)


def meshed_renders(renderer: Renderer, spread_deg: tuple[float, float, float]) -> Iterator[tuple[Array, Array, float]]:
    """Each person once: the mesh's landmarks, the true yaw, pitch and roll, and the eyes' true depth."""
    lock = FaceLock()
    rng = np.random.default_rng(0)
    for seed in range(PEOPLE):
        pose_deg = rng.uniform(-1, 1, 3) * spread_deg
        target_cm = POSITION_CM + POSITION_CM[2] * direction(*rng.normal(pose_deg[:2], 10))
        expression = Sitting.random(rng).open_eyes(rng, expressive=rng.random() < 0.3)
        expression.shapes["jawOpen"] = rng.random() ** 4
        scene = Scene(POSITION_CM, rotation(*pose_deg), target_cm, expression, light_seed=seed)
        picture = renderer.render(Person(renderer.model, seed), scene, LENS, (SIDE_PX, SIDE_PX))
        lock.reset()
        if mesh := lock.fit(picture.image, 0, thorough=True):
            yield mesh.landmarks, pose_deg, float(np.mean([eye.points_cm[:2, 2] for eye in picture.eyes]))


def _is_bony(points_cm: Array) -> Array:
    """The nose, cheekbones, temples and forehead. The mouth, lids and brows tilt the fit with every smile."""
    x, y, _ = points_cm.T
    lids = np.hypot(np.abs(x) - 3.1, y) < 1.9
    brows = (y > 0.9) & (y < 3.2) & (np.abs(x) > 0.9)
    return (y > -4) & ~lids & ~brows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("head", type=Path, help="the head, as models.facekit packs it")
    renderer = Renderer(HeadModel(parser.parse_args().head, eyes_only=False))
    shapes = []
    for landmarks, pose_deg, depth_cm in meshed_renders(renderer, (15, 12, 5)):
        points, facing = facing_points(landmarks, LENS)
        points -= points[np.ravel(EYE_CORNERS)].mean(axis=0)
        shapes.append(points @ np.array(facing) @ rotation(*pose_deg) * depth_cm / LENS.focal_px)
    # Landmarks that expressions and identities move count for less.
    points_cm = np.mean(shapes, axis=0)
    weights = 1 / (np.var(shapes, axis=0).sum(axis=1) + 0.1) ** 2
    weights *= _is_bony(points_cm)
    save = partial(np.savez, MEAN_FACE, points_cm=points_cm, weights=weights, pitch_by_shape=np.zeros_like(points_cm))
    save(pitch_line=(1.0, 0.0))

    fitter = HeadFitter()
    true_deg = []
    read_deg = []
    for landmarks, pose_deg, _ in meshed_renders(renderer, (40, 45, 5)):
        true_deg.append(pose_deg[1])
        read_deg.append(fitter.place(fitter.align(landmarks, LENS)[0], LENS).head.pitch_deg + REAL_PITCH_DEG)
    slope, offset = np.polyfit(true_deg, read_deg, 1)
    save(pitch_line=(1 / slope, -offset / slope))
    print(f"{MEAN_FACE.name}: from {len(shapes)} faces; the mesh reads pitch as {slope:.2f} * true + {offset:.1f}")


if __name__ == "__main__":
    main()
