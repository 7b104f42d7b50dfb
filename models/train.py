"""Render people, and train the eye network and then the state network. Run it again to go on after a stop."""

import argparse
import hashlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch

from gazeinput.eyes.reader import MEMORY_SIZE, STATE_NETWORK
from gazeinput.observation import DESCRIPTION_SIZE
from gazeinput.vision.eyes import EYE_NETWORK
from gazeinput.vision.patches import EYE_PATCH
from gazeinput.vision.runtime import WEIGHTS
from models import batches, state_training
from models.dataset import GRID_SEED, PEOPLE_PER_FILE, Kind, rendered_set
from models.losses import losses
from models.network import EyeNetwork, Readings
from models.real_frames import read_person
from models.state_network import StateNetwork, Step
from models.training import export, tensors, train

PEOPLE_A_BATCH = 16
FILMS_A_GRID = 3


def train_eyes(sittings: np.ndarray, steps: int, seed: int, checkpoint: Path, out: Path) -> None:
    torch.manual_seed(seed)
    network = EyeNetwork()

    def batch_losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        return losses(network, tensors(batches.random_batch(sittings, PEOPLE_A_BATCH, rng)))

    train(network, batch_losses, steps, seed, checkpoint)
    patches = torch.zeros(2, EYE_PATCH.height_px, EYE_PATCH.width_px, dtype=torch.uint8)
    export(Readings(network), {"patches": patches, "head_deg": torch.zeros(2, 2)}, ["readings"], out, batched=True)


def train_states(films: np.ndarray, steps: int, seed: int, checkpoint: Path, out: Path) -> None:
    torch.manual_seed(seed)
    network = StateNetwork()

    def batch_losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        return state_training.state_losses(network, tensors(state_training.random_batch(films, rng)))

    train(network, batch_losses, steps, seed, checkpoint)
    example = {
        "descriptions": torch.zeros(2, DESCRIPTION_SIZE),
        "usual": torch.zeros(2, DESCRIPTION_SIZE + 1),
        "step_s": torch.ones(2, 1),
        "memory": torch.zeros(1, 2, MEMORY_SIZE),
    }
    export(Step(network), example, ["answers", "next_memory"], out, batched=False)


def render(head: Path, work: Path, kind: Kind, seeds: range) -> None:
    rendered_set(head, work, kind, seeds)


def films_of(head: Path, work: Path, eye_network: Path, seeds: range) -> np.ndarray:
    """Kept under the eye network's fingerprint, since they hold its descriptions."""
    cv2.setNumThreads(1)
    path = work / f"films-{seeds.start}-{seeds.stop}-{_fingerprint(eye_network)}.npy"
    if not path.exists():
        grids = rendered_set(head, work, "grids", seeds).repeat(FILMS_A_GRID, axis=0)
        np.save(
            unfinished := path.with_name(f"unfinished-{path.name}"),
            state_training.described_films(grids, eye_network, seeds.start),
        )
        unfinished.replace(path)
    return np.load(path)


def _fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]


def _files(seeds: range) -> list[range]:
    return [seeds[first : first + PEOPLE_PER_FILE] for first in range(0, len(seeds), PEOPLE_PER_FILE)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.train", description=__doc__)
    parser.add_argument("head", type=Path, help="the head, as models.facekit packs it")
    parser.add_argument("work", type=Path, help="a folder for renders and checkpoints")
    parser.add_argument("--people", type=int, default=4400, help="for the eye network")
    parser.add_argument("--steps", type=int, default=42000, help="of the eye network")
    parser.add_argument("--filmed", type=int, default=1200, help="people, for the state network")
    parser.add_argument("--state-steps", type=int, default=2500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--real", type=Path, action="append", default=[], metavar="FOLDER", help="one real person")
    parser.add_argument("--out", type=Path, default=WEIGHTS, metavar="FOLDER", help="for both networks")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # a second thread gains little on batches this small
    torch.set_flush_denormal(True)
    args.out.mkdir(parents=True, exist_ok=True)
    eye_network = args.out / EYE_NETWORK.name
    state_network = args.out / STATE_NETWORK.name

    real = [read_person(folder) for folder in args.real]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        list(pool.map(partial(render, args.head, args.work, "looks"), _files(range(args.people))))
        sittings = rendered_set(args.head, args.work, "looks", range(args.people))
        checkpoint = args.work / f"eyes-seed{args.seed}-{args.people}people-{len(real)}real-{args.steps}steps.pt"
        train_eyes(
            np.concatenate([sittings, *real]) if real else sittings, args.steps, args.seed, checkpoint, eye_network
        )
        filmed = _files(range(GRID_SEED, GRID_SEED + args.filmed))
        films = np.concatenate(list(pool.map(partial(films_of, args.head, args.work, eye_network), filmed)))
    name = f"states-seed{args.seed}-{args.filmed}people-{args.state_steps}steps-{_fingerprint(eye_network)}.pt"
    train_states(films, args.state_steps, args.seed, args.work / name, state_network)
    print(f"wrote {eye_network} and {state_network}")


if __name__ == "__main__":
    main()
