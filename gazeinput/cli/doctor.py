"""`gazeinput doctor`: what works, and what to do about what does not."""

import time
from argparse import Namespace
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gazeinput.bus.client import Client
from gazeinput.bus.commands import GetStatus
from gazeinput.bus.server import Server
from gazeinput.capture.camera import Camera, camera_names
from gazeinput.capture.playback import Playback
from gazeinput.cli.arguments import live_config
from gazeinput.config import MOUSE, Config, config_folder
from gazeinput.errors import GazeInputError
from gazeinput.events import ADVICE
from gazeinput.live.display import Display
from gazeinput.players.profiles import ProfileStore
from gazeinput.tracker import Tracker

WATCH_S, ANSWER_S = 3.0, 0.3
GOOD_FPS, GOOD_BRIGHTNESS = 20, 50


class Finding(NamedTuple):
    topic: str
    fact: str
    remedy: str = ""  # empty when all is well


def doctor(args: Namespace) -> int:
    config, troubles = live_config(args), 0
    for topic, fact, remedy in _findings(config):
        print(f"{'FIX' if remedy else 'ok':<4}{topic:<9}{fact}" + (remedy and f"\n{'':13}{remedy}"))
        troubles += bool(remedy)
    return min(troubles, 1)


def _findings(config: Config) -> Iterator[Finding]:
    setup = Display(config).setup()
    size = f"{setup.screen.width_cm:.0f} x {setup.screen.height_cm:.0f} cm"
    where = config_folder() / "config.toml"
    remedy = f"Run `gazeinput calibrate --step 9`, or set width_cm and height_cm under [screen] in {where}"
    yield Finding("screen", size) if setup.size_known else Finding("screen", f"size unknown, taken as {size}", remedy)
    yield _profile(config.tracker.profile)
    running = yield from _ports(config)
    names = camera_names()
    listed = ", ".join(f"{index}: {name}" for index, name in names.items())
    yield Finding("cameras", listed or "none found", "" if names else "Plug one in, or play with --source mouse")
    try:
        tracker = Tracker(config)
    except GazeInputError as error:
        yield Finding("models", str(error), "Install gazeinput again")
        return
    yield Finding("models", "all three load")
    if not running and config.tracker.source != MOUSE:
        yield from _picture(config, tracker)


def _profile(name: str) -> Finding:
    try:
        profile = ProfileStore().load(name)
    except GazeInputError as error:
        return Finding(
            "profile", str(error), "Use another with --player, or remove it with `gazeinput profiles delete`"
        )
    if any(map(profile.knows, profile.calibrations)):
        return Finding("profile", f"{name} is calibrated")
    lack = "was calibrated with an earlier eye network" if profile.calibrations else "is not calibrated"
    return Finding("profile", f"{name} {lack}", "Run `gazeinput calibrate`")


def _ports(config: Config) -> Generator[Finding, None, bool]:
    """Returns whether a tracker is running, and so has the camera."""
    port = config.bus.port
    try:
        with Server(config):
            yield Finding("ports", f"{port} and {port + 1} are free")
    except GazeInputError as refusal:
        try:
            with Client(port) as client:
                status = client.request(GetStatus(), ANSWER_S)
        except GazeInputError:
            yield Finding("ports", str(refusal), "Close the program that has it, or set port under [bus]")
        else:
            yield Finding(
                "ports", f"a tracker is on {port}: {status.state}, {status.source}, {status.fps} fps", status.message
            )
            return True
    return False


def _picture(config: Config, tracker: Tracker) -> Iterator[Finding]:
    index, levels, reasons = config.tracker.camera_index, [], Counter[str | None]()
    with closing(Playback(Path(str(config.tracker.source))) if index is None else Camera(index)) as source:
        end_s, times = time.monotonic() + WATCH_S, []
        while time.monotonic() < end_s and (source.fault or ("starting",))[0] == "starting":
            if frame := source.read(0.1):
                reasons[tracker.process(frame.image, frame.time_s).sample.reason] += 1
                levels.append(frame.image[::8, ::8].mean())
                times.append(frame.arrived_s)
                size = f"{frame.image.shape[1]}x{frame.image.shape[0]}"
        if len(times) < 2:
            yield Finding("camera", "no frames", source.fault[1] if source.fault else "Try another with --source")
            return
    fps, level, reason = (len(times) - 1) / (times[-1] - times[0]), np.median(levels), reasons.most_common(1)[0][0]
    slow = "Add light: webcams slow down in the dark. Try another USB port" if fps < GOOD_FPS else ""
    yield Finding("camera", f"{source.name}, {size}, {fps:.0f} fps", slow)
    yield Finding("light", f"{level:.0f} of 255", ADVICE["too_dark"] if level < GOOD_BRIGHTNESS else "")
    yield Finding(
        "face", f"gaze was active on {reasons[None] / len(times):.0%} of frames", ADVICE[reason] if reason else ""
    )
