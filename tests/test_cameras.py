"""Cameras as people have them, through the real tracker and OpenCV's own V4L2 code."""

import time

import cv2
import numpy as np
import pytest

from gazeinput import Client, commands
from gazeinput.capture.names import CameraMemory
from tests.fake_cameras import with_noise
from tests.helpers import assert_refused, run, stays, until


@pytest.fixture
def serve(spawn, port):
    """Starts a tracker that waits for its camera, and gives a client of it."""
    with Client(port) as client:

        def start(*flags):
            before = client.status.run
            process = spawn("serve", "--for-game", "--port", port, *flags)
            until(lambda: client.status.run != before)
            return client, process

        yield start


@pytest.fixture
def wall(cameras):
    return cameras.mode(with_noise(np.full((480, 640, 3), (90, 120, 160), "u1")))


@pytest.fixture
def infrared(cameras, face):
    return cameras.mode(with_noise(face), "GREY")


def tracks(client, camera):
    until(lambda: client.sample.active and client.status.camera == camera)


def test_the_camera_with_a_face_is_found_and_then_remembered(cameras, serve, webcam, wall, infrared, face):
    cameras.plug(0, "Sensor", infrared)
    cameras.plug(1, "Studio", cameras.mode([np.full_like(face, (200, 60, 20))]))
    cameras.plug(2, "Garden", wall)
    cameras.plug(3, "Desk: metadata")
    cameras.plug(4, "Desk", webcam)
    client, tracker = serve()
    tracks(client, "Desk")
    tracker.kill()
    began_s = time.monotonic()
    tracks(serve()[0], "Desk")
    assert cameras.turned_on(began_s) == {4}


def test_a_monochrome_camera_serves_if_it_is_the_only_one(cameras, serve, infrared):
    cameras.plug(0, "Mono", infrared)
    tracks(serve()[0], "Mono")


def test_a_covered_camera_is_reported_and_not_replaced_by_the_infrared_one(cameras, serve, infrared, face):
    cameras.plug(0, "Laptop", cameras.mode([np.zeros_like(face)]))
    cameras.plug(2, "Laptop", infrared)
    client, _ = serve()
    until(lambda: client.status.state == "camera_black")
    stays(lambda: "Laptop #1 gives only black" in client.status.message and not client.sample.active, 2)


def test_a_name_takes_the_colour_one_of_two_namesakes_and_keeps_it_when_they_swap(cameras, serve, webcam, infrared):
    cameras.plug(0, "Laptop", infrared)
    cameras.plug(2, "Laptop", webcam)
    cameras.plug(4, "Other", webcam)
    client, _ = serve("--source", "laptop")
    tracks(client, "Laptop #2")
    cameras.unplug(2)
    until(lambda: client.status.state == "camera_lost")
    stays(lambda: not client.sample.active, 1.5)
    cameras.plug(0, "Laptop", webcam)
    cameras.plug(2, "Laptop", infrared)
    tracks(client, "Laptop #1")
    assert 4 not in cameras.turned_on()


@pytest.mark.parametrize("source", ["auto", "3", "Desk"])
def test_a_camera_plugged_in_late_has_its_name_and_is_followed_by_it(cameras, serve, webcam, source):
    client, _ = serve("--source", source)
    until(lambda: client.status.state == "camera_unavailable" and "plugged in" in client.status.message)
    cameras.plug(3, "Desk", webcam)
    tracks(client, "Desk")
    cameras.plug(3, "Other", webcam)
    until(lambda: client.status.state == "camera_lost")
    began_s = time.monotonic()
    cameras.plug(5, "Desk", webcam)
    tracks(client, "Desk")
    assert cameras.turned_on(began_s) == {5}


def test_a_picked_camera_is_remembered_even_if_another_shows_a_face(cameras, serve, webcam, wall):
    cameras.plug(0, "Laptop", webcam)
    cameras.plug(1, "Garden", wall)
    client, tracker = serve()
    tracks(client, "Laptop")
    client.request(commands.UseCamera(1))
    tracker.kill()
    began_s = time.monotonic()
    serve()
    until(lambda: client.status.state == "idle" and client.status.source == "Garden")
    assert (cameras.turned_on(began_s), CameraMemory.load().last) == ({1}, "Garden")


@pytest.mark.parametrize(
    ("modes", "preset", "taken"),
    [
        ([("YUYV", 1280, 10), ("MJPG", 1280, 30)], "default", "MJPG 1280x960 30"),
        ([("YUYV", 640, 30), ("MJPG", 640, 30)], "quality", "YUYV 640x480 30"),
        ([("YUYV", 640, 30), ("MJPG", 640, 60)], "default", "YUYV 640x480 30"),
        ([("YUYV", 640, 30), ("MJPG", 640, 30), ("MJPG", 640, 60)], "quality", "MJPG 640x480 60"),
        ([("YUYV", 640, 30), ("YUYV", 640, 60)], "default", "YUYV 640x480 60"),
        ([("YUYV", 640, 60), ("YUYV", 640, 30)], "low", "YUYV 640x480 30"),
    ],
)
def test_the_mode_that_is_taken(cameras, serve, face, modes, preset, taken):
    def frames(width):
        return with_noise(cv2.resize(face, (width, 3 * width // 4)))

    cameras.plug(0, "Desk", *(cameras.mode(frames(width), fourcc, fps) for fourcc, width, fps in modes))
    tracks(serve("--preset", preset)[0], "Desk")
    assert [event.what for event in cameras.events("STREAMON")] == [f"STREAMON {taken} fps"]


def test_a_laptop_s_pair_that_appears_late_gives_the_colour_one(cameras, serve, webcam, infrared):
    client, _ = serve()
    until(lambda: client.status.state == "camera_unavailable")
    cameras.plug(2, "Laptop", webcam)
    cameras.mark(2, "busy")
    cameras.plug(0, "Laptop", infrared)
    until(lambda: "Laptop #2: it is busy" in client.status.message)
    cameras.mark(2, "busy", on=False)
    tracks(client, "Laptop #2")


def test_one_wink_at_4_fps_is_one_press(cameras, serve, face, winking_face):
    cameras.plug(
        0, "Desk", cameras.mode(with_noise(face, 8) + with_noise(winking_face, 12) + with_noise(face, 40), fps=4)
    )
    client, _ = serve()
    until(lambda: client.sample.counts.get("wink_left") and not client.sample.held)
    assert [(g.name, g.phase) for g in client.poll().gestures] == [("wink_left", "start"), ("wink_left", "end")]


def test_an_empty_frame_costs_that_frame_alone(cameras, serve, face):
    cameras.plug(0, "Desk", cameras.mode(with_noise(face), "MJPG"), "empty 20")
    client, _ = serve()
    tracks(client, "Desk")
    until(lambda: client.sample.frame > 40)
    assert len(cameras.events("STREAMON")) == 1


@pytest.mark.parametrize(("state", "words"), [("busy", "it is busy"), ("refused", "access is refused")])
def test_the_cause_is_named_and_passes_by_itself(cameras, serve, webcam, port, state, words):
    cameras.plug(0, "Desk", webcam)
    cameras.mark(0, state)
    assert_refused(run("serve", "--port", port), "Desk", words)
    client, _ = serve()
    until(lambda: client.status.state == "camera_unavailable")
    stays(lambda: words in client.status.message, 1.5)
    cameras.mark(0, state, on=False)
    tracks(client, "Desk")


def test_a_frozen_camera_is_opened_again(cameras, serve, face):
    cameras.plug(0, "Desk", cameras.mode(with_noise(face) + [face] * 60))
    client, _ = serve("--source", 0)
    until(lambda: client.status.state == "camera_frozen")
    until(lambda: len(cameras.events("STREAMON")) == 2)


def test_an_idle_camera_rests(cameras, serve, wall):
    cameras.plug(0, "Garden", wall)
    client, _ = serve()
    until(lambda: client.status.state == "idle")
    first = until(lambda: client.wait(1) and client.poll().sample)
    until(lambda: client.sample.frame >= first.frame + 4)
    assert client.sample.time_s - first.time_s > 1


def test_a_slow_dark_start_fails_neither_doctor_nor_calibrate(cameras, face, port):
    cameras.plug(0, "Desk", cameras.mode([np.zeros_like(face)] * 8 + with_noise(face) * 80), "stall 0 1500")
    assert "gaze was active on 100%" in run("doctor", "--port", port).stdout
    done = run("calibrate", "--step", "lens", "--port", port)
    assert done.returncode == 0, done.stderr


def test_doctor_names_a_camera_that_would_do_and_warns_of_auto_framing(cameras, webcam, port):
    cameras.plug(0, "Laptop", webcam)
    cameras.plug(1, "Desk", webcam)
    cameras.mark(0, "busy")
    report = run("doctor", "--source", 0, "--port", port).stdout
    assert all(words in report for words in ("it is busy", '--source "Desk"', "auto-framing")), report
    assert run("cameras").stdout == "0: Laptop\n1: Desk\n"
