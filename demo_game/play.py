"""The tutorial and the nights themselves."""

import math
from collections.abc import Callable

import pygame

from demo_game.heat_map import HeatMap
from demo_game.rules import FAR_SPOTS, NEAR_SPOTS, NIGHTS, Animal, Outing, Picture
from demo_game.scenery import WIDTH
from demo_game.stage import FAINT, GOLD, INK, Screen, Stage, panel
from demo_game.viewfinder import Viewfinder
from gazeinput.pygame import AwayCurtain, HudFade, draw_text

EASED_PACE, FROWN = 0.6, -0.6
LESSON_PATIENCE_S = 12.0  # then any picture will do, for a player who cannot wink
BANNER_S = 2.0
LESSONS = (
    ("fox", NEAR_SPOTS[1], "Rest your eyes on the fox", "The picture takes itself. Blink as much as you like."),
    (
        "owl",
        FAR_SPOTS[2],
        "Shut one eye, and look at the owl",
        "Close-ups through the scope are worth far more. Space works too.",
    ),
)


class Tutorial:
    def __init__(self, stage: Stage, then: Callable[[], Screen]) -> None:
        self.viewfinder = Viewfinder(stage)
        self._stage, self._then, self._lesson = stage, then, 0
        self.animal = Animal(*LESSONS[0][:2], math.inf)

    def update(self) -> Screen:
        self.animal.age_s += self._stage.gaze.elapsed_s
        ready = self._lesson == 0 or self.viewfinder.scoped or self.animal.age_s > LESSON_PATIENCE_S
        if self.viewfinder.update([self.animal] if ready else []):
            self.viewfinder.show(Picture(self.animal, 100 if self.viewfinder.scoped else 20, self.viewfinder.scoped))
            if self._lesson + 1 == len(LESSONS):
                self._stage.taught = True
                return self._then()
            self._lesson += 1
            self.animal = Animal(*LESSONS[self._lesson][:2], math.inf)
        return self

    def draw(self, surface: pygame.Surface) -> None:
        self.viewfinder.draw(surface, [self.animal])
        *_, task, note = LESSONS[self._lesson]
        draw_text(surface, task, (WIDTH / 2, 110), 60, INK)
        draw_text(surface, note, (WIDTH / 2, 160), 30, FAINT)


class Play:
    def __init__(self, stage: Stage, then: Callable[[Outing, HeatMap], Screen]) -> None:
        self.outing, self.viewfinder = Outing(stage.rng), Viewfinder(stage)
        self._stage, self._then, self._heat = stage, then, HeatMap()
        self._curtain, self._hud = AwayCurtain(stage.gaze), HudFade(stage.gaze, pygame.Rect(24, 20, 560, 84), 0.5)
        self._eased = False
        stage.play("night")

    def update(self) -> Screen:
        stage, gaze, outing = self._stage, self._stage.gaze, self.outing
        self._hud.update()
        if self._curtain.update():
            return self
        self._eased = gaze.sample.presence == "drowsy" or (gaze.sample.brow or 0) < FROWN
        night, animals = outing.night, len(outing.animals)
        outing.advance(gaze.elapsed_s * (EASED_PACE if self._eased else 1))
        if outing.over:
            stage.play("night" if outing.won else "lost")
            return self._then(outing, self._heat)
        if outing.night is not night or len(outing.animals) > animals:
            stage.play("arrival" if outing.night is night else "night")
        if animal := self.viewfinder.update(outing.animals):
            self.viewfinder.show(outing.photograph(animal, self.viewfinder.scoped))
            gaze.hint(animal.rect.center)
        if gaze.point:
            self._heat.add(gaze.point, gaze.elapsed_s)
        return self

    def draw(self, surface: pygame.Surface) -> None:
        outing, night = self.outing, self.outing.night
        self.viewfinder.draw(surface, outing.animals)
        hud = panel(self._hud.rect.size)
        facts = {
            "night": f"{outing.night_index + 1} of {len(NIGHTS)}",
            "pictures": f"{outing.taken_tonight} / {night.pictures}",
            "dawn in": f"{math.ceil(outing.left_s)} s",
            f"score  x{outing.multiplier}": str(outing.score),
        }
        for column, (name, value) in enumerate(facts.items()):
            reached = name == "pictures" and outing.taken_tonight >= night.pictures
            draw_text(hud, name, (76 + 136 * column, 22), 24, FAINT)
            draw_text(hud, value, (76 + 136 * column, 55), 42, GOLD if reached else INK)
        hud.set_alpha(round(255 * self._hud.opacity))
        surface.blit(hud, self._hud.rect)
        if night.seconds - outing.left_s < BANNER_S:
            draw_text(
                surface, f"Night {outing.night_index + 1}: take {night.pictures} pictures", (WIDTH / 2, 210), 64, INK
            )
        elif self._eased:
            draw_text(surface, "The night slows down for you", (WIDTH / 2, 210), 32, FAINT)
        self._curtain.draw(surface)
