import os
import subprocess

import cv2
import hypothesis
import numpy as np
import pytest
import skimage.data

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import pygame

from tests.helpers import COMMAND, free_port, write_video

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
    return free_port()


@pytest.fixture(scope="session")
def face():
    """A real face, as BGR: NASA's public-domain photo of Eileen Collins."""
    return cv2.resize(np.ascontiguousarray(skimage.data.astronaut()[:240, 70:390, ::-1]), (640, 480))


@pytest.fixture(scope="session")
def face_video(face, tmp_path_factory):
    """Two seconds of that face, drifting right."""
    return write_video(tmp_path_factory.mktemp("video") / "face.avi", [np.roll(face, i // 2, 1) for i in range(60)])


@pytest.fixture
def spawn():
    """Starts processes, and kills what is left of them afterwards."""
    started = []

    def start(*args, command=COMMAND, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        started.append(subprocess.Popen([*command, *map(str, args)], **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def display(monkeypatch):
    """A window that has the focus, which SDL's dummy driver does not always give."""
    pygame.init()
    monkeypatch.setattr(pygame.key, "get_focused", lambda: True)
    yield pygame.display.set_mode((1280, 720))
    pygame.quit()
