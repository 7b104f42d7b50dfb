import json
import os
import random
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
import psutil
import pytest
from PIL import ImageGrab
from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer

from benchmarks.data import DATA
from gazeinput import commands

ROOT = Path(__file__).parent.parent
CLIPS = DATA / "clips"
COMMAND = (sys.executable, "-m", "gazeinput")
PROGRAM = Path(sys.executable).with_name("gazeinput")
GODOT = shutil.which(os.environ.get("GODOT", "godot"))
needs_data = pytest.mark.skipif(not CLIPS.exists(), reason="the development set is not here: see docs/data.md")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or devices")


def run(*args, timeout=120, **options):
    return subprocess.run(
        [*COMMAND, *map(str, args)], capture_output=True, encoding="utf-8", timeout=timeout, check=False, **options
    )


def analyze(*args):
    done = run("analyze", *args)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_refused(done, *words):
    """A non-zero exit, and one line that names the cause."""
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert all(str(word) in done.stderr for word in words), done.stderr


def until(condition, timeout_s=20):
    """The condition's first true value."""
    end_s = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < end_s, "it never happened"
        time.sleep(0.005)
    return value


def stays(condition, seconds):
    end_s = time.monotonic() + seconds
    while time.monotonic() < end_s:
        assert condition()
        time.sleep(0.005)


def hold(client, check, **eyes):
    """Keep a mouse tracker's eyes like this, until the client's sample passes the check."""
    until(lambda: client.request(commands.StandIn(**eyes), 20) and check(client.sample))


def kill(process):
    """With its children, and waits: on Windows, a venv's python.exe only starts the real one."""
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children() if sys.platform == "win32" else []
        for child in children:
            if child.cmdline()[1:] == list(map(str, process.args[1:])):
                child.kill()
                child.wait()
    process.kill()
    process.wait()


def screenshot():
    """Of the X server, as RGB."""
    return np.array(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]))


def free_port():
    """The first of three in a row, below the range that the system hands out by itself."""
    while True:
        port = random.SystemRandom().randrange(20000, 30000)
        try:
            with ExitStack() as stack:
                for offset in range(3):
                    for kind in socket.SOCK_STREAM, socket.SOCK_DGRAM:
                        stack.enter_context(socket.socket(type=kind)).bind(("127.0.0.1", port + offset))
        except OSError:
            continue
        return port


def write_video(path, frames, fps=30):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def trackers_on(port):
    """Those that games have started. On Windows, a venv's python.exe is a launcher, whose child is the tracker."""
    found = [
        process
        for process in psutil.process_iter(["cmdline", "ppid"])
        if {"serve", f"--port={port}"} <= set(process.info["cmdline"] or ())
    ]
    return [process for process in found if process.pid not in {other.info["ppid"] for other in found}]


@contextmanager
def osc_receiver(port):
    """Yields the list into which python-osc's server puts (address, *values)."""
    received, dispatcher = [], Dispatcher()
    dispatcher.set_default_handler(lambda *message: received.append(message))
    with BlockingOSCUDPServer(("127.0.0.1", port), dispatcher) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield received
        finally:
            server.shutdown()


def lines_of(stream):
    """A list that a thread fills with the stream's lines."""
    lines = []
    threading.Thread(target=lambda: lines.extend(line.strip() for line in stream), daemon=True).start()
    return lines
