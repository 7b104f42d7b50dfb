import json
import subprocess
import sys

import pytest

from gazeinput import Client
from gazeinput.players.profiles import ProfileStore
from gazeinput.pygame.drawing import BAD, GOOD, PANEL
from tests.helpers import ROOT, screenshot, until

MIDNIGHT_BLUE = (25, 25, 112)


def test_the_point_lands_where_the_mouse_would_in_every_window_mode(x_server, spawn):
    probe = spawn(ROOT / "tests/window_probe.py", command=[sys.executable])
    printed, errors = probe.communicate(timeout=90)
    results = [json.loads(line) for line in printed.splitlines()]
    assert (probe.returncode, len(results)) == (0, 9), errors
    for mode, point, mouse in results:
        assert point == pytest.approx(mouse, abs=1.5), mode


@pytest.fixture
def readme_game(x_server, cameras, spawn, home, port):
    """Starts the README's snippet, as pasted."""
    snippet = (ROOT / "README.md").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]
    (home / "config.toml").write_text(f"bus.port = {port}")
    return lambda: spawn("-c", snippet, command=[sys.executable])


def shows(colour):
    return (screenshot() == colour).all(axis=2).sum() > 200


def test_the_readme_s_game_says_that_there_is_no_camera(readme_game):
    readme_game()
    until(lambda: shows(MIDNIGHT_BLUE) and shows(BAD))


def test_the_readme_s_game_leads_a_new_player_through_calibration(readme_game, cameras, webcam, port):
    cameras.plug(0, "Desk", webcam)
    game = readme_game()
    with Client(port) as client:
        until(lambda: client.status.is_calibrating and client.status.calibration.target, 30)
        until(lambda: shows(GOOD) and not shows(MIDNIGHT_BLUE))  # the dot, on a screen of its own
    subprocess.run(["xdotool", "key", "Escape"], check=True)
    until(lambda: shows(MIDNIGHT_BLUE))
    assert game.poll() is None


def test_an_opengl_game_calibrates_in_another_window(x_server, cameras, webcam, spawn, port):
    cameras.plug(0, "Desk", webcam)
    game = (
        "import pygame\nfrom gazeinput.pygame import *\n"
        "pygame.init(); surface = pygame.display.set_mode((640, 480), pygame.OPENGL)\n"
        f"gaze = GazeInput(port={port}); screen = CalibrationScreen(gaze, 'lens')\n"
        "while gaze.update(pygame.event.get()) or not screen.update(): screen.draw(surface); pygame.time.wait(20)\n"
        "print(screen.succeeded, screen.message)"
    )
    process = spawn("-c", game, command=[sys.executable])
    until(lambda: shows(PANEL))
    assert process.communicate(timeout=60)[0].startswith("True Done")
    assert ProfileStore().names() == ["default"]
