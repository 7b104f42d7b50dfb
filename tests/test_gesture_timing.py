"""Frame by frame: on which one a gesture starts and ends, given the eyes' states."""

import pytest

from gazeinput.config import GestureConfig
from gazeinput.eyes.state import EyeState, EyeStates
from gazeinput.intent.expression import Expression
from gazeinput.intent.gestures import Gestures, WinkLevels
from gazeinput.intent.sequences import Sequences

EYES = {
    "O": EyeState("open", 1.0, 1.0, trusted=True),
    "o": EyeState("open", 0.6, 0.8, trusted=True),  # small letters are unsure
    "X": EyeState("shut", 1.0, 0.0),
    "x": EyeState("shut", 0.6, 0.2),
    "H": EyeState("hidden", 1.0, 0.0),
}


def said(left, right, blinked_on=None):
    """Each eye is a letter a frame, at 30 fps."""
    gestures, lines = Gestures(GestureConfig()), []
    for frame, letters in enumerate(zip(left, right, strict=True)):
        states = EyeStates(tuple(map(EYES.get, letters)), blinked=frame == blinked_on)
        made = gestures.update(frame, round(frame / 30, 4), states, Expression(0, 0, 0))
        lines += [f"{gesture.name} {gesture.phase} {frame}" for gesture in made]
    return lines


@pytest.mark.parametrize(
    ("left", "right", "start", "end"),
    [
        ("XXXXXO", "OOOOOO", 3, 5),
        ("xxxxxXO", "OOOOOOO", 5, 6),
        ("XXXXXXXXXXXXXO", "oooooOOOOOOOOO", 12, 13),  # both may have been shut
        ("XXXXoXoo", "OOOOOOOO", 3, 7),
        ("XXXXXXO", "OOOOHHO", 3, 6),
        ("XXXXXXXXXXO", "XXXOOOOOOOO", 8, 10),  # the other lid may only be late
    ],
)
def test_a_wink_starts_on_sure_eyes_and_ends_on_one_sure_frame_or_two_others(left, right, start, end):
    assert said(left, right) == [f"wink_left start {start}", f"wink_left end {end}"]


@pytest.mark.parametrize(("opening", "end"), [("O", 20), ("oooooo", 25)])
def test_shut_eyes_end_at_once_only_on_a_sure_eye(opening, end):
    lids = "X" * 20 + opening
    assert said(lids, lids) == ["eyes_shut start 18", f"eyes_shut end {end}"]


@pytest.mark.parametrize(("frames", "expected"), [(10, ["blink fire 10"]), (25, [])])
def test_a_long_closure_is_no_blink_though_it_was_never_sure(frames, expected):
    lids = "x" * frames + "O"
    assert said(lids, lids, blinked_on=frames) == expected


@pytest.mark.parametrize(
    ("own", "other", "trusted", "over"),
    [
        (0.58, 1, True, False),
        (0.62, 1, True, True),
        (0.3, 0.39, True, True),
        (0.3, 0.41, True, False),
        (0.3, 0.3, False, False),
    ],
)
def test_a_tuned_wink_is_over_a_third_of_the_way_to_open_or_when_both_eyes_are_alike(own, other, trusted, over):
    eyes = EyeState("narrowed", 1, own), EyeState("narrowed", 1, other, trusted)
    assert WinkLevels(shut=0.4, apart=0.3).over(*eyes) == over


@pytest.mark.parametrize(
    ("steps", "fired"),
    [
        (["mouth_open", "wink_left", "wink_right"], "a_longer_one"),
        (["wink_left", "wink_right"], "a"),
        (["wink_left", "eyes_shut", "wink_right"], None),
        (["blink", "blink"], "blinks"),
    ],
)
def test_the_longest_sequence_fires_and_another_deliberate_gesture_breaks_it(steps, fired):
    pair = ("wink_left", "wink_right")
    table = {"a": pair, "a_longer_one": ("mouth_open", *pair), "blinks": ("blink", "blink")}
    sequences = Sequences(GestureConfig(sequences=table))
    assert [sequences.completed_by(step, time_s) for time_s, step in enumerate(steps)][-1] == fired
