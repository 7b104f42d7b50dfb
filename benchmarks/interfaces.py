"""Time every way in: the live process, the bus, the adapter, the demo and the commands.

It presses keys, so run it on a screen of its own: xvfb-run python -m benchmarks.interfaces
"""

import itertools
import os
import queue
import select
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pygame
import zmq

from benchmarks.common import COMMAND, PORT, camera_showing, row, running, scratch, seconds_of, shares_of_a_core
from benchmarks.data import DATA
from demo_game.game import FPS, Game
from demo_game.menus import start
from demo_game.play import Play
from demo_game.stage import BINDINGS
from gazeinput import Client, Sample, Status, commands
from gazeinput.bus import sockets
from gazeinput.bus.connection import Subscription
from gazeinput.bus.osc import datagram
from gazeinput.bus.server import Server
from gazeinput.calibration.labels import read_labels
from gazeinput.capture.files import read_still
from gazeinput.cli import LIBRARY_SETTINGS
from gazeinput.config import BusConfig, Config, load_config
from gazeinput.events import encode
from gazeinput.pygame import GazeInput
from gazeinput.tracker import Tracker

WATCH_S = 20
STALL_S = 60
TRACKER = (*COMMAND, "serve", "--port", PORT)
SIZE = (1920, 1080)
Camera = dict[str, str]
ECHO = "import zmq; s = zmq.Context().socket(zmq.REP); s.bind('tcp://127.0.0.1:%d')\nwhile 1: s.send(s.recv())"


def percentiles_ms(title: str, seconds: list[float]) -> None:
    row(f"{title}, ms: median, 99th percentile", *np.percentile(seconds, [50, 99]) * 1000)


def await_port() -> None:
    while not sockets.is_listening(PORT):
        time.sleep(0.01)


def load(camera: Camera, title: str) -> None:
    with running(*TRACKER, env=camera) as process, Client(PORT):
        time.sleep(4)
        (share,) = shares_of_a_core([process], WATCH_S)
        resident = [part.rss for part in psutil.Process(process.pid).memory_maps() if "film" not in part.path]
        row(f"live, {title}: % of a core, MB without the fake camera's film", share, sum(resident) / 1e6)


def latency(camera: Camera) -> None:
    delays: dict[str, list[float]] = {"ZeroMQ": [], "OSC": []}
    with socket.socket(type=socket.SOCK_DGRAM) as udp, running(*TRACKER, "--osc", PORT + 2, env=camera):
        udp.bind((sockets.LOOPBACK, PORT + 2))
        await_port()
        with closing(Subscription(PORT)) as subscription:
            while len(delays["OSC"]) < 30 * WATCH_S:
                if isinstance(sample := subscription.receive(1000), Sample) and sample.head and sample.captured_s:
                    delays["ZeroMQ"].append(time.perf_counter() - sample.captured_s)
                    last = datagram("/gazeinput/frame", sample.frame)  # the last of the sample's messages
                    while select.select([udp], [], [], 0.02)[0] and udp.recv(256) != last:
                        pass
                    delays["OSC"].append(time.perf_counter() - sample.captured_s)
    for name, values in delays.items():
        percentiles_ms(f"from a frame's arrival to a subscriber, {name}", values[30:])


def bare_round() -> None:
    rounds = []
    with running(sys.executable, "-c", ECHO % PORT):
        await_port()
        with sockets.connect(zmq.REQ, PORT) as asker:
            for _ in range(200):
                time.sleep(0.01)
                began_s = time.perf_counter()
                asker.send(encode(Sample()))
                asker.recv()
                rounds.append(time.perf_counter() - began_s)
    percentiles_ms("a bare ZeroMQ round between two processes", rounds[5:])


def start_up() -> None:
    seconds = []
    for _ in range(5):
        with Client(PORT) as client:
            began_s = time.perf_counter()
            with running(*COMMAND, "serve", "--source", DATA / "clips/talking.mp4", "--port", PORT):
                next(sample for sample, _ in client if sample.active)
                seconds.append(time.perf_counter() - began_s)
    row("from starting `serve` to its first sample, s", np.median(seconds))


def game(camera: Camera) -> None:
    pygame.init()
    surface = pygame.display.set_mode(SIZE)
    clock = pygame.time.Clock()
    with running(*TRACKER, env=camera) as process:
        with Client(PORT) as client:
            client.request(commands.GetStatus(), 10)
        with GazeInput(BINDINGS, port=PORT) as gaze:
            spent = []
            for pause_s in [1 / FPS] * 600 + [STALL_S] + [1 / FPS] * 60:
                time.sleep(pause_s)
                began_s = time.perf_counter()
                gaze.update()
                spent.append(time.perf_counter() - began_s)
            percentiles_ms("update()", spent[:600])
            row(
                "update() after a minute's stall, ms: the first, the median",
                1000 * spent[600],
                1000 * np.median(spent[600:]),
            )
            demo = Game(gaze, SIZE)
            demo.stage.file.saved.taught = True
            demo.screen = start(demo.stage)
            work = []
            began_s = time.perf_counter()
            for frame in range(900):
                frame_s = time.perf_counter()
                demo.update(pygame.event.get())
                if isinstance(demo.screen, Play) and frame % 120 < 60:
                    finder = demo.screen.viewfinder
                    finder.eyes = finder.eyes._replace(scope=pygame.Vector2(SIZE) / 2)
                demo.draw(surface)
                pygame.display.flip()
                work.append(time.perf_counter() - frame_s)
                clock.tick(FPS)
            row("the demo beside the tracker, fps", 900 / (time.perf_counter() - began_s))
            percentiles_ms("the demo's work in a frame", work)
            process.kill()
            began_s = time.perf_counter()
            while gaze.sample.reason != "no_tracker":
                time.sleep(0.001)
                gaze.update()
            row("from a kill of the tracker to release, ms", 1000 * (time.perf_counter() - began_s))


def control(camera: Camera, control_map: str) -> None:
    """Awake, with a face that moves, on an X server."""
    with running(*TRACKER, env=camera), running(*COMMAND, "control", control_map, "--port", PORT) as process:
        time.sleep(3)
        subprocess.run(["xdotool", "key", "ctrl+alt+g"], check=True)
        time.sleep(1)
        row(f"control {control_map}: % of a core", *shares_of_a_core([process], WATCH_S))


def control_delays() -> None:
    """This process is the tracker, and hears the keys from the X server."""
    from pynput import keyboard  # noqa: PLC0415 - it needs the display

    moved: queue.SimpleQueue[float] = queue.SimpleQueue()
    delays = []
    frames = itertools.count()

    def hear(key: object) -> None:
        if key == keyboard.Key.left:
            moved.put(time.perf_counter())

    def publish(seconds: float, winks: int, held: bool) -> None:
        for _ in range(round(30 * seconds)):
            time.sleep(1 / 30)
            server.answer(lambda _: None, Status)
            sample = Sample(
                time_s=next(frames) / 30, active=True, held=("wink_left",) * held, counts={"wink_left": winks}
            )
            sent_s.append(time.perf_counter())
            server.publish([sample])

    sent_s: list[float] = []
    with (
        Server(Config(bus=BusConfig(PORT))) as server,
        running(*COMMAND, "control", "gestures-only", "--port", PORT) as process,
        keyboard.Listener(on_press=hear, on_release=hear),
    ):
        publish(3, 0, held=False)
        subprocess.run(["xdotool", "key", "ctrl+alt+g"], check=True)
        for count in range(1, 61):
            publish(0.2, count - 1, held=False)
            while not moved.empty():
                moved.get()
            publish(1 / 30, count, held=True)
            delays.append(moved.get(timeout=1) - sent_s[-1])
        percentiles_ms("control: from a gesture's publication to the key", delays)
        killed_s = time.perf_counter()
        process.kill()
        row("control: from killing it to the key's release, ms", 1000 * (moved.get(timeout=1) - killed_s))


def command_line(folder: Path) -> None:
    row("command", "small, s", "ten times as large, s")
    row(
        "analyze: 480 and 4,800 frames",
        *(seconds_of("analyze", clip) for clip in (_first_frames(folder, 480), DATA / "clips/talking.mp4")),
    )
    header, *lines = (DATA / "gaze/tablet/test.csv").read_text().splitlines()
    calibrating = []
    replaying = []
    for times in 1, 10:
        (labels := folder / "labels.csv").write_text(
            "\n".join([header, *(f"{DATA}/gaze/tablet/{line}" for line in lines[:: 10 // times])])
        )
        calibrating.append(seconds_of("calibrate", "--from", labels, "--out", folder / "profile.json"))
        samples = (encode(Sample(frame=i, time_s=i / 30)) + b"\n" for i in range(10000 * times))
        (recording := folder / "events.jsonl").write_bytes(b"".join(samples))
        replaying.append(seconds_of("replay", recording, "--speed", 1e9, "--port", PORT))
    row("calibrate --from: 20 and 200 stills", *calibrating)
    row("replay: 10,000 and 100,000 samples", *replaying)


def hints() -> None:
    """Through the Python interface. A live tracker holds up its frames for as long."""
    tablet = DATA / "gaze/tablet"
    tracker = Tracker(load_config(tablet / "setup.toml"))
    paths = {target: path for path, target in read_labels(tablet / "test.csv") if target}  # a repeat would be dropped
    looks = [(target, read_still(path)) for target, path in paths.items()]
    frames = itertools.count()
    spent_s = []
    for target, image in looks * 10:
        for _ in range(15):
            tracker.process(image, next(frames) / 30)
        began_s = time.perf_counter()
        if tracker.hint(target):
            spent_s.append(time.perf_counter() - began_s)
    for count in len(spent_s) // 10, len(spent_s):
        percentiles_ms(f"a hint, over the first {count}", spent_s[:count])


def _first_frames(folder: Path, count: int) -> Path:
    clip = folder / "short.mp4"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", DATA / "clips/talking.mp4", "-frames", str(count), "-c", "copy", clip],
        check=True,
    )
    return clip


if __name__ == "__main__":
    os.environ |= LIBRARY_SETTINGS | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    with scratch() as folder:
        with camera_showing("dim.mp4") as player:
            load(player, "player")
            latency(player)
            game(player)
            for name in "gestures-only", "point-and-click", "first-person":
                control(player, name)
        for title, count in ("nobody, in a still picture", 3), ("nobody, in a picture that changes", 300):
            with camera_showing("empty.mp4", count) as nobody:
                load(nobody, title)
        bare_round()
        start_up()
        command_line(folder)
        hints()
        control_delays()
