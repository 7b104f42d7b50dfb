"""How often simulated players win the demo, with the errors that real people have after the default calibration."""

import csv
import json
import math
import os
import random
import subprocess
from pathlib import Path

import numpy as np
import pygame

from benchmarks.common import COMMAND, row, scratch
from benchmarks.data import DATA
from benchmarks.demo_players import HABITS, Chancer, Player

GAMES = 20
SIZE = (1920, 1080)
NEAREST = 6  # stills to draw from
NEW_LOOK = 0.08  # of the screen


class MeasuredError:
    """A look gets the error of one of this person's test stills whose target was near it."""

    def __init__(self, targets: np.ndarray, errors: np.ndarray, seed: int) -> None:
        self._targets = targets
        self._errors = errors
        self._rng = random.Random(seed)
        self._look = (math.inf, math.inf)
        self._error = np.zeros(2)

    def __call__(self, x: float, y: float) -> tuple[float, float]:
        if math.dist((x, y), self._look) > NEW_LOOK:
            self._look = (x, y)
            nearest = np.argsort(np.hypot(*(self._targets - (x, y)).T))[:NEAREST]
            self._error = self._errors[self._rng.choice(nearest)]
        return float(x + self._error[0]), float(y + self._error[1])


def measure(person: Path, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """The targets of the test stills and the error on each, after the lens and two dots or the nearest to that."""
    setup = [f"--setup={person}/setup.toml"] if (person / "setup.toml").exists() else []
    labels = next(path for name in ("three-targets.csv", "one-target.csv") if (path := person / name).exists())
    profile = folder / f"{person.name}.json"
    subprocess.run([*COMMAND, "calibrate", "--from", labels, "--out", profile, *setup], check=True, capture_output=True)
    with (person / "test.csv").open() as file:
        stills = {person / line["file"]: (float(line["x"]), float(line["y"])) for line in csv.DictReader(file)}
    points: dict[Path, tuple[float, float]] = {}
    for stills_folder in {path.parent for path in stills}:
        printed = subprocess.check_output([*COMMAND, "analyze", stills_folder, "--profile", profile, *setup])
        samples = map(json.loads, printed.splitlines())
        points |= {Path(s["file"]): (s["point"]["x"], s["point"]["y"]) for s in samples if s["point"]}
    targets, found = np.array([(stills[path], points[path]) for path in stills if path in points]).transpose(1, 0, 2)
    return targets, found - targets


def wins(player: Player, folder: Path) -> bool:
    won = player.play()
    (folder / "moonlit.json").unlink(missing_ok=True)  # so that the next takes the lessons too
    return won


if __name__ == "__main__":
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    pygame.init()
    pygame.display.set_mode(SIZE)
    with scratch() as home:
        row("player", "error, % of the diagonal", f"wins of {GAMES}")
        for someone in sorted(path for path in (DATA / "gaze").iterdir() if path.is_dir()):
            places, misses = measure(someone, home)
            share = float(np.hypot(*(misses * SIZE).T).mean() / math.hypot(*SIZE))
            players = (Player(seed, MeasuredError(places, misses, seed), share) for seed in range(GAMES))
            row(someone.name, 100 * share, sum(wins(player, home) for player in players))
        for habit in HABITS:
            row(habit, 5.0, sum(wins(Chancer(seed, habit), home) for seed in range(GAMES)))
