"""The eye network's error on rendered people who were not trained on. Prints the model card's table."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from gazeinput.vision.eyes import EYE_NETWORK, GAZE, SPREAD
from gazeinput.vision.patches import MIRROR
from gazeinput.vision.runtime import load
from models.batches import LID_FRAMES, filmed
from models.dataset import UNSEEN_SEED, rendered_set
from models.render.person import LID_SHAPES


def misses_deg(sittings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """People x looks x eyes x axes, after the webcam's damage; and the weight that the network gives each."""
    session = load(EYE_NETWORK)
    misses = []
    weights = []
    for number, sitting in enumerate(sittings[:, 1:-LID_FRAMES]):
        eyes = [filmed(sitting[:, side], np.random.default_rng(number)) for side in (0, 1)]  # through one webcam
        read = [session.run(None, {"patches": e["patch"], "head_deg": e["head_deg"].astype("f4")})[0] for e in eyes]
        misses.append([(read[side][:, GAZE] - eyes[side]["gaze_deg"]) * (MIRROR[side], 1) for side in (0, 1)])
        weights.append([readings[:, SPREAD].mean(1, keepdims=True) ** -2 for readings in read])
    return np.swapaxes(misses, 1, 2), np.swapaxes(weights, 1, 2)


def errors_deg(misses: np.ndarray, weights: np.ndarray, calibrated: bool) -> np.ndarray:
    """Each person's mean. Calibrated, each look is corrected by the mean miss on their other looks."""
    others = (misses.sum(1, keepdims=True) - misses) / (misses.shape[1] - 1)
    joint = ((misses - calibrated * others) * weights).sum(2) / weights.sum(2)
    return np.asarray(np.linalg.norm(joint, axis=2).mean(1))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.experiment", description=__doc__)
    parser.add_argument("head", type=Path, help="the head, as models.facekit packs it")
    parser.add_argument("work", type=Path, help="a folder for renders")
    parser.add_argument("--people", type=int, default=300)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    sittings = rendered_set(args.head, args.work, "looks", range(UNSEEN_SEED, UNSEEN_SEED + args.people))
    misses, weights = misses_deg(sittings)
    people = sittings[:, 0, 0]
    errors = errors_deg(misses, weights, calibrated=True)
    print(f"uncalibrated {errors_deg(misses, weights, calibrated=False).mean():.1f}°, calibrated {errors.mean():.1f}°")
    print(f"one eye alone {errors_deg(misses[:, :, :1], weights[:, :, :1], calibrated=True).mean():.1f}°")
    tones = (people["tone"] * 3).astype(int)
    groups = {f"{name} skin": tones == index for index, name in enumerate(("light", "medium", "dark"))}
    groups |= {f"{name} lids": people["lid_shape"] == index for index, name in enumerate(LID_SHAPES)}
    for name, members in (groups | {"glasses": people["glasses"], "no glasses": ~people["glasses"]}).items():
        error_deg = errors[members].mean()
        print(f"| {name} | {members.sum()} | {error_deg:.1f}° | {error_deg / errors.mean():.2f} |")


if __name__ == "__main__":
    main()
