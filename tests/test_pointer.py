import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeinput.events import Point
from gazeinput.pointing.filter import FixationFilter
from gazeinput.pointing.screen import Screen
from tests.timeline import MIDDLE, Timeline, miss_deg


@given(st.floats(0, 1), st.floats(0, 1), st.floats(-20, 20), st.floats(-20, 20), st.floats(30, 90), st.floats(-40, 40))
def test_the_point_is_right_wherever_the_head_is(x, y, right_cm, up_cm, distance_cm, roll_deg):
    point = Timeline().play(0, Point(x, y), position=(right_cm, up_cm, distance_cm), pose=(0, 0, roll_deg)).last.point
    assert (point.x, point.y) == pytest.approx((x, y), abs=1e-3)


def test_gaze_is_zero_into_the_lens_and_positive_right_and_up():
    gaze = Timeline().play(0, None, position=(9, -4, 50)).last.gaze
    assert (gaze.yaw_deg, gaze.pitch_deg) == pytest.approx((0, 0), abs=0.02)
    gaze = Timeline().play(0, Point(1, -0.5)).last.gaze
    assert min(gaze.yaw_deg, gaze.pitch_deg) > 5


def test_a_fixation_is_steady_and_a_saccade_arrives_in_two_frames():
    player, target = Timeline(noise_deg=0.6).play(5), Point(0.8, 0.5)
    assert np.sqrt(np.mean([miss_deg(s.point, MIDDLE) ** 2 for s in player.samples[30:]])) < 0.3
    assert player.last.movement == "fixation"
    assert player.play(2 / 30, target).last.point.x == pytest.approx(0.8, abs=0.1 * 0.3)
    assert player.last.movement == "saccade"


def test_a_small_saccade_is_followed_too():
    target = Point(0.55, 0.5)
    assert miss_deg(Timeline(noise_deg=0.4).play(3).play(0.3, target).last.point, target) < 0.5


@pytest.mark.parametrize("seed", range(4))
def test_nearly_the_same_readings_give_nearly_the_same_point(seed):
    rng, filters = np.random.default_rng(seed), (FixationFilter(), FixationFilter())
    path = rng.normal(0, 3, (200, 2)).cumsum(axis=0).repeat(6, axis=0) + rng.normal(0, 0.5, (1200, 2))
    for frame, seen in enumerate(path @ (1, 1j)):
        for one in filters:
            one.update(frame / 30, seen + complex(*rng.uniform(-0.05, 0.05, 2)))
        assert abs(filters[0].position - filters[1].position) < 0.4


def test_one_wild_frame_and_a_closing_lid_move_nothing():
    player = Timeline().play(1).play(0, error=(9, 0)).play(0.5)
    player.play(0, left=0.9, right=0.9, error=(0, -4)).play(0, left=0.4, right=0.4, error=(0, -12)).blink()
    player.play(0.2, left=0.4, right=0.4, error=(0, -9)).play(0, error=(0, -4)).play(0.5)
    assert max(miss_deg(sample.point, MIDDLE) for sample in player.samples) < 0.05


def test_the_point_follows_the_open_eye_in_a_wink():
    target = Point(0.2, 0.8)
    assert miss_deg(Timeline().play(1).play(0.5, left=0).play(0.2, target, left=0).last.point, target) < 0.1


def test_a_screen_turned_clockwise_has_its_lens_on_the_right():
    screen = Screen(32, 20, 0, 1)
    assert screen.turned(90) == Screen(20, 32, 11, -16)
    assert screen.turned(90).turned(270) == screen


def settled(fps, noise_deg=0.3, seconds=10):
    """A filter that has watched one fixation, and how to show it more."""
    steady, rng, frames = FixationFilter(), np.random.default_rng(0), itertools.count(5000)

    def show(place, seconds):
        positions = []
        for _ in range(round(seconds * fps)):
            steady.update(next(frames) / fps, place + complex(*rng.normal(0, noise_deg / 2**0.5, 2)))
            positions.append(steady.position)
        return np.array(positions)

    show(0, seconds)
    return steady, show


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.parametrize("noise_deg", [0.3, 1.2])
def test_the_filter_measures_the_noise_and_leaves_a_fifth_of_it(fps, noise_deg):
    steady, show = settled(fps, noise_deg)
    assert steady.noise_deg == pytest.approx(noise_deg, rel=0.25)
    assert show(0, 10).std() < noise_deg / 5


def test_a_step_of_two_noises_is_followed_within_half_a_second_and_is_no_saccade():
    steady, show = settled(30, noise_deg=1.0)
    assert show(2, 0.5)[-1].real > 1.5
    assert steady._jumped_s == -np.inf
