"""`gazeinput control` against a real program: on an X server of the test's own, or under Wine on one."""

import importlib.util
import os
import signal
import subprocess
import sys

import pytest

from gazeinput import Client
from tests.helpers import (
    CLIPS,
    ROOT,
    assert_refused,
    hold,
    kill,
    lines_of,
    needs_data,
    posix,
    run,
    stays,
    trackers_on,
    until,
)

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pynput"), reason="needs pynput")


@pytest.fixture
def screen(request, monkeypatch):
    """Never the desktop of whoever runs the tests."""
    if sys.platform == "linux":
        request.getfixturevalue("x_server")
    elif os.environ.get("GAZEINPUT_TEST_DESKTOP"):
        monkeypatch.setenv("SDL_VIDEODRIVER", "windows")
    else:
        pytest.skip("it would press keys on this desktop")
    monkeypatch.delenv("XDG_SESSION_TYPE", raising=False)


class Rig:
    def __init__(self, spawn, port, control_map, *flags):
        self.tracker = spawn("serve", "--source", "mouse", "--port", port)
        self.tracker.stderr.readline()
        self.got = lines_of(spawn(ROOT / "tests/key_listener.py", *flags, command=[sys.executable]).stdout)
        self.control = spawn("control", control_map, "--port", port)
        self.said = lines_of(self.control.stderr)
        self.puppet = Client(port)
        until(lambda: self.said and "focused" in self.got, 60)

    def wake(self):
        hold(self.puppet, lambda sample: sample.active)
        began_s = self.puppet.sample.time_s
        hold(self.puppet, lambda sample: sample.time_s > began_s + 2.8, left_shut=True, right_shut=True)
        hold(self.puppet, lambda _: "Awake." in "".join(self.said))
        return self


@pytest.fixture
def rig(screen, spawn, port):
    rigs = []
    yield lambda *arguments: rigs.append(Rig(spawn, port, *arguments)) or rigs[-1]
    for each in rigs:
        each.puppet.close()


@pytest.mark.parametrize(
    "ending", ["turn away", "kill the tracker", "terminate", "kill", pytest.param("interrupt", marks=posix)]
)
def test_a_key_and_a_button_arrive_and_are_let_go(rig, ending):
    r = rig("first-person").wake()
    hold(r.puppet, lambda _: "+w" in r.got, mouth_open=True)
    hold(r.puppet, lambda _: "+1" in r.got, left_shut=True)
    if ending == "turn away":
        hold(r.puppet, lambda sample: not sample.active, turned=True)
    elif ending == "interrupt":
        r.control.send_signal(signal.SIGINT)
    elif ending == "terminate" and sys.platform != "win32":
        r.control.terminate()
    else:
        kill(r.tracker if "tracker" in ending else r.control)
    until(lambda: {"-w", "-1"} <= set(r.got))


@posix
def test_the_hotkey_wakes_and_stops_it_with_a_sound(rig, tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")  # ffplay plays through SDL
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(heard := tmp_path / "sound"))
    r = rig("gestures-only")
    hold(r.puppet, lambda sample: sample.held, left_shut=True)
    stays(lambda: "+left" not in r.got, 0.3)
    subprocess.run(["xdotool", "key", "ctrl+alt+g"], check=True)
    until(lambda: any("Awake." in line for line in r.said))
    hold(r.puppet, lambda _: "+right" in r.got, right_shut=True)
    subprocess.run(["xdotool", "key", "ctrl+alt+g"], check=True)
    hold(r.puppet, lambda _: "-right" in r.got, right_shut=True)
    until(lambda: any(heard.read_bytes()) or any("\a" in line for line in r.said))


@posix
def test_mouse_look_is_small_relative_steps_to_a_game_that_has_grabbed_the_mouse(rig):
    r = rig("first-person", "grab").wake()
    r.got.clear()
    hold(r.puppet, lambda _: len(r.got) > 120, x=1.0)
    steps = [tuple(map(int, line.split()[1:])) for line in r.got if line.startswith("moved")]
    assert all(0 < right <= 200 and down == 0 for right, down in steps)
    assert sum(right for right, _ in steps) > 1000


@posix
def test_the_pointer_goes_where_the_player_looks(rig):
    def pointer_is_at(x, y):
        return subprocess.check_output(["xdotool", "getmouselocation"], text=True).startswith(f"x:{x} y:{y} ")

    hold(rig("point-and-click").wake().puppet, lambda _: pointer_is_at(400, 675), x=0.25, y=0.75)


@posix
@needs_data
def test_real_winks_press_the_arrow_keys(screen, spawn, port):
    got = lines_of(spawn(ROOT / "tests/key_listener.py", command=[sys.executable]).stdout)
    said = lines_of(spawn("control", "gestures-only", "--source", "mouse", "--port", port).stderr)
    until(lambda: said and "focused" in got and trackers_on(port))
    subprocess.run(["xdotool", "key", "ctrl+alt+g"], check=True)
    with Client(port) as client:
        until(lambda: client.status.run and any("Awake." in line for line in said))
        trackers_on(port)[0].terminate()
    until(lambda: not trackers_on(port))
    spawn("serve", "--source", CLIPS / "winks.mp4", "--port", port).wait(60)
    assert [line for line in got if line[1:] in ("left", "right")] == ["+left", "-left", "+right", "-right"]


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland is Linux's")
def test_wayland_is_named_with_what_to_do(monkeypatch):
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    assert_refused(run("control"), "Wayland", "X11 session")
