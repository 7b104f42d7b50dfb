"""Aim by gaze with the mouse for the last bit, while the view pans and shifts with the head."""

import pygame

from gazeinput.pygame import ExtendedView, FineAim, GazeInput, Parallax

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
gaze = GazeInput()
aim, view, parallax = FineAim(gaze), ExtendedView(gaze), Parallax(gaze)
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    gaze.update()
    pan, head_cm = 120 * view.update(), parallax.update()
    screen.fill("midnightblue")
    for depth in 6, 3, 0:
        for x in range(-160, 1200, 160):
            pygame.draw.circle(screen, "slateblue", (x, 400 - 40 * depth) + depth * head_cm - pan, 40 - 5 * depth)
    pygame.draw.circle(screen, "gold", aim.update(pygame.mouse.get_rel()), 12, width=3)
    pygame.display.flip()
    clock.tick(60)
