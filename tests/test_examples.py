import runpy
import sys

import pygame
import pytest

import gazeinput.pygame
from gazeinput import Client
from gazeinput.pygame import GazeInput, Script
from tests.helpers import ROOT, hold, lines_of, until

EXAMPLES = ROOT / "examples"
GOLD = pygame.Color("gold")


@pytest.fixture
def play(display, monkeypatch):
    """Runs a pygame example with a script as its source, and gives its last picture."""

    def run(name, script):
        class Scripted(GazeInput):
            def __init__(self, *args, **options):
                super().__init__(*args, **options, source=script)

            def update(self, *args):
                super().update(*args)
                if script.finished:
                    pygame.event.post(pygame.event.Event(pygame.QUIT))

        monkeypatch.setattr(gazeinput.pygame, "GazeInput", Scripted)
        return runpy.run_path(str(EXAMPLES / name))["screen"]

    return run


def test_five_lines(play):
    assert play("five_lines.py", Script().wink("left", 0.3, at=(0.5, 0.5))).get_at((480 + 118, 270)) == GOLD


def test_calibrate_in_game(play):
    script = Script(10).look(0.5, 0.5, 3)
    script.status = type(script.status)(state="tracking", calibrated=False)
    play("calibrate_in_game.py", script)
    assert script.commands[0].step == "quick"


def test_dwell_menu(play, capsys):
    play("dwell_menu.py", Script(10).look(0.9, 0.4, 1.5))
    assert capsys.readouterr().out == "door 3\n"


def test_action_events(play, capsys):
    play("action_events.py", Script(20).wink("left", 0.3).look(0, 0, 0.2).wink("right", 0.3).look(0, 0, 0.3))
    assert "reload pressed" in capsys.readouterr().out


def test_aim_and_view(play):
    assert play("aim_and_view.py", Script().look(0.25, 0.2, 0.1)).get_at((240 + 10, 108)) == GOLD


def test_scripted_player(spawn):
    printed = spawn(EXAMPLES / "scripted_player.py", command=[sys.executable]).communicate()[0]
    assert printed.endswith("scope opened at (200.0, 300.0)\nscope closed: head_turned\n")


def test_push_frames(spawn, face_video):
    printed = spawn(EXAMPLES / "push_frames.py", face_video, command=[sys.executable]).communicate()[0]
    assert printed.count("Point(") == 60


@pytest.mark.parametrize("name", ["listen.py", "listen_asyncio.py"])
def test_listeners(spawn, home, port, name):
    (home / "config.toml").write_text(f"[bus]\nport = {port}\n")
    spawn("serve", "--source", "mouse")
    printed = lines_of(spawn(EXAMPLES / name, command=[sys.executable]).stdout)
    with Client() as client:
        hold(client, lambda _: printed, left_shut=True)
    assert until(lambda: printed)[0].startswith("wink_left start")
