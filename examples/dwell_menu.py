"""Choose among rects by looking at one."""

import pygame

from gazeinput.pygame import Dwell, GazeInput, draw_ring

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
gaze = GazeInput()
dwell, doors = Dwell(gaze, seconds=1.0), [pygame.Rect(x, 220, 100, 100) for x in (80, 430, 780)]
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    gaze.update()
    if door := dwell.update(doors):
        print("door", doors.index(door) + 1)
        gaze.hint(door.center)
    screen.fill("midnightblue")
    for door in doors:
        pygame.draw.rect(screen, "slateblue", door)
    if dwell.target:
        draw_ring(screen, dwell.target.center, 90, dwell.progress)
    pygame.display.flip()
    clock.tick(60)
