import random

import pygame
import pytest

from demo_game.game import Game
from demo_game.menus import Cameras, Options, Results, start
from demo_game.stage import BINDINGS
from gazeinput.pygame import GazeInput, Script
from tests.helpers import CLIPS, needs_shared, osc_receiver, until
from tests.simulated_player import SimulatedPlayer


def playing(script):
    game = Game(GazeInput(BINDINGS, source=script), seed=0)
    game.stage.taught = True
    game.screen = start(game.stage)
    return game


def finish(game, script):
    while not script.finished:
        game.update(pygame.event.get())
    return game


@pytest.mark.parametrize(("seed", "winks"), [(0, True), (1, True), (2, False)])
def test_a_player_with_our_error_and_lag_wins_with_no_hands(display, seed, winks):
    game = Game(GazeInput(BINDINGS, source=(script := Script(30))), seed)
    player = SimulatedPlayer(game, script, random.Random(seed), winks)
    for frame in range(30 * 200):
        player.act()
        game.update(pygame.event.get())
        if frame % 45 == 0 or isinstance(game.screen, Results):
            game.draw(display)
        if isinstance(game.screen, Results):
            break
    assert game.screen.outing.won
    assert any(picture.close_up for picture in game.screen.outing.album) == winks


def test_a_player_who_stares_at_the_sky_loses(display):
    script = Script().look(0.5, 0, 26)
    assert not finish(playing(script), script).screen.outing.won


def test_blinks_cost_nothing(display):
    steady, blinking = Script(), Script()
    for x in (0.1, 0.35, 0.65, 0.9) * 4:
        steady.look(x, 0.8, 1.5)
        blinking.look(x, 0.8, 0.35).blink().look(x, 0.8, 1.0)
    steady_album, blinking_album = (finish(playing(s), s).screen.outing.album for s in (steady, blinking))
    assert len(blinking_album) == len(steady_album) > 0


def test_leaving_stops_the_clock(display):
    script = Script().look(0.5, 0, 1).leave(10)
    assert finish(playing(script), script).screen.outing.left_s == pytest.approx(24, abs=0.1)


def test_settings_are_worked_by_dwell(display):
    script = Script().look(0.18, 0.82, 2.3)
    game = finish(Game(GazeInput(BINDINGS, source=script)), script)
    assert isinstance(game.screen, Options)
    game.draw(display)
    assert not finish(game, script.look(0.82, 0.48, 2.5)).stage.settings.sound
    assert isinstance(finish(game, script.look(0.18, 0.83, 1.6)).screen, Cameras)


@needs_shared
def test_real_winks_open_the_scope_and_reach_an_osc_receiver(display, port, home):
    (home / "config.toml").write_text(f"[[osc]]\nport = {port + 2}\n")
    scoped, heard = {}, []
    with osc_receiver(port + 2) as osc, GazeInput(BINDINGS, source=CLIPS / "winks.mp4", port=port) as gaze:
        game = Game(gaze)
        game.screen = start(game.stage)

        def frame():
            game.update(pygame.event.get())
            scoped[gaze.sample.frame] = game.screen.viewfinder.scoped
            heard.extend((f"/gazeinput/gesture/{g.name}", int(g.phase != "end")) for g in gaze.gestures)
            return gaze.status.state == "ended"

        until(frame, 60)
        until(lambda: [message for message in osc if "/gesture/" in message[0]] == heard)
    # The labels: a left wink on frames 6 to 21, and a right one on 34 to 53.
    for frames, expected in (
        (range(6), False),
        (range(14, 21), True),
        (range(27, 34), False),
        (range(42, 50), True),
        (range(62, 75), False),
    ):
        assert {scoped[frame] for frame in frames if frame in scoped} == {expected}
