"""Calibrate on first start, and say why gaze is off, inside your own loop."""

import pygame

from gazeinput.pygame import CalibrationScreen, GazeInput, Spotlight, StatusBadge

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
gaze = GazeInput(mouse_fallback=True)
badge, light, calibration = StatusBadge(gaze), Spotlight(gaze), None
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    gaze.update()
    if gaze.needs_calibration and calibration is None:
        calibration = CalibrationScreen(gaze)
    if calibration and not calibration.update():
        calibration.draw(screen)
    else:
        screen.fill("midnightblue")
        light.update()
        light.draw(screen)
        badge.draw(screen)
    pygame.display.flip()
    clock.tick(60)
