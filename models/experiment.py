"""Chen and Shi's experiment, on rendered people who were not trained on. Prints the model card's tables."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch

from gazeinput.geometry import direction, rotation
from gazeinput.vision.eyes import EYE_NETWORK, GAZE, SPREAD
from gazeinput.vision.runtime import load
from models import dataset
from models.render.head import HeadModel
from models.render.person import LID_SHAPES, Expression, Person
from models.render.renderer import Renderer
from models.training import Recipe, batch_of, train

FRAMES, TEST_FRAMES = 16, 24
SPAN_DEG = np.array([(-18, -22), (18, 0)])  # a laptop's screen, from 50 cm
PLACES_DEG = {"middle": (0, -11), "lens": (0, 0), "corner": (-18, -22)}
GRID = np.array([(1, 1), (0, 0), (2, 2), (2, 0), (0, 2), (1, 0), (1, 2), (0, 1), (2, 1)]) / 2
BLOCKS = {name: slice(i * FRAMES, (i + 1) * FRAMES) for i, name in enumerate([*PLACES_DEG, "several"])}
TEST = slice(len(BLOCKS) * FRAMES, None)
VARIANTS = {
    "as shipped": {},
    "without decomposition": {"decomposed": False},
    "pooled in place of dilated": {"pooled": True},
    "with the face branch": {"face": True},
}
Estimator = Callable[[dict[str, torch.Tensor]], np.ndarray]


def sessions(head: Path, people: int) -> np.ndarray:
    """People x frames x eyes: each calibration block, then the test, with head pose and light new on every frame."""
    renderer = Renderer(HeadModel(head, eyes_only=False))
    records = np.zeros((people, TEST.start + TEST_FRAMES, 2), dataset.RECORD)
    for index, frames in enumerate(records):
        person, rng = Person(renderer.model, dataset.UNSEEN_SEED + index), np.random.default_rng(index)
        spots = np.vstack([GRID, rng.random((FRAMES - len(GRID) + TEST_FRAMES, 2))])
        targets = [
            *np.repeat(list(PLACES_DEG.values()), FRAMES, axis=0),
            *SPAN_DEG[0] + spots * np.ptp(SPAN_DEG, axis=0),
        ]
        for pair, target in zip(frames, targets, strict=True):
            scene = dataset.random_scene(rng)
            scene = replace(
                scene,
                head_axes=rotation(rng.normal(0, 9), rng.normal(-3, 9), 0),
                target_cm=scene.position_cm + scene.position_cm[2] * direction(*target),
                expression=Expression(lid_lift_cm=rng.normal(0, 0.03)),
            )
            lens = dataset.close_up(scene, dataset.WHOLE_FACE_PX)
            dataset.fill_records(pair, person, scene, lens, renderer.render(person, scene, lens, dataset.WHOLE_FACE_PX))
    return records


class Outcome:
    """One estimator's readings of the sessions, after the webcam's damage."""

    def __init__(self, records: np.ndarray, estimate: Estimator) -> None:
        rng = np.random.default_rng(0)
        batches = [batch_of(person, rng) for person in records]
        readings = np.array([estimate(batch) for batch in batches]).reshape(*records.shape, -1)
        self.estimate, self.weight = readings[..., GAZE], readings[..., SPREAD].mean(-1, keepdims=True) ** -2
        self.truth = np.array([batch["gaze_deg"].numpy() for batch in batches]).reshape(self.estimate.shape)

    def error_deg(
        self, block: str = "middle", frames: int = 9, linear: bool = False, eye: int | None = None
    ) -> np.ndarray:
        """Each person's mean error, after calibrating on the block's first frames."""
        seen, truth = (values[:, BLOCKS[block]][:, :frames] for values in (self.estimate, self.truth))
        corrected = self.estimate[:, TEST]
        if linear:
            design, tested = (
                np.concatenate([v, np.ones_like(v[..., :1])], -1).swapaxes(1, 2) for v in (seen, corrected)
            )
            corrected = (tested @ np.linalg.pinv(design) @ truth.swapaxes(1, 2)).swapaxes(1, 2)
        elif frames:
            corrected = corrected + (truth - seen).mean(1, keepdims=True)
        misses = (corrected - self.truth[:, TEST]) * [(1, 1), (-1, 1)]  # the right eye is mirrored
        weight = self.weight[:, TEST] if eye is None else np.broadcast_to(np.eye(2)[eye, :, None], misses.shape)
        return np.linalg.norm((misses * weight).sum(2) / weight.sum(2), axis=-1).mean(1)


def row(name: str, *errors: np.ndarray) -> None:
    print(f"| {name} | " + " | ".join(f"{error.mean():.1f}°" for error in errors) + " |", flush=True)


def report_shipped(records: np.ndarray) -> None:
    session = load(EYE_NETWORK)
    outcome = Outcome(
        records,
        lambda b: session.run(None, {"patches": b["patch"].byte().numpy(), "head_deg": b["head_deg"].numpy()})[0],
    )
    print("shipped weights, after 0, 1, 5, 9 and 16 frames")
    for block in BLOCKS:
        row(block, *(outcome.error_deg(block, frames) for frames in (0, 1, 5, 9, 16)))
    row("linear map: one target, nine", outcome.error_deg(linear=True), outcome.error_deg("several", linear=True))
    row("both eyes, left, right", *(outcome.error_deg(eye=eye) for eye in (None, 0, 1)))
    people, errors = records[:, 0, 0], outcome.error_deg()
    groups = {
        f"{name} skin": (people["tone"] * 3).astype(int) == i for i, name in enumerate(("light", "medium", "dark"))
    }
    groups |= {f"{name} lids": people["lid_shape"] == i for i, name in enumerate(LID_SHAPES)}
    for name, members in (groups | {"glasses": people["glasses"], "no glasses": ~people["glasses"]}).items():
        row(f"{name} | {members.sum()} | {errors[members].mean() / errors.mean():.2f}", errors[members])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.experiment", description=__doc__)
    parser.add_argument("head", type=Path, help="the ICT-FaceKit head, as .npz")
    parser.add_argument("work", type=Path, help="a folder for renders and checkpoints")
    parser.add_argument("--people", type=int, default=800, help="that the variants train on")
    parser.add_argument("--steps", type=int, default=4000, help="of each variant; 0 leaves the variants out")
    parser.add_argument("--tested", type=int, default=120, help="people")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    args.work.mkdir(parents=True, exist_ok=True)
    if not (path := args.work / f"sessions-{args.tested}.npy").exists():
        np.save(path, sessions(args.head, args.tested))
    records = np.load(path)
    report_shipped(records)
    for index, (name, changes) in enumerate(VARIANTS.items() if args.steps else ()):
        training_set = dataset.rendered_set(args.head, args.work, range(args.people), whole_faces=True)
        checkpoint = args.work / f"variant{index}-{args.people}people-{args.steps}steps.pt"
        network = train(training_set, replace(Recipe(args.steps), **changes), checkpoint)
        with torch.no_grad():
            outcome = Outcome(records, lambda b, net=network: net(b["patch"], b["head_deg"], b["face"])[0].numpy())  # type: ignore[misc]
        row(name, outcome.error_deg(frames=0), outcome.error_deg())


if __name__ == "__main__":
    main()
