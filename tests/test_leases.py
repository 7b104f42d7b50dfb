"""Each client owns only what it asked for, and the camera is on only while somebody wants it."""

import signal
import socket
import sys
import time

import psutil
import pytest
import zmq
from pythonosc.osc_message import OscMessage

from gazeinput import Client, GazeInputError, commands
from gazeinput.bus import sockets
from gazeinput.bus.link import Link
from gazeinput.bus.osc import datagram
from gazeinput.config import DEFAULT_PORT, Config, GateConfig, GestureConfig
from gazeinput.players.profiles import ProfileStore
from tests.helpers import hold, kill, lines_of, posix, run, stays, trackers_on, until

NOBODY = GateConfig(z_cm=(400, 500))


def game(port, **options):
    return Link(Config(), port, options)


def wink(client, side):
    hold(client, lambda sample: sample.held, **{f"{side}_shut": True})
    hold(client, lambda sample: not sample.held)


def is_dark(cameras):
    """Waits until no frame has been taken for half a second."""
    return until(lambda: not cameras.events("frame", time.monotonic() - 0.5))


@pytest.fixture
def watcher(spawn, port, face_video):
    spawn("serve", "--source", face_video, "--loop", "--port", port)
    with Client(port) as client:
        until(lambda: client.sample.active)
        yield client


@pytest.mark.parametrize(
    ("command", "reason"), [(commands.Pause(), "paused"), (commands.Configure(NOBODY), "too_close")]
)
def test_a_setting_ends_with_its_owner(watcher, port, command, reason):
    with Client(port) as owner:
        owner.send(command)
        until(lambda: watcher.sample.reason == reason)
        watcher.request(commands.Pause(False))
        stays(lambda: watcher.sample.reason == reason, 0.3)
    until(lambda: watcher.sample.active)


def test_a_command_with_no_lease_outlasts_its_sender(watcher, port):
    with sockets.connect(zmq.REQ, port + 1) as control:
        control.send_json({"command": "pause"})
        assert control.recv_json()["status"]["state"] == "paused"
    until(lambda: watcher.sample.reason == "paused")
    stays(lambda: watcher.sample.reason == "paused", 2.5)
    watcher.send(commands.Pause(False))
    until(lambda: watcher.sample.active)


def test_each_client_has_its_own_sequences(spawn, port):
    def sequence(name, *steps):
        return commands.Configure(gestures=GestureConfig(sequence_gap_s=10, sequences={name: steps}))

    spawn("serve", "--source", "mouse", "--port", port)
    with Client(port) as one:
        one.request(sequence("swap", "wink_left", "wink_right"), 20)
        with Client(port) as two:
            two.request(sequence("reload", "wink_left", "wink_right"))
            with pytest.raises(GazeInputError, match="'swap'"):
                two.request(sequence("swap", "blink", "blink"))
            wink(one, "left")
            wink(one, "right")
            assert (one.sample.counts["swap"], one.sample.counts["reload"]) == (1, 1)
        until(lambda: "reload" not in one.sample.counts)


def test_a_calibration_belongs_to_its_client(watcher, port):
    with Client(port) as owner:
        owner.request(commands.Calibrate())
        for command in commands.Cancel(), commands.Calibrate():
            with pytest.raises(GazeInputError, match="another program"):
                watcher.request(command)
    until(lambda: watcher.status.calibration and watcher.status.calibration.cue == "cancelled")


def test_an_osc_client_gets_messages_and_its_pause_lapses_with_it(watcher, port):
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(20)

        def hears(*wanted):
            udp.sendto(datagram("/gazeinput/lease", 7), ("127.0.0.1", port + 1))
            message = OscMessage(udp.recv(1024))
            return (message.address, *message.params) == wanted

        until(lambda: hears("/gazeinput/text/player", "default"))
        udp.sendto(datagram("/gazeinput/use_profile", "Zoë"), ("127.0.0.1", port + 1))
        udp.sendto(datagram("/gazeinput/pause", 1), ("127.0.0.1", port + 1))
        until(lambda: (watcher.status.state, watcher.status.profile) == ("paused", "Zoë"))
    until(lambda: watcher.sample.active)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
@pytest.mark.parametrize("source", ["mouse", "video"])
def test_the_camera_stays_off_when_another_source_ends(cameras, webcam, spawn, port, face_video, source, ending):
    cameras.plug(0, "Desk", webcam)
    tracker = spawn("serve", "--source", face_video if source == "video" else source, "--loop", "--port", port)
    tracker.stderr.readline()
    with game(port) as link:
        until(lambda: link.status.run)
        getattr(tracker, ending)()
        tracker.wait()
        stays(lambda: not cameras.turned_on(), 1.5)
        assert link.trouble or link.status.source == "mouse"


def test_a_stopped_camera_is_not_turned_on_again(cameras, webcam, spawn, port):
    cameras.plug(0, "Desk", webcam)
    (tracker := spawn("serve", "--port", port)).stderr.readline()
    with game(port) as link:
        until(lambda: link.sample.active)
        tracker.terminate()
        until(lambda: link.trouble == "The tracker was stopped")
        stays(lambda: len(cameras.events("STREAMON")) == 1, 1.5)


def test_a_restart_keeps_the_camera_the_player_and_the_pause(cameras, webcam, port):
    cameras.plug(0, "Laptop", webcam)
    cameras.plug(1, "Desk", webcam)
    with game(port, source=0) as one, game(port, source=0) as two:
        until(lambda: one.sample.active and two.sample.active)
        for command in commands.UseCamera(1), commands.UseProfile("Bo"), commands.Pause():
            two.request(command)
        until(lambda: one.status.state == two.status.state == "paused" and is_dark(cameras))
        first_run, killed_s = one.status.run, time.monotonic()
        until(lambda: len(trackers_on(port)) == 1 and trackers_on(port))[0].kill()
        until(lambda: one.status.run != first_run and one.status.state == "paused")
        stays(lambda: not cameras.turned_on(killed_s), 1)
        two.request(commands.Pause(False))
        until(lambda: one.sample.active)
        assert (cameras.turned_on(killed_s), one.status.profile) == ({1}, "Bo")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [("profiles/player-default.json", '{"version": 99}', "newer"), ("config.toml", "screen.monitor = 9", "monitor 9")],
)
def test_a_tracker_that_cannot_start_leaves_the_camera_off(cameras, webcam, home, port, file, content, cause):
    cameras.plug(0, "Desk", webcam)
    (home / file).parent.mkdir(exist_ok=True)
    (home / file).write_text(content)
    with game(port) as link:
        until(lambda: cause in link.trouble)
    assert not cameras.events("")


def test_a_tracker_whose_game_never_came_leaves_the_camera_off(cameras, webcam, spawn, port):
    cameras.plug(0, "Desk", webcam)
    spawn("serve", "--for-game", "--port", port)
    until(lambda: sockets.is_listening(port))
    stays(lambda: not cameras.events(""), 1.5)


def test_a_game_that_only_listens_over_osc_has_its_tracker_while_it_lives(spawn, port, face_video):
    flags = ["serve", "--for-game", f"--port={port}", f"--osc={port + 2}", f"--source={face_video}", "--loop"]
    starter = f"import subprocess, sys; subprocess.run([sys.executable, '-m', 'gazeinput', *{flags}])"
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", port + 2))
        udp.settimeout(20)
        parent = spawn("-c", starter, command=[sys.executable], stdout=None, stderr=None)
        until(lambda: OscMessage(udp.recv(1024)).address == "/gazeinput/point")
    kill(parent)
    until(lambda: not trackers_on(port))


@posix
@pytest.mark.parametrize(("stall_s", "phases"), [(0.3, ["start"]), (2.0, ["start", "end"])])
def test_a_stall_starts_no_second_tracker_and_presses_nothing_again(port, stall_s, phases):
    with game(port, source="mouse") as link:
        hold(link, lambda sample: sample.held, left_shut=True)
        (tracker,) = trackers_on(port)
        tracker.suspend()
        stays(lambda: link.send(commands.StandIn(left_shut=True)) or trackers_on(port) == [tracker], stall_s)
        assert (link.status.state == "unreachable", link.has_no_camera) == ("end" in phases, False)
        frame = link.sample.frame
        link.send(commands.StandIn(left_shut=True))
        tracker.resume()
        hold(link, lambda sample: sample.frame > frame + 30, left_shut=True)
        assert [gesture.phase for gesture in link.poll().gestures if gesture.name == "wink_left"] == phases


@posix
def test_a_tracker_that_keeps_crashing_is_given_up_with_the_cause(port):
    with game(port, source="mouse") as link:
        run_before = 0
        for _ in range(5):
            run_before = until(lambda run=run_before: link.status.run != run and link.status.run)
            trackers_on(port)[0].send_signal(signal.SIGSEGV)
        until(lambda: "signal 11" in link.trouble and link.status.state == "unreachable")
        stays(lambda: link.status.run == run_before, 3)


def test_races_for_the_port_that_another_game_wins_are_no_trouble(spawn, port):
    winner = spawn("serve", "--source", "mouse", "--port", port)
    until(lambda: sockets.is_listening(port), 30)
    with game(port, source="mouse") as link:
        until(lambda: link.status.run)
        link._launcher.close()
        for _ in range(3):
            link._launcher._run({"source": "mouse"})  # as if it had looked just before the winner listened
        kill(winner)
        until(lambda: link.status.state == "unreachable")
        assert not link.has_no_camera


def test_a_command_port_that_another_program_holds_is_named(port):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind((sockets.LOOPBACK, sockets.control_port(port)))
        with game(port, source="mouse") as link:
            until(lambda: "cannot listen on port" in link.trouble, 30)


def test_a_waiting_client_keeps_no_socket_that_could_meet_itself(port):
    assert DEFAULT_PORT < 32768
    with Client(port):
        stays(lambda: not [c for c in psutil.Process().net_connections() if c.raddr and c.raddr.port == port], 0.2)


def test_a_probe_that_is_given_the_very_port_finds_nobody(monkeypatch, port):
    class Unlucky(socket.socket):
        def bind(self, address):
            super().bind((address[0], port))

    monkeypatch.setattr(socket, "socket", Unlucky)
    assert not sockets.is_listening(port)


@posix
@pytest.mark.parametrize("upset", ["kill the window", "stall the window", "stall the tracker"])
def test_calibrate_says_what_became_of_the_profile(cameras, webcam, spawn, port, upset):
    cameras.plug(0, "Desk", webcam)
    tracker = spawn("serve", "--port", port)
    with Client(port) as client:
        until(lambda: client.sample.active)
        window = spawn("calibrate", "--step", "lens", "--port", port)
        until(lambda: client.status.calibration and client.status.calibration.fraction > 0.9)
        if upset == "kill the window":
            window.kill()
        else:
            (victim := psutil.Process((window if "window" in upset else tracker).pid)).suspend()
            time.sleep(2.5)
            victim.resume()
        window.wait(30)
        until(lambda: client.status.calibration.phase != "running")
    assert (window.returncode == 0, ProfileStore().names()) == ((False, []) if "kill" in upset else (True, ["default"]))


@pytest.mark.parametrize(("flags", "stored"), [((), []), (("--player", "Bo"), ["Bo"])])
def test_a_video_is_stored_only_under_a_player_that_was_named(spawn, port, face_video, flags, stored):
    spawn("serve", "--source", face_video, "--loop", "--speed", 4, "--port", port, *flags)
    with Client(port) as client:
        client.request(commands.Calibrate(), 20)
        until(lambda: client.status.calibration and client.status.calibration.phase == "done")
        assert (client.status.calibrated, ProfileStore().names()) == (True, stored)


def test_a_log_holds_both_the_game_and_its_tracker(spawn, port, tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEINPUT_LOG", str(log := tmp_path / "bug.log"))
    printed = lines_of(spawn("monitor", "--source", 99, "--port", port).stdout)
    until(lambda: log.exists() and "it is not plugged in" in log.read_text() and "starting: " in log.read_text())
    assert run("cameras", "--log", tmp_path / "no/such.log").returncode == 1
    assert not printed
