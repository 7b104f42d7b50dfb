"""Hours of a looped film in which the player winks, leaves and returns, through the tracker process and the adapter."""

import os
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pygame

from benchmarks.common import COMMAND, PORT, VGA, clip_frames, row, running, scratch
from gazeinput import Client, commands
from gazeinput.bus.connection import Subscription
from gazeinput.pygame import GazeInput
from tests.helpers import write_video

REPORTS = 6


def film(folder: Path) -> Path:
    """The player is away for 3 s, which is long enough for the tracker to go idle."""
    frames = [*clip_frames("winks.mp4", None), *clip_frames("empty.mp4", None)]
    return write_video(folder / "leaves-and-returns.avi", frames)


def play_a_frame(gaze: GazeInput, client: Client, counts: Counter[str]) -> None:
    had_face = gaze.sample.head is not None
    time.sleep(0.01)
    gaze.update()
    pygame.event.clear()
    counts["returns"] += gaze.sample.head is not None and not had_face
    counts.update(gesture.phase for gesture in client.poll().gestures)


def endure(hours: float, folder: Path) -> None:
    serve = ("serve", "--source", film(folder), "--loop", "--speed", 1000, "--port", PORT, "--osc", PORT + 2)
    counts: Counter[str] = Counter()
    with running(*COMMAND, *serve) as tracker, Client(PORT) as client:
        client.request(commands.GetStatus(), 10)
        with GazeInput(port=PORT) as gaze, closing(Subscription(PORT)):  # that one never reads, as a game that hangs
            row("minutes played", "tracker MB", "game MB", "ms a frame", "returns", "starts", "ends")
            for report in range(1, REPORTS + 1):
                costs_ms = []
                while gaze.sample.time_s < 3600 * hours * report / REPORTS:
                    play_a_frame(gaze, client, counts)
                    costs_ms.append(gaze.status.cost_ms)
                memory = [psutil.Process(pid).memory_info().rss / 1e6 for pid in (tracker.pid, None)]
                minutes = round(gaze.sample.time_s / 60)
                row(minutes, *memory, np.median(costs_ms), counts["returns"], counts["start"], counts["end"])
            gaze.pause()
            for _ in range(50):
                play_a_frame(gaze, client, counts)
            row("after a pause: starts, ends, scope held", counts["start"], counts["end"], gaze.held("scope"))


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.init()
    pygame.display.set_mode(VGA)
    with scratch() as folder:
        endure(float(sys.argv[1]) if sys.argv[1:] else 2.0, folder)
