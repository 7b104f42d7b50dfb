"""Fit the mean face that head pose is measured against: `python -m models.mean_face HEAD.npz`."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazeinput.geometry import Lens, rotation
from gazeinput.vision.face import EYE_CORNERS, Detector, Mesher, Region
from gazeinput.vision.head import MEAN_FACE, facing_points
from models.dataset import random_scene
from models.render.head import HeadModel
from models.render.person import Person
from models.render.renderer import Renderer

PEOPLE, SIDE_PX, DISTANCE_CM = 300, 320, 55.0
LENS = Lens(620, SIDE_PX / 2, 0.4 * SIDE_PX)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("head", type=Path, help="the ICT-FaceKit head, as .npz")
    renderer = Renderer(HeadModel(parser.parse_args().head, eyes_only=False))
    detector, mesher, rng = Detector(), Mesher(), np.random.default_rng(0)
    shapes = []
    for seed in range(PEOPLE):
        axes = rotation(*rng.normal(0, (9, 7, 3)))
        scene = replace(random_scene(rng), position_cm=np.array([0, 0, DISTANCE_CM]), head_axes=axes)
        scene.expression.shapes["jawOpen"] = rng.random() ** 4
        picture = renderer.render(Person(renderer.model, seed), scene, LENS, (SIDE_PX, SIDE_PX))
        for region in detector.find(picture.image, Region(SIDE_PX / 2, SIDE_PX / 2, SIDE_PX))[:1]:
            mesh = mesher.fit(picture.image, mesher.fit(picture.image, region).region)
            points, facing = facing_points(mesh.landmarks, LENS)
            eyes_depth_cm = np.mean([eye.points_cm[:2, 2] for eye in picture.eyes])
            points -= points[np.ravel(EYE_CORNERS)].mean(axis=0)
            shapes.append(points @ facing.T @ axes * eyes_depth_cm / LENS.focal_px)
    # Landmarks that expressions and identities move count for less.
    weights = 1 / (np.var(shapes, axis=0).sum(axis=1) + 0.1) ** 2
    np.save(MEAN_FACE, np.c_[np.mean(shapes, axis=0), weights].astype("f4"))
    print(f"{MEAN_FACE.name}: from {len(shapes)} of {PEOPLE} faces")


if __name__ == "__main__":
    main()
