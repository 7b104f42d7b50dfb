import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeinput.config import Config, GestureConfig
from gazeinput.events import HELD_GESTURES, Point
from tests.timeline import Timeline


@pytest.mark.parametrize("fps", [15, 30, 60])
@pytest.mark.parametrize("depth", [0.0, 0.5])
def test_a_blink_fires_once_even_if_it_is_incomplete(fps, depth):
    assert Timeline(fps=fps).play(1).blink(0.13, depth).play(1).said == ["blink fire"]


@pytest.mark.parametrize(("pause_s", "extra"), [(0.15, ["double_blink fire"]), (0.6, [])])
def test_only_a_quick_pair_is_a_double_blink(pause_s, extra):
    assert Timeline().play(1).blink().play(pause_s).blink().play(1).said == ["blink fire", "blink fire", *extra]


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("seconds", [0.2, 60])
def test_a_wink_lasts_as_long_as_the_eye_is_shut(side, seconds):
    player = Timeline().play(1).play(seconds, **{side: 0.05})
    assert player.last.held == (f"wink_{side}",)
    assert player.play(0.5).said == [f"wink_{side} start", f"wink_{side} end"]
    assert player.gestures[0].time_s - 1 <= 0.15


def test_a_wink_counts_though_the_open_eye_narrows_to_a_slit():
    player = Timeline().play(1).play(1, left=0.03, right=0.33)
    assert player.last.eyes.right.openness > 0.5
    assert player.play(0.5).said == ["wink_left start", "wink_left end"]


@pytest.mark.parametrize(("at", "said"), [(Point(0.5, 0.2), ["eyes_shut start"]), (Point(0.5, 2), [])])
def test_two_slits_are_shut_unless_they_look_far_down(at, said):
    assert Timeline().play(1, at).play(2, at, left=0.38, right=0.38).said == said


def test_a_look_down_that_hides_one_eye_behind_its_lid_is_no_wink():
    assert Timeline().play(1).play(1, Point(0.5, 1.5), left=0.1, right=0.46).said == []


def test_lids_that_blink_out_of_step_are_no_wink():
    assert Timeline().play(1).play(0.07, left=0).blink().play(0.1, right=0).play(1).said == ["blink fire"]


def test_a_wink_stays_held_through_a_blink_of_the_open_eye():
    player = Timeline().play(1).play(0.5, left=0).blink().play(0.3, left=0)
    assert player.last.held == ("wink_left",)
    assert "wink_left end" not in player.said


def test_eyes_held_shut_are_no_blink_and_the_point_stays():
    player = Timeline().play(1)
    before = player.last.point
    assert player.blink(1.5).last.point == before
    assert player.last.active
    assert player.play(1).said == ["eyes_shut start", "eyes_shut end"]


def test_a_hidden_eye_is_no_wink_and_the_other_still_aims():
    player = Timeline().play(1).play(2, left=None)
    assert (player.said, player.last.active, player.last.eyes.left.openness) == ([], True, None)
    assert player.last.point.x == pytest.approx(0.5, abs=0.01)


def test_narrow_eyes_become_usual():
    assert Timeline().play(40, left=0.65, right=0.65).last.eyes.left.openness > 0.98


def test_speech_is_no_open_mouth():
    player = Timeline()
    for _ in range(10):
        player.play(0.12, mouth=2.2).play(0.3, mouth=1.2)
    assert player.play(0.5, mouth=3).play(0.2).said == ["mouth_open start", "mouth_open end"]


@pytest.mark.parametrize(("pause_s", "fired"), [(0.3, 1), (2.0, 0)])
def test_a_sequence_needs_its_steps_in_time_and_ignores_a_blink(pause_s, fired):
    config = Config(gestures=GestureConfig(sequences={"swap": ("wink_left", "wink_right")}))
    player = Timeline(config).play(1).play(0.3, left=0).play(pause_s).blink().play(0.3).play(0.3, right=0)
    assert player.said.count("swap fire") == fired


LID = st.sampled_from([0.0, 0.25, 0.6, 1.0, None])
STATE = st.fixed_dictionaries(
    {
        "left": LID,
        "right": LID,
        "mouth": st.sampled_from([0, 3]),
        "pose": st.sampled_from([(0, 0, 0)] * 3 + [(60, 0, 0)]),
    }
)


@given(st.lists(st.tuples(st.floats(0.03, 0.9), STATE), max_size=14))
def test_every_start_has_its_end_and_nothing_is_held_while_gated(steps):
    player = Timeline()
    for seconds, state in steps:
        player.play(seconds, **state)
    player.play(0.03, gone=True)
    for name in HELD_GESTURES:
        phases = [gesture.phase for gesture in player.gestures if gesture.name == name]
        assert phases == ["start", "end"] * player.last.counts[name]
    assert all(sample.active or (not sample.held and sample.point is None) for sample in player.samples)
