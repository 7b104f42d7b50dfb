"""The training set's format, and how it is filled with renders."""

from pathlib import Path

import numpy as np

from gazeinput.geometry import Lens, angles, direction, rotation
from gazeinput.vision.patches import PatchShape, cut, view_of
from models.render.head import HeadModel
from models.render.person import LID_SHAPES, Expression, Person
from models.render.renderer import Picture, Renderer, Scene

# Stored larger and finer than the network's patch, to leave room for landmark error and a camera's blur.
STORED = PatchShape(104, 76, 18.0)
PARTS = PatchShape(52, 38, 9.0)
FACE = PatchShape(40, 40, 2.8)  # for the face branch
RECORD = np.dtype(
    [
        ("patch", "u1", (STORED.height_px, STORED.width_px)),
        ("parts", "u1", (PARTS.height_px, PARTS.width_px)),
        ("face", "u1", (FACE.height_px, FACE.width_px)),  # black unless whole faces were rendered
        ("gaze_deg", "f4", 2),  # in the patch's frame, like the head
        ("head_deg", "f4", 2),
        ("points_cm", "f4", (5, 2)),  # as in EyeTruth, from the patch's centre; NaN for real frames
        ("gap_cm", "f4"),
        ("openness", "f4"),
        ("person", "i4"),  # a right eye is the left eye of a mirrored, new person: twice the seed, plus the side
        ("tone", "f4"),
        ("lid_shape", "u1"),
        ("glasses", "?"),
    ]
)
EYE_BAND_PX, WHOLE_FACE_PX, RENDER_PX_PER_CM = (288, 112), (320, 400), 21.0
PEOPLE_PER_FILE, FRAMES_EACH = 100, 24
UNSEEN_SEED = 1_000_000  # people from here on are never trained on
OTHER_SHAPES = ("browInnerUp", "browOuterUp", "browDown", "mouthSmile", "noseSneer")


def random_expression(rng: np.random.Generator) -> Expression:
    closure, squint = np.zeros(2), np.full(2, rng.uniform(0, 1.3) if rng.random() < 0.3 else rng.normal(0, 0.15))
    kind, amount = rng.random(), min(rng.uniform(0.1, 1.7), 1.0)
    if kind < 0.18:  # a blink
        closure[:] = amount
        squint[:] = rng.uniform(0, 1.3) if amount == 1 and rng.random() < 0.4 else squint
    elif kind < 0.33:  # a wink, with the other eye narrowing along
        side = rng.integers(2)
        closure[side], closure[1 - side] = min(amount + 0.6, 1.0), 0.3 * rng.random() ** 2
        squint[side] = rng.uniform(0.2, 1.5)
        squint[1 - side] = squint[side] * rng.uniform(0, 0.9)
    shapes = {}
    for name in OTHER_SHAPES:
        shapes[f"{name}_L"] = shapes[f"{name}_R"] = rng.uniform(0, 0.8) if rng.random() < 0.15 else 0.0
    # Lids vary more than in life, so that the network reads pitch from the iris wherever it can.
    lift_cm = rng.normal(0, 0.07) + (rng.uniform(0, 0.25) if rng.random() < 0.05 else 0)
    return Expression((closure[0], closure[1]), (squint[0], squint[1]), lift_cm, shapes)


def random_scene(rng: np.random.Generator) -> Scene:
    """A head on the lens's axis, since a patch looks the same from anywhere, with eyes turned as eyes can be."""
    spread = 1.7 if rng.random() < 0.2 else 1.0
    head = np.clip(rng.normal((0, 2), (14 * spread, 12 * spread)), (-48, -34), (48, 34))
    gaze = rng.normal((0, -10), (16, 15)) + 0.3 * head
    gaze = head + np.clip(gaze - head, (-38, -42), (38, 24)) + rng.normal(0, 1.5, 2)
    position = np.array([0, 0, rng.uniform(28, 80)])
    target = position + direction(*gaze) * position[2] * rng.uniform(0.9, 1.4)
    axes = rotation(head[0], head[1], rng.normal(0, 3))
    glare = rng.random() ** 2 * 0.9
    return Scene(position, axes, target, random_expression(rng), int(rng.integers(2**31)), glare)


def close_up(scene: Scene, size_px: tuple[int, int]) -> Lens:
    return Lens(RENDER_PX_PER_CM * scene.position_cm[2], size_px[0] / 2, min(size_px[1] / 2, 140))


def fill_records(pair: np.ndarray, person: Person, scene: Scene, lens: Lens, picture: Picture) -> None:
    for side, (record, eye) in enumerate(zip(pair, picture.eyes, strict=True)):
        view = view_of(lens, eye.points_cm[:2].mean(0), scene.head_axes, side)
        record["patch"] = cut(picture.image, view.to_image, STORED)
        record["parts"] = cut(picture.parts, view.to_image, PARTS)
        if picture.image.shape[1::-1] == WHOLE_FACE_PX:
            middle = scene.position_cm - 2.5 * scene.head_axes[:, 1]
            record["face"] = cut(picture.image, view_of(lens, middle, scene.head_axes, side).to_image, FACE)
        record["gaze_deg"], record["head_deg"] = angles(eye.gaze @ view.axes), view.head_deg
        from_centre = lens.project(eye.points_cm) - view.to_image[:, 2]
        record["points_cm"] = from_centre @ np.linalg.inv(view.to_image[:, :2]).T
        record["gap_cm"], record["openness"] = eye.gap_cm, eye.openness
        record["person"], record["tone"] = 2 * person.seed + side, person.tone
        record["lid_shape"], record["glasses"] = LID_SHAPES.index(person.lid_shape), person.has_glasses


def render_people(renderer: Renderer, seeds: range, frames_each: int, size_px: tuple[int, int]) -> np.ndarray:
    records = np.zeros((len(seeds), frames_each, 2), RECORD)
    for seed, frames in zip(seeds, records, strict=True):
        person, rng = Person(renderer.model, seed), np.random.default_rng([seed, 3])
        for pair in frames:
            scene = random_scene(rng)
            lens = close_up(scene, size_px)
            fill_records(pair, person, scene, lens, renderer.render(person, scene, lens, size_px))
    return records.ravel()


def rendered_set(head: Path, folder: Path, seeds: range, whole_faces: bool = False) -> np.ndarray:
    """The records of these people, in files of a hundred. Only those that the folder lacks are rendered."""
    folder.mkdir(parents=True, exist_ok=True)
    renderer, parts = None, []
    for first in seeds[::PEOPLE_PER_FILE]:
        people = range(first, min(first + PEOPLE_PER_FILE, seeds.stop))
        path = folder / f"{'faces' if whole_faces else 'eyes'}-{people.start}-{people.stop}.npy"
        if not path.exists():
            renderer = renderer or Renderer(HeadModel(head, eyes_only=not whole_faces))
            records = render_people(renderer, people, FRAMES_EACH, WHOLE_FACE_PX if whole_faces else EYE_BAND_PX)
            np.save(unfinished := path.with_name(f"unfinished-{path.name}"), records)
            unfinished.replace(path)
        parts.append(np.load(path, mmap_mode="r"))
    return np.concatenate(parts)
