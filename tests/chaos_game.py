"""Run by test_chaos.py: a game that takes orders on stdin, and prints what happens to it as JSON lines."""

import json
import queue
import sys
import threading
import time

import pygame

from gazeinput import commands
from gazeinput.config import GateConfig, GestureConfig
from gazeinput.pygame import CalibrationScreen, GazeInput

port, name = int(sys.argv[1]), sys.argv[2]
orders = queue.SimpleQueue()
threading.Thread(target=lambda: [orders.put(line.strip()) for line in sys.stdin], daemon=True).start()
pygame.init()
pygame.display.set_mode((320, 240))
pygame.key.get_focused = lambda: True
gaze, screen, order = GazeInput(port=port), None, ""
gaze.send(commands.Configure(gestures=GestureConfig(sequences={name: ("wink_left", "wink_right")})))


def say(kind, **facts):
    print(json.dumps({"kind": kind, "time_s": time.monotonic(), **facts}), flush=True)


while order != "quit":
    order = "" if orders.empty() else orders.get()
    if order in ("pause", "resume"):
        gaze.pause(order == "pause")
    elif order == "gate":
        gaze.send(commands.Configure(GateConfig(z_cm=(400, 500))))
    elif order == "calibrate" and not screen:
        screen = CalibrationScreen(gaze, "lens")
    gaze.update(pygame.event.get())
    if gaze.released("scope") or gaze.pressed("scope"):
        say("scope", held=gaze.held("scope"), pressed=gaze.pressed("scope"))
    if screen and (screen.update() or screen.succeeded):
        say("calibration", succeeded=screen.succeeded)
        screen = None
    if order == "report":
        sample = gaze.sample
        facts = {"reason": sample.reason, "names": [n for n in sample.counts if n.startswith("game")]}
        say("report", state=gaze.status.state, trouble=gaze.trouble, held=gaze.held("scope"), **facts)
    elif order:
        say("done")
    time.sleep(0.02)
gaze.close()
