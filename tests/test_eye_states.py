"""What the product makes of the state network's answers."""

import numpy as np
import pytest

from gazeinput.eyes.reader import StateReader
from gazeinput.eyes.state import EyeState, EyeStates
from gazeinput.eyes.usable import UsableEyes
from gazeinput.eyes.usual import UsualEyes
from gazeinput.observation import DESCRIPTION_SIZE

OPEN = EyeState("open", 1.0, 1.0, trusted=True)
DOUBTFUL = EyeState("narrowed", 0.6, 0.4)
SHUT = EyeState("shut", 1.0, 0.0)
HIDDEN = EyeState("hidden", 1.0, 0.0)


@pytest.mark.parametrize(
    ("probabilities", "gap_share", "expected"),
    [
        ((1, 0, 0, 0, 0), 1.2, ("open", 1, 1, True)),
        ((0.2, 0.7, 0.1, 0, 0), 0.5, ("narrowed", 1, 0.5, True)),
        ((0.1, 0.1, 0.8, 0, 0), 0.1, ("looking_down", 1, 0.3, True)),
        ((0.3, 0.2, 0.1, 0.2, 0.2), 0.9, ("open", 0.6, 0.6, True)),  # halfway from shut to its gap
        ((0.25, 0.2, 0.1, 0.45, 0), 1, ("open", 0.55, 0.37, True)),  # the ways of seeing count together
        ((0.2, 0, 0, 0.6, 0.2), 1, ("shut", 0.6, 0.15, False)),
        ((0.3, 0, 0, 0.3, 0.4), 1, ("hidden", 0.4, 0, False)),
    ],
)
def test_the_likeliest_state(probabilities, gap_share, expected):
    assert EyeState.likeliest(probabilities, gap_share, trusted=True) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("eyes", "usable", "shut", "may_be_shut"),
    [
        ((SHUT, SHUT), (True, True), True, True),
        ((SHUT, DOUBTFUL), (True, True), False, True),
        ((SHUT, OPEN), (True, True), False, False),
        ((SHUT, HIDDEN), (True, True), False, False),
        ((DOUBTFUL, DOUBTFUL), (True, True), False, False),
        ((SHUT, HIDDEN), (True, False), True, True),
    ],
)
def test_whether_the_eyes_are_shut(eyes, usable, shut, may_be_shut):
    states = EyeStates(eyes, usable=usable)
    assert (states.shut, states.may_be_shut) == (shut, may_be_shut)


def usable_after(*steps):
    """Each step is seconds, and the left and right eye."""
    watch, time_s = UsableEyes("auto"), 0.0
    for seconds, *eyes in steps:
        for _ in range(round(10 * seconds)):
            time_s += 0.1
            usable = watch.update(time_s, 0.1, eyes)
    return usable


@pytest.mark.parametrize(
    ("steps", "usable"),
    [
        ([(1, SHUT, OPEN)], (False, True)),
        ([(1, DOUBTFUL, OPEN), (1, SHUT, OPEN)], (False, True)),
        ([(0.1, OPEN, OPEN), (9, OPEN, SHUT)], (True, True)),
        ([(0.1, OPEN, OPEN), (11, OPEN, SHUT)], (True, False)),
        ([(0.1, OPEN, OPEN), (20, OPEN, DOUBTFUL), (9, OPEN, SHUT)], (True, True)),
        ([(7, OPEN, OPEN), (601, SHUT, OPEN)], (False, True)),
        ([(1, OPEN, OPEN), (3.8, HIDDEN, OPEN)], (True, True)),
        ([(1, OPEN, OPEN), (4.2, HIDDEN, OPEN)], (False, True)),
        ([(5, HIDDEN, SHUT)], (True, True)),
    ],
)
def test_which_eyes_are_usable(steps, usable):
    assert usable_after(*steps) == usable


@pytest.mark.parametrize(("choice", "usable"), [("left", (True, False)), ("right", (False, True))])
def test_a_setting_names_the_usable_eye(choice, usable):
    assert UsableEyes(choice).update(0, 0.1, (OPEN, OPEN)) == usable


def test_the_usual_eye_is_a_mean_over_open_time_that_forgets():
    usual = UsualEyes()
    for value, left_s in (1, 0.05), (4, 0.1):
        usual.learn(np.full((2, DESCRIPTION_SIZE), value, "f4"), np.array([left_s, 0], "f4"))
    assert usual.description == pytest.approx(np.array([[3] * DESCRIPTION_SIZE + [0.5], [0] * 9]), abs=1e-3)
    for value in [0] * 600 + [1] * 60:
        usual.learn(np.full((2, DESCRIPTION_SIZE), value, "f4"), np.full(2, 0.1, "f4"))
    assert usual.description[0, 0] == pytest.approx(0.63, abs=0.01)


class Network:
    """Answers as it is told, and keeps what it was asked."""

    def __init__(self):
        self.reader = StateReader()
        self.reader._session = self
        self.asked = []
        self._time_s = 0.0

    def run(self, _, inputs):
        self.asked.append({name: value.copy() for name, value in inputs.items()})
        return np.array(self._rows), inputs["memory"] + 1

    def frame(self, step_s=0.1, left=(1, 0, 0, 0, 0), trusted=1, blinked=0, at_rest=True):
        self._rows = [[*left, 1, trusted, blinked], [1, 0, 0, 0, 0, 1, trusted, blinked]]
        self._time_s += step_s
        return self.reader.update(self._time_s, np.ones((2, DESCRIPTION_SIZE), "f4"), at_rest)


def test_the_network_gets_its_memory_and_the_time_since_the_last_frame_until_a_new_face():
    network = Network()
    for step_s in 5, 0.05, 0, 3:
        network.frame(step_s)
    network.reader.reset()
    network.frame()
    assert [asked["step_s"][1, 0] for asked in network.asked] == pytest.approx([0.25, 0.05, 0.004, 0.25, 0.25])
    assert [asked["memory"].max() for asked in network.asked] == [0, 1, 2, 3, 0]


@pytest.mark.parametrize(
    ("frame", "learnt"),
    [
        ({}, [True, True]),
        ({"at_rest": False}, [False, False]),
        ({"trusted": 0.4}, [False, False]),
        ({"left": (0.7, 0, 0, 0.3, 0)}, [False, True]),
        ({"left": (0, 0, 0, 1, 0)}, [False, False]),
    ],
)
def test_only_eyes_that_are_surely_open_and_at_rest_become_usual(frame, learnt):
    network = Network()
    network.frame(at_rest=False)
    for _ in range(2):
        network.frame(**frame)
    assert (network.asked[-1]["usual"][:, 0] > 0.5).tolist() == learnt


def test_a_blink_is_told_once_and_not_of_lids_that_were_never_seen_to_close():
    network = Network()
    answers = 0, 0.9, 0, 0.7, 0.9, 0.5, 0.9, 0.2, 0.9
    assert [frame for frame, answer in enumerate(answers) if network.frame(blinked=answer).blinked] == [4, 8]
