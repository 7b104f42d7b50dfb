"""The training set's format, and how it is filled with renders. A set is people x frames x left and right eye."""

from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from gazeinput.geometry import Lens, angles, into
from gazeinput.vision.patches import PatchShape, cut, view_of
from models.render.head import HeadModel
from models.render.person import LID_SHAPES, Person
from models.render.renderer import Renderer, Scene
from models.scenes import bowed_scene, grid_scenes, look_scenes

# Stored larger and finer than the network's patch, to leave room for landmark error and a camera's blur.
STORED = PatchShape(96, 64, 16.0)
MASKS = PatchShape(24, 16, 4.0)
RECORD = np.dtype(
    [
        ("patch", "u1", (STORED.height_px, STORED.width_px)),
        ("masks", "u1", (MASKS.height_px, MASKS.width_px, 2)),  # the opening between the lids, and the iris in it
        ("gaze_deg", "f4", 2),  # in the patch's frame, like the head; the right eye is mirrored
        ("head_deg", "f4", 2),
        ("points_cm", "f4", (5, 2)),  # as in EyeTruth, from the patch's centre
        ("gap_cm", "f4"),  # NaN for real frames, which are labelled with gaze alone
        ("openness", "f4"),  # the gap, as a share of the relaxed one at this gaze
        ("closure", "f4"),
        ("squint", "f4"),
        ("eyeless", "?"),  # the patch is of a brow or a cheek, as when the mesh errs or the head is bowed
        ("tone", "f4"),
        ("lid_shape", "u1"),
        ("glasses", "?"),
    ]
)
Kind = Literal["looks", "grids"]
BAND_PX = (240, 84)
RENDER_PX_PER_CM = 19.0
PEOPLE_PER_FILE = 100
GRID_SEED = 500_000  # the people of grids are new to the eye network, as players are
UNSEEN_SEED = 1_000_000  # people from here on are never trained on
EYELESS_SHARE = 0.3  # of sittings, in one frame


def render_pair(renderer: Renderer, person: Person, scene: Scene, miss_cm: tuple[float, float] = (0, 0)) -> np.ndarray:
    """The records of both eyes, cut out `miss_cm` to the right of and above where they are."""
    lens = Lens(RENDER_PX_PER_CM * scene.position_cm[2], BAND_PX[0] / 2, BAND_PX[1] / 2 + RENDER_PX_PER_CM * miss_cm[1])
    middle_cm = scene.position_cm - 0.8 * scene.head_axes[:, 2] - 0.3 * scene.head_axes[:, 1]  # of the eyes' corners
    lens = Lens(lens.focal_px, *(lens.centre_x_px, lens.centre_y_px) + RENDER_PX_PER_CM * middle_cm[:2])
    picture = renderer.render(person, scene, lens, BAND_PX)
    pair = np.zeros(2, RECORD)
    for side, (record, eye) in enumerate(zip(pair, picture.eyes, strict=True)):
        view = view_of(lens, eye.points_cm[:2].mean(0) + (*miss_cm, 0), scene.head_axes.T.tolist(), side)
        record["patch"] = cut(picture.image, view.footprint, STORED)
        parts = cut(picture.parts, view.footprint, STORED)
        masks = np.dstack([parts > 128, parts > 213]).astype("u1") * 255
        record["masks"] = cv2.resize(masks, (MASKS.width_px, MASKS.height_px), interpolation=cv2.INTER_AREA)
        record["gaze_deg"] = angles(into(view.axes, eye.gaze))
        record["head_deg"] = view.head_deg
        middle, right, down = ((part.real, part.imag) for part in view.footprint)
        record["points_cm"] = (lens.project(eye.points_cm) - middle) @ np.linalg.inv((right, down))
        record["gap_cm"] = eye.gap_cm
        record["openness"] = eye.openness
    pair["closure"] = scene.expression.closure
    pair["squint"] = scene.expression.squint
    pair["tone"] = person.tone
    pair["lid_shape"] = LID_SHAPES.index(person.lid_shape)
    pair["glasses"] = person.glasses is not None
    return pair


def render_sitting(renderer: Renderer, kind: Kind, seed: int) -> np.ndarray:
    person = Person(renderer.model, seed)
    rng = np.random.default_rng([seed, 3])
    scenes = look_scenes(rng) if kind == "looks" else grid_scenes(rng)
    if kind == "grids" or rng.random() > EYELESS_SHARE:
        return np.array([render_pair(renderer, person, scene) for scene in scenes])
    if rng.random() < 0.6:
        eyeless = render_pair(renderer, person, bowed_scene(scenes[0], rng), (0, rng.uniform(0, 1)))
    else:
        eyeless = render_pair(renderer, person, scenes[0], (rng.normal(0, 0.3), rng.choice((-2.1, 1.6, 2.0))))
    eyeless["eyeless"] = True
    eyeless["head_deg"] = rng.normal((0, -16), (15, 9))  # the mesh reads a bowed head as only a little bent
    return np.array([eyeless, *(render_pair(renderer, person, scene) for scene in scenes[1:])])


def rendered_set(head: Path, folder: Path, kind: Kind, seeds: range) -> np.ndarray:
    """The sittings of these people, in files of a hundred. Only those that the folder lacks are rendered."""
    folder.mkdir(parents=True, exist_ok=True)
    renderer = None
    parts = []
    for first in seeds[::PEOPLE_PER_FILE]:
        people = range(first, min(first + PEOPLE_PER_FILE, seeds.stop))
        path = folder / f"{kind}-{people.start}-{people.stop}.npy"
        if not path.exists():
            renderer = renderer or Renderer(HeadModel(head, eyes_only=True))
            unfinished = path.with_name(f"unfinished-{path.name}")
            np.save(unfinished, [render_sitting(renderer, kind, seed) for seed in people])
            unfinished.replace(path)
        parts.append(np.load(path, mmap_mode="r"))
    return np.concatenate(parts)
