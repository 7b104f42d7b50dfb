import pytest

from gazeinput.config import CameraConfig, Config, GateConfig, ScreenConfig
from gazeinput.events import ADVICE, Head, Point
from gazeinput.intent.posture import Posture
from gazeinput.intent.presence import PresenceWatch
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


@pytest.mark.parametrize(
    ("state", "reliability"),
    [
        ({}, 1),
        ({"pose": (27, 0, 0)}, 0.75),
        ({"pose": (-27, 0, 0)}, 0.75),
        ({"pose": (0, 20, 0)}, 0.75),
        ({"pose": (0, -12, 0), "left": 0, "right": 0}, 0.75),
        ({"brightness": 17}, 0.75),
        ({"eye_distance_px": 30}, 0.75),
        ({"sharpness": 0.375}, 0.75),
        ({"misfit_cm": 0.45}, 0.75),
        ({"misfit_cm": 2}, 0),
        ({"position": (0, -6, 197)}, 0.75),
        ({"spread": 4}, 0.5),
        ({"spread": 1}, 1),
        ({"left": None, "right": None, "sureness": 0.8}, 0.2),
        ({"spread": 4, "brightness": 17}, 0.375),
    ],
)
def test_reliability_is_the_lowest_score_times_the_network_s_trust(state, reliability):
    assert Timeline().play(0, **state).last.reliability == reliability


@pytest.mark.parametrize(
    ("limit", "state", "reason"),
    [
        ({"roll_deg": (-20, 20)}, {"pose": (0, 0, 25)}, "head_turned"),
        ({"pitch_deg": (-5, 5)}, {"pose": (0, 8, 0)}, "head_turned"),
        ({"y_cm": (-3, 20)}, {}, "out_of_bounds"),
        ({"z_cm": (60, 90)}, {}, "too_close"),
        ({"z_cm": (20, 50)}, {}, "too_far"),
    ],
)
def test_limits_that_a_game_sets_in_play_hold_until_it_takes_them_back(limit, state, reason):
    player = Timeline().play(0.2, **state)
    player.tracker.configure(GateConfig(**limit), ())
    assert player.play(0.2, **state).last.reason == reason
    player.tracker.configure(None, ())
    assert player.play(0.2, **state).last.active


def test_the_gate_closes_on_the_second_bad_frame_and_opens_on_the_fifth_good_one():
    player = Timeline().play(0).play(0.1, brightness=0).play(0.2)
    player.play(0, gone=True).play(0.2, pose=(32, 0, 0))  # a face that comes back needs no margin
    assert "".join(str(int(sample.active)) for sample in player.samples) == "1" + "100" + "000011" + "0" + "000011"


@pytest.mark.parametrize(
    ("position_cm", "screen_cm", "yaw_deg", "pitch_deg"),
    [
        ((0, 0, 50), (-16, -1, 16, -20), (-33, 33), (-18, 26)),
        ((0, 0, 50), (-50, 50, 50, 0), (-49, 49), (-18, 49)),
        ((50, 0, 50), (0, 0, 100, -20), (-33, 94), (-18, 26)),
        ((0, 50, 50), (-16, 50, 16, 0), (-33, 33), (-18, 49)),
    ],
)
def test_a_head_may_face_any_part_of_the_screen(position_cm, screen_cm, yaw_deg, pitch_deg):
    ranges = Posture().facing_deg(0, Head(0, 0, 0, *position_cm), True, screen_cm)
    assert (*ranges[0], *ranges[1]) == pytest.approx((*yaw_deg, *pitch_deg))


@pytest.mark.parametrize(
    ("bottom_cm", "open_at_deg", "lowest_deg"), [(-20, -10, -24), (-20, -25, -30), (-50, -40, -49)]
)
def test_a_bowed_head_may_go_only_a_little_below_where_the_eyes_were_open(bottom_cm, open_at_deg, lowest_deg):
    posture, screen_cm = Posture(), (-16, 0, 16, bottom_cm)
    posture.facing_deg(0, Head(0, open_at_deg, 0, 0, 0, 50), True, screen_cm)
    _, (least_deg, _) = posture.facing_deg(0.1, Head(0, -60, 0, 0, 0, 50), False, screen_cm)
    assert least_deg == pytest.approx(lowest_deg)


@pytest.mark.parametrize(
    ("at", "presence"),
    [((1.2, -0.2), "looking"), ((-0.2, 1.2), "looking"), ((0.5, 1.3), "away"), ((-0.3, 0.5), "away")],
)
def test_a_point_just_off_the_screen_may_be_our_error(at, presence):
    assert Timeline(fps=10).play(0.6, Point(*at)).last.presence == presence


def test_a_head_may_go_as_much_higher_as_it_rests():
    posture = Posture()
    for frame in range(600):
        _, (_, highest_deg) = posture.facing_deg(frame / 10, Head(0, 10, 0, 0, 0, 50), True, (-16, 0, 16, -20))
    assert highest_deg == pytest.approx(36, abs=0.1)


def test_a_first_frame_shows_the_player_at_once_and_drowsiness_ends_later_than_it_begins():
    watch = PresenceWatch()
    shut = [False] + [True] * 90 + [False] * 260
    presences = [watch.update(frame / 10, True, Point(0.5, 0.5), lids) for frame, lids in enumerate(shut)]
    assert presences[0] == "looking"
    assert (presences.index("drowsy"), presences.index("looking", 100)) == pytest.approx((67, 321), abs=2)
