import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from gazeinput.config import Config, GestureConfig, TrackerConfig
from gazeinput.events import HELD_GESTURES, Point
from gazeinput.intent.gestures import WinkLevels
from gazeinput.observation import FaceLevels
from gazeinput.players.profiles import BLANK
from tests.timeline import Timeline


@pytest.mark.parametrize("fps", [7.5, 15, 30, 60])
def test_a_blink_fires_once(fps):
    assert Timeline(fps=fps).play(1).blink(0.13).play(1).said == ["blink fire"]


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
    assert Timeline().play(1).play(1, left=0.03, right=0.33).play(0.5).said == ["wink_left start", "wink_left end"]


@pytest.mark.parametrize("fps", [7.5, 15, 30, 60])
@pytest.mark.parametrize("both_s", [0.07, 0.2])
def test_both_eyes_shut_briefly_around_a_wink_are_no_blink(fps, both_s):
    player = Timeline(fps=fps).play(1).blink(both_s).play(0.8, left=0).blink(both_s).play(1)
    assert player.said == ["wink_left start", "wink_left end"]
    assert player.gestures[0].time_s < 1 + both_s + 0.25 + 2 / fps


@pytest.mark.parametrize("lids", [{"left": 0}, {"left": 0, "right": 0}])
def test_eyes_that_are_unsure_start_nothing_and_end_nothing(lids):
    assert Timeline().play(1).play(2, **lids, sureness=0.7).said == []
    assert Timeline().play(1).play(1, **lids).play(2, **lids, sureness=0.6).last.held


def test_one_lid_that_opens_late_after_a_long_closure_is_no_wink():
    assert Timeline().play(1).blink(1.5).play(0.3, left=0).play(1).said == ["eyes_shut start", "eyes_shut end"]


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0.5, 1))
def test_a_wink_ends_whatever_levels_were_tuned(shut, apart, resting):
    profile = replace(BLANK, winks=(WinkLevels(shut, apart),) * 2)
    player = Timeline(profile=profile).play(1, left=resting, right=resting).play(0.5, left=0, right=resting)
    assert player.play(0.2, left=resting, right=resting).said == ["wink_left start", "wink_left end"]


@pytest.mark.parametrize("lame", [None, 0.0], ids=["patched", "never opens"])
def test_a_player_with_one_usable_eye_aims_blinks_and_shuts_it(lame):
    player = Timeline(left=lame).play(20, Point(0.2, 0.7))
    assert player.last.point.x == pytest.approx(0.2, abs=0.01)
    player.play(0.1, right=0).play(1).play(1, right=0).play(1)
    assert player.said == ["blink fire", "eyes_shut start", "eyes_shut end"]


def test_a_lid_that_is_misread_as_open_for_a_moment_makes_no_endless_wink():
    assert Timeline(left=0).play(1).play(0.07, left=1).play(10).last.held == ()


def test_a_patch_that_is_put_on_later_counts_after_a_while_but_a_hand_does_not():
    assert Timeline().play(1).play(1, left=None).play(1, left=None, right=0).said == []
    assert Timeline().play(1).play(5, left=None).play(1, left=None, right=0).said == ["eyes_shut start"]


def test_a_setting_names_the_only_eye():
    player = Timeline(Config(tracker=TrackerConfig(eye="right")), stuck=0).play(1, Point(0.9, 0.8))
    assert player.last.point.x == pytest.approx(0.9, abs=0.01)
    assert player.play(1, left=0).play(1, right=0).said == ["eyes_shut start"]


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


@pytest.mark.parametrize("from_the_start", [True, False])
def test_lips_that_seem_apart_are_no_open_mouth_until_the_jaw_drops(from_the_start):
    player = Timeline() if from_the_start else Timeline().play(1)
    assert player.play(5, levels=FaceLevels(2.4, 11.9, 5.0, 1.6)).said == []
    assert player.play(0.5, levels=FaceLevels(3.2, 13.2, 5.0, 1.6)).said == ["mouth_open start"]


def test_narrow_lips_over_a_jaw_dropped_beyond_speech_are_an_open_mouth():
    assert Timeline().play(1).play(0.5, levels=FaceLevels(1.4, 12.1, 5.0, 1.6)).said == []
    assert Timeline().play(1).play(0.5, levels=FaceLevels(1.4, 12.7, 5.0, 1.6)).said == ["mouth_open start"]


def test_speech_is_no_open_mouth():
    player = Timeline().play(0.5)
    for _ in range(10):
        player.play(0.12, mouth=2.2).play(0.3, mouth=1.2)
    assert player.play(0.5, mouth=3).play(0.2).said == ["mouth_open start", "mouth_open end"]


@pytest.mark.parametrize(("pause_s", "fired"), [(0.3, 1), (2.0, 0)])
def test_a_sequence_needs_its_steps_in_time_and_ignores_a_blink(pause_s, fired):
    config = Config(gestures=GestureConfig(sequences={"swap": ("wink_left", "wink_right")}))
    player = Timeline(config).play(1).play(0.3, left=0).play(pause_s).blink().play(0.3).play(0.3, right=0)
    assert player.said.count("swap fire") == fired


@pytest.mark.parametrize(
    ("sides", "fired"),
    [
        ("lrl", ["short", "long"]),
        ("lrr", ["short"]),
        ("lrlr", ["short", "long"]),
        ("lrllr", ["short", "long", "short"]),
    ],
)
def test_a_sequence_may_begin_with_another(sides, fired):
    sequences = {"short": ("wink_left", "wink_right"), "long": ("wink_left", "wink_right", "wink_left")}
    player = Timeline(Config(gestures=GestureConfig(sequences=sequences))).play(1)
    for side in sides:
        player.play(0.3, **{"left" if side == "l" else "right": 0}).play(0.2)
    assert [gesture.name for gesture in player.gestures if gesture.phase == "fire"] == fired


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


RESTING, GRINNING, SURPRISED = (FaceLevels(0, 11.5, *cm) for cm in ((5.6, 1.9), (6.7, 1.9), (5.6, 2.3)))


@pytest.mark.parametrize(("levels", "name"), [(GRINNING, "smile"), (SURPRISED, "brows_raised")])
def test_an_expression_is_held_against_the_player_s_own_rest_and_a_flicker_is_none(levels, name):
    player = Timeline().play(10, levels=RESTING).play(0.15, levels=levels).play(1, levels=RESTING)
    assert player.play(3, levels=levels).said == [f"{name} start"]
    assert player.play(0.1, levels=RESTING).said == [f"{name} start", f"{name} end"]


@pytest.mark.parametrize(("gestures", "said"), [({}, []), ({"strength": {"smile": 0.2}}, ["smile start"])])
def test_a_setting_lets_a_faint_smile_count(gestures, said):
    player = Timeline(Config(gestures=GestureConfig().with_changes(**gestures))).play(10)
    assert player.play(1, levels=FaceLevels(0, 11.5, 5.35, 1.6)).said == said


def test_settings_that_a_client_adds_hold_until_it_takes_them_back():
    player = Timeline().play(0.3)
    player.tracker.configure(None, [GestureConfig(eyes_shut_s=0.2, sequences={"nod": ("eyes_shut", "wink_left")})])
    player.blink(0.3).play(0.5).play(0.3, left=0).play(0.5)
    assert player.said == ["eyes_shut start", "eyes_shut end", "wink_left start", "nod fire", "wink_left end"]
    player.tracker.configure(None, ())
    assert player.blink(0.3).play(0.3).said[5:] == ["blink fire"]
    assert {name for name, count in player.last.counts.items() if count == 1} == {"eyes_shut", "wink_left", "blink"}


@pytest.mark.parametrize(("lids", "name"), [((0, 1), "wink_left"), ((0, 0), "eyes_shut")])
@pytest.mark.parametrize(("hidden_s", "ends"), [(0.1, 0), (0.25, 1)])
def test_a_held_gesture_outlasts_an_eye_that_is_hidden_briefly(lids, name, hidden_s, ends):
    left, right = lids
    player = Timeline().play(0.3).play(0.8, left=left, right=right)
    player.tracker.gate.update = lambda *_: (1.0, None)
    player.play(hidden_s, left=None, right=right or None)
    assert player.said == [f"{name} start"] + [f"{name} end"] * ends


def test_a_wink_gives_way_to_eyes_that_stay_shut():
    player = Timeline().play(0.3).play(0.3, left=0).blink(0.8).play(0.3)
    assert player.said == ["wink_left start", "eyes_shut start", "wink_left end", "eyes_shut end"]


def test_gestures_carry_their_frame_and_time():
    player = Timeline(fps=10).play(0.5).play(0.3, left=0).play(0, gone=True)
    assert [(gesture.frame, gesture.time_s) for gesture in player.gestures] == [(6, 0.6), (8, 0.8)]


def test_a_third_quick_blink_begins_a_new_pair():
    player = Timeline().play(0.3)
    for _ in range(3):
        player.blink().play(0.1)
    assert player.said == ["blink fire", "blink fire", "double_blink fire", "blink fire"]


@pytest.mark.parametrize(("let_go_s", "starts"), [(0.1, 1), (0.3, 2)])
def test_a_gesture_that_a_gap_cut_off_starts_again_only_once_it_was_let_go(let_go_s, starts):
    player = Timeline().play(0.3).play(0.3, left=0)
    player.tracker.gestures.cut_off()
    player.tracker.gestures.release(0, 0)
    assert player.play(0.5, left=0).play(let_go_s).play(0.5, left=0).last.counts["wink_left"] == starts


@pytest.mark.parametrize(
    ("config", "rest_s", "state"),
    [
        (GestureConfig(expressions=False), 4, {}),
        (GestureConfig(), 1, {}),
        (GestureConfig(), 4, {"left": 0}),
        (GestureConfig(eyes_shut_s=5), 4, {"left": 0, "right": 0}),
        (GestureConfig(), 4, {"levels": FaceLevels(3, 13, 6.5, 1.6)}),
    ],
    ids=["turned off", "a new face", "in a wink", "with shut lids", "with an open mouth"],
)
def test_when_no_smile_begins(config, rest_s, state):
    player = Timeline(Config(gestures=config), fps=15).play(rest_s)
    assert player.play(0.6, **{"levels": FaceLevels(0, 11.5, 6.5, 1.6)} | state).last.counts["smile"] == 0
