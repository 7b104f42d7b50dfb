"""From a rendered eye's jump before a fake camera, through the real tracker process, to a pygame game's `point`."""

import math
import os
import time
from pathlib import Path

import numpy as np
import pygame

from benchmarks.common import COMMAND, PORT, row, running, scratch
from benchmarks.studio import SEAT_CM, Studio
from gazeinput.events import Point
from gazeinput.pygame import GazeInput
from tests.fake_cameras import FakeCameras, build_library

PEOPLE = 4
WARM_UP_S = 4.0
WATCH_S = 8.0
JUMP_DEG = 10.0
REACHED = 0.9
FIXATION_S = 0.7
SETTLED_S = 0.3  # the last part of each fixation, which gives its place
GAME_FPS = 61.7  # not the camera's rate or a multiple, so that the two meet in every phase


def film(studio: Studio, fps: int) -> list[np.ndarray]:
    """Two fixations, JUMP_DEG apart."""
    half = math.radians(JUMP_DEG) * SEAT_CM[2] / studio.tracker.setup.screen.width_cm / 2
    pictures = [studio.picture(Point(x, 0.4)) for x in (0.5 - half, 0.5 + half)]
    return [studio.frame_of(picture) for picture in pictures for _ in range(round(FIXATION_S * fps))]


def play(camera: dict[str, str]) -> tuple[np.ndarray, np.ndarray]:
    """The time of each of the game's frames, and its point as x + jy."""
    times_s = []
    points = []
    with running(*COMMAND, "serve", "--port", PORT, env=camera):
        time.sleep(WARM_UP_S)
        with GazeInput(port=PORT) as gaze:
            began_s = time.monotonic()
            for frame in range(round(WATCH_S * GAME_FPS)):
                time.sleep(max(began_s + frame / GAME_FPS - time.monotonic(), 0))
                pygame.event.pump()
                gaze.update()
                if gaze.point:
                    times_s.append(time.monotonic())
                    points.append(complex(*gaze.point))
    return np.array(times_s), np.array(points)


def jump_times_s(cameras: FakeCameras, fps: int) -> np.ndarray:
    """An eye may jump at any time between two frames, so each is taken to be halfway."""
    number, due_s = cameras.events("frame")[0].what.split()[1:]
    first_frame_s = float(due_s) - int(number) / fps
    return first_frame_s - 0.5 / fps + FIXATION_S * np.arange((WARM_UP_S + WATCH_S) / FIXATION_S + 2)


def lags_s(person: int, fps: int, folder: Path) -> list[float]:
    cameras = FakeCameras(folder / f"{person}-{fps}", build_library(folder))
    cameras.plug(0, "Webcam", cameras.mode(film(Studio(person), fps), fps=fps))
    times_s, points = play(os.environ | cameras.environment)

    def place_before(time_s: float) -> complex:
        return complex(points[(time_s - SETTLED_S < times_s) & (times_s < time_s)].mean())

    lags = []
    for jump_s in jump_times_s(cameras, fps):
        if times_s[0] + SETTLED_S < jump_s < times_s[-1] - FIXATION_S:
            start, end = place_before(jump_s), place_before(jump_s + FIXATION_S)
            reached = (times_s > jump_s) & (((points - start) / (end - start)).real >= REACHED)
            lags.append(float(times_s[reached][0] - jump_s))
    return lags


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.init()
    pygame.display.set_mode((1280, 720))
    row("camera, fps", "jumps", "mean, ms", "median", "90th percentile")
    with scratch() as folder:
        for fps in 30, 60:
            lags_ms = 1000 * np.concatenate([lags_s(person, fps, folder) for person in range(PEOPLE)])
            row(fps, len(lags_ms), lags_ms.mean(), *np.percentile(lags_ms, [50, 90]))
