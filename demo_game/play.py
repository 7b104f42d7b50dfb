"""The lessons, and the nights themselves."""

import math
from collections.abc import Callable
from typing import NamedTuple

import pygame

from demo_game.heat_map import HeatMap
from demo_game.rules import NIGHTS, Eyes, Meadow, Outing, Picture
from demo_game.stage import FAINT, GOLD, INK, Screen, Stage, panel
from demo_game.viewfinder import Viewfinder
from demo_game.wildlife import PATHS, Animal
from gazeinput.pygame import AwayCurtain, HudFade, draw_text

EASED_PACE = 0.6
FROWN = -0.6
BANNER_S = 2.5
HUD_SIZE = (660, 84)
STAG_HINT = "Something waits in the thicket. Shut your eyes, or look away, to let it out."


class Lesson(NamedTuple):
    kind: str
    task: str
    note: str


LESSONS = (
    Lesson(
        "fox",
        "Look at the fox, and hold one eye shut",
        "Turn your head a little to put the ring on it. An open mouth or Space works too.",
    ),
    Lesson(
        "hare",
        "Now the hare, before it notices you",
        "A stare scares it, a blink spoils the picture, and a scope that stays up fogs.",
    ),
    Lesson(
        "stag",
        "Shut both eyes until you hear the chime",
        "The stag comes out only while you are not looking. Then take its picture.",
    ),
)


class Lessons:
    def __init__(self, stage: Stage, then: Callable[[], Screen]) -> None:
        self.viewfinder = Viewfinder(stage)
        self.meadow = Meadow(stage.rng)
        self.number = 0
        self._stage = stage
        self._then = then

    def update(self) -> Screen:
        stage = self._stage
        meadow = self.meadow
        kind = LESSONS[self.number].kind
        if not meadow.animals:
            meadow.stag_waits = kind == "stag"
            meadow.animals += [] if kind == "stag" else [Animal.from_a_bush(kind, PATHS[1], stage.rng)]
        eyes = self.viewfinder.update()
        if self.number == 0:
            meadow.animals[0].alarm = 0.0  # this one is tame, so that there is time to read
        picture = _with_chime(stage, meadow, lambda: meadow.advance(stage.gaze.elapsed_s, eyes, stage.layout))
        if picture:
            self.viewfinder.show(picture)
            self.number += bool(picture.points)
        if self.number < len(LESSONS):
            return self
        stage.file.saved.taught = True
        stage.file.write()
        return self._then()

    def draw(self, surface: pygame.Surface) -> None:
        self.viewfinder.draw(surface, self.meadow)
        margin = 0.01 if self._stage.layout.upright else 0.12
        board = self._stage.layout.rect(margin, 0.03, 1 - margin, 0.26)
        surface.blit(panel(board.size), board)
        self._stage.write(surface, f"Lesson {self.number + 1} of {len(LESSONS)}", 0.07, 28, GOLD)
        self._stage.write(surface, LESSONS[self.number].task, 0.14, 54)
        self._stage.write(surface, LESSONS[self.number].note, 0.21, 30, FAINT)


class Play:
    def __init__(self, stage: Stage, then: Callable[[Outing, HeatMap], Screen]) -> None:
        self.outing = Outing(stage.rng)
        self.viewfinder = Viewfinder(stage)
        self._stage = stage
        self._then = then
        self._heat = HeatMap(stage.layout)
        self._curtain = AwayCurtain(stage.gaze)
        self._hud = HudFade(stage.gaze, self._hud_rect(), 0.55)
        self._eased = False
        stage.play("night")

    @property
    def meadow(self) -> Meadow:
        return self.outing.meadow

    def update(self) -> Screen:
        stage = self._stage
        gaze = self._stage.gaze
        outing = self.outing
        self._hud.rect = self._hud_rect()
        self._hud.update()
        if self._curtain.update():
            return self
        self._eased = gaze.sample.presence == "drowsy" or (gaze.sample.brow or 0) < FROWN
        night = outing.night
        eyes = self.viewfinder.update()
        elapsed_s = gaze.elapsed_s * (EASED_PACE if self._eased else 1)
        if picture := _with_chime(stage, self.meadow, lambda: outing.advance(elapsed_s, eyes, stage.layout)):
            self.viewfinder.show(picture)
            gaze.hint(picture.animal.rect(stage.layout).center)
        if outing.over or outing.night is not night:
            stage.play("lost" if outing.over and not outing.won else "night")
        self._note_gaze(eyes)
        return self._then(outing, self._heat) if outing.over else self

    def draw(self, surface: pygame.Surface) -> None:
        stage = self._stage
        outing = self.outing
        night = self.outing.night
        self.viewfinder.draw(surface, self.meadow)
        self._draw_hud(surface)
        if night.seconds - outing.left_s < BANNER_S:
            stage.write(
                surface, f"Night {outing.night_index + 1}: {night.pictures} pictures, one of the stag", 0.27, 56
            )
        elif self.meadow.stag_waits:
            stage.write(surface, STAG_HINT, 0.27, 32, GOLD)
        elif self._eased:
            stage.write(surface, "The night slows down for you", 0.27, 32, FAINT)
        self._curtain.draw(surface)

    def _note_gaze(self, eyes: Eyes) -> None:
        if eyes.point and not eyes.shut:
            layout = self._stage.layout
            self._heat.add(eyes.point[0] / layout.width, eyes.point[1] / layout.height, self._stage.gaze.elapsed_s)

    def _hud_rect(self) -> pygame.Rect:
        px = self._stage.layout.px
        return pygame.Rect(px(24), px(20), min(px(HUD_SIZE[0]), self._stage.layout.width - px(48)), px(HUD_SIZE[1]))

    def _draw_hud(self, surface: pygame.Surface) -> None:
        outing = self.outing
        px = self._stage.layout.px
        rect = self._hud.rect
        facts = (
            ("night", f"{outing.night_index + 1} of {len(NIGHTS)}", False),
            (
                "pictures",
                f"{len(outing.tonight)} / {outing.night.pictures}",
                len(outing.tonight) >= outing.night.pictures,
            ),
            ("stag", f"{outing.has_stag:d} / 1", outing.has_stag),
            ("dawn in", f"{math.ceil(outing.left_s)} s", False),
            (f"score  x{outing.multiplier}", str(outing.score), False),
        )
        hud = panel(rect.size).copy()
        for column, (name, value, reached) in enumerate(facts):
            x = rect.width * (column + 0.5) / len(facts)
            draw_text(hud, name, (x, px(22)), px(24), FAINT)
            draw_text(hud, value, (x, px(55)), px(42), GOLD if reached else INK)
        hud.set_alpha(round(255 * self._hud.opacity))
        surface.blit(hud, rect)


def _with_chime(stage: Stage, meadow: Meadow, advance: Callable[[], Picture | None]) -> Picture | None:
    """A player whose eyes are shut must hear the stag come out."""
    waited = meadow.stag_waits
    picture = advance()
    if waited and not meadow.stag_waits:
        stage.play("stag")
    return picture
