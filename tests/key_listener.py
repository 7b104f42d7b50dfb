"""Run by test_control_desktop.py: a program that knows nothing of gaze, and prints the input that it gets."""

import sys

import pygame

pygame.init()
pygame.display.set_mode((640, 480))
if "grab" in sys.argv:  # as a first-person game does
    pygame.mouse.set_visible(False)
    pygame.event.set_grab(True)
while True:
    event = pygame.event.wait(100)
    if event.type in (pygame.KEYDOWN, pygame.KEYUP):
        print("+" if event.type == pygame.KEYDOWN else "-", pygame.key.name(event.key), sep="", flush=True)
    elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        print("+" if event.type == pygame.MOUSEBUTTONDOWN else "-", event.button, sep="", flush=True)
    elif event.type == pygame.MOUSEMOTION:
        print("moved", *event.rel, flush=True)
    elif event.type == pygame.WINDOWFOCUSGAINED:
        print("focused", flush=True)
