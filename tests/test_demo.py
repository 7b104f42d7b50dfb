import json
import random

import pygame
import pytest

from benchmarks.demo_players import HABITS, Chancer, Player
from demo_game.game import Game
from demo_game.menus import Cameras, Options, Title, start
from demo_game.play import Lessons
from demo_game.stage import BINDINGS
from demo_game.wildlife import PATHS, Animal
from gazeinput.pygame import GazeInput, Imitation, Script
from tests.helpers import CLIPS, ROOT, needs_data, osc_receiver, until

SIZE = (1280, 720)
WORST_REAL_ERROR = 0.104


def opened(script):
    return Game(GazeInput(BINDINGS, source=script), SIZE, seed=0)


def finish(game, script):
    while not script.finished:
        game.update(pygame.event.get())
    return game


def playing(script):
    game = opened(script)
    game.stage.file.saved.taught = True
    game.screen = start(game.stage)
    return game


def with_an_owl(script):
    """A night, an owl that is out, and where that is."""
    game = playing(script)
    game.screen.meadow.animals.append(owl := Animal("owl", 0.2, 0.68, PATHS[1].size, 0.2, risen=1))
    x, y = owl.rect(game.stage.layout).center
    return game, owl, (x / SIZE[0], y / SIZE[1])


@pytest.mark.parametrize(("seed", "gesture", "size"), [(0, "wink", SIZE), (1, "mouth", SIZE), (2, "wink", (720, 1280))])
def test_a_player_with_our_error_and_lag_learns_and_wins_with_no_hands(display, seed, gesture, size):
    surface, rng = pygame.display.set_mode(size), random.Random(seed)
    player = Player(seed, Imitation(WORST_REAL_ERROR, seed=seed), gesture=gesture)
    assert player.play(lambda game: rng.random() < 0.02 and game.draw(surface))
    player.game.draw(surface)
    assert opened(Script()).stage.file.saved.best == [player.game.screen.outing.score]


@pytest.mark.parametrize("habit", HABITS)
def test_luck_does_not_win(display, habit):
    (chancer := Chancer(0, habit)).play()
    assert not chancer.game.screen.outing.won


def test_a_stare_scares_an_animal_and_a_look_elsewhere_does_not(display):
    game, owl, place = with_an_owl(script := Script())
    finish(game, script.look(0.9, 0.1, 2))
    assert owl.is_posing
    assert owl not in finish(game, script.look(*place, 2)).screen.meadow.animals


@pytest.mark.parametrize(("blink_s", "pictures"), [(0, 1), (0.1, 0)])
def test_a_blink_spoils_the_picture(display, blink_s, pictures):
    game, _, place = with_an_owl(script := Script())
    script.wink("left", 0.6, at=place)
    (script.shut_eyes(blink_s) if blink_s else script).wink("left", 0.6)
    assert len(finish(game, script).screen.outing.album) == pictures


def test_only_the_head_moves_the_scope(display):
    game = finish(playing(script := Script()), script.wink("left", 0.3, at=(0.5, 0.5)).wink("left", 0.3, at=(0.9, 0.5)))
    assert game.screen.viewfinder.eyes.scope == (640, 360)
    assert finish(game, script.set_head(3, 0).wink("left", 0.3)).screen.viewfinder.eyes.scope.x > 740


@pytest.mark.parametrize(("then", "comes"), [("shut_eyes", True), ("turn_away", True), ("open_mouth", False)])
def test_the_stag_comes_out_only_unwatched(display, then, comes):
    game = finish(playing(script := Script()), getattr(script.look(0.5, 0.1, 8), then)(2))
    assert any(animal.kind == "stag" for animal in game.screen.meadow.animals) == comes


def test_leaving_stops_the_clock(display):
    script = Script().look(0.5, 0, 1).leave(10)
    assert finish(playing(script), script).screen.outing.left_s == pytest.approx(34, abs=0.1)


@pytest.mark.parametrize("menu", [Title, Options])
def test_reading_blinking_and_staring_choose_nothing(display, menu):
    game, rng = opened(script := Script(10)), random.Random(0)
    game.screen = screen = menu(game.stage)
    for _ in range(60):
        script.look(rng.random(), rng.random(), rng.uniform(0.2, 6)).blink().blink().look(0.5, 0.5, 0.2).shut_eyes(0.5)
    assert (finish(game, script).screen, game.stage.file.saved.sound) == (screen, True)


def test_settings_are_worked_by_eye_and_kept(display):
    game = opened(script := Script())
    assert isinstance(finish(game, script.look(0.17, 0.8, 0.5).wink("left", 0.5)).screen, Options)
    game.draw(display)
    finish(game, script.look(0.5, 0.5, 0.5).shut_eyes(1))
    assert isinstance(finish(game, script.look(0.17, 0.8, 1).wink("right", 0.5)).screen, Cameras)
    assert not opened(Script()).stage.file.saved.sound


def test_what_was_saved_in_format_1_opens_whole_and_a_damaged_file_is_left_alone(display, home):
    (file := home / "moonlit.json").write_text(stored := (ROOT / "tests/stored/moonlit-1.json").read_text())
    opened(Script()).stage.file.write()
    assert json.loads(file.read_text()) == json.loads(stored)
    file.write_text("{")
    (stage := opened(Script()).stage).file.add_score(10)
    assert (file.read_text(), "moonlit.json" in stage.file.trouble, type(start(stage))) == ("{", True, Lessons)


@needs_data
def test_real_winks_open_the_scope_and_reach_an_osc_receiver(display, port, home):
    (home / "config.toml").write_text(f"[[osc]]\nport = {port + 2}\n")
    scoped, heard = {}, []
    with osc_receiver(port + 2) as osc, GazeInput(BINDINGS, source=CLIPS / "winks.mp4", port=port) as gaze:
        game = Game(gaze, SIZE)
        game.screen = start(game.stage)

        def frame():
            game.update(pygame.event.get())
            scoped[gaze.sample.frame] = game.screen.viewfinder.eyes.scope is not None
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
