"""Render people and train the eye network. Run it again with the same folder to go on after a stop."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch

from gazeinput.vision.eyes import EYE_NETWORK
from models.dataset import PEOPLE_PER_FILE, rendered_set
from models.real_frames import read_person
from models.training import Recipe, export, train

FILES_PER_JOB = 5


def _render(head: Path, folder: Path, seeds: range) -> None:
    rendered_set(head, folder, seeds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.train", description=__doc__)
    parser.add_argument("head", type=Path, help="the ICT-FaceKit head, as .npz")
    parser.add_argument("work", type=Path, help="a folder for renders and checkpoints")
    parser.add_argument("--people", type=int, default=2400)
    parser.add_argument("--steps", type=int, default=16000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--real", type=Path, action="append", default=[], metavar="FOLDER", help="one real person")
    parser.add_argument("--out", type=Path, default=EYE_NETWORK)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # a second thread gains little on batches this small

    real = [read_person(folder, number) for number, folder in enumerate(args.real)]
    seeds, size = range(args.people), FILES_PER_JOB * PEOPLE_PER_FILE
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        list(pool.map(partial(_render, args.head, args.work), [seeds[i : i + size] for i in seeds[::size]]))
    records = rendered_set(args.head, args.work, seeds)
    checkpoint = args.work / f"seed{args.seed}-{args.people}people-{len(real)}real-{args.steps}steps.pt"
    records = np.concatenate([records, *real]) if real else records
    export(train(records, Recipe(args.steps, args.seed), checkpoint), args.out)
    print(f"wrote {args.out}")


if __name__ == "__main__":
    main()
