"""The action map's state, with no engine."""

import pytest

from gazeinput.actions.aim import HeadSteering
from gazeinput.actions.bindings import Binding
from gazeinput.actions.gestures import OwnGestures
from gazeinput.actions.state import Actions
from gazeinput.config import GestureConfig
from gazeinput.events import GESTURES, Eye, Eyes, Gesture, Head, Sample

KEY = ("key", 1)


def gesture(phase, time_s=0.0, name="wink_left"):
    return Gesture(name=name, phase=phase, frame=round(30 * time_s), time_s=time_s)


def bound(**options):
    actions = Actions(GESTURES)
    actions.bind("scope", Binding(gestures=("wink_left", "blink"), **options), [KEY])
    return actions


def changes(actions):
    return [held for _, held in actions.take_changes()]


def test_an_action_is_held_until_its_last_control_is_let_go():
    actions = bound()
    actions.take([gesture("start")], 0)
    actions.move(KEY, True)
    actions.take([gesture("end")], 0)
    assert changes(actions) == [True]
    actions.move(KEY, False)
    assert changes(actions) == [False]


def test_a_closing_gate_lets_go_of_gestures_and_not_of_keys():
    actions = bound()
    actions.take([gesture("start")], 0)
    actions.move(KEY, True)
    actions.release_gestures()
    assert actions.held == {"scope"}
    actions.move(KEY, False)
    assert actions.held == set()


@pytest.mark.parametrize(("by_key", "held"), [(True, {"scope"}), (False, set())])
def test_a_closing_gate_undoes_only_a_gesture_s_toggle(by_key, held):
    actions = bound(mode="toggle")
    for down in True, False:
        actions.move(KEY if by_key else ("gesture", "wink_left"), down)
    actions.release_gestures()
    assert actions.held == held


def test_a_toggle_switches_once_for_each_press():
    actions = bound(mode="toggle")
    for down in True, True, False, True, False:
        actions.move(KEY, down)
    assert changes(actions) == [True, False]


@pytest.mark.parametrize(("end_s", "expected"), [(1.4, []), (1.5, [True, False])])
def test_a_hold_counts_by_the_gestures_own_times_though_they_come_at_once(end_s, expected):
    actions = bound(hold_s=0.5)
    actions.take([gesture("start", 1), gesture("end", end_s)], 9)
    assert changes(actions) == expected


def test_a_momentary_gesture_needs_no_hold():
    actions = bound(hold_s=0.5)
    actions.take([gesture("fire", name="blink")], 0)
    assert changes(actions) == [True, False]


@pytest.mark.parametrize(
    "let_go", [Actions.release_gestures, Actions.release_all, lambda actions: actions.enable("scope", False)]
)
def test_a_hold_that_was_let_go_of_early_never_begins(let_go):
    actions = bound(hold_s=0.5)
    actions.take([gesture("start")], 0)
    let_go(actions)
    actions.take([], 1)
    assert changes(actions) == []


def test_actions_are_apart_and_a_disabled_one_stays_so_when_it_is_rebound():
    actions = bound()
    actions.bind("zoom", Binding(gestures=("wink_left",), hold_s=0.5))
    actions.take([gesture("start")], 0)
    actions.enable("scope", False)
    actions.bind("scope", Binding(), [KEY])
    actions.move(KEY, True)
    actions.take([], 1)
    assert actions.held == {"zoom"}


def test_what_is_stale_is_dropped_unless_it_is_still_held_or_an_end():
    old = [gesture("fire", 1, "blink"), gesture("start", 1), gesture("end", 2), gesture("start", 3)]
    fresh = gesture("fire", 4.6, "blink")
    kept = OwnGestures(GestureConfig()).filter([*old, fresh], Sample(time_s=5, held=("wink_left",)))
    assert kept == [*old[2:], fresh]


def test_a_game_s_sequence_is_its_own_and_is_broken_by_the_gate():
    own = OwnGestures(GestureConfig(sequences={"twice": ("wink_left", "wink_left")}))
    theirs, other = gesture("fire", name="twice"), gesture("fire", name="other")
    assert own.filter([theirs, other, gesture("start"), gesture("end")], Sample())[0] == other
    assert own.filter([gesture("start", 1)], Sample())[1:] == [gesture("fire", 1, "twice")]
    own.filter([gesture("start", 2)], Sample())
    own.forget()
    assert own.filter([gesture("start", 3)], Sample())[1:] == []


@pytest.mark.parametrize(("held", "moves"), [((), False), (("smile",), False), (("wink_left",), True)])
def test_an_eye_on_its_way_to_a_wink_does_not_steer(held, moves):
    steering = HeadSteering()
    eyes = Eyes(Eye(0.4), Eye(1.0))
    turning = (Sample(time_s=i / 30, active=True, head=Head(i, 0, 0, 0, 0, 50), eyes=eyes, held=held) for i in range(9))
    assert any(steering.update(sample) for sample in turning) == moves
