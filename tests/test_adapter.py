import ctypes
import math
import subprocess
import sys

import numpy as np
import psutil
import pygame
import pytest

from gazeinput import GazeInputError, Sample, commands
from gazeinput.events import Accuracy, Monitor, Progress, Result, Status
from gazeinput.pygame import Binding, GazeInput, Imitation, Script
from gazeinput.pygame.window import Placement, screen_rect
from tests.helpers import lines_of, stays, trackers_on, until

pytestmark = pytest.mark.usefixtures("display")


def changes(script, bindings=None, **options):
    """Play the script, and list the events that pygame's queue got."""
    gaze = GazeInput(bindings, source=script, **options) if bindings else GazeInput(source=script)
    while not script.finished:
        gaze.update()
    return [f"{e.name} {e.kind}" for e in pygame.event.get(gaze.event_type) if e.kind in ("pressed", "released")]


def test_an_open_mouth_can_drive_an_action():
    script = Script().open_mouth(0.5).look(0, 0, 0.2)
    assert changes(script, {"shout": Binding(gestures=("mouth_open",))}) == ["shout pressed", "shout released"]


def test_either_wink_is_the_scope_and_a_blink_is_nothing():
    script = (
        Script().look(0, 0, 0.3).blink().blink().look(0, 0, 0.3).wink("left", 0.3).look(0, 0, 0.3).wink("right", 0.3)
    )
    assert changes(script.leave(0.1)) == ["scope pressed", "scope released"] * 2


def test_pressed_and_released_last_one_frame():
    script = Script().wink("left", 0.5, at=(0.25, 0.5)).look(0.25, 0.5, 0.5)
    gaze, states = GazeInput(source=script), []
    while not script.finished:
        gaze.update()
        states.append((gaze.pressed("scope"), gaze.held("scope"), gaze.released("scope")))
    assert (states.count((True, True, False)), states.count((False, False, True)), gaze.point) == (1, 1, (320, 360))


def test_a_toggle_outlasts_its_wink_but_not_the_gate():
    script = Script().wink("left", 0.3).look(0, 0, 1)
    bindings = {"map": Binding(("wink_left",), mode="toggle")}
    assert changes(script, bindings) == ["map pressed"]
    assert changes(script.wink("left", 0.3).turn_away(0.1), bindings) == ["map pressed", "map released"]


def test_a_tap_is_not_a_hold():
    bindings = {"zoom": Binding(("wink_left",), hold_s=0.5)}
    assert changes(Script().wink("left", 0.3).look(0, 0, 1), bindings) == []
    assert changes(Script().wink("left", 1), bindings) == ["zoom pressed"]


def test_a_sequence_is_an_action():
    script = Script().wink("left", 0.3).look(0, 0, 0.2).wink("right", 0.3)
    sequences = {"swap": ["wink_left", "wink_right"]}
    assert changes(script, {"go": Binding(("swap",))}, sequences=sequences) == ["go pressed", "go released"]


def test_a_key_works_without_a_face_even_if_tapped_within_a_frame():
    gaze = GazeInput({"fire": Binding(keys=("space",))}, source=Script().leave(1))
    gaze.update([pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE)])
    assert (gaze.pressed("fire"), gaze.released("fire"), gaze.held("fire")) == (True, True, False)


@pytest.mark.parametrize(
    ("toml", "listed"),
    [
        ('gestures = ["wink_lfet"]', "wink_left"),
        ('keys = ["spcae"]', "space"),
        ('buttons = ["centre"]', "middle"),
        ('pad_buttons = ["cross"]', "dpad_up"),
        ("key = 1", "key"),
    ],
)
def test_a_misspelt_name_lists_the_right_ones(tmp_path, toml, listed):
    (path := tmp_path / "bindings.toml").write_text(f"[scope]\n{toml}")
    with pytest.raises(GazeInputError, match=listed):
        GazeInput(path, source=Script())


def test_a_misspelt_action_lists_the_right_ones():
    with pytest.raises(GazeInputError, match=r"'scoep'.*scope"):
        GazeInput(source=Script()).held("scoep")


def test_what_began_and_ended_during_a_stall_does_nothing():
    class Stalled(Script):
        def poll(self):
            results = [Script.poll(self) for _ in range(600)]
            return Result(results[-1].sample, [gesture for result in results for gesture in result.gestures])

    bindings = {"old": Binding(("wink_left", "blink")), "still": Binding(("wink_right",))}
    script = Stalled().look(0, 0, 1).blink().look(0, 0, 1).wink("left", 1).look(0, 0, 1).wink("right", 3)
    assert changes(script, bindings) == ["still pressed"]


def test_a_full_event_queue_does_no_harm():
    with pytest.raises(pygame.error):
        for _ in range(70000):
            pygame.event.post(pygame.event.Event(pygame.USEREVENT))
    gaze = GazeInput(source=Script().wink("left", 1))
    for _ in range(30):
        gaze.update()
    assert gaze.held("scope")


def test_our_events_are_none_that_a_game_would_choose():
    ours = {GazeInput(source=Script()).event_type for _ in range(2)}
    games = {pygame.USEREVENT + n for n in range(1000)} | {pygame.event.custom_type() for _ in range(1000)}
    assert len(ours - games) == 2


@pytest.mark.parametrize("steps_a_second", [25, 60, 120])
def test_a_fixed_timestep_takes_each_press_once(steps_a_second):
    script = Script()
    for _ in range(20):
        script.wink("left", 0.3).look(0.5, 0.5, 0.4)
    gaze, behind_s, presses, releases = GazeInput(source=script), 0.0, 0, 0
    while not script.finished:
        gaze.update()
        steps, behind_s = divmod(behind_s + gaze.elapsed_s, 1 / steps_a_second)
        presses += sum(gaze.take_press("scope") for _ in range(int(steps)))
        releases += sum(gaze.take_release("scope") for _ in range(int(steps)))
    assert (presses, releases) == (20, 20)


def play(gaze, script):
    while not script.finished:
        gaze.update()
    return gaze


def test_a_press_is_not_taken_as_a_release():
    gaze = GazeInput(source=(script := Script().wink("left", 0.3)))
    while not script.finished:
        gaze.update()
    assert (gaze.take_release("scope"), gaze.take_press("scope")) == (False, True)


def test_a_press_that_nobody_took_does_not_come_back_later():
    script = Script().wink("left", 0.3).look(0, 0, 1)
    assert not play(GazeInput(source=script), script).take_press("scope")


def test_an_action_is_disabled_and_rebound_in_play():
    gaze = GazeInput(source=(script := Script()))
    play(gaze, script.wink("left", 0.3)).disable("scope")
    gaze.update()
    assert (gaze.released("scope"), gaze.held("scope")) == (True, False)
    assert not play(gaze, script.look(0, 0, 0.5).wink("left", 0.3)).held("scope")
    gaze.enable("scope")
    assert not play(gaze, script.wink("left", 0.3)).held("scope")
    with pytest.raises(GazeInputError, match="mouth_open"):
        gaze.bind("scope", Binding(("mouth",)))
    assert play(gaze, script.look(0, 0, 0.5).wink("left", 0.3)).held("scope")
    gaze.bind("scope", Binding(("mouth_open",)))
    assert not play(gaze, script.look(0, 0, 0.5).wink("left", 0.3)).held("scope")
    assert play(gaze, script.open_mouth(0.3)).held("scope")


def test_no_action_fires_while_anybody_calibrates():
    script = Script().wink("left", 0.3)
    script.status = Status(calibration=Progress("winks", "running", 0.5, "wink_left", ""))
    assert changes(script) == []


@pytest.mark.skipif(sys.platform != "linux", reason="finds SDL's library through /proc")
def test_gamepad_buttons_by_name_and_by_number():
    sdl = ctypes.CDLL(next(m.path for m in psutil.Process().memory_maps() if "libSDL2-" in m.path))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    sdl.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
    gaze = GazeInput({"jump": Binding(pad_buttons=("a",)), "duck": Binding(pad_buttons=(1,))}, source=Script())
    gaze.update()
    pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index := sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)))

    def held_after(button, down):
        sdl.SDL_JoystickSetVirtualButton(pad, button, down)
        for _ in range(2):
            gaze.update(pygame.event.get())
        return [action for action in ("jump", "duck") if gaze.held(action)]

    assert [held_after(0, 1), held_after(1, 1), held_after(0, 0)] == [["jump"], ["jump", "duck"], ["duck"]]
    sdl.SDL_JoystickDetachVirtual(index)
    gaze.update(pygame.event.get())
    assert not gaze.held("duck")


@pytest.mark.parametrize("seed", range(3))
def test_an_imitation_has_the_error_that_it_claims_and_lags(seed):
    gaze, misses_px = GazeInput(source=(script := Script()), imitate=Imitation(lag_s=0.1, seed=seed)), []
    for x, y in np.random.default_rng(seed).random((200, 2)):
        before = gaze.point
        assert play(gaze, script.look(x, y, 0.08)).point == before or before is None
        misses_px.append(math.dist(play(gaze, script.look(x, y, 0.1)).point, gaze.to_pixels(x, y)))
    assert np.mean(misses_px) == pytest.approx(gaze.error_px, rel=0.15)


def test_a_script_in_a_small_window_has_the_error_of_a_camera():
    pygame.display.set_mode((400, 300))
    stand_in, camera = Script(), Script()
    camera.status = Status(monitor=Monitor(0, 0, *pygame.display.get_desktop_sizes()[0]), accuracy=Accuracy(3, 0.08))
    errors_px = [play(GazeInput(source=s), s.look(0, 0, 0.1)).error_px for s in (stand_in, camera)]
    assert errors_px[0] == pytest.approx(errors_px[1])


FULL_HD = Monitor(0, 0, 1920, 1080)


@pytest.mark.parametrize(
    ("placement", "monitor", "desktops", "middle"),
    [
        (Placement((100, 40), (800, 600), (800, 600), False), FULL_HD, [(1920, 1080)], (860, 500)),
        (
            Placement((2020, 40), (800, 600), (800, 600), False),
            Monitor(1920, 0, 1280, 1024),
            [(1920, 1080), (1280, 1024)],
            (540, 472),
        ),
        (Placement((100, 40), (800, 600), (800, 600), False), Monitor(0, 0, 3840, 2160), [(1920, 1080)], (860, 500)),
        (Placement((0, 0), (1400, 800), (640, 360), False), FULL_HD, [(1920, 1080)], (450, 250)),
        (Placement((0, 0), (1920, 1080), (640, 480), True), FULL_HD, [(1920, 1080)], (320, 240)),
    ],
    ids=["windowed", "second monitor", "HiDPI", "SCALED and resized", "SCALED full screen"],
)
def test_where_the_middle_of_the_screen_is(placement, monitor, desktops, middle):
    assert screen_rect(placement, monitor, desktops).to_pixels(0.5, 0.5) == pytest.approx(middle)


def test_a_game_that_letterboxes_gets_points_on_its_canvas_and_hints_go_back():
    gaze = GazeInput(source=(script := Script().look(0.125, 0.5, 1)))
    gaze.set_viewport(pygame.Rect(160, 0, 960, 720), (320, 240))
    gaze.update()
    gaze.hint((160, 120))
    assert gaze.point == pytest.approx((0, 120))
    assert script.commands == [commands.Hint(0.5, 0.5)]


def test_importing_the_adapter_loads_no_vision():
    check = (
        "import sys, gazeinput.pygame, demo_game.game; sys.exit('cv2' in sys.modules or 'onnxruntime' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def updated(gaze, check):
    return until(lambda: gaze.update() or check())


@pytest.fixture
def winking(monkeypatch, port):
    """A game on its own real tracker, with the left eye shut."""
    monkeypatch.setattr("gazeinput.pygame.devices.stand_in", lambda _: commands.StandIn(left_shut=True))
    with GazeInput(source="mouse", port=port) as gaze:
        updated(gaze, lambda: gaze.held("scope"))
        yield gaze
    until(lambda: not trackers_on(port))


def test_a_dead_tracker_releases_and_is_restarted(winking, port):
    first_run = winking.status.run
    trackers_on(port)[0].kill()
    updated(winking, lambda: winking.released("scope"))
    updated(winking, lambda: winking.held("scope") and winking.status.run != first_run)


def test_nothing_fires_out_of_focus(winking, monkeypatch):
    monkeypatch.setattr(pygame.key, "get_focused", lambda: False)
    winking.update()
    assert (winking.released("scope"), winking.held("scope"), winking.point) == (True, False, None)
    winking.update([pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=3)])
    assert not winking.pressed("scope")


def test_a_second_game_joins_the_tracker(winking, port):
    with GazeInput(port=port) as second:
        updated(second, lambda: second.status.run == winking.status.run)
        assert len(trackers_on(port)) == 1


def test_the_tracker_of_a_killed_game_with_no_main_guard_exits(spawn, port, tmp_path):
    (game := tmp_path / "game.py").write_text(
        f"import time\nfrom gazeinput.pygame import GazeInput\ngaze = GazeInput(source='mouse', port={port})\n"
        "while not gaze.status.run: gaze.update(); time.sleep(0.01)\nprint('joined', flush=True)\ntime.sleep(99)"
    )
    printed = lines_of((process := spawn(game, command=[sys.executable])).stdout)
    until(lambda: "joined" in printed)
    assert trackers_on(port)
    process.kill()
    until(lambda: not trackers_on(port))


def test_with_no_camera_the_game_is_told_and_the_mouse_takes_over(port):
    with GazeInput(source=99, port=port, mouse_fallback=True) as gaze:
        updated(gaze, lambda: gaze.by_mouse)
        assert gaze.sample.active
        assert "Cannot open camera 99" in gaze.trouble


def test_a_tracker_that_cannot_start_says_why_and_the_mouse_stays(port, tmp_path):
    (video := tmp_path / "broken.mp4").write_text("no video")
    with GazeInput(source=video, port=port, mouse_fallback=True) as gaze:
        assert gaze.sample == Sample(reason="no_tracker")
        updated(gaze, lambda: gaze.trouble == f"{video}: not a video, or damaged")
        stays(lambda: gaze.update() or (gaze.by_mouse and gaze.sample.active and "damaged" in gaze.trouble), 2)


@pytest.mark.parametrize(("source", "cause"), [("mose", "'mouse'"), ("gone.mp4", "no such file"), ("", "source")])
def test_a_misspelt_source_is_an_error(port, source, cause):
    with pytest.raises(GazeInputError, match=cause):
        GazeInput(source=source, port=port)
