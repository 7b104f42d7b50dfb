import numpy as np
import pytest

from gazeinput.calibration.fit import Fixation
from gazeinput.calibration.hints import HINTS_A_ROUND
from gazeinput.calibration.solver import solve
from gazeinput.events import Point
from gazeinput.live.player import Player
from gazeinput.players.profiles import ANY_RIG, BLANK, ProfileStore
from tests.timeline import MIDDLE, Timeline, miss_deg, observation

SETUP = Timeline().tracker.setup
AT_LENS = BLANK.with_calibration(ANY_RIG, solve([Fixation(None, observation(None).eyes)] * 9, SETUP).calibration)
PLACES = [Point(x, y) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.5, 0.9)]


def play_with_hints(player, count, rng, wrong_every=5):
    for index in range(count):
        target, elsewhere = (Point(*rng.random(2).tolist()) for _ in range(2))
        player.play(0.3, target).tracker.hint(elsewhere if index % wrong_every == 0 else target)
    return player


def mean_miss_deg(player):
    player.noise_deg = 0
    return np.mean([miss_deg(player.play(0.3, place).last.point, place) for place in PLACES])


@pytest.mark.parametrize("seed", range(20))
def test_twenty_hints_remove_a_drift_though_one_in_five_is_wrong(seed):
    player = play_with_hints(Timeline(fps=15, noise_deg=0.6, bias=(2.4, -1.8)), 20, np.random.default_rng(seed))
    player.noise_deg = 0
    assert miss_deg(player.play(2).last.point, MIDDLE) < 0.2 * 3


def test_hints_find_the_gains_and_lower_the_error_to_expect():
    player = Timeline(profile=AT_LENS, fps=15, noise_deg=0.6, gain=(0.85, 0.75))
    before = player.tracker.accuracy
    assert mean_miss_deg(Timeline(profile=AT_LENS, gain=(0.85, 0.75))) > 3
    assert mean_miss_deg(play_with_hints(player, 60, np.random.default_rng(0))) < 0.6
    assert player.tracker.accuracy.error_deg < 0.7 * before.error_deg


def test_hints_find_an_eye_that_does_not_follow():
    player = play_with_hints(Timeline(profile=AT_LENS, fps=15, noise_deg=0.6, stuck=1), 70, np.random.default_rng(0))
    assert player.tracker.pointer.calibration.eye_weights == (1, 0)
    assert mean_miss_deg(player) < 0.8


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("staring", [False, True])
def test_wrong_hints_alone_do_no_harm(seed, staring):
    player, rng = Timeline(profile=AT_LENS, fps=15, noise_deg=0.6), np.random.default_rng(seed)
    for _ in range(70):
        player.play(0.3, MIDDLE if staring else Point(*rng.random(2).tolist())).tracker.hint(
            Point(*rng.random(2).tolist())
        )
        assert player.tracker.pointer.calibration == AT_LENS.calibration(ANY_RIG)


def test_a_button_that_is_clicked_again_and_again_while_reading_elsewhere_does_no_harm():
    player, rng = Timeline(profile=AT_LENS, fps=15, noise_deg=0.6), np.random.default_rng(0)
    for _ in range(70):
        player.play(0.3, Point(rng.uniform(0.3, 0.7), 0.45)).tracker.hint(Point(0.5, 0.9))
    assert mean_miss_deg(player) < 0.5


def test_recentring_is_immediate_and_is_not_stored_by_itself():
    player = Timeline(profile=AT_LENS, bias=(9, 5)).play(1)
    assert player.tracker.hint(MIDDLE, certain=True)
    assert miss_deg(player.play(0).last.point, MIDDLE) < 0.01
    assert player.tracker.learner.learnt == AT_LENS.calibration(ANY_RIG)
    assert not player.play(0.1, gone=True).tracker.hint(MIDDLE, certain=True)


def test_what_hints_taught_is_kept_in_the_profile_but_never_over_a_newer_calibration():
    store, traits = ProfileStore(), {"fps": 15, "gain": (0.85, 0.75)}
    learner = play_with_hints(
        Timeline(profile=AT_LENS, **traits), 2 * HINTS_A_ROUND, np.random.default_rng(0)
    ).tracker.learner
    store.save("Ada", AT_LENS)
    Player(store, "Ada", switch_by_face=False).keep_learning(ANY_RIG, learner.settled)
    assert mean_miss_deg(Timeline(profile=store.load("Ada"), **traits)) < 0.8
    playing = Player(store, "Ada", switch_by_face=False)
    store.save("Ada", AT_LENS)
    playing.keep_learning(ANY_RIG, learner.learnt)
    assert store.load("Ada") == AT_LENS
