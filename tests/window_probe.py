"""Run by test_real_windows.py on an X server: prints where the adapter and where SDL put the pointer, in each mode."""

import json
import subprocess
import time

import pygame

from gazeinput.events import Monitor
from gazeinput.pygame import GazeInput, Script

SCREEN, POINTER = (1600, 900), (900, 500)
MODES = {
    "windowed": ((800, 600), 0, None),
    "resized": ((800, 600), pygame.RESIZABLE, (1100, 700)),
    "scaled": ((320, 240), pygame.SCALED, None),
    "scaled and resized": ((320, 240), pygame.SCALED | pygame.RESIZABLE, (1100, 850)),
    "scaled full screen": ((640, 480), pygame.SCALED | pygame.FULLSCREEN, None),
    "full screen": ((0, 0), pygame.FULLSCREEN, None),
}

for name, (size, flags, resized) in MODES.items():
    pygame.init()
    pygame.display.set_mode(size, flags)
    script = Script().look(POINTER[0] / SCREEN[0], POINTER[1] / SCREEN[1], 1)
    script.status = type(script.status)(monitor=Monitor(0, 0, *SCREEN))
    gaze, window = GazeInput(source=script), pygame.display.get_wm_info()["window"]
    moves = ([("windowsize", window, *resized)] if resized else []) + [("mousemove", 800, 450), ("mousemove", *POINTER)]
    for move in moves:
        subprocess.run(["xdotool", *map(str, move)], check=True)
        for _ in range(8):
            time.sleep(0.03)
            gaze.update(pygame.event.get())
            pygame.display.flip()
    print(json.dumps([name, gaze.point, pygame.mouse.get_pos()]))
    pygame.quit()
