"""Test a game with no camera: a script plays one frame on each update."""

import pygame

from gazeinput.pygame import GazeInput, Script

pygame.init()
pygame.display.set_mode((800, 600))
script = Script().look(0.25, 0.5, seconds=0.5).wink("left", seconds=0.5).turn_away(seconds=0.5)
gaze = GazeInput(source=script)
while not script.finished:
    gaze.update()
    if gaze.pressed("scope"):
        print("scope opened at", gaze.point)
    if gaze.released("scope"):
        print("scope closed:", gaze.sample.reason)
