"""The add-on in Godot 4 itself, with the real tracker. GODOT names the engine, if it is not `godot` on the PATH."""

import json
import shutil
import subprocess
import time

import pytest

from gazeinput import Client, commands
from gazeinput.players.profiles import ProfileStore
from tests.helpers import GODOT, PROGRAM, ROOT, hold, lines_of, screenshot, stays, trackers_on, until

pytestmark = pytest.mark.skipif(not GODOT, reason="needs Godot 4")
GOLD = (255, 215, 0)


class Game:
    def __init__(self, process, project):
        self.process = process
        self.lines = lines_of(process.stdout)
        self._orders = project / "orders"
        self._count = 0

    def tell(self, expression):
        with self._orders.open("a") as file:
            print(expression, file=file)
        self._count += 1

    def ask(self, expression):
        prefix = f"answer {self._count} "
        self.tell(expression)
        answer = until(lambda: next((line for line in self.lines if line.startswith(prefix)), None))
        return json.loads(answer.removeprefix(prefix))

    def said(self, *words):
        return [line for line in self.lines if any(word in line for word in words) and not line.startswith("answer")]


@pytest.fixture
def godot(spawn, port, tmp_path, monkeypatch):
    """Starts a project that has the add-on. Its script must give no error."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    project, games = shutil.copytree(ROOT / "engines/godot", tmp_path / "project"), []

    def start(window=False, script=ROOT / "tests/engines/probe.gd", more="", **settings):
        settings = {"tracker": str(PROGRAM), "port": port, "calibrate_new_players": False} | settings
        lines = "".join(f"{name}={json.dumps(value)}\n" for name, value in settings.items())
        (project / "override.cfg").write_text(
            f"[application]\nrun/flush_stdout_on_print=true\n[gazeinput]\n{lines}{more}"
        )
        (project / "example.gd").write_text(script.read_text())
        (project / "orders").write_text("")
        flags = ("--path", project, "--audio-driver", "Dummy", "--max-fps", 60, *(() if window else ["--headless"]))
        games.append(Game(spawn(*flags, command=[GODOT], stderr=subprocess.STDOUT), project))
        return games[-1]

    yield start
    assert not [line for game in games for line in game.said("SCRIPT ERROR")], games[-1].lines


@pytest.fixture
def puppet(spawn, port):
    """A client of a tracker whose eyes do as they are told."""
    spawn("serve", "--source", "mouse", "--port", port).stderr.readline()
    with Client(port) as client:
        yield client


def wink(puppet, side="left"):
    hold(puppet, lambda sample: sample.held, **{f"{side}_shut": True})
    hold(puppet, lambda sample: not sample.held)


def joined(game, puppet):
    hold(puppet, lambda _: game.ask("GazeInput.active"))
    return game


def test_it_starts_a_tracker_whose_winks_press_the_scope_and_which_ends_with_it(godot, cameras, winking_webcam, port):
    cameras.plug(0, "Desk", winking_webcam)
    game = godot()
    until(lambda: game.said("scope")[:2] == ["scope pressed", "scope released"])
    game.ask("GazeInput.set('paused', true)")
    until(lambda: not cameras.events("frame", time.monotonic() - 0.5))
    (first,), killed_s = trackers_on(port), time.monotonic()
    first.kill()
    until(lambda: trackers_on(port) not in ([], [first]) and game.ask("GazeInput._state.is_heard"))
    stays(lambda: not cameras.turned_on(killed_s), 1)
    game.process.kill()
    until(lambda: not trackers_on(port))


@pytest.mark.parametrize("halt", ["get_tree().set_pause(true)", "OS.delay_msec(3000)"])
def test_nothing_is_saved_up_during_a_pause_menu_or_a_long_load(godot, puppet, halt):
    game = joined(godot(), puppet)
    game.tell(halt)
    time.sleep(0.2)
    for _ in range(3):
        wink(puppet)
    game.ask("1")
    before = len(game.said("started"))
    game.ask("get_tree().set_pause(false)")
    wink(puppet, "right")
    until(lambda: game.said("wink_right ended"))
    assert (before, game.said("started")[before:]) == (3 * ("pause" in halt), ["wink_right started"])


def test_a_sequence_fires_the_first_time_and_physics_sees_it_once(godot, puppet):
    game = joined(godot(), puppet)
    game.ask("GazeInput.add_sequence('swap', ['wink_left', 'wink_right'])")
    game.ask("GazeInput.bind('go', ['swap'])")
    hold(puppet, lambda sample: "swap" in sample.counts)
    wink(puppet, "left")
    wink(puppet, "right")
    until(lambda: game.said("go released"))
    assert sorted(game.said("go ", "saw go")) == ["go pressed", "go released", "physics saw go"]


def test_a_refusal_is_told_and_a_dead_tracker_lets_go_and_opens_no_camera(godot, spawn, cameras, webcam, port):
    cameras.plug(0, "Desk", webcam)
    (tracker := spawn("serve", "--source", "mouse", "--port", port)).stderr.readline()
    with Client(port) as puppet:
        game = joined(godot(), puppet)
        game.ask("GazeInput.use_player('Bo')")
        until(lambda: game.said("refused: the mouse stands in"))
        hold(puppet, lambda _: game.said("scope pressed"), left_shut=True)
    tracker.kill()
    until(lambda: game.said("scope released"))
    stays(lambda: not cameras.turned_on(), 2)


def test_a_missing_tracker_is_named_and_mouse_and_keys_stand_in(godot, x_server):
    game = godot(window=True, tracker="/no/such/gazeinput")
    until(lambda: game.ask("GazeInput.by_mouse and GazeInput.active"))
    assert game.ask("GazeInput.advice") == "The gazeinput tracker is not installed"
    subprocess.run(["xdotool", "keydown", "q", "sleep", "0.3", "keyup", "q"], check=True)
    until(lambda: game.said("scope") == ["scope pressed", "scope released"])


def test_the_point_is_where_the_mouse_would_be_in_every_stretch_mode(godot, x_server, puppet):
    game = joined(godot(window=True), puppet)
    game.ask("get_window().set_size(Vector2i(900, 700))")
    for mode, aspect, whole_steps, factor in [
        (0, 1, 0, 1),
        (0, 1, 0, 2),
        *[(m, a, 0, 1) for m in (1, 2) for a in range(5)],
        (2, 1, 1, 1),
    ]:
        settings = {
            "size": "Vector2i(400, 240)",
            "mode": mode,
            "aspect": aspect,
            "stretch": whole_steps,
            "factor": factor,
        }
        game.ask("[" + ",".join(f"get_window().set('content_scale_{k}', {v})" for k, v in settings.items()) + "]")
        subprocess.run(["xdotool", "mousemove", "800", "450", "mousemove", "880", "540"], check=True)
        gap = "GazeInput.point.distance_to(get_viewport().get_mouse_position())"
        hold(puppet, lambda _, gap=gap: game.ask(gap) < 1.5, x=880 / 1600, y=540 / 900)


def test_one_call_calibrates_on_the_whole_screen_and_an_earlier_failure_is_not_heard(
    godot, x_server, cameras, webcam, spawn, port
):
    cameras.plug(0, "Desk", webcam)
    spawn("serve", "--port", port).stderr.readline()
    with Client(port) as earlier:
        earlier.request(commands.Calibrate())
    game = godot(window=True)
    until(lambda: game.ask("GazeInput.needs_calibration"))
    game.ask("calibrate('lens')")
    assert until(lambda: game.said("calibrated"), 40) == ["calibrated: []"]
    assert (ProfileStore().names(), game.ask("GazeInput.needs_calibration")) == (["default"], False)


def test_the_guide_s_script_draws_a_ring_that_a_wink_widens(godot, x_server, puppet):
    script = ROOT / "engines/godot/example.gd"
    assert script.read_text() in (ROOT / "docs/engines.md").read_text(encoding="utf-8")
    godot(window=True, script=script)

    def gold_px():
        return (screenshot() == GOLD).all(axis=2).sum()

    hold(puppet, lambda _: 500 < gold_px() < 1500)
    hold(puppet, lambda _: gold_px() > 2500, left_shut=True)
