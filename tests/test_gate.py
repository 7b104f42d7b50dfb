import pytest

from gazeinput.config import CameraConfig, Config, GateConfig, ScreenConfig
from gazeinput.events import ADVICE, Point
from gazeinput.observation import FaceLevels
from tests.timeline import Timeline


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        ({"gone": True}, "no_face"),
        ({"pose": (50, 0, 0)}, "head_turned"),
        ({"pose": (0, -40, 0)}, "head_turned"),
        ({"brightness": 4}, "too_dark"),
        ({"eye_distance_px": 15}, "too_far"),
        ({"position": (0, 0, 8)}, "too_close"),
        ({"left": None, "right": None}, "eyes_hidden"),
        ({"sharpness": 0.1}, "blurred"),
        ({"misfit_cm": 1}, "face_unclear"),
    ],
)
def test_the_gate_names_its_reason_and_ends_a_wink(state, reason):
    player = Timeline().play(1).play(0.5, left=0).play(0.15, **{"left": 0} | state)
    assert (player.last.active, player.last.reason, player.last.point) == (False, reason, None)
    assert player.last.reliability < 0.5
    assert player.said == ["wink_left start", "wink_left end"]
    assert reason in ADVICE


def test_a_head_at_the_limit_does_not_flicker():
    player = Timeline().play(0.5)
    for _ in range(10):
        player.play(0.3, pose=(33.5, 0, 0)).play(0.3, pose=(32.5, 0, 0))
    active = [sample.active for sample in player.samples]
    assert active == sorted(active, reverse=True)
    assert not active[-1]
    assert player.play(0.3, pose=(28, 0, 0)).last.active


def test_a_game_sets_the_positions_that_count():
    player = Timeline(Config(gate=GateConfig(x_cm=(-10, 10))))
    assert player.play(0.5, position=(15, 0, 55)).last.reason == "out_of_bounds"


def test_presence_follows_the_player():
    player = Timeline()
    assert player.play(1, gone=True).last.presence == "absent"
    assert player.play(1).last.presence == "looking"
    assert player.play(1, Point(1.6, 0.5)).last.presence == "away"
    assert player.play(0.5).play(0.3, gone=True).last.presence == "looking"
    assert player.play(1, gone=True).last.presence == "absent"


@pytest.mark.parametrize(("shut_s", "presence"), [(0.12, "looking"), (1.2, "drowsy")])
def test_long_closures_are_drowsy_and_blinks_are_not(shut_s, presence):
    player = Timeline()
    for _ in range(20):
        player.blink(shut_s).play(2)
    assert player.last.presence == presence


def test_smile_and_brow_are_relative_to_the_resting_face():
    player = Timeline().play(30, levels=FaceLevels(0, 11.5, 4.5, 1.3))
    assert (player.last.smile, player.last.brow) == pytest.approx((0, 0), abs=0.05)
    player.play(0.3, levels=FaceLevels(0, 11.5, 5.8, 0.95))
    assert (player.last.smile, player.last.brow) == pytest.approx((1, -0.87), abs=0.08)


def test_eyes_shut_with_the_head_down_are_eyes_shut():
    player = Timeline(pose=(0, -20, 0)).play(1).play(3, left=0, right=0, spread=12)
    assert (player.last.reason, player.last.held) == (None, ("eyes_shut",))


@pytest.mark.parametrize(
    ("config", "pose", "active"),
    [
        (Config(), (41, 0, 0), False),
        (Config(screen=ScreenConfig(100, 30)), (41, 0, 0), True),
        (Config(screen=ScreenConfig(100, 30)), (55, 0, 0), False),
        (Config(screen=ScreenConfig(100, 30), gate=GateConfig(yaw_deg=(-20, 20))), (25, 0, 0), False),
        (Config(screen=ScreenConfig(53, 30), camera=CameraConfig(up_cm=-42)), (0, 36, 0), True),
        (Config(), (0, 0, 80), True),
        (Config(gate=GateConfig(roll_deg=(-45, 45))), (0, 0, 80), False),
    ],
)
def test_the_gate_follows_the_screen_unless_a_game_sets_it(config, pose, active):
    assert Timeline(config).play(0, pose=pose).last.active == active


def test_a_head_that_rests_raised_over_a_low_camera_is_active_but_a_look_at_the_ceiling_is_not():
    assert Timeline().play(0.5, pose=(0, 37, 0)).last.active
    assert Timeline().play(30).play(1, pose=(0, 37, 0)).last.reason == "head_turned"
    assert Timeline().play(60, pose=(0, -37, 0)).last.reason == "head_turned"
