"""What `gazeinput control` presses, on a timeline. test_control_desktop.py has the real keyboard."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeinput import GazeInputError
from gazeinput.bus.commands import Configure
from gazeinput.config import GestureConfig
from gazeinput.control.controller import Controller
from gazeinput.control.maps import SHIPPED, load_map
from gazeinput.events import Monitor
from gazeinput.pygame import Script
from tests.helpers import assert_refused, run

MONITOR = Monitor(100, 0, 1920, 1080)


class Desk:
    """Outputs that are written down, and a scripted player in front of them."""

    def __init__(self, control_map, awake=True):
        self.position, self.turned_px = (500, 500), 0j
        self.events, self.news, self.guarded = [], [], []
        self.script, self.time_s = Script(), 0.0
        self.controller = Controller(control_map, GestureConfig(), self, self.news.append, self.guarded.append)
        if awake:
            self.controller.toggle()

    def set_down(self, output, down):
        assert output in self.guarded[-1]
        self.events.append((f"{'+' if down else '-'}{output}", self.time_s))

    def move_by(self, right_px, down_px):
        self.turned_px += complex(right_px, down_px)

    def play(self, _script):
        while not self.script.finished:
            self.time_s += self.script.frame_s
            self.controller.update(self.script.poll(), self.script.status, MONITOR, self.time_s)
        return [name for name, _ in self.events]


@pytest.fixture
def desk_with(tmp_path):
    def make(toml):
        (path := tmp_path / "map.toml").write_text(toml)
        return Desk(load_map(str(path)))

    return make


@pytest.mark.parametrize(("mode", "seconds"), [("hold", 0.9), ("tap", 0.085), ("toggle", 1.5)])
def test_how_long_a_key_is_down(desk_with, mode, seconds):
    desk = desk_with(f'[actions.a]\ngestures = "wink_left"\npress = ["Ctrl", 1]\nmode = "{mode}"')
    script = desk.script.wink("left", 1).look(0, 0, 0.5).wink("left", 0.15 * (mode == "toggle")).look(0, 0, 0.5)
    assert desk.play(script) == ["+ctrl", "+1", "-1", "-ctrl"]
    assert desk.events[2][1] - desk.events[0][1] == pytest.approx(seconds, abs=0.02)


def test_a_blink_is_a_tap_that_two_polls_at_30_fps_see(desk_with):
    desk = desk_with('[actions.a]\ngestures = "blink"\npress = "x"')
    assert desk.play(desk.script.look(0, 0, 1).blink().look(0, 0, 1)) == ["+x", "-x"]
    assert desk.events[1][1] - desk.events[0][1] > 2 / 30


def test_a_smile_raised_brows_and_a_sequence_press_keys(desk_with):
    actions = "".join(
        f'actions.{key} = {{gestures = "{g}", press = "{key}"}}\n'
        for key, g in zip("abc", ("smile", "brows_raised", "both"), strict=True)
    )
    desk = desk_with(actions + 'sequences.both = ["wink_left", "wink_right"]')
    script = desk.script.raise_brows(0.5).wink("left", 0.3).smile(0.5).wink("right", 0.3).look(0, 0, 0.3)
    assert desk.play(script) == ["+b", "-b", "+a", "-a", "+c", "-c"]


@pytest.mark.parametrize("name", ["look_left", "smile", "mine"])
def test_a_sequence_from_the_bus_presses_nothing(desk_with, name):
    desk = desk_with(f'actions.a = {{gestures = "{name}", press = "a"}}\nsequences.mine = ["mouth_open", "mouth_open"]')
    desk.script.send(Configure(gestures=GestureConfig(sequences={name: ("blink", "blink")})))
    assert desk.play(desk.script.look(0.5, 0.5, 1).blink().look(0.5, 0.5, 0.5).blink().look(0.5, 0.5, 1)) == []
    assert desk.script.poll().sample.counts[name] == 1


def test_it_starts_asleep_and_is_woken_and_stopped_without_hands():
    desk = Desk(load_map("gestures-only"), awake=False)
    script = desk.script
    assert (
        desk.play(script.wink("left", 0.5).shut_eyes(1).look(0, 0, 1).shut_eyes(30).look(0, 0, 1).wink("left", 0.5))
        == []
    )
    assert desk.play(script.shut_eyes(2.5).look(0, 0, 1).wink("left", 0.5).look(0, 0, 1)) == ["+left", "-left"]
    assert desk.play(script.shut_eyes(2.5).look(0, 0, 1).wink("left", 0.5)) == ["+left", "-left"]
    assert desk.news == ["ready", "ready", "awake", "asleep"]


STEPS = st.sampled_from(["shut_eyes", "open_mouth", "raise_brows", "turn_away", "leave", "left", "right"])


@given(st.lists(st.tuples(STEPS, st.floats(0.02, 2.5)), max_size=10), st.sampled_from(list(SHIPPED)))
def test_all_is_let_go_within_250_ms_of_the_gate_closing(steps, name):
    desk = Desk(load_map(name))
    for step, seconds in steps:
        desk.script.wink(step, seconds) if step in ("left", "right") else getattr(desk.script, step)(seconds)
    events = desk.play(desk.script.turn_away(0.2))
    for output in {event[1:] for event in events}:
        moves = [event[0] for event in events if event[1:] == output]
        assert moves == ["+", "-"] * (len(moves) // 2)


def test_the_pointer_jumps_is_refined_by_the_head_and_stays_put_for_a_click():
    desk = Desk(load_map("point-and-click"))
    desk.play(desk.script.look(0.75, 0.5, 0.5))
    assert desk.position == (1540, 540)
    for step in range(20):
        desk.script.set_head(-step / 4, 0).look(0.75, 0.5, 1 / 60)
    desk.play(desk.script.look(0.75, 0.5, 1))
    assert 1350 < (refined := desk.position)[0] < 1450
    assert desk.play(desk.script.wink("left", 0.2).wink("left", 0.3, at=(0.1, 0.1))) == ["+mouse_left"]
    assert desk.position == refined


def test_the_real_mouse_wins_until_it_rests_and_the_player_looks_elsewhere():
    desk = Desk(load_map("point-and-click"))
    desk.play(desk.script.look(0.75, 0.5, 0.5))
    desk.position = (300, 300)
    desk.play(desk.script.look(0.2, 0.9, 0.5).look(0.75, 0.5, 3))
    assert desk.position == (300, 300)
    desk.play(desk.script.look(0.5, 0.9, 0.1))
    assert desk.position == (1060, 972)


def test_a_dwell_clicks_once_and_never_where_the_real_mouse_rests(desk_with):
    desk = desk_with('pointer.mode = "aim"\nactions.click = {gestures = "dwell", press = "mouse_left"}')
    assert desk.play(desk.script.look(0.2, 0.2, 0.8).look(0.7, 0.7, 5)) == ["+mouse_left", "-mouse_left"]
    assert desk.events[0][1] == pytest.approx(2, abs=0.1)
    desk.position = (300, 300)
    assert len(desk.play(desk.script.look(0.7, 0.7, 5))) == 2


@pytest.mark.parametrize(("point", "turned_px"), [((0.6, 0.4), 0), ((1, 0.5), 900), ((0.5, 0), -900j), ((0.5, 1.6), 0)])
def test_mouse_look(point, turned_px):
    desk = Desk(load_map("first-person"))
    desk.play(desk.script.turn_away(0.1).look(*point, 1).turn_away(1))
    assert (desk.turned_px, desk.position) == (pytest.approx(turned_px, abs=2), (500, 500))


def test_a_zone_holds_a_key_but_not_for_a_glance(desk_with):
    desk = desk_with('actions.strafe = {gestures = "look_left", press = "a"}')
    assert desk.play(desk.script.look(0.1, 0.5, 0.1).look(0.9, 0.5, 1).look(0.1, 0.5, 0.3).look(0.22, 0.5, 1)) == ["+a"]
    assert desk.play(desk.script.look(0.3, 0.5, 0.1)) == ["+a", "-a"]


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('actions.jump = {gestures = "wink", press = "w"}', "'jump'.*'wink'.*wink_left"),
        ('actions.jump = {gestures = "smile", press = "spcae"}', "'jump'.*'spcae'.*space"),
        ('actions.jump = {gestures = "smile", press = []}', "'jump'.*mouse_left"),
        ('actions.jump = {gestures = "smile", press = "w", mode = "hodl"}', "'jump'.*'hodl'.*toggle"),
        ('actions.jump = {gestures = "smile", key = "w"}', "'jump'.*`key`.*press"),
        ('actions.jump = {gestures = "dwell", press = "w"}', "'jump'.*aim"),
        ('pointer.mode = "aim"\nsleep.hotkey = "ctrl+"', "sleep.*space"),
        ('pointer.mode = "aim"\nsleep.gestures = []', "sleep.*eyes_shut"),
        ('pointer.mode = "aimed"', "'aimed'.*look"),
        ("", "does nothing"),
    ],
)
def test_a_bad_map_names_the_action_and_the_choices(desk_with, toml, words):
    with pytest.raises(GazeInputError, match=words):
        desk_with(toml)


def test_the_command_refuses_an_unknown_map_and_prints_a_shipped_one():
    assert_refused(run("control", "first-persn"), "first-person", "gestures-only")
    assert run("control", "--print").stdout == SHIPPED["point-and-click"].read_text()
