"""The live feed, with a made-up device that behaves as DirectShow does. test_cameras.py has V4L2's own code."""

import gc
import time

import cv2
import numpy as np
import psutil
import pytest
import screeninfo

from gazeinput.bus import commands
from gazeinput.bus.leases import Wishes
from gazeinput.capture import camera, devices, stream
from gazeinput.capture.names import CameraInfo
from gazeinput.config import Config, TrackerConfig
from gazeinput.live import monitors, notices, turning, video_feed
from gazeinput.players.profiles import ProfileStore
from tests.helpers import until


class Device:
    """It opens even while busy, `grab` never waits, and only `retrieve` says whether a frame came."""

    def __init__(self, image):
        self.image = image
        self.busy = False
        self.openings = self.frames = 0

    def __call__(self, *_):
        self.openings += 1
        self.delivers = not self.busy
        return self

    def isOpened(self):
        return True

    def get(self, _):
        return 0

    def grab(self):
        return True

    def retrieve(self):
        time.sleep(0.01)
        self.frames += 1
        return self.delivers, self.image ^ np.uint8(self.frames % 2) if self.delivers else np.zeros_like(self.image)

    def release(self):
        pass


@pytest.fixture
def device(face, monkeypatch):
    monkeypatch.setattr(devices, "list_cameras", lambda: [CameraInfo(0, "Desk")])
    monkeypatch.setattr(devices, "open_device", made_up := Device(face))
    return made_up


@pytest.fixture
def live(device):
    """Gives the device and a feed on it, and a function that runs the feed until a sample passes a check."""
    feeds = []

    def start(config=None, first=lambda sample: sample.active):
        config = config or Config()
        feeds.append(feed := video_feed.VideoFeed(camera.Camera("0", devices.Mode.of(config)), config))
        feed.follow(Wishes(), on=True)

        def run_until(check):
            until(lambda: (result := feed.advance(0.05)) and check(result.sample))

        run_until(first)
        return device, feed, run_until

    yield start
    for feed in feeds:
        feed.close()


def test_a_busy_camera_that_opens_is_called_busy_and_is_opened_again(live, device, monkeypatch):
    monkeypatch.setattr(stream, "START_S", 0.3)
    device.busy = True
    _, feed, run_until = live(first=lambda sample: sample.reason == "no_camera")
    run_until(lambda _: "busy" in feed.status.message)
    device.busy = False
    run_until(lambda sample: sample.active)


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


def test_only_the_newest_frame_is_given(device):
    source = stream.Stream(CameraInfo(0, "Desk"), devices.Mode.of(Config()), 0.0)
    first = until(lambda: source.read(0.1))
    frames = device.frames
    until(lambda: device.frames > frames + 30)
    assert source.read(1).time_s - first.time_s > 0.2
    source.close()


def test_a_mono_camera_is_tracked(live, device, face):
    device.image = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    assert live()[1].status.state == "tracking"


def is_upright(sample):
    return sample.active and abs(sample.head.roll_deg) < 20


def test_a_screen_turned_upright_with_its_camera(live, face, monkeypatch):
    found = [screeninfo.Monitor(0, 0, 1920, 1080, 530, 300)]
    monkeypatch.setattr(monitors, "list_monitors", lambda: found)
    monkeypatch.setattr(turning, "CHECK_EVERY_S", 0.1)
    device, feed, run_until = live()
    # The player turns it clockwise, so the lens is on the right, and the player's head points to the image's right.
    found = [screeninfo.Monitor(0, 0, 1080, 1920, 530, 300)]
    device.image = np.ascontiguousarray(np.rot90(face, -1))
    run_until(lambda sample: not is_upright(sample))
    run_until(is_upright)
    assert feed._tracker.setup.screen == pytest.approx((30, 53, 15.8, -26.5))


def test_calibrating_saves_a_profile_that_the_face_then_selects(live):
    _, feed, run_until = live(Config(tracker=TrackerConfig(profile="Eileen", switch_by_face=True)))
    assert not feed.status.calibrated
    feed.handle(commands.Request(commands.Calibrate()))
    run_until(lambda _: feed.status.calibration.phase != "running")
    assert (feed.status.calibration.cue, feed.status.calibrated, ProfileStore().names()) == ("saved", True, ["Eileen"])
    run_until(lambda sample: sample.gaze and max(abs(sample.gaze.yaw_deg), abs(sample.gaze.pitch_deg)) < 1)
    _, other, run_until = live(Config(tracker=TrackerConfig(switch_by_face=True)))
    run_until(lambda _: other.status.profile == "Eileen")


def test_the_monitors_are_not_polled_while_the_player_sits_there(live, monkeypatch):
    monkeypatch.setattr(turning, "CHECK_EVERY_S", 0.01)
    _, _, run_until = live()
    asked = []
    monkeypatch.setattr(monitors, "list_monitors", lambda: asked.append(1) or [])
    run_until(lambda sample: sample.frame > 40)
    assert not asked


def test_asking_for_the_monitors_leaks_nothing(x_server):
    def resident_bytes(calls):
        for _ in range(calls):
            assert monitors.list_monitors()
        gc.collect()
        return psutil.Process().memory_info().rss

    before = resident_bytes(300)
    assert resident_bytes(300) - before < 300 * 8000
