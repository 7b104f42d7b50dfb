import json
import random
import signal
import socket
import sys
from contextlib import ExitStack

import psutil
import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st

from gazeinput import Client, GazeInputError, Gesture, Sample, commands
from gazeinput.bus import sockets
from gazeinput.bus.follower import Follower
from gazeinput.bus.osc import datagram
from gazeinput.bus.server import Server
from gazeinput.config import BusConfig, Config
from gazeinput.events import Status, encode
from gazeinput.pygame import Script
from tests.helpers import assert_refused, free_port, hold, lines_of, posix, run, until


def test_a_plain_zeromq_subscriber_gets_the_contract(spawn, port, face_video):
    spawn("serve", "--source", face_video, "--loop", "--port", port)
    with zmq.Context.instance().socket(zmq.SUB) as subscriber:
        subscriber.connect(f"tcp://127.0.0.1:{port}")
        subscriber.subscribe("sample")
        assert subscriber.poll(20000)
        topic, body = subscriber.recv_multipart()
    assert (topic, json.loads(body)["type"], json.loads(body)["v"]) == (b"sample", "sample", 1)


def test_a_late_joiner_and_a_restart_see_the_right_held_state(spawn, port):
    tracker = spawn("serve", "--source", "mouse", "--port", port)
    with Client(port) as first:
        hold(first, lambda sample: sample.held, left_shut=True)
        with Client(port) as late:
            hold(late, lambda sample: sample.held, left_shut=True)
            tracker.kill()
            until(lambda: late.sample.reason == "no_tracker")
            spawn("serve", "--source", "mouse", "--port", port)
            hold(late, lambda sample: sample.held, right_shut=True)
            said = [(gesture.name, gesture.phase) for gesture in late.poll().gestures]
    assert said == [("wink_left", "start"), ("wink_left", "end"), ("wink_right", "start")]


def test_two_trackers_serve_two_players(spawn, port):
    spawn("serve", "--source", "mouse", "--port", port).stderr.readline()
    spawn("serve", "--source", "mouse", "--port", other := free_port())
    with Client(port) as one, Client(other) as two:
        hold(two, lambda sample: sample.point and sample.point.x == 0.9, x=0.9)
        assert one.sample.point is None


def test_no_gesture_is_lost_among_10000_with_8_subscribers(port):
    with Server(Config(bus=BusConfig(port))) as server, ExitStack() as stack:
        clients = [stack.enter_context(Client(port)) for _ in range(8)]

        def all_reach(count):
            server.answer(lambda _: None, Status)
            server.publish([Sample(frame=count, counts={"blink": count})])
            return all(client.sample.counts == {"blink": count} for client in clients)

        until(lambda: all_reach(0))
        for count in range(1, 10001):  # far faster than they are read, so ZeroMQ drops many
            server.publish([Gesture(name="blink", phase="fire"), Sample(frame=count, counts={"blink": count})])
        until(lambda: all_reach(10000), 60)
        assert [len(client.poll().gestures) for client in clients] == [10000] * 8


@given(st.randoms(), st.floats(0, 0.95))
def test_whatever_is_lost_every_gesture_comes_once_and_ends(rng, loss):
    script = Script().look(0.5, 0.5, 0.2)
    for _ in range(8):
        rng.choice([script.blink, lambda: script.wink("left", 0.3), lambda: script.shut_eyes(0.8)])().look(
            0.5, 0.5, 0.3
        )
    messages = []
    while not script.finished:
        messages += script.poll().messages()
    follower, kept = Follower(), [messages[0], *(m for m in messages if rng.random() > loss), messages[-1]]
    heard = [gesture for message in kept for gesture in follower.take(message)]
    for name in "blink", "wink_left", "eyes_shut":
        assert [g.phase for g in heard if g.name == name] == [
            m.phase for m in messages if getattr(m, "name", "") == name
        ]


@posix
def test_a_frozen_subscriber_wakes_to_a_fresh_sample(spawn, port):
    spawn("serve", "--source", "mouse", "--port", port)
    reader = f"from gazeinput import Client\nfor sample, _ in Client({port}): print(sample.frame, flush=True)"
    frames = lines_of((process := spawn("-c", reader, command=[sys.executable])).stdout)
    with Client(port) as client:
        until(lambda: len(frames) > 5 and client.sample.frame)
        process.send_signal(signal.SIGSTOP)
        stopped_at = client.sample.frame
        until(lambda: client.sample.frame > stopped_at + 100)
        woken_at, printed = client.sample.frame, len(frames)
        process.send_signal(signal.SIGCONT)
        until(lambda: len(frames) > printed + 5)
    assert not [frame for frame in map(int, frames[printed + 1 :]) if 0 < frame < woken_at]


def test_everything_binds_to_loopback_and_a_taken_port_is_named(spawn, port):
    tracker = spawn("serve", "--source", "mouse", "--port", port, "--osc", port + 2)
    with Client(port) as client:
        hold(client, lambda sample: sample.active)
    processes = [psutil.Process(tracker.pid), *psutil.Process(tracker.pid).children()]
    assert {connection.laddr.ip for process in processes for connection in process.net_connections()} == {"127.0.0.1"}
    assert_refused(run("serve", "--source", "mouse", "--port", port), f"port {port}")


def test_malformed_commands_are_refused_without_harm(spawn, port, face_video, home):
    tracker = spawn("serve", "--source", face_video, "--loop", "--port", port, "--osc", port + 2)
    rng = random.Random(0)
    good = [encode(c) for c in (commands.Hint(0.5, 0.5), commands.Calibrate("points"), commands.UseMonitor(3, 4))]
    good += [b'{"command":"configure","gate":{"yaw_deg":[-30,30]}}', b'{"command":"use_profile","name":"../../x"}']
    bad = [
        b"",
        b"[" * 4000,
        b"\xff",
        b"x" * 5000,
        b'{"command":"hint","x":1e999,"y":0}',
        b'{"command":"load","path":"x"}',
    ]

    def mutated(content):
        at = rng.randrange(len(content))
        return content[:at] + rng.randbytes(rng.randrange(3)) + content[at + rng.randrange(3) :]

    until(lambda: sockets.is_listening(port))
    with sockets.connect(zmq.REQ, port + 1) as control, socket.socket(type=socket.SOCK_DGRAM) as udp:
        control.rcvtimeo = 20000
        for content in bad:
            control.send(content)
            assert control.recv_json()["error"]
        for _ in range(150):
            control.send(mutated(rng.choice(good)))
            for _ in range(4):
                udp.sendto(mutated(datagram("/gazeinput/hint", 0.5, 0.5)), ("127.0.0.1", port + 1))
            assert "status" in control.recv_json()
        control.send(bytes(1 << 20))
    with Client(port) as client:
        until(lambda: client.sample.head)
    assert (tracker.poll(), list(home.parent.rglob("*.json"))) == (None, [])


def test_the_client_raises_for_bad_commands_and_for_silence(port):
    with Client(port) as client:
        with pytest.raises(GazeInputError, match="x"):
            client.send(commands.Hint(640, 480))
        with pytest.raises(GazeInputError, match=str(port)):
            client.request(commands.GetStatus(), 0.05)
