"""Cost per frame beside MediaPipe and EyeTrax: the same VGA frames, taking turns in one run."""

import subprocess
import sys
import time
import timeit
import venv
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np

from benchmarks.common import MOVING_HEAD, PORT, STILL_HEAD, clip_frames, row, running, scratch, tracker_for
from gazeinput import Status
from gazeinput.bus.server import Server
from gazeinput.config import BusConfig, Config, Preset
from gazeinput.eyes.reader import StateReader
from gazeinput.observation import DESCRIPTION_SIZE
from gazeinput.vision.eyes import EYE_NETWORK
from gazeinput.vision.patches import EYE_PATCH
from gazeinput.vision.runtime import load
from models.mediapipe_onnx import write_models

BUILD = Path(__file__).parents[1] / "build/peers"
# Later releases of EyeTrax download a model when they start.
PEERS = {"mediapipe": ["mediapipe==0.10.21"], "eyetrax": ["eyetrax==0.3.1", "mediapipe==0.10.21"]}
SUBSCRIBER = f"from gazeinput import Client\nfor _ in Client({PORT}): pass"
FRAMES, ROUNDS = 450, 7  # each tracker's quickest round counts: a busy host slows MediaPipe most
Timer = Callable[[Path], tuple[float, ...]]  # wall and CPU seconds a frame


def peer(name: str, stack: ExitStack) -> Timer:
    python = BUILD / name / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not (ready := BUILD / name / "ready").exists():
        venv.create(BUILD / name, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[name]], check=True)
        ready.touch()
    command, pipe = [str(python), str(Path(__file__).with_name("peer.py")), name], subprocess.PIPE
    process = stack.enter_context(
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
    )

    def timed(path: Path) -> tuple[float, ...]:
        print(path, file=process.stdin, flush=True)
        if not (answer := process.stdout and process.stdout.readline()):
            raise SystemExit(f"{name} failed; to see why, run: {' '.join(command)}")
        return tuple(map(float, answer.split()))

    return timed


def ours(preset: Preset, server: Server, path: Path) -> tuple[float, ...]:
    """From the frame to its published sample. A subscriber listens in another process."""
    frames, tracker = np.load(path), tracker_for(preset)
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    for index, frame in enumerate(frames):
        server.publish(tracker.process(frame, index / 30).messages())
        server.answer(lambda _: None, Status)
    return (time.perf_counter() - wall_s) / len(frames), (time.process_time() - cpu_s) / len(frames)


def side_by_side(folder: Path, peers: list[str]) -> None:
    with ExitStack() as stack:
        server = stack.enter_context(Server(Config(bus=BusConfig(PORT))))
        stack.enter_context(running(sys.executable, "-c", SUBSCRIBER))
        timers = {name: peer(name, stack) for name in peers} | {p: partial(ours, p, server) for p in get_args(Preset)}
        row("clip", "tracker", "wall ms", "CPU ms", "wall ratio", "CPU ratio")
        for clip in STILL_HEAD + MOVING_HEAD:
            np.save(path := folder / "frames.npy", np.array(list(clip_frames(clip, FRAMES))))
            quickest = np.min([[timer(path) for timer in timers.values()] for _ in range(ROUNDS)], axis=0)
            for name, costs in zip(timers, quickest, strict=True):
                row(clip, name, *1000 * costs, *costs / quickest[0])


def eye_network(folder: Path) -> None:
    write_models(folder, ["iris"])
    iris, eyes = load(folder / "iris.onnx"), load(EYE_NETWORK)
    patches = np.random.default_rng(0).integers(256, size=(2, EYE_PATCH.height_px, EYE_PATCH.width_px), dtype="u1")
    states, described = StateReader(), np.zeros((2, DESCRIPTION_SIZE), "f4")
    calls = [
        partial(iris.run, None, {"image": np.zeros((1, 64, 64, 3), "u1")}),
        partial(eyes.run, None, {"patches": patches, "head_deg": np.zeros((2, 2), "f4")}),
        partial(states.update, 0, described, at_rest=True),
    ]
    iris_ms, eyes_ms, states_ms = np.median(
        [[timeit.timeit(call, number=100) * 10 for call in calls] for _ in range(9)], axis=0
    )
    row("both eyes, ms: iris model, eye network, eye states", 2 * iris_ms, eyes_ms, states_ms)


def resolutions() -> None:
    for size in (854, 480), (1920, 1080), (3840, 2160):
        tracker, spent_s = tracker_for("default"), []
        for index, frame in enumerate(clip_frames("looking-around.mp4", 150, size)):
            began_s = time.perf_counter()
            tracker.process(frame, index / 30)
            spent_s.append(time.perf_counter() - began_s)
        row(f"{size[1]}p, ms: first lock, then a frame", 1000 * spent_s[0], 1000 * np.mean(spent_s[1:]))


if __name__ == "__main__":
    with scratch() as folder:
        side_by_side(folder, list(PEERS))
        eye_network(folder)
    resolutions()
