"""Run by test_real_windows.py on an X server: prints where the adapter and where SDL put the pointer, in each mode."""

import json
import subprocess
import time

import pygame
from pygame._sdl2 import video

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
    "OpenGL": ((640, 480), pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE, (1100, 700)),
    "window object": ((800, 600), None, None),
    "renderer": ((800, 600), None, None),
}


def probe(name, size, flags, resized):
    script = Script().wink("left", 60, at=(POINTER[0] / SCREEN[0], POINTER[1] / SCREEN[1]))
    script.status = type(script.status)(monitor=Monitor(0, 0, *SCREEN))
    gaze = GazeInput(source=script)
    if flags is None:
        window = video.Window(name, size)
        renderer = video.Renderer(window)
        if name == "renderer":  # the other is found by its events
            renderer.logical_size = (320, 200)
            gaze.set_window(window, renderer)
    else:
        pygame.display.set_mode(size, flags)
    resize = [("sleep", 0.3, "getactivewindow", "windowsize", *resized)] if resized else []
    mouse = None
    for move in [*resize, ("mousemove", 800, 450), ("mousemove", *POINTER)]:
        subprocess.run(["xdotool", *map(str, move)], check=True)
        for _ in range(8):
            time.sleep(0.03)
            gaze.update(events := pygame.event.get())
            mouse = next((event.pos for event in reversed(events) if event.type == pygame.MOUSEMOTION), mouse)
            renderer.present() if flags is None else pygame.display.flip()
    print(json.dumps([name, gaze.held("scope") and gaze.point, mouse]))


for mode, settings in MODES.items():
    pygame.init()
    probe(mode, *settings)
    pygame.quit()
