import os
import shutil
import subprocess
from contextlib import suppress

import cv2
import hypothesis
import numpy as np
import psutil
import pytest
import skimage.data

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import pygame

from tests import fake_cameras
from tests.helpers import COMMAND, free_port, kill, trackers_on, write_video

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A config folder of the test's own."""
    monkeypatch.setenv("GAZEINPUT_HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def port():
    """The trackers that games have started on it are ended afterwards."""
    yield (port := free_port())
    for tracker in trackers_on(port):
        with suppress(psutil.NoSuchProcess):
            tracker.kill()


@pytest.fixture(scope="session")
def face():
    """A real face, as BGR: NASA's public-domain photo of Eileen Collins."""
    return cv2.resize(np.ascontiguousarray(skimage.data.astronaut()[:240, 70:390, ::-1]), (640, 480))


@pytest.fixture(scope="session")
def winking_face(face):
    """The same, with a shut lid painted over the left eye."""
    x, y = 352, 207
    lid = cv2.GaussianBlur(cv2.ellipse(np.zeros(face.shape[:2], "f4"), (x, y), (22, 10), 0, 0, 360, 1, -1), (0, 0), 1.5)
    skin = 0.85 * face[y + 16 : y + 22, x - 6 : x + 6].mean(axis=(0, 1))
    painted = (face + lid[..., None] * (skin - face)).astype("u1")
    return cv2.ellipse(painted, (x, y), (18, 5), 4, 0, 180, (40, 50, 70), 2, cv2.LINE_AA)


@pytest.fixture(scope="session")
def face_video(face, tmp_path_factory):
    """Two seconds of that face, drifting right."""
    return write_video(tmp_path_factory.mktemp("video") / "face.avi", [np.roll(face, i // 2, 1) for i in range(60)])


@pytest.fixture(scope="session")
def fakecam_library(tmp_path_factory):
    if not fake_cameras.AVAILABLE:
        pytest.skip("fake cameras need Linux and a C compiler")
    return fake_cameras.build_library(tmp_path_factory.mktemp("fakecam"))


@pytest.fixture
def cameras(fakecam_library, tmp_path, monkeypatch):
    """The only cameras that child processes see. None is plugged in yet."""
    fakes = fake_cameras.FakeCameras(tmp_path / "cameras", fakecam_library)
    for name, value in fakes.environment.items():
        monkeypatch.setenv(name, value)
    return fakes


@pytest.fixture
def webcam(cameras, face):
    """A camera's mode that shows the face."""
    return cameras.mode(fake_cameras.with_noise(face))


@pytest.fixture
def winking_webcam(cameras, face, winking_face):
    """One in which it winks for 0.8 s in every 2.4 s."""
    return cameras.mode(fake_cameras.with_noise(face, 48) + fake_cameras.with_noise(winking_face, 24), "MJPG")


@pytest.fixture
def spawn():
    """Starts processes, and kills what is left of them afterwards."""
    started = []

    def start(*args, command=COMMAND, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        started.append(subprocess.Popen([*command, *map(str, args)], **options))
        return started[-1]

    yield start
    for process in started:
        kill(process)
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                stream.close()


@pytest.fixture
def x_server(spawn, monkeypatch):
    """A screen of 1600 x 900 with a window manager, for child processes."""
    if not all(map(shutil.which, ("Xvfb", "xdotool", "openbox"))):
        pytest.skip("needs Xvfb, xdotool and openbox")
    number = spawn("-displayfd", 1, "-screen", 0, "1600x900x24", "-noreset", command=["Xvfb"]).stdout.readline()
    monkeypatch.setenv("DISPLAY", f":{number.strip()}")
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    spawn("--startup", "echo ready", command=["openbox"]).stdout.readline()


@pytest.fixture
def display(monkeypatch):
    """A window that has the focus, which SDL's dummy driver does not always give."""
    pygame.init()
    monkeypatch.setattr(pygame.key, "get_focused", lambda: True)
    yield pygame.display.set_mode((1280, 720))
    pygame.quit()
