import pytest

from gazeinput.intent.expression import ExpressionMeter
from gazeinput.observation import FaceLevels

REST = FaceLevels(mouth_gap_cm=0.0, jaw_cm=11.0, mouth_width_cm=4.6, brow_height_cm=1.3)


def after(*steps):
    """Each step is seconds, and how far the face then is from REST."""
    meter, time_s = ExpressionMeter(), 100.0
    for seconds, changes in steps:
        levels = REST._replace(**{name: getattr(REST, name) + change for name, change in changes.items()})
        for _ in range(round(10 * seconds)):
            time_s += 0.1
            expression = meter.update(time_s, levels)
    return expression


@pytest.mark.parametrize(
    ("changes", "levels"),
    [
        ({}, (0, 0, 0)),
        ({"mouth_gap_cm": 1.3, "jaw_cm": 0.6}, (0.4, 0, 0)),
        ({"mouth_gap_cm": 2.8, "jaw_cm": 0.15}, (0.25, 0, 0)),  # no more than the jaw has dropped
        ({"mouth_gap_cm": 1.3, "jaw_cm": 1.19}, (0.7, 0, 0)),  # a drop beyond speech adds
        ({"mouth_gap_cm": 4, "jaw_cm": 3, "mouth_width_cm": 2, "brow_height_cm": 1}, (1, 1, 1)),
        ({"mouth_width_cm": 0.6, "brow_height_cm": 0.2}, (0, 0.5, 0.5)),
        ({"mouth_width_cm": -1, "brow_height_cm": -1}, (0, 0, -1)),
    ],
)
def test_levels_are_against_this_player_s_rest(changes, levels):
    assert after((40, {}), (0.1, changes))[:3] == pytest.approx(levels, abs=0.035)


def test_a_still_shows_only_the_lips():
    assert after((0.1, {"mouth_gap_cm": 1.55})).mouth_open == 0.5


@pytest.mark.parametrize(("seconds", "known"), [(2.4, False), (2.8, True)])
def test_the_rest_is_known_after_a_few_seconds(seconds, known):
    assert after((seconds, {})).rest_is_known == known


def test_a_smile_and_a_raise_become_the_rest_more_slowly_than_their_ends():
    held = after((30, {}), (10, {"mouth_width_cm": 1.2, "brow_height_cm": 0.4}))
    assert (held.smile, held.brow) == pytest.approx((0.92, 0.9), abs=0.03)
    ended = after((30, {}), (10, {"mouth_width_cm": -1.2, "brow_height_cm": -0.4}), (0.1, {}))
    assert (ended.smile, ended.brow) == pytest.approx((0.26, 0.24), abs=0.03)


def test_an_open_mouth_never_becomes_the_rest_but_a_jaw_under_closed_lips_soon_does():
    wide = {"mouth_gap_cm": 2.8, "jaw_cm": 1.35}
    assert after((1, {}), (60, wide)).mouth_open == 1
    assert after((1, {}), (1.5, {"jaw_cm": 0.8}), (0.1, wide)).mouth_open == pytest.approx(0.5, abs=0.02)
    assert after((1, {}), (1, {"mouth_gap_cm": 1, "jaw_cm": 0.8}), (0.1, wide)).mouth_open == pytest.approx(
        0.89, abs=0.02
    )
