"""The player's eyes and scope, and what they show of the meadow."""

import math
from functools import lru_cache

import pygame

from demo_game.rules import HEARD_RADIUS, RETICLE_RADIUS, SCOPE_RADIUS, Eyes, Meadow, Picture
from demo_game.scenery import glow
from demo_game.sprites import sprite
from demo_game.stage import FAINT, GOLD, INK, PANEL, Stage
from demo_game.wildlife import PATHS, STARTLED, THICKET, Animal
from gazeinput.events import SHUT
from gazeinput.pygame import FineAim, draw_ring, draw_text

ZOOM = 1.25
PRINT_S = 1.2
BLACK = (3, 4, 10)
MIST = (176, 186, 206)
FOG_SHOWS = 0.55
SCOPE_GAIN = 1.5  # animals are large, and may be the whole of the tracker's error away


class Viewfinder:
    def __init__(self, stage: Stage) -> None:
        self.eyes = Eyes(None, None, shut=False, averted=False)
        self._stage = stage
        self._aim = FineAim(stage.gaze, by="head", head_gain=SCOPE_GAIN)
        self._prints: list[tuple[float, Picture]] = []

    def update(self) -> Eyes:
        """The scope opens where the player looks, and from then on only the head moves it."""
        gaze = self._stage.gaze
        layout = self._stage.layout
        if gaze.pressed("scope"):
            self._stage.play("scope")
        if gaze.by_mouse or gaze.sample.head is None:
            self._aim.position = pygame.Vector2(pygame.mouse.get_pos())
        elif gaze.point and not (gaze.held("scope") and self.eyes.scope is not None):
            self._aim.position = pygame.Vector2(gaze.point)
        x, y = self._aim.update(may_jump=False)
        self._aim.position = aim = pygame.Vector2(min(max(x, 0), layout.width), min(max(y, 0), layout.height))
        seen = [level for level in gaze.sample.openness if level is not None]
        shut = bool(seen) and max(seen) < SHUT
        self.eyes = Eyes(gaze.point, aim if gaze.held("scope") else None, shut, gaze.sample.presence == "away")
        return self.eyes

    def show(self, picture: Picture) -> None:
        self._stage.play("picture" if picture.points else "spoilt")
        self._prints = [*self._prints[-3:], (self._stage.time_s, picture)]

    def draw(self, surface: pygame.Surface, meadow: Meadow) -> None:
        stage = self._stage
        if self.eyes.scope is None:
            stage.draw_scenery(surface)
            stage.torch.draw(surface)
            draw_meadow(surface, stage, meadow)
        else:
            self._draw_scope(surface, meadow, self.eyes.scope)
        for taken_s, picture in self._prints:
            if (age := (stage.time_s - taken_s) / PRINT_S) < 1:
                card = print_of(picture, stage.layout.px(112))
                card.set_alpha(round(255 * min(3 * (1 - age), 1)))
                place = picture.animal.rect(stage.layout).move(0, -stage.layout.px(140 + 80 * age))
                surface.blit(card, card.get_rect(center=place.center).clamp(surface.get_rect()))

    def _draw_scope(self, surface: pygame.Surface, meadow: Meadow, aim: pygame.Vector2) -> None:
        stage = self._stage
        px = self._stage.layout.px
        radius = round(ZOOM * SCOPE_RADIUS * stage.layout.diagonal)
        seen = pygame.Rect(aim - (radius / ZOOM, radius / ZOOM), (2 * radius / ZOOM, 2 * radius / ZOOM))
        surface.set_clip(seen)
        stage.draw_scenery(surface)
        draw_meadow(surface, stage, meadow)
        surface.set_clip(None)
        inside = seen.clip(surface.get_rect())
        lens = pygame.transform.smoothscale_by(surface.subsurface(inside), ZOOM)
        surface.fill(BLACK)
        surface.blit(lens, aim + ZOOM * (inside.topleft - aim))
        mist, mask = _lens_parts(radius)
        if meadow.fog > FOG_SHOWS:
            mist.set_alpha(round(225 * (meadow.fog - FOG_SHOWS) / (1 - FOG_SHOWS)))
            surface.blit(mist, mist.get_rect(center=aim))
        surface.blit(mask, mask.get_rect(center=aim))
        reticle = ZOOM * RETICLE_RADIUS * stage.layout.diagonal
        draw_ring(surface, aim, radius + px(3), 1, PANEL, px(8))
        draw_ring(surface, aim, reticle, 1, GOLD if meadow.subject else INK, px(2))
        draw_ring(surface, aim, px(120), meadow.exposed, GOLD, px(7))
        for degrees in range(0, 360, 90):
            outward = pygame.Vector2(1, 0).rotate(degrees)
            pygame.draw.aaline(surface, FAINT, aim + outward * px(130), aim + outward * radius)
        for animal in meadow.animals:
            toward = animal.rect(stage.layout).center - aim
            if animal.is_posing and SCOPE_RADIUS < toward.length() / stage.layout.diagonal < HEARD_RADIUS:
                toward.scale_to_length(px(22))
                tip = aim + toward * (radius / px(22) - 0.5)
                pygame.draw.polygon(surface, GOLD, [tip, tip + toward.rotate(150), tip + toward.rotate(-150)])
        if meadow.is_fogged:
            draw_text(surface, "Fogged: lower the scope", aim + (0, px(70)), px(40), PANEL)


def draw_meadow(surface: pygame.Surface, stage: Stage, meadow: Meadow) -> None:
    """Bushes and animals, from the back."""
    layout = stage.layout
    rustle = layout.px(4) * math.sin(22 * stage.time_s) * meadow.stag_waits
    thicket = sprite("thicket", layout.px(210))
    place = thicket.get_rect(midbottom=layout.at(*THICKET) + (rustle, 0))
    surface.blit(thicket, place)
    if meadow.stag_waits:
        for side in -1, 1:
            eye = _glow(layout.px(16 + round(10 * meadow.lure)), (255, 220, 120))
            centre = (place.centerx + side * layout.px(13), place.centery + layout.px(28))
            surface.blit(eye, eye.get_rect(center=centre), special_flags=pygame.BLEND_RGB_ADD)
    behind = 0.0
    for path in PATHS:
        for animal in meadow.animals:
            if behind < animal.y <= path.y:
                _draw_animal(surface, stage, animal)
        bush = sprite("bush", layout.px(1.15 * path.size))
        for x in path.bushes:
            surface.blit(bush, bush.get_rect(midbottom=layout.at(x, path.y) + (0, layout.px(8))))
        behind = path.y


def print_of(picture: Picture, width_px: int) -> pygame.Surface:
    unit = width_px / 112
    card = pygame.Surface((width_px, round(136 * unit)))
    card.fill(FAINT if not picture.points else GOLD if picture.animal.kind == "stag" else INK)
    card.fill((34, 46, 86) if picture.points else BLACK, (8 * unit, 8 * unit, 96 * unit, 96 * unit))
    if picture.points:
        image = sprite(picture.animal.kind, round(86 * unit))
        card.blit(image, image.get_rect(center=(56 * unit, 58 * unit)))
    words = f"+{picture.points}" if picture.points else "blinked"
    draw_text(card, words, (56 * unit, 121 * unit), round(32 * unit), PANEL)
    return card


def _draw_animal(surface: pygame.Surface, stage: Stage, animal: Animal) -> None:
    rect = animal.rect(stage.layout)
    image = sprite(animal.kind, rect.width, flipped=animal.goal_x > animal.x)
    if animal.doing in ("walking", "fleeing") and animal.kind != "owl":
        hop = 0.14 if animal.kind == "hare" else 0.03
        rect.y -= round(hop * rect.height * abs(math.sin(7 * animal.age_s)))
    halo = _glow(round(0.8 * rect.width), (60, 60, 72))
    surface.blit(halo, halo.get_rect(center=rect.center), special_flags=pygame.BLEND_RGB_ADD)
    risen = round(rect.height * max(animal.risen, 0))
    surface.blit(image, (rect.left, rect.bottom - risen), (0, 0, rect.width, risen))
    if animal.is_posing and animal.alarm > STARTLED / 2:
        mark = "!" if animal.alarm > STARTLED else "?"
        draw_text(surface, mark, (rect.centerx, rect.top), stage.layout.px(56), GOLD, "midbottom")


@lru_cache(maxsize=1)
def _lens_parts(radius: int) -> tuple[pygame.Surface, pygame.Surface]:
    """The mist on the lens, and the black around it."""
    size = (2 * radius + 8,) * 2
    mist = pygame.Surface(size).convert()
    mask = pygame.Surface(size).convert()
    mist.fill(MIST)
    mask.fill(BLACK)
    pygame.draw.circle(mask, INK, mask.get_rect().center, radius)
    mask.set_colorkey(INK, pygame.RLEACCEL)
    return mist, mask


_glow = lru_cache(maxsize=32)(glow)
