"""From one look to the screen: each correction moves it the way that its name says."""

import math

import numpy as np
import pytest

from gazeinput.config import CameraConfig, ScreenConfig
from gazeinput.events import Head
from gazeinput.observation import EyeReading, Look
from gazeinput.pointing.mapping import Calibration, landing_cm
from gazeinput.pointing.pointer import Pointer
from gazeinput.pointing.screen import Screen, Setup

LOOK = Look(10.0, -2.0, 20.0, -10.0, 0.0, 0.0, 0.0, 50.0)  # its pitch is 10° above the pivot
SCREEN = Screen(40, 20, 2, 1)


def on_the_plane(yaw_deg, pitch_deg, distance_cm=50):
    yaw, pitch = np.radians((yaw_deg, pitch_deg))
    return distance_cm * math.tan(yaw), distance_cm * math.tan(pitch) / math.cos(yaw)


@pytest.mark.parametrize(
    ("correction", "as_if"),
    [
        ({}, (10, -2)),
        ({"left_bias_deg": (1, 2), "right_bias_deg": (9, 9)}, (11, 0)),
        ({"gain": (1.2, 1.5)}, (12, 3)),
        ({"shear": (0.1, 0.3)}, (11, 1)),
        ({"head_gain": (0.1, 0.3)}, (12, -5)),
        ({"bend_deg": 9}, (10, 2)),
        ({"focal_scale": 2}, (10, -2, 100)),
    ],
)
def test_a_correction(correction, as_if):
    assert landing_cm(Calibration(**correction), 0, LOOK) == pytest.approx(on_the_plane(*as_if))
    as_arrays = landing_cm(Calibration(**correction), 0, np.array(LOOK)[:, None])
    assert np.ravel(as_arrays) == pytest.approx(on_the_plane(*as_if))


def test_a_camera_that_is_tilted_down_has_the_eye_below_it():
    level = LOOK._replace(yaw_deg=0.0, pitch_deg=-20.0)  # the lens is 20° above a level look
    assert landing_cm(Calibration(tilt_deg=20), 0, level) == pytest.approx((0, -50 * math.sin(math.radians(20))))


def test_a_look_away_from_the_screen_lands_far_off_on_its_own_side():
    x_cm, _ = landing_cm(Calibration(), 0, LOOK._replace(yaw_deg=100.0))
    assert x_cm == pytest.approx(190, abs=1)


def test_the_screen_against_the_lens():
    assert SCREEN.edges_cm == (-22, -1, 18, -21)
    assert SCREEN.fraction(8.0, -6.0) == (0.75, 0.25)
    assert Screen(32, 20, 3, 1).turned(180) == Screen(32, 20, -3, -21)
    assert Calibration(screen_scale=(2, 3), lens_shift_cm=(1, 4)).screen(SCREEN) == (80, 60, 3, 5)


def test_what_the_settings_say_of_the_set_up_is_known():
    assert Setup.of(ScreenConfig(), CameraConfig()) == ((32, 19, 0, 0.8), False, False, False)
    assert Setup.of(ScreenConfig(50, 30), CameraConfig(up_cm=0)) == ((50, 30, 0, 0), True, True, False)
    assert Setup.of(ScreenConfig(), CameraConfig(3, None, 70)) == ((32, 19, 3, 0.8), False, True, True)


def test_only_the_eyes_go_along_to_another_camera():
    eyes = {"gain": (1.1, 0.9), "left_bias_deg": (1, 2)}
    rig = {"screen_scale": (2, 2), "lens_shift_cm": (1, 1), "focal_scale": 2, "tilt_deg": 5, "covariance": (1,)}
    assert Calibration(**eyes, **rig).of_eyes() == Calibration(**eyes)


def looking(yaw_deg, spread_deg=2.0):
    return EyeReading(LOOK._replace(yaw_deg=float(yaw_deg)), spread_deg)


def yaw_after(frames, **corrections):
    pointer = Pointer(SCREEN, Calibration(**corrections))
    for frame, eyes in enumerate(frames):
        pointer.update(frame / 30, eyes)
    return pointer.gaze(Head(0, 0, 0, *LOOK[-3:])).yaw_deg


@pytest.mark.parametrize(
    ("right_spread_deg", "eye_weights", "yaw_deg"),
    [(2, (1, 1), 2.5), (4, (1, 1), 1), (2, (0.25, 1), 4), (2, (1, 0), 0)],
)
def test_each_eye_counts_by_its_fit_and_the_network_s_doubt(right_spread_deg, eye_weights, yaw_deg):
    eyes = looking(0), looking(5, right_spread_deg)
    assert yaw_after([eyes], eye_weights=eye_weights) == pytest.approx(yaw_deg, abs=0.02)


def test_gaze_is_the_corrected_look_whatever_the_camera():
    pointer = Pointer(SCREEN, Calibration(tilt_deg=15, focal_scale=1.3))
    pointer.update(0, (looking(10), looking(10)))
    gaze = pointer.gaze(Head(0, 0, 0, *LOOK[-3:]))
    assert (gaze.yaw_deg, gaze.pitch_deg) == pytest.approx((10, -2), abs=0.01)


@pytest.mark.parametrize(("alone_deg", "yaw_deg"), [(4, 0), (6, 0), (12, 8)], ids=["still", "narrowing", "looking"])
def test_one_eye_goes_on_from_where_both_were(alone_deg, yaw_deg):
    frames = [(looking(0), looking(0))] + [(looking(-4), looking(4))] * 120 + [(None, looking(alone_deg))] * 30
    assert yaw_after(frames) == pytest.approx(yaw_deg, abs=0.3)


def test_each_eye_has_its_own_bias():
    biases = {"left_bias_deg": (1, 0), "right_bias_deg": (5, 0)}
    assert [yaw_after([eyes], **biases) for eyes in [(looking(0), None), (None, looking(0))]] == [1, 5]
    assert yaw_after([(looking(0), looking(0))], **biases) == pytest.approx(3, abs=0.02)


@pytest.mark.parametrize("side", [0, 1])
def test_what_lies_between_the_eyes_is_known_from_the_first_frame_and_outlasts_one_wild_one(side):
    both = looking(-6), looking(6)
    alone = tuple(eye if index == side else None for index, eye in enumerate(both))
    assert yaw_after([both] + [alone] * 9) == pytest.approx(0, abs=0.05)
    assert yaw_after([both] * 30 + [(looking(-26), looking(26))] + [alone] * 9) == pytest.approx(0, abs=0.05)


def test_an_eye_that_does_not_follow_moves_nothing_when_the_other_shuts():
    assert yaw_after([(looking(0), looking(9))] + [(None, looking(20))] * 9, eye_weights=(1, 0)) == 0
