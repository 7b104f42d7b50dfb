"""Fit how a face's shape misleads the mesh about the head's pitch: `python -m models.head_pitch HEAD.npz`.

Run it after `models.mean_face`, whose file it completes.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazeinput.geometry import Array, direction, rotation
from gazeinput.vision.head import MEAN_FACE, HeadFitter
from gazeinput.vision.lock import FaceLock
from models.mean_face import LENS, POSITION_CM, SIDE_PX
from models.render.head import HeadModel
from models.render.person import Person
from models.render.renderer import Renderer, Scene
from models.scenes import Sitting, both_sides

PEOPLE = 900
FRAMES = 6
PLAIN_FRAMES = 2  # the others have an expression
SHUT_SHARE = 0.15
BETWEEN_PEOPLE = 0.3  # the weight of what stays with a person, which calibration takes away anyway
RIDGE_CM2 = 6e-5  # for each frame


def sitting_of(renderer: Renderer, lock: FaceLock, seed: int) -> Iterator[tuple[Array, float]]:
    """One person's landmarks on a few frames, each with the true pitch."""
    rng = np.random.default_rng([seed, 5])
    person = Person(renderer.model, seed)
    sitting = Sitting.random(rng)
    resting_deg = rng.uniform(-1, 1, 3) * (25, 25, 4)
    for frame in range(FRAMES):
        pose_deg = resting_deg + rng.normal(0, (5, 5, 2))
        expression = sitting.open_eyes(rng, expressive=frame >= PLAIN_FRAMES)
        expression.shapes.update(both_sides("mouthUpperUp", expression.shapes.get("mouthSmile_L", 0) * rng.random()))
        expression.shapes["jawOpen"] = rng.random() ** 5
        if rng.random() < SHUT_SHARE:
            expression = replace(expression, closure=tuple(1.0 * (rng.random(2) < 0.7)))
        target_cm = POSITION_CM + POSITION_CM[2] * direction(*rng.normal(pose_deg[:2] + (0, -5), 12))
        scene = Scene(POSITION_CM, rotation(*pose_deg), target_cm, expression, light_seed=seed)
        lock.reset()
        if mesh := lock.fit(renderer.render(person, scene, LENS, (SIDE_PX, SIDE_PX)).image, 0, thorough=True):
            yield mesh.landmarks, pose_deg[1]


def fit(sittings: list[list[tuple[Array, float]]]) -> None:
    """By ridge regression. On average, each pitch reads as it did: the regression alone would flatten steep ones."""
    with np.load(MEAN_FACE) as file:
        stored = dict(file)
    slope, offset_deg = stored["pitch_line"]
    fitter = HeadFitter()
    tables = []  # for each person: frames x the offsets from the mean face, and then the error
    pitches_deg = []
    for sitting in filter(None, sittings):
        aligned = [(*fitter.align(landmarks, LENS), (true_deg - offset_deg) / slope) for landmarks, true_deg in sitting]
        tables.append(np.array([(*shape.offsets_cm.flat, due - pose.pitch_deg) for pose, shape, due in aligned]))
        pitches_deg += [pose.pitch_deg for pose, *_ in aligned]
    frames = np.concatenate(tables)
    mean = frames.mean(axis=0)
    rows = np.concatenate([table - table.mean(0) + BETWEEN_PEOPLE * (table.mean(0) - mean) for table in tables])
    shapes, errors_deg = rows[:, :-1], rows[:, -1]
    ridge = RIDGE_CM2 * len(rows) * np.eye(shapes.shape[1])
    by_shape = np.linalg.solve(shapes.T @ shapes + ridge, shapes.T @ errors_deg)
    stored["pitch_by_shape"] += by_shape.reshape(-1, 3)
    gain, shift_deg = np.polyfit(pitches_deg, pitches_deg + frames[:, :-1] @ by_shape, 1)
    stored["pitch_line"] = np.array((slope / gain, offset_deg - slope / gain * shift_deg))
    np.savez(MEAN_FACE, **stored)
    left_deg = errors_deg - shapes @ by_shape
    print(f"{len(rows)} frames: the error falls from {errors_deg.std():.2f}° to {left_deg.std():.2f}°")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("head", type=Path, help="the head, as models.facekit packs it")
    renderer = Renderer(HeadModel(parser.parse_args().head, eyes_only=False))
    lock = FaceLock()
    fit([list(sitting_of(renderer, lock, seed)) for seed in range(PEOPLE)])


if __name__ == "__main__":
    main()
