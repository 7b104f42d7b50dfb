"""Three games, a tracker and a camera, all real processes, with seeded upsets. CHAOS_SEEDS runs more."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count, pairwise

import psutil
import pytest

from gazeinput.players.profiles import ProfileStore, read_profile
from tests.helpers import ROOT, lines_of, trackers_on, until

OLD_PROFILE = ROOT / "tests/stored/profile-2.json"
UPSETS, MAX_KILLS = 22, 4  # a game gives up a tracker that has crashed five times in a row
OPEN_FRAMES, WINK_FRAMES = 48, 24  # of winking_webcam
CLOSING_S = 1.0  # for the tracker to hear that nobody wants the camera, on a busy machine


class Game:
    def __init__(self, spawn, port, name):
        self.name = name
        self.paused = self.gated = False
        arguments = (ROOT / "tests/chaos_game.py", port, name)
        self.process = spawn(*arguments, command=[sys.executable], stdin=subprocess.PIPE, stderr=None)
        self._lines = lines_of(self.process.stdout)
        self.tell("report")

    def said(self, *kinds):
        return [event for event in map(json.loads, list(self._lines)) if event["kind"] in kinds]

    def tell(self, order):
        """Gives the answer."""
        answered = len(self.said("done", "report"))
        print(order, file=self.process.stdin, flush=True)
        return until(lambda: self.said("done", "report")[answered:])[0]


class World:
    def __init__(self, spawn, port, cameras, film, rng):
        self.games, self.gone = [], []
        self.unwanted = []  # the spans of time in which nobody wanted the camera
        self._spawn, self._port, self._cameras, self._film, self._rng = spawn, port, cameras, film, rng
        self._names = (f"game{number}" for number in count())
        self._unwanted_since_s = time.monotonic()
        self._kills = 0
        cameras.plug(0, "Desk", film)

    def upset(self):
        """Gives its name."""
        possible = [self.join] * (3 - len(self.games)) * 2
        if self.games:
            possible += [self.quit, self.kill_game, self.stall_game, self.pause_or_resume, self.gate, self.calibrate]
            possible += [self.stall_tracker, self.replug, self.spoil_frames]
            possible += [self.kill_tracker] * (self._kills < MAX_KILLS)
            possible += [self.pause_or_resume] * 2 * any(game.paused for game in self.games)
        chosen, began_s = self._rng.choice(possible), time.monotonic()
        chosen(self._rng.choice(self.games) if self.games else None)
        self._note_wishes(began_s)
        return chosen.__name__

    def join(self, _):
        self.games.append(Game(self._spawn, self._port, next(self._names)))

    def quit(self, game):
        game.tell("quit")
        self._bury(game)

    def kill_game(self, game):
        game.process.kill()
        self._bury(game)

    def stall_game(self, game):
        self._stall([psutil.Process(game.process.pid)])

    def pause_or_resume(self, game):
        game = next((other for other in self.games if other.paused), game)
        game.paused = not game.paused
        game.tell("pause" if game.paused else "resume")

    def gate(self, game):
        game.gated = True
        game.tell("gate")

    def calibrate(self, game):
        game.tell("calibrate")

    def kill_tracker(self, _):
        self._kills += 1
        for tracker in trackers_on(self._port):
            with suppress(psutil.NoSuchProcess):
                tracker.kill()

    def stall_tracker(self, _):
        self._stall(trackers_on(self._port))

    def replug(self, _):
        self._cameras.unplug(0)
        self._cameras.mark(0, "busy", self._rng.random() < 0.5)
        time.sleep(self._rng.uniform(0.1, 1))
        self._cameras.plug(0, "Desk", self._film)
        time.sleep(self._rng.uniform(0, 1))
        self._cameras.mark(0, "busy", False)

    def spoil_frames(self, _):
        self._cameras.plug(0, "Desk", self._film, f"empty {self._rng.randrange(80)}", "stall 60 400")

    def has_settled(self):
        """Whether each game sees exactly what the living ones have asked for."""
        reasons = {"paused"} if any(game.paused for game in self.games) else {None}
        if reasons == {None} and any(game.gated for game in self.games):
            reasons = {"too_close"}
        names = {game.name for game in self.games}
        reports = [game.tell("report") for game in self.games]
        assert not any("port" in report["trouble"] and "answer" not in report["trouble"] for report in reports)
        right = all(r["reason"] in reasons and set(r["names"]) == names and not r["held"] for r in reports)
        return right and len(trackers_on(self._port)) == min(len(self.games), 1)

    def end(self):
        while self.games:
            self.quit(self.games[0])
        self._note_wishes(time.monotonic())
        until(self.has_settled, 30)
        self.unwanted.append((self._unwanted_since_s, time.monotonic()))

    def _note_wishes(self, upset_began_s):
        wanted = self.games and not any(game.paused for game in self.games)
        if wanted and self._unwanted_since_s is not None:
            self.unwanted.append((self._unwanted_since_s, upset_began_s))
            self._unwanted_since_s = None
        elif not wanted and self._unwanted_since_s is None:
            self._unwanted_since_s = time.monotonic()

    def _stall(self, processes):
        seconds = self._rng.choice([0.25, 0.6, 1.5])
        with suppress(psutil.NoSuchProcess):
            for process in processes:
                process.suspend()
        time.sleep(seconds)
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()

    def _bury(self, game):
        game.process.wait()
        self.games.remove(game)
        self.gone.append(game)


def winks_shown(cameras):
    """When each wink began in front of a camera that was on."""
    began = []
    for before, frame in pairwise([None, *cameras.events("frame")]):
        number, due_s = frame.what.split()[1:]
        into_wink = int(number) % (OPEN_FRAMES + WINK_FRAMES) - OPEN_FRAMES
        start_s = float(due_s) - into_wink / 30
        if before and into_wink >= 0 and not (began and start_s - began[-1] < WINK_FRAMES / 30):
            began.append(start_s)
    return began


@pytest.mark.parametrize("seed", range(int(os.environ.get("CHAOS_SEEDS", "2"))))
def test_no_action_sticks_no_setting_lingers_no_profile_is_lost_and_nobody_is_filmed_unasked(
    spawn, port, cameras, winking_webcam, seed
):
    store = ProfileStore()
    store.folder.mkdir()
    shutil.copy(OLD_PROFILE, store.path("default"))
    world = World(spawn, port, cameras, winking_webcam, rng := random.Random(seed))
    for _ in range(UPSETS):
        print(f"{time.monotonic():.2f}", world.upset())
        time.sleep(rng.uniform(0, 1.2))
        if rng.random() < 0.4:
            until(world.has_settled, 30)
    while any(game.paused or game.gated for game in world.games) or not world.games:
        print(f"{time.monotonic():.2f}", world.upset())
    until(lambda: any(event["pressed"] for event in world.games[0].said("scope")), 60)
    world.end()

    frames_s = [frame.time_s for frame in cameras.events("frame")]
    assert not [t for t in frames_s for began_s, ended_s in world.unwanted if began_s + CLOSING_S < t < ended_s]
    winks_s = winks_shown(cameras)
    for game in world.gone:
        presses_s = [event["time_s"] for event in game.said("scope") if event["pressed"]]
        winks_pressed = [max(wink_s for wink_s in winks_s if wink_s < press_s) for press_s in presses_s]
        assert len(set(winks_pressed)) == len(presses_s)
    stored, old = store.load("default").calibrations, read_profile(OLD_PROFILE).calibrations
    assert stored.items() >= old.items()
    if any(event["succeeded"] for game in world.gone for event in game.said("calibration")):
        assert "Desk" in stored
