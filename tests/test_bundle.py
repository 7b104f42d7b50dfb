"""The tracker for players with no Python. It needs PyInstaller, and pip must reach an index."""

import importlib.util
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
from pythonosc.osc_message import OscMessage

from gazeinput import Client
from gazeinput.players.profiles import ProfileStore
from tests.helpers import assert_refused, kill, run, trackers_on, until, write_video

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("PyInstaller"), reason="needs PyInstaller")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game") / "gazeinput tracker é"
    done = run("bundle", folder, timeout=900)
    assert done.returncode == 0, done.stderr
    assert sum(path.lstat().st_size for path in folder.rglob("*")) < 200e6
    if (runtime := Path(sys.base_prefix, "ucrtbase.dll")).exists():  # Windows has it; Wine's own lacks parts
        shutil.copy(runtime, folder)
    return folder / ("gazeinput.exe" if sys.platform == "win32" else "gazeinput")


@pytest.fixture(autouse=True)
def no_python(program, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PATH", os.environ.get("SYSTEMROOT", "/nowhere"))


def test_a_folder_that_exists_is_left_alone(program):
    assert_refused(run("bundle", program.parent), "exists")


def test_doctor_works(program, face_video, port, tmp_path):
    command = [program, "doctor", f"--source={face_video}", f"--port={port}", f"--log={tmp_path / 'log'}"]
    report = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert "gaze was active on 100%" in report.stdout, report.stderr


def test_calibrate_starts_its_own_tracker_and_saves(program, face, port, tmp_path):
    video = write_video(tmp_path / "still.avi", [cv2.add(face, (i % 2,) * 3) for i in range(600)])
    command = [program, "calibrate", "--step=lens", f"--source={video}", "--player=Bo", f"--port={port}"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=120)
    assert (done.returncode, ProfileStore().names()) == (0, ["Bo"]), done.stderr


def test_it_serves_a_game_over_osc_and_exits_with_it(program, face_video, spawn, port):
    command = [
        str(program),
        "serve",
        "--for-game",
        f"--port={port}",
        f"--osc={port + 2}",
        f"--source={face_video}",
        "--loop",
    ]
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", port + 2))
        udp.settimeout(30)
        game = spawn("-c", f"import subprocess; subprocess.run({command!a})", command=[sys.executable])
        until(lambda: OscMessage(udp.recv(1024)).address == "/gazeinput/point", 30)
    with Client(port) as client:
        until(lambda: client.sample.active)
    kill(game)
    until(lambda: not trackers_on(port))
