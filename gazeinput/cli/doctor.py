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
from gazeinput.bus.sockets import control_port
from gazeinput.capture.camera import Camera
from gazeinput.capture.devices import Mode, list_cameras
from gazeinput.capture.names import CameraInfo, matching
from gazeinput.capture.playback import Playback
from gazeinput.capture.source import Source
from gazeinput.cli.arguments import live_config
from gazeinput.config import Config, config_folder
from gazeinput.errors import GazeInputError
from gazeinput.events import ADVICE, Sample
from gazeinput.live.monitors import MonitorChoice
from gazeinput.players.profiles import ProfileStore
from gazeinput.tracker import Tracker
from gazeinput.vision.pixels import grey

WATCH_S = 3.0
PATIENCE_S = 30.0
ANSWER_S = 1.0
GOOD_FPS = 20
GOOD_BRIGHTNESS = 50
VGA_PX = 640
VGA_REACH_CM = 80
AUTO_FRAMING = "turn off auto-framing (Center Stage, Windows Studio Effects, RightSight): it undoes a calibration"


class Finding(NamedTuple):
    topic: str
    fact: str
    remedy: str = ""  # empty when all is well


class _Shot(NamedTuple):
    source: str
    shape: tuple[int, ...]
    arrived_s: float
    brightness: float
    sample: Sample


def doctor(args: Namespace) -> int:
    config = live_config(args)
    troubles = 0
    for topic, fact, remedy in _findings(config):
        print(f"{'FIX' if remedy else 'ok':<4}{topic:<9}{fact}" + (remedy and f"\n{'':13}{remedy}"))
        troubles += bool(remedy)
    return min(troubles, 1)


def _findings(config: Config) -> Iterator[Finding]:
    setup = MonitorChoice(config).setup()
    size = f"{setup.screen.width_cm:.0f} x {setup.screen.height_cm:.0f} cm"
    where = config_folder() / "config.toml"
    remedy = f"Run `gazeinput calibrate --step 9`, or set width_cm and height_cm under [screen] in {where}"
    yield Finding("screen", size) if setup.size_known else Finding("screen", f"size unknown, taken as {size}", remedy)
    yield _profile(config.tracker.profile)
    running = yield from _ports(config)
    cameras = list_cameras()
    listed = ", ".join(f"{camera.index}: {camera.label}" for camera in cameras)
    yield Finding("cameras", listed or "none found", "" if cameras else "Plug one in, or play with --source mouse")
    try:
        tracker = Tracker(config)
    except GazeInputError as error:
        yield Finding("models", str(error), "Install gazeinput again")
        return
    yield Finding("models", "all load")
    if cameras:
        yield Finding("framing", AUTO_FRAMING)
    if not running and config.tracker.source_kind != "mouse":
        yield from _pictures(config, tracker, cameras)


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
            yield Finding("ports", f"{port} and {control_port(port)} are free")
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


def _pictures(config: Config, tracker: Tracker, cameras: list[CameraInfo]) -> Iterator[Finding]:
    wanted = str(config.tracker.source)
    if config.tracker.source_kind == "video":
        yield from _picture(Playback(Path(wanted)), tracker)
        return
    camera = Camera(wanted, Mode.of(config))
    findings = list(_picture(camera, tracker))
    yield from findings
    if any(finding.remedy for finding in findings):
        others = [other for other in cameras if other not in matching(camera.camera, cameras)]
        for other in others:
            candidate = Camera(other.label, Mode.of(config))
            if not any(finding.remedy for finding in _picture(candidate, tracker, choosing=False)):
                yield Finding("camera", f"{other.label} would do", f'Use it with --source "{other.label}"')
                break


def _picture(source: Source, tracker: Tracker, choosing: bool = True) -> Iterator[Finding]:
    if len(shots := _watch(source, tracker, choosing)) < 2:
        yield Finding("camera", "no frames", source.fault[1] if source.fault else "Try another with --source")
        return
    height, width = shots[-1].shape[:2]
    fps = (len(shots) - 1) / (shots[-1].arrived_s - shots[0].arrived_s)
    slow = "Add light: webcams slow down in the dark. Try another USB port" if fps < GOOD_FPS else ""
    yield Finding("camera", f"{shots[-1].source}, {width}x{height}, {fps:.0f} fps", slow)
    level = np.median([shot.brightness for shot in shots])
    yield Finding("light", f"{level:.0f} of 255", ADVICE["too_dark"] if level < GOOD_BRIGHTNESS else "")
    reasons = Counter(shot.sample.reason for shot in shots)
    reason = reasons.most_common(1)[0][0]
    active = f"gaze was active on {reasons[None] / len(shots):.0%} of frames"
    yield Finding("face", active, ADVICE[reason] if reason else "")
    distances_cm = [shot.sample.head.z_cm for shot in shots if shot.sample.head]
    if source.camera and distances_cm and width <= VGA_PX and (distance_cm := np.median(distances_cm)) > VGA_REACH_CM:
        remedy = "Sit closer, or set size_px = [1280, 720] under [camera] and calibrate again"
        yield Finding("distance", f"about {distance_cm:.0f} cm", remedy)


def _watch(source: Source, tracker: Tracker, choosing: bool) -> list[_Shot]:
    """A few seconds of the camera that the tracker would take, however long that needs to start."""
    shots: list[_Shot] = []
    end_s = time.monotonic() + PATIENCE_S
    with closing(source):
        source.turn(True)
        while time.monotonic() < end_s and (source.fault is None or source.fault[0] == "starting"):
            if not (frame := source.read(0.1)):
                continue
            if not shots or shots[-1].source != source.name:
                shots = []
                tracker.interrupt("no_camera", 0)
            sample = tracker.process(frame.image, frame.time_s, frame.pixels).sample
            brightness = grey(frame.image)[::8, ::8].mean()
            shots.append(_Shot(source.name, frame.image.shape, frame.arrived_s, brightness, sample))
            if sample.head and choosing:
                source.note_face()
            if frame.arrived_s - shots[0].arrived_s > WATCH_S:
                break
    return shots
