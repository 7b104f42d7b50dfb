"""Our cost beside MediaPipe's face mesh with iris, in one run: live on a fake camera, and in a tight loop."""

import subprocess
import sys
import time
import venv
from functools import cache, partial
from pathlib import Path
from typing import get_args

import numpy as np

from benchmarks import common
from benchmarks.common import COMMAND, MOVING_HEAD, PORT, STILL_HEAD, clip_frames, row, running, subscriber, tracker_for
from gazeinput import Status
from gazeinput.bus.server import Server
from gazeinput.config import BusConfig, Config, Preset
from models.mediapipe_onnx import WHEEL

PEER_ENVIRONMENT = Path(__file__).parents[1] / "build/peers/mediapipe"
CLIPS = STILL_HEAD + MOVING_HEAD
LIVE_PRESETS: tuple[Preset, ...] = ("low", "default")
WARM_UP_S = 6
WATCH_S = 20
FRAMES = 450
ROUNDS = 3  # each tracker's quickest round counts: a busy host slows MediaPipe most


@cache
def peer_command() -> list[str]:
    """Installs MediaPipe the first time."""
    python = PEER_ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not (ready := PEER_ENVIRONMENT / "ready").exists():
        venv.create(PEER_ENVIRONMENT, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", WHEEL], check=True)
        ready.touch()
    return [str(python), str(Path(__file__).with_name("peer.py"))]


def live_shares(preset: Preset, clip: str) -> np.ndarray:
    """Of a core, for MediaPipe and for us, at the same time. A third tracker would warm the caches for its like."""
    with (
        common.camera_showing(clip) as camera,
        running(*peer_command(), "live", env=camera) as peer,
        running(*COMMAND, "serve", "--port", PORT, "--preset", preset, env=camera) as tracker,
        subscriber(PORT),
    ):
        time.sleep(WARM_UP_S)
        return common.shares_of_a_core([peer, tracker], WATCH_S)


def peer_loop_s(peer: subprocess.Popen[str], path: Path) -> float:
    print(path, file=peer.stdin, flush=True)
    if not (answer := peer.stdout and peer.stdout.readline()):
        raise SystemExit(f"MediaPipe failed; to see why, run: {' '.join(peer_command())} frames")
    return float(answer)


def own_loop_s(preset: Preset, server: Server, path: Path) -> float:
    """CPU time from a frame to its published sample."""
    frames = np.load(path)
    tracker = tracker_for(preset)
    began_s = time.process_time()
    for index, frame in enumerate(frames):
        server.publish(tracker.process(frame, index / 30).messages())
        server.answer(lambda _: None, Status)
    return (time.process_time() - began_s) / len(frames)


def loop_costs_ms(clip: str, folder: Path) -> np.ndarray:
    """Of a frame, for MediaPipe and each preset. They take turns."""
    path = folder / "frames.npy"
    np.save(path, np.array(list(clip_frames(clip, FRAMES))))
    with Server(Config(bus=BusConfig(PORT))) as server, subscriber(PORT), running(*peer_command(), "frames") as peer:
        timers = [partial(peer_loop_s, peer), *(partial(own_loop_s, preset, server) for preset in get_args(Preset))]
        return np.asarray(1000 * np.min([[timer(path) for timer in timers] for _ in range(ROUNDS)], axis=0))


def table(title: str, presets: tuple[str, ...], costs: list[np.ndarray]) -> None:
    row(title, "MediaPipe", *(f"{preset} (ratio)" for preset in presets))
    for name, (theirs, *ours) in zip([*CLIPS, "all"], [*costs, np.mean(costs, axis=0)], strict=True):
        row(name, theirs, *(f"{cost:.3g} ({cost / theirs:.2f})" for cost in ours))


def resolutions() -> None:
    for size in (854, 480), (1920, 1080), (3840, 2160):
        tracker = tracker_for("default")
        spent_s = []
        for index, frame in enumerate(clip_frames("looking-around.mp4", 150, size)):
            began_s = time.perf_counter()
            tracker.process(frame, index / 30)
            spent_s.append(time.perf_counter() - began_s)
        row(f"{size[1]}p, ms: first lock, then a frame", 1000 * spent_s[0], 1000 * np.mean(spent_s[1:]))


if __name__ == "__main__":
    with common.scratch() as folder:
        for preset in LIVE_PRESETS:
            table("live, % of a core", (preset,), [live_shares(preset, clip) for clip in CLIPS])
        table("tight loop, CPU ms", get_args(Preset), [loop_costs_ms(clip, folder) for clip in CLIPS])
    resolutions()
