import pygame

from gazeinput.pygame import GazeInput

pygame.init()
screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
gaze = GazeInput()
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    gaze.update()
    screen.fill("midnightblue")
    if gaze.point:
        pygame.draw.circle(screen, "gold", gaze.point, 120 if gaze.held("scope") else 40, width=4)
    gaze.guide(screen)
    pygame.display.flip()
    clock.tick(60)
