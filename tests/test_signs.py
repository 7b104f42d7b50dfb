"""The contract's signs, from pixels to the sample."""

import numpy as np
import pytest

from gazeinput.config import Config, TrackerConfig
from gazeinput.tracker import Tracker
from tests import faces
from tests.faces import moved


@pytest.mark.parametrize("eye", ["auto", "left", "right"])
def test_irises_toward_the_image_s_left_are_a_look_to_the_right(face, eye):
    still = Tracker(Config(tracker=TrackerConfig(eye=eye))).process_still
    right, left = (still(faces.with_irises_moved(face, right_px, 0)) for right_px in (-3, 3))
    assert right.gaze.yaw_deg - left.gaze.yaw_deg == pytest.approx(20, abs=10)  # 4 mm on an eyeball of 12
    assert right.point.x > left.point.x + 0.2


@pytest.mark.parametrize("eye", ["auto", "left", "right"])
def test_irises_toward_the_image_s_top_are_a_look_up(face, eye):
    still = Tracker(Config(tracker=TrackerConfig(eye=eye))).process_still
    up, down = (still(faces.with_irises_moved(face, 0, down_px)) for down_px in (-2, 2))
    assert up.gaze.pitch_deg - down.gaze.pitch_deg == pytest.approx(14, abs=8)
    assert up.point.y < down.point.y - 0.2


@pytest.mark.parametrize("turn_deg", [(12, 0, 0), (-12, 0, 0), (0, 12, 0), (0, -12, 0)])
def test_a_head_that_turns_right_or_up_has_a_larger_yaw_or_pitch(face, turn_deg):
    before = faces.landmarks_of(face)
    after = faces.turned_landmarks(before, turn_deg)
    nose = 1
    assert (before - after)[nose, :2] @ turn_deg[:2] > 0  # it went toward the image's left or top
    plain, turned = (Tracker().process_still(image).head for image in (face, faces.bent(face, before, after)))
    change_deg = np.subtract((turned.yaw_deg, turned.pitch_deg), (plain.yaw_deg, plain.pitch_deg))
    assert change_deg == pytest.approx(turn_deg[:2], abs=6)


def test_each_eye_s_look_holds_the_head_s_own_angles(face):
    before = faces.landmarks_of(face)
    turned = faces.bent(face, before, faces.turned_landmarks(before, (12, 15, 0)))
    seen = Tracker().observer.observe(turned, 0, thorough=True)
    assert min(seen.head.yaw_deg, seen.head.pitch_deg) > 5
    looks_deg = [(eye.look.head_yaw_deg, eye.look.head_pitch_deg) for eye in seen.eyes]
    assert np.mean(looks_deg, axis=0) == pytest.approx((seen.head.yaw_deg, seen.head.pitch_deg), abs=2)


def test_position_and_roll(face):
    still = Tracker().process_still
    plain = still(face)
    assert still(moved(face, right_px=-80)).head.x_cm > plain.head.x_cm + 5
    assert still(np.roll(face, -80, axis=0)).head.y_cm > plain.head.y_cm + 5
    assert still(moved(face, clockwise_deg=-20)).head.roll_deg == pytest.approx(plain.head.roll_deg + 20, abs=3)
    assert still(moved(face, scale=0.5)).head.z_cm == pytest.approx(2 * plain.head.z_cm, rel=0.06)
    assert plain.eyes.right.x_cm - plain.eyes.left.x_cm == pytest.approx(6.3, abs=0.7)


def test_a_rolled_picture_rolls_the_look_with_it(face):
    looking = faces.with_irises_moved(face, -3, 0)
    plain, rolled = (Tracker().process_still(moved(looking, clockwise_deg=deg)).gaze for deg in (0, -40))
    expected = complex(plain.yaw_deg, plain.pitch_deg) * np.exp(-1j * np.radians(40))
    assert complex(rolled.yaw_deg, rolled.pitch_deg) == pytest.approx(expected, abs=3)


def test_the_eye_on_the_image_s_right_is_the_left_one(winking_face):
    left, right = Tracker().process_still(winking_face).openness
    assert left < 0.3 < right


def test_an_open_mouth_wider_lips_and_higher_brows_read_higher(face):
    narrower = faces.pushed(faces.pushed(face, (268, 285), (25, 25), (10, 0)), (348, 288), (25, 25), (-10, 0))
    lower_brows = faces.pushed(face, (310, 175), (110, 18), (0, 7))
    observer = Tracker().observer
    images = face, faces.with_open_mouth(face), narrower, lower_brows
    plain, mouth, lips, brows = (observer.reset() or observer.observe(image, 0, True).levels for image in images)
    assert mouth.mouth_gap_cm > plain.mouth_gap_cm + 1
    assert mouth.jaw_cm > plain.jaw_cm + 0.5
    assert lips.mouth_width_cm < plain.mouth_width_cm - 0.3
    assert brows.brow_height_cm < plain.brow_height_cm - 0.1
