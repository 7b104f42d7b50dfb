import math

import msgspec
import pytest

from gazeinput.events import Point
from gazeinput.gaze.profiles import ANY_RIG, BLANK
from gazeinput.gaze.screen import Screen
from gazeinput.gaze.solver import Fixation, solve
from gazeinput.gaze.steps import LensStep, PointsStep, Subject, WinkStep
from tests.timeline import Timeline, miss_deg, observation

SIDES = [Point(0, 0.5), Point(1, 0.5), Point(0.5, 0), Point(0.5, 1)]


def perform(kind, behave, *args, **player_options):
    """Run a step while the player does what `behave(time_s, progress)` returns."""
    player, progress = Timeline(**player_options), None
    step = kind(Subject(BLANK, ANY_RIG, player.tracker.setup), *args)
    while progress is None or progress.phase == "running":
        player.play(0, **behave(len(player.samples) / 30, progress))
        progress = step.feed(player.last, player.tracker.trusted_eyes)
    return step.result, progress, player.last.time_s


def at_lens(time_s, _):
    return {"at": None, "pose": (5 * math.sin(2 * time_s), 3 * math.cos(3 * time_s), 0)}


def test_a_look_at_the_lens_finds_the_bias_despite_a_blink_and_a_glance():
    def behave(time_s, _):
        lids = 0.0 if 1.0 < time_s < 1.2 else 1.0
        return at_lens(time_s, _) | {"left": lids, "right": lids, "at": Point(0.5, 0.9) if 2 < time_s < 2.4 else None}

    profile, progress, seconds = perform(LensStep, behave, noise_deg=0.8, bias=(4, -3))
    assert (progress.phase, seconds) == ("done", 3.0)
    assert profile.calibration(ANY_RIG).left_bias_deg == pytest.approx((-4, 3), abs=0.4)
    for side in SIDES:
        assert miss_deg(Timeline(profile=profile, bias=(4, -3)).play(0, side).last.point, side) < 0.5


@pytest.mark.parametrize(
    ("behave", "cue"),
    [
        (lambda *_: {"gone": True}, "no_face"),
        (lambda *_: {"left": 0, "right": 0}, "eyes_shut"),
        (lambda *_: {"brightness": 2}, "gaze_off"),
        (lambda time_s, _: {"at": SIDES[int(2 * time_s) % 4]}, "wandering"),
        (lambda *_: {"at": Point(1.3, 1.2)}, "not_at_lens"),
    ],
)
def test_the_lens_step_refuses_and_says_why(behave, cue):
    profile, progress, _ = perform(LensStep, behave)
    assert (profile, progress.phase, progress.cue) == (None, "failed", cue)


@pytest.mark.parametrize(
    "screen",
    [Screen(53, 30, 0, 1), Screen(32, 19, 0, -21), Screen(32, 19, -17, -9), Screen(20, 32, 0, 1)],
    ids=["large", "lens below", "lens beside", "upright"],
)
@pytest.mark.parametrize("dots", [5, 9])
def test_dots_solve_for_an_unknown_set_up(screen, dots):
    def behave(_, progress):
        return {"at": progress.target if progress else Point(0.5, 0.5), "screen": screen}

    profile, progress, _ = perform(PointsStep, behave, dots, noise_deg=0.6, bias=(2, -2))
    assert progress.phase == "done"
    assert 0 < progress.error_deg < 4
    for side in SIDES:
        point = Timeline(profile=profile, bias=(2, -2)).play(0, side, screen=screen, position=(5, -8, 58)).last.point
        assert miss_deg(point, side, screen) < 2


def test_dots_that_are_not_followed_are_refused():
    profile, progress, _ = perform(PointsStep, lambda *_: {}, 9, noise_deg=0.5)
    assert (profile, progress.cue) == (None, "wandering")


def test_a_frame_that_the_network_doubts_counts_for_little():
    looks = [observation(None, error=(2, 1))] * 2 + [observation(None, error=(2, -3), spread=8)]
    calibration = solve([Fixation(None, look.eyes) for look in looks], Timeline().tracker.setup).calibration
    assert calibration.left_bias_deg == pytest.approx((-2, -1), abs=0.15)


def test_tuning_lets_a_half_wink_count():
    half = {"wink_left": {"left": 0.5, "right": 0.85}}
    assert Timeline().play(1).play(1, **half["wink_left"]).said == []
    profile, _, _ = perform(WinkStep, lambda _, progress: half.get(progress and progress.cue, {}))
    assert msgspec.structs.astuple(profile.winks[1]) == msgspec.structs.astuple(BLANK.winks[1])
    assert Timeline(profile=profile).play(1).play(1, **half["wink_left"]).play(1).said == [
        "wink_left start",
        "wink_left end",
    ]
