import math

import msgspec
import numpy as np
import pytest

from gazeinput import GazeInputError, commands
from gazeinput.calibration.accuracy import expected_accuracy
from gazeinput.calibration.expression_step import ExpressionStep
from gazeinput.calibration.fit import Fixation
from gazeinput.calibration.solver import solve
from gazeinput.calibration.steps import CheckStep, LensStep, PointsStep, QuickStep
from gazeinput.calibration.wink_step import WinkStep
from gazeinput.config import Config, ScreenConfig, Strengths
from gazeinput.events import Point
from gazeinput.observation import FaceLevels
from gazeinput.players.profiles import ANY_RIG, BLANK
from gazeinput.pointing.mapping import Calibration
from gazeinput.pointing.screen import Screen
from tests.timeline import MIDDLE, SCREEN, Timeline, miss_deg, observation

SIDES = [Point(0, 0.5), Point(1, 0.5), Point(0.5, 0), Point(0.5, 1)]
SETUP = Timeline().tracker.setup


def perform(step, behave, **player_options):
    """Run a step while the player does what `behave(time_s, progress)` returns. Gives the new profile, if any."""
    player, progress = Timeline(**player_options), None
    while progress is None or progress.phase == "running":
        player.play(0, **behave(len(player.samples) / 30, progress))
        progress = step.feed(player.last, player.tracker.trusted_eyes)
    profile = step.calibration and BLANK.with_calibration(ANY_RIG, step.calibration)
    return profile or (step.winks and msgspec.structs.replace(BLANK, winks=step.winks)), progress, player.last.time_s


def at_lens(time_s, _):
    return {"at": None, "pose": (5 * math.sin(2 * time_s), 3 * math.cos(3 * time_s), 0)}


def obedient(_, progress):
    return {"at": progress.target if progress else None}


def worst_side_deg(profile, screen=SCREEN, **player_options):
    player = Timeline(profile=profile, screen=screen, **player_options)
    return max(miss_deg(player.play(0.3, side).last.point, side, screen) for side in SIDES)


def test_a_look_at_the_lens_finds_the_bias_despite_a_blink_and_a_glance():
    def behave(time_s, _):
        lids = 0.0 if 1.0 < time_s < 1.2 else 1.0
        return at_lens(time_s, _) | {"left": lids, "right": lids, "at": Point(0.5, 0.9) if 2 < time_s < 2.4 else None}

    profile, progress, seconds = perform(LensStep(SETUP, Calibration()), behave, noise_deg=0.8, bias=(4, -3))
    assert (progress.phase, seconds) == ("done", 3.0)
    assert profile.calibration(ANY_RIG).left_bias_deg == pytest.approx((-4, 3), abs=0.4)
    assert worst_side_deg(profile, bias=(4, -3)) < 0.5


@pytest.mark.parametrize(
    "make", [lambda: LensStep(SETUP, Calibration()), lambda: QuickStep(SETUP)], ids=["lens", "quick"]
)
@pytest.mark.parametrize(
    ("behave", "cue"),
    [
        (lambda *_: {"gone": True}, "no_face"),
        (lambda *_: {"left": 0, "right": 0}, "eyes_shut"),
        (lambda *_: {"brightness": 2}, "gaze_off"),
        (lambda time_s, _: {"at": SIDES[int(3 * time_s) % 4]}, "wandering"),
    ],
)
def test_a_step_refuses_and_says_why(make, behave, cue):
    profile, progress, _ = perform(make(), behave)
    assert (profile, progress.phase, progress.cue) == (None, "failed", cue)


def test_a_look_far_from_the_lens_is_refused():
    assert perform(LensStep(SETUP, Calibration()), lambda *_: {"at": Point(1.3, 1.2)})[1].cue == "not_at_lens"


@pytest.mark.parametrize(("yaw_deg", "pitch_deg"), [(0, 0), (5, -4), (-3, 5)])
@pytest.mark.parametrize(("gain_x", "gain_y"), [(1, 1), (0.88, 0.8), (1.12, 1.2), (1.05, 0.85)])
def test_the_quick_step_fits_bias_and_gains_with_two_dots(yaw_deg, pitch_deg, gain_x, gain_y):
    player = {"bias": (yaw_deg, pitch_deg), "gain": (gain_x, gain_y), "config": Config(screen=ScreenConfig(32, 19))}
    profile, progress, seconds = perform(QuickStep(Timeline(player["config"]).tracker.setup), obedient, **player)
    assert (progress.phase, seconds < 5.5) == ("done", True)
    assert worst_side_deg(profile, **player) < 1.8


@pytest.mark.parametrize("config", [Config(), Config(screen=ScreenConfig(53, 30))], ids=["laptop", "monitor"])
@pytest.mark.parametrize("bias", [(0, 0), (2, -3), (-2, 4)])
@pytest.mark.parametrize("instead", [MIDDLE, Point(0.5, 0.8), Point(0.1, 0.1)])
def test_the_dots_expose_a_look_that_missed_the_lens(config, bias, instead):
    setup = Timeline(config).tracker.setup
    player = {"config": config, "bias": bias, "screen": setup.screen}
    profile, _, seconds = perform(QuickStep(setup), lambda *now: {"at": obedient(*now)["at"] or instead}, **player)
    assert seconds < 7
    assert worst_side_deg(profile, **player) < 1


@pytest.mark.parametrize("side", [0, 1])
def test_an_open_eye_that_does_not_follow_is_left_out(side):
    profile, _, _ = perform(QuickStep(SETUP), obedient, stuck=side, bias=(2, 1))
    assert profile.calibration(ANY_RIG).eye_weights[side] == 0
    assert worst_side_deg(profile, stuck=side, bias=(2, 1)) < 0.7


@pytest.mark.parametrize("lame", [None, 0.0], ids=["patched", "never opens"])
def test_one_eye_is_enough_to_calibrate(lame):
    profile, _, _ = perform(QuickStep(SETUP), obedient, right=lame, bias=(3, -2))
    assert worst_side_deg(profile, right=lame, bias=(3, -2)) < 0.7


@pytest.mark.parametrize(
    "screen",
    [Screen(53, 30, 0, 1), Screen(32, 19, 0, -21), Screen(32, 19, -17, -9), Screen(20, 32, 0, 1)],
    ids=["large", "lens below", "lens beside", "upright"],
)
@pytest.mark.parametrize("dots", [5, 9])
def test_dots_solve_for_an_unknown_set_up(screen, dots):
    profile, progress, _ = perform(PointsStep(SETUP, dots), obedient, noise_deg=0.6, bias=(2, -2), screen=screen)
    assert progress.phase == "done"
    assert 0 < progress.error_deg < 4
    assert worst_side_deg(profile, screen, bias=(2, -2), position=(5, -8, 58)) < 2


@pytest.mark.parametrize("make", [lambda: PointsStep(SETUP, 9), lambda: QuickStep(SETUP)], ids=["nine", "quick"])
@pytest.mark.parametrize("at", [MIDDLE, None])
def test_dots_that_are_not_followed_are_refused(make, at):
    profile, progress, _ = perform(make(), lambda *_: {"at": at}, noise_deg=0.5)
    assert (profile, progress.cue) == (None, "wandering")


@pytest.mark.parametrize("area", [(0.5, 0.5, 0.5, 0.5), (0, 0, 1, 0), (1, 1, 0, 0), (0, 0, 0.01, 0.01)])
def test_an_empty_area_is_refused(area):
    with pytest.raises(GazeInputError, match="area"):
        commands.check(commands.Calibrate("points", 9, area))


def test_a_frame_that_the_network_doubts_counts_for_little():
    looks = [observation(None, error=(2, 1))] * 2 + [observation(None, error=(2, -3), spread=8)]
    calibration = solve([Fixation(None, look.eyes) for look in looks], SETUP).calibration
    assert calibration.left_bias_deg == pytest.approx((-2, -1), abs=0.25)


def test_a_new_look_at_the_lens_keeps_what_the_dots_found():
    dots, _, _ = perform(PointsStep(SETUP, 9), obedient, gain=(0.85, 0.75))
    renewed, _, _ = perform(LensStep(SETUP, dots.calibration(ANY_RIG)), at_lens, gain=(0.85, 0.75), bias=(3, 3))
    assert worst_side_deg(renewed, gain=(0.85, 0.75), bias=(3, 3)) < 1


def test_the_error_to_expect_falls_with_more_targets_and_rises_with_worse_looks():
    def expected_deg(targets, noise_deg):
        rng = np.random.default_rng(0)
        looks = [Fixation(at, observation(at, error=rng.normal(0, noise_deg, 2)).eyes) for at in targets]
        return expected_accuracy(solve(looks, SETUP).calibration, SETUP).error_deg

    grid = [Point(x, y) for x in (0.1, 0.4, 0.6, 0.9) for y in (0.1, 0.4, 0.6, 0.9)]
    assert expected_accuracy(Calibration(), SETUP).error_deg > expected_deg([None], 1) > expected_deg(grid, 1)
    for noise_deg in 1.5, 3:
        assert 1 / 1.5 < expected_deg(grid, noise_deg) / (1.25 * noise_deg) < 1.5


def test_a_check_measures_the_error_and_changes_nothing():
    profile, progress, _ = perform(CheckStep(SETUP, Calibration()), obedient, bias=(3, 0))
    assert (profile, progress.phase, len(progress.misses)) == (None, "done", 9)
    assert progress.error_deg == pytest.approx(3, abs=0.3)
    assert all(miss.point.x > miss.target.x + 0.05 for miss in progress.misses)


@pytest.mark.parametrize("lowered", [0.5, 0.73])
def test_tuning_lets_a_half_wink_count_for_as_long_as_it_is_held(lowered):
    half = {"wink_left": {"left": lowered, "right": 0.95}}
    assert Timeline().play(1).play(1, **half["wink_left"]).said == []
    profile, _, _ = perform(WinkStep(BLANK.winks), lambda _, progress: half.get(progress and progress.cue, {}))
    assert profile.winks[1] == BLANK.winks[1]
    player = Timeline(profile=profile).play(1).play(30, **half["wink_left"])
    assert player.said == ["wink_left start"]
    assert player.play(0.2).said == ["wink_left start", "wink_left end"]


def test_tuning_lets_a_faint_smile_count_and_leaves_what_was_not_shown():
    faint, player, step, progress = (
        FaceLevels(0, 11.5, 5.45, 1.6),
        Timeline().play(10),
        ExpressionStep(Strengths()),
        None,
    )
    while not progress or progress.phase == "running":
        player.play(0, **{"levels": faint} if progress and progress.cue == "smile" else {})
        progress = step.feed(player.last, (None, None))
    assert (player.said, step.strengths.mouth_open, step.strengths.brows_raised) == ([], None, None)
    tuned = Timeline(profile=msgspec.structs.replace(BLANK, strengths=step.strengths))
    assert tuned.play(10).play(1, levels=faint).said == ["smile start"]
