"""Actions from a TOML file, with a sequence of your own, as pygame events."""

from pathlib import Path

import pygame

from gazeinput.pygame import GazeInput

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
gaze = GazeInput(Path(__file__).with_name("bindings.toml"), sequences={"left_then_right": ["wink_left", "wink_right"]})
events: list[pygame.event.Event] = []
while not any(event.type == pygame.QUIT for event in events):
    events = pygame.event.get()
    gaze.update(events)
    for event in events:
        if event.type == gaze.event_type and event.kind in ("pressed", "released"):
            print(event.name, event.kind)
    pygame.display.flip()
    clock.tick(60)
