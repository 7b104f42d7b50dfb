"""Two hours of a looped clip, faster than real time, through the real tracker process and the adapter."""

import os
import sys
import time
from contextlib import closing

import numpy as np
import psutil
import pygame

from benchmarks.common import COMMAND, PORT, row, running, scratch
from benchmarks.data import DATA
from gazeinput import Client, commands
from gazeinput.bus.connection import Subscription
from gazeinput.pygame import GazeInput

HOURS = float(sys.argv[1]) if sys.argv[1:] else 2.0
REPORTS = 6
SERVE = ("serve", "--source", DATA / "clips/winks.mp4", "--loop", "--speed", 1000, "--port", PORT, "--osc", PORT + 2)

os.environ["SDL_VIDEODRIVER"] = "dummy"
pygame.init()
pygame.display.set_mode((640, 480))
with scratch(), running(*COMMAND, *SERVE) as tracker, Client(PORT) as client:
    client.request(commands.GetStatus(), 10)
    with GazeInput(port=PORT) as gaze, closing(Subscription(PORT)):  # that one never reads, as a game that hangs
        row("minutes played", "tracker MB", "game MB", "ms a frame", "starts", "ends")
        starts = ends = 0
        for report in range(1, REPORTS + 1):
            costs_ms = []
            while gaze.sample.time_s < 3600 * HOURS * report / REPORTS:
                time.sleep(0.01)
                gaze.update()
                pygame.event.clear()
                phases = [gesture.phase for gesture in client.poll().gestures]
                starts = starts + phases.count("start")
                ends = ends + phases.count("end")
                costs_ms.append(gaze.status.cost_ms)
            memory = [psutil.Process(pid).memory_info().rss / 1e6 for pid in (tracker.pid, None)]
            row(round(gaze.sample.time_s / 60), *memory, np.median(costs_ms), starts, ends)
        gaze.pause()
        time.sleep(0.5)
        gaze.update()
        phases = [gesture.phase for gesture in client.poll().gestures]
        row(
            "after a pause: starts, ends, scope held",
            starts + phases.count("start"),
            ends + phases.count("end"),
            gaze.held("scope"),
        )
