"""The C# client under Mono, with the real tracker."""

import shutil
import subprocess
import time

import pytest

from gazeinput import Client
from gazeinput.players.profiles import ProfileStore
from tests.helpers import PROGRAM, ROOT, hold, lines_of, stays, trackers_on, until

pytestmark = pytest.mark.skipif(not shutil.which("mcs"), reason="needs Mono's compiler")


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    built = tmp_path_factory.mktemp("csharp") / "probe.exe"
    sources = [*(ROOT / "engines/csharp/Runtime").glob("*.cs"), ROOT / "tests/engines/Probe.cs"]
    subprocess.run(["mcs", "-warnaserror", f"-out:{built}", *sources], check=True)
    return built


@pytest.fixture
def game(probe, spawn, port):
    """Gives the lines that it prints, and a function that sends it an order."""

    def start(program=PROGRAM):
        process = spawn(probe, program, port, command=["mono"], stdin=subprocess.PIPE)
        return lines_of(process.stdout), lambda order: print(order, file=process.stdin, flush=True)

    return start


def test_it_gets_the_point_and_every_gesture_and_hears_a_refusal(game, spawn, port):
    spawn("serve", "--source", "mouse", "--port", port).stderr.readline()
    lines, tell = game()
    with Client(port) as puppet:
        hold(puppet, lambda sample: "Tracking  True" in lines and "twice" in sample.counts)
        for _ in range(2):
            hold(puppet, lambda sample: sample.held, left_shut=True)
            hold(puppet, lambda sample: not sample.held)
        hold(puppet, lambda _: tell("point") or "point 0.25 0.75" in lines, x=0.25, y=0.75)
    moves = [line.removeprefix("wink_left ") for line in lines if line.startswith(("wink", "twice"))]
    assert moves == ["Start", "End", "Start", "twice Fire", "End"]
    tell("player Bo")
    until(lambda: any(line.startswith("refused: the mouse") for line in lines))


def test_it_starts_calibrates_restarts_and_lets_go_of_a_tracker(game, cameras, webcam, port, monkeypatch):
    monkeypatch.setenv("LANG", "C.UTF-8")
    cameras.plug(0, "Desk", webcam)
    (lines, tell), name = game(), 'Zoë "Z" \\'
    tell(f"player {name}")
    until(lambda: f"Tracking {name} True" in lines)
    tell("calibrate")
    until(lambda: "calibrated: []" in lines, 40)
    assert ProfileStore().names() == [name]
    tell("pause")
    until(lambda: lines[-1].startswith("Paused") and not cameras.events("frame", time.monotonic() - 0.5))
    killed_s = time.monotonic()
    trackers_on(port)[0].kill()
    until(lambda: any(line.startswith("Unreachable") for line in lines) and lines[-1].startswith(f"Paused {name}"))
    stays(lambda: not cameras.turned_on(killed_s), 1)
    tell("quit")
    until(lambda: not trackers_on(port))


def test_a_missing_tracker_is_named(game):
    lines, _ = game("/no/such/gazeinput")
    until(lambda: any("is not installed at /no/such/gazeinput" in line for line in lines))
