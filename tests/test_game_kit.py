"""What games build on gaze."""

import math
from functools import partial
from itertools import count, repeat
from unittest.mock import patch

import numpy as np
import pygame
import pytest

from gazeinput import commands
from gazeinput.events import Progress
from gazeinput.pygame import (
    AwayCurtain,
    CalibrationScreen,
    CameraPicker,
    Dwell,
    ExtendedView,
    FineAim,
    GazeInput,
    HudFade,
    Parallax,
    Picker,
    Script,
)
from tests.helpers import until

pytestmark = pytest.mark.usefixtures("display")
LEFT, RIGHT = pygame.Rect(500, 355, 10, 10), pygame.Rect(700, 355, 10, 10)


def results(script, kind, *args, update=lambda part: part.update()):
    """What the part's update returns on each frame of the script."""
    gaze, values = GazeInput(source=script), []
    part = kind(gaze, *args)
    while not script.finished:
        gaze.update()
        values.append(update(part))
    return values


def test_a_target_far_smaller_than_the_error_is_picked_and_sticks():
    script = Script().look(0.33, 0.6, 0.5).look(0.48, 0.5, 0.5).look(0.6, 0.5, 0.5).look(0.5, 0.0, 0.5)
    picked = results(script, Picker, update=lambda picker: picker.update([LEFT, RIGHT]))
    assert picked[29::30] == [LEFT, LEFT, RIGHT, None]


def test_a_dwell_survives_a_blink_and_fires_once():
    script = Script().look(0.4, 0.5, 0.5).blink().look(0.4, 0.5, 3)
    chosen = results(script, Dwell, update=lambda dwell: dwell.update([LEFT, RIGHT]))
    assert [frame for frame, target in enumerate(chosen) if target is LEFT] == [pytest.approx(60, abs=1)]


def sliding_rects():
    return ([LEFT.inflate(60, 60).move(frame // 4, 0)] for frame in count())


def menu_widgets():
    menu = pytest.importorskip("pygame_menu").Menu("", 400, 300, position=(500 - 200, 360 - 150, False))
    menu.add.button("Hidden").hide()
    menu.add.button("Play")
    return repeat(menu.get_widgets())


def actors():
    actor = pytest.importorskip("pgzero.actor")
    with patch.object(actor.loaders.images, "load", lambda _: pygame.Surface((10, 10))):
        return repeat([actor.Actor("alien", center=LEFT.center)])


@pytest.mark.parametrize("targets", [sliding_rects, lambda: ([(*LEFT,)] for _ in count()), menu_widgets, actors])
def test_a_dwell_takes_targets_as_games_have_them(targets):
    frames = targets()
    chosen = results(Script().look(0.4, 0.5, 3), Dwell, 1.0, 40, update=lambda dwell: dwell.update(next(frames)))
    assert [frame for frame, target in enumerate(chosen) if target] == [pytest.approx(60, abs=1)]


@pytest.mark.parametrize(("errors_away", "chosen"), [(0.9, True), (1.1, False)])
def test_a_look_further_from_a_target_than_the_error_chooses_nothing(errors_away, chosen):
    script = Script().look((LEFT.left - 100 * errors_away) / 1280, 0.5, 3)
    assert any(results(script, Dwell, 1.0, 100, update=lambda dwell: dwell.update([LEFT]))) == chosen


def test_the_head_moves_the_aim_when_it_means_to_and_not_when_it_sways():
    script = Script(30).look(0.25, 0.5, 0.5)
    for frame in range(60):
        script.set_head(0.3 * math.sin(frame / 15), 0).look(0.25, 0.5, 1 / 30)
    for frame in range(20):
        script.set_head(min(frame / 2, 6), min(frame / 4, 3)).look(0.25, 0.5, 1 / 30)
    aims = results(script.look(0.75, 0.5, 1 / 30), FineAim, "head")
    px_per_deg = 0.08 * math.hypot(1280, 720) / 3
    assert aims[74] == (320, 360)
    assert tuple((aims[-2] - aims[74]) / px_per_deg) == pytest.approx((3, -1.5), abs=0.4)
    assert aims[-1] == (960, 360)


def test_shut_eyes_choose_nothing():
    script = Script().look(0.4, 0.5, 0.8).shut_eyes(3)
    assert not any(results(script, Dwell, update=lambda dwell: dwell.update([LEFT])))


def test_the_mouse_refines_the_aim_until_the_eyes_go_elsewhere():
    script = Script().look(0.25, 0.5, 0.1).look(0.27, 0.5, 0.1).look(0.75, 0.5, 1 / 60)
    aims = results(script, FineAim, update=lambda aim: aim.update((1, 0)))
    assert (aims[-2], aims[-1]) == ((331, 360), (960, 360))


def test_the_view_pans_only_beyond_the_middle():
    assert results(Script().look(0.55, 0.5, 2), ExtendedView)[-1] == (0, 0)
    assert tuple(results(Script().look(1, 0, 3), ExtendedView)[-1]) == pytest.approx((0.5, -0.5), abs=0.01)


def test_parallax_follows_a_lean():
    gaze = GazeInput(source=Script())
    parallax = Parallax(gaze)
    gaze.update()
    parallax.update()
    head = gaze.sample.head
    gaze.sample = type(gaze.sample)(head=type(head)(0, 0, 0, head.x_cm + 5, head.y_cm + 2, head.z_cm))
    assert tuple([parallax.update() for _ in range(40)][-1]) == pytest.approx((5, -2), abs=0.2)


def test_the_hud_fades_out_slowly_and_in_quickly():
    alphas = results(Script().look(0.9, 0.9, 1).look(0.05, 0.05, 0.2), HudFade, pygame.Rect(0, 0, 200, 80))
    assert (alphas[14] > 180, alphas[59], alphas[-1]) == (True, 76, 255)


def test_leaving_pauses_but_never_having_come_does_not():
    assert results(Script().leave(0.5).look(0, 0, 0.5).leave(0.5).look(0, 0, 0.5), AwayCurtain)[29::30] == [
        False,
        False,
        True,
        False,
    ]


def test_the_camera_picker_lists_and_switches(display):
    script = Script()
    script.status = type(script.status)(cameras={0: "Desk", 2: "Laptop"})
    picker = CameraPicker(GazeInput(source=script))
    picker.draw(display)
    assert picker.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_2))
    assert script.commands == [commands.ListCameras(), commands.UseCamera(2)]


def test_the_calibration_screen_drives_a_real_tracker(display, spawn, port, face_video):
    spawn("serve", "--source", face_video, "--loop", "--speed", 3, "--port", port).stderr.readline()
    with GazeInput(port=port) as gaze:
        until(lambda: gaze.update() or gaze.needs_calibration)
        screen, uncalibrated_px = CalibrationScreen(gaze, "lens"), gaze.error_px
        until(lambda: gaze.update() or screen.draw(display) or screen.update())
        assert (screen.succeeded, gaze.needs_calibration) == (True, False)
        assert gaze.error_px < 0.9 * uncalibrated_px


def calibrating(display, script, screen, gaze, progress=None):
    """Play the script to its end, while the tracker reports that progress. Gives the colours on the screen."""
    script.status = type(script.status)(state="tracking", calibration=progress)
    while not script.finished:
        gaze.update()
        screen.update()
    screen.draw(display)
    return len(np.unique(pygame.surfarray.array2d(display)))


def test_the_screen_is_blank_for_the_look_at_the_lens_and_a_failure_offers_another_try(display):
    gaze = GazeInput(source=(script := Script(10)))
    screen = CalibrationScreen(gaze)
    show = partial(calibrating, display, script, screen, gaze)
    script.look(0.5, 0.5, 2)
    assert show() > 1
    script.look(0.5, 0.5, 1)
    show()
    script.look(0.5, 0.5, 1)
    assert show(Progress("quick", "running", 0.2, "look_at_lens", "", number=1)) == 1
    script.look(0.5, 0.5, 4)
    assert show(Progress("quick", "failed", 1, "wandering", "Your gaze wandered", number=1)) > 1
    assert (screen.finished, screen.message) == (False, "Your gaze wandered")
    script.shut_eyes(1).look(0.5, 0.5, 3)
    show()
    assert [c.step for c in script.commands if isinstance(c, commands.Calibrate)] == ["quick", "quick"]
    script.look(0.5, 0.5, 15)
    show()
    assert (screen.finished, screen.succeeded) == (True, False)
