"""The camera thread and the live feed, with a made-up device in place of the driver."""

import time

import cv2
import numpy as np
import pytest
import screeninfo

from gazeinput.bus import commands
from gazeinput.capture import camera
from gazeinput.config import Config, TrackerConfig
from gazeinput.live import display, notices, video_feed
from gazeinput.players.profiles import ProfileStore
from tests.helpers import until


class Device:
    """Like DirectShow, it waits for a frame only in `read`."""

    def __init__(self, image):
        self.image, self.mode, self.is_open, self.frames, self.grabs = image, "working", False, 0, 0

    def __call__(self, _index):
        self.is_open = self.mode != "unplugged"
        return self

    def isOpened(self):
        return self.is_open

    def grab(self):
        self.grabs += 1
        return self.mode != "unplugged"

    def read(self):
        time.sleep(0.01)
        self.frames += self.mode != "frozen"
        if not self.grab():
            return False, None
        return True, np.zeros_like(self.image) if self.mode == "black" else self.image ^ np.uint8(self.frames % 2)

    def release(self):
        self.is_open = False


@pytest.fixture
def live(face, monkeypatch):
    """Gives a device and a feed on it, and a function that runs the feed until a sample passes a check."""
    monkeypatch.setattr(camera, "RETRY_S", 0.05)
    monkeypatch.setattr(camera, "FAULT_AFTER_S", 0.3)
    monkeypatch.setattr(camera, "camera_names", dict)
    feeds = []

    def start(config=None):
        device = Device(face)
        feeds.append(feed := video_feed.VideoFeed(camera.Camera(0, device), config or Config()))

        def run_until(check):
            until(lambda: (result := feed.advance(0.05)) and check(result.sample))

        run_until(lambda sample: sample.active)
        return device, feed, run_until

    yield start
    for feed in feeds:
        feed.close()


@pytest.mark.parametrize(
    ("mode", "state"), [("black", "camera_black"), ("frozen", "camera_frozen"), ("unplugged", "camera_lost")]
)
def test_a_fault_is_named_and_passes_by_itself(live, mode, state):
    device, feed, run_until = live()
    device.mode = mode
    run_until(lambda sample: sample.reason == "no_camera" and feed.status.state == state)
    assert "camera 0" in feed.status.message
    device.mode = "working"
    run_until(lambda sample: sample.active and feed.status.state == "tracking")


def test_a_new_resolution_and_a_jump_of_the_clock_are_named_and_stop_nothing(live, face, monkeypatch):
    monkeypatch.setattr(notices, "SHOWN_S", 0.2)
    device, feed, run_until = live()
    assert feed.status.notice is None
    device.image = cv2.resize(face, (960, 720))
    run_until(lambda sample: sample.active and feed.status.notice == "resolution_changed")
    wall_clock = time.time
    for jump_s in 8 * 3600, -3600:
        run_until(lambda _: feed.status.notice is None)
        monkeypatch.setattr(time, "time", lambda jump_s=jump_s: wall_clock() + jump_s)
        run_until(lambda sample: sample.active and feed.status.notice == "clock_jumped")


def test_a_pause_releases_the_camera(live):
    device, feed, run_until = live()
    feed.obey(commands.Pause())
    run_until(lambda sample: sample.reason == "paused" and not device.is_open)
    feed.obey(commands.Pause(False))
    run_until(lambda sample: sample.active)


def test_only_the_newest_frame_is_given(face):
    device = Device(face)
    source = camera.Camera(0, device)
    first = until(lambda: source.read(0.1))
    until(lambda: device.frames > 30)
    assert source.read(1).time_s - first.time_s > 0.2
    source.close()


def test_an_idle_camera_rests_and_wakes(face):
    device = Device(face)
    source = camera.Camera(0, device)
    source.throttle(0.1)
    times_s = [until(lambda: source.read(0.2)).time_s for _ in range(4)]
    assert times_s[3] - times_s[1] >= 0.2
    assert device.grabs <= (device.frames + 1) * (camera.QUEUED_FRAMES + 1)
    source.throttle(3600)
    until(lambda: source.read(0.2) is None)
    source.throttle(0)
    assert until(lambda: source.read(0.2))
    source.close()


def test_a_mono_camera_is_tracked(live, face):
    device, _, run_until = live()
    device.image, frames = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY), device.frames
    run_until(lambda sample: sample.active and device.frames > frames + 10)


def test_a_replugged_camera_is_found_by_name_and_no_other_is_opened(face, monkeypatch):
    names, opened, device = {0: "Desk", 1: "Laptop"}, [], Device(face)
    monkeypatch.setattr(camera, "RETRY_S", 0.02)
    monkeypatch.setattr(camera, "camera_names", lambda: dict(names))
    source = camera.Camera(0, lambda index: opened.append(names[index]) or device(index))
    names, device.mode = {0: "Laptop"}, "unplugged"
    until(lambda: source.fault and source.fault[0] == "camera_lost")
    time.sleep(0.1)
    device.mode, names = "working", {0: "Laptop", 1: "Desk"}
    until(lambda: source.fault is None)
    source.close()
    assert set(opened) == {"Desk"}


def is_upright(sample):
    return sample.active and abs(sample.head.roll_deg) < 20


def test_a_screen_turned_upright_with_its_camera(live, face, monkeypatch):
    monitors = [screeninfo.Monitor(0, 0, 1920, 1080, 530, 300)]
    monkeypatch.setattr(display, "monitors", lambda: monitors)
    monkeypatch.setattr(video_feed, "REVIEW_S", 0.1)
    device, feed, run_until = live()
    # The player turns it clockwise, so the lens is on the right, and the player's head points to the image's right.
    monitors, device.image = [screeninfo.Monitor(0, 0, 1080, 1920, 530, 300)], np.ascontiguousarray(np.rot90(face, -1))
    run_until(lambda sample: not is_upright(sample))
    run_until(is_upright)
    assert feed._tracker.setup.screen == pytest.approx((30, 53, 15.8, -26.5))


def test_calibrating_saves_a_profile_that_the_face_then_selects(live):
    _, feed, run_until = live(Config(tracker=TrackerConfig(profile="Eileen", switch_by_face=True)))
    assert not feed.status.calibrated
    feed.obey(commands.Calibrate())
    run_until(lambda _: feed.status.calibration.phase != "running")
    assert (feed.status.calibration.cue, feed.status.calibrated, ProfileStore().names()) == ("saved", True, ["Eileen"])
    run_until(lambda sample: sample.gaze and max(abs(sample.gaze.yaw_deg), abs(sample.gaze.pitch_deg)) < 1)
    _, other, run_until = live(Config(tracker=TrackerConfig(switch_by_face=True)))
    run_until(lambda _: other.status.profile == "Eileen")


def test_the_monitors_are_not_polled_while_the_player_sits_there(live, monkeypatch):
    monkeypatch.setattr(video_feed, "REVIEW_S", 0.01)
    _, _, run_until = live()
    asked = []
    monkeypatch.setattr(display, "monitors", lambda: asked.append(1) or [])
    run_until(lambda sample: sample.frame > 40)
    assert not asked
