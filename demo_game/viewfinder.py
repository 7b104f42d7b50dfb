"""Aiming at animals: the focus ring, the scope, and the prints that come out."""

import pygame

from demo_game.animals import sprite
from demo_game.rules import Animal, Picture
from demo_game.scenery import SIZE, glow
from demo_game.stage import GOLD, INK, PANEL, Stage
from gazeinput.pygame import Dwell, draw_ring, draw_text, ease

FOCUS_S, SLOW_FOCUS_S = 0.8, 1.3
SCOPE_PX, ZOOM, SCOPE_EASE_S = 240, 2.2, 0.07
APPEAR_S, PRINT_S = 0.3, 1.2
KEY = (255, 0, 255)


class Viewfinder:
    def __init__(self, stage: Stage) -> None:
        self.scoped = False
        self._stage, self._dwell = stage, Dwell(stage.gaze)
        self._centre = pygame.Vector2(SIZE) / 2
        self._prints: list[tuple[float, Picture]] = []
        self._halo = glow(90, (70, 70, 80))
        self._corners = pygame.Surface((2 * SCOPE_PX,) * 2)
        self._corners.fill(KEY)
        pygame.draw.circle(self._corners, (0, 0, 0), (SCOPE_PX, SCOPE_PX), SCOPE_PX)
        self._corners.set_colorkey((0, 0, 0))

    def update(self, animals: list[Animal]) -> Animal | None:
        """Returns an animal on the frame that it comes into focus."""
        stage, gaze = self._stage, self._stage.gaze
        scoped = gaze.held("scope_switch" if stage.settings.scope_stays else "scope")
        if scoped and not self.scoped:
            stage.play("scope")
        self.scoped, self._dwell.seconds = scoped, SLOW_FOCUS_S if stage.settings.slow_dwell else FOCUS_S
        focused: Animal | None = self._dwell.update(animals)
        if gaze.point is None and gaze.pressed("choose"):  # with gaze off, a click still takes the picture
            focused = next((a for a in animals if a.rect.inflate(60, 60).collidepoint(pygame.mouse.get_pos())), None)
        # The scope settles on the animal, or the eye would chase the tracker's error.
        goal = self._dwell.target.rect.center if self._dwell.target else gaze.point or pygame.mouse.get_pos()
        self._centre = ease(self._centre, goal, gaze.elapsed_s, SCOPE_EASE_S)
        return focused

    def show(self, picture: Picture) -> None:
        self._stage.play("close_up" if picture.close_up else "picture")
        self._prints = [*self._prints[-3:], (self._stage.time_s, picture)]

    def draw(self, surface: pygame.Surface, animals: list[Animal]) -> None:
        self._stage.draw_scenery(surface)
        self._stage.torch.draw(surface)
        if self.scoped:
            self._draw_scope(surface, animals)
        else:
            self._draw_animals(surface, animals, pygame.Vector2(), 1)
            if target := self._dwell.target:
                draw_ring(surface, target.rect.center, 0.6 * target.rect.width + 16, self._dwell.progress, GOLD)
        for taken_s, picture in self._prints:
            if (age_s := self._stage.time_s - taken_s) < PRINT_S:
                card = print_of(picture)
                card.set_alpha(round(255 * min(3 * (1 - age_s / PRINT_S), 1)))
                surface.blit(card, card.get_rect(center=picture.animal.rect.move(0, -70 * age_s).center))

    def _draw_animals(
        self, surface: pygame.Surface, animals: list[Animal], origin: pygame.Vector2, zoom: float
    ) -> None:
        for animal in animals:
            image = sprite(animal.kind, round(animal.rect.width * zoom), animal.spot[0] < SIZE[0] / 2)
            rect = image.get_rect(center=(animal.rect.center - origin) * zoom)
            surface.blit(self._halo, self._halo.get_rect(center=rect.center), special_flags=pygame.BLEND_RGB_ADD)
            risen = round(rect.height * min(animal.age_s / APPEAR_S, (animal.stay_s - animal.age_s) / APPEAR_S, 1))
            surface.blit(image, (rect.left, rect.bottom - risen), (0, 0, rect.width, risen))

    def _draw_scope(self, surface: pygame.Surface, animals: list[Animal]) -> None:
        seen = pygame.Rect(0, 0, 2 * SCOPE_PX / ZOOM, 2 * SCOPE_PX / ZOOM)
        seen.center = round(self._centre.x), round(self._centre.y)
        seen.clamp_ip(surface.get_rect())
        lens = pygame.transform.smoothscale(surface.subsurface(seen), self._corners.get_size())
        self._draw_animals(lens, animals, pygame.Vector2(seen.topleft), ZOOM)
        lens.blit(self._corners, (0, 0))
        lens.set_colorkey(KEY)
        self._draw_animals(surface, animals, pygame.Vector2(), 1)
        surface.fill((110, 110, 130), special_flags=pygame.BLEND_RGB_MULT)
        place = lens.get_rect(center=seen.center).clamp(surface.get_rect().inflate(-32, -32))
        centre = pygame.Vector2(surface.blit(lens, place).center)
        draw_ring(surface, centre, SCOPE_PX + 12, 1, PANEL, 16)
        draw_ring(surface, centre, SCOPE_PX + 8, self._dwell.progress, GOLD, 8)
        for degrees in range(0, 360, 15):
            outward = pygame.Vector2(1, 0).rotate(degrees)
            length = 10 if degrees % 90 else 44
            pygame.draw.aaline(
                surface, INK, centre + outward * (SCOPE_PX - 4 - length), centre + outward * (SCOPE_PX - 4)
            )


def print_of(picture: Picture) -> pygame.Surface:
    card = pygame.Surface((112, 136))
    card.fill(GOLD if picture.close_up else INK)
    card.fill((34, 46, 86), (8, 8, 96, 96))
    image = sprite(picture.animal.kind, 90 if picture.close_up else 52)
    card.blit(image, image.get_rect(center=(56, 58)))
    draw_text(card, f"+{picture.points}", (56, 121), 32, PANEL)
    return card
