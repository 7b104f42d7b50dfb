"""The rules: who comes out, what makes a picture, and what it is worth. Nothing here draws or reads input."""

import random
from typing import NamedTuple

import pygame

from demo_game.layout import Layout
from demo_game.wildlife import BEHIND_SCOPE, PATHS, SPECIES, Animal

SCOPE_RADIUS, RETICLE_RADIUS, WATCHED_RADIUS = 0.19, 0.012, 0.1  # of the diagonal
HEARD_RADIUS = 0.35  # an animal this near shows on the scope's rim, for when the tracker's error leaves it outside
EXPOSURE_S = 0.9  # with the reticle on the animal
FOG_S = 5.0  # the lens fogs after this long at the eye
CLEARING = 2.5  # it clears this many times as fast
UNWATCHED_S = 1.5  # the stag comes out once the player's eyes have been shut or turned away for this long
STAG_AGAIN_S = 3.0
MAX_ANIMALS = 3
LONGEST_STREAK = 4


class Night(NamedTuple):
    seconds: float
    pictures: int  # needed to go on, and one of them must be of the stag
    arrival_s: float  # between animals


NIGHTS = (Night(35, 4, 2.5), Night(35, 5, 2.2), Night(35, 6, 1.9))


class Eyes(NamedTuple):
    """What the player is doing, in pixels."""

    point: tuple[float, float] | None
    scope: pygame.Vector2 | None  # where it aims, while it is raised
    shut: bool  # both, if only for a blink
    averted: bool  # from the screen


class Picture(NamedTuple):
    animal: Animal
    points: int  # 0 for one that a blink has spoilt


class Meadow:
    """The animals that are out, and the camera that is pointed at them."""

    def __init__(self, rng: random.Random) -> None:
        self.animals: list[Animal] = []
        self.subject: Animal | None = None
        self.exposed = 0.0  # from 0 to 1, as are the next two
        self.fog = 0.0
        self.lure = 0.0
        self.stag_waits = False
        self._rng = rng

    @property
    def is_fogged(self) -> bool:
        return self.fog >= 1

    def advance(self, elapsed_s: float, eyes: Eyes, layout: Layout) -> Picture | None:
        """Gives a picture on the frame that it is taken or spoilt."""
        for animal in self.animals:
            animal.live(elapsed_s, _attention(animal, eyes, layout), layout)
        self.animals = [animal for animal in self.animals if not animal.is_gone]
        self._lure_stag(elapsed_s, eyes)
        self.fog = min(max(self.fog + elapsed_s / FOG_S * (-CLEARING if eyes.scope is None else 1), 0), 1)
        return self._expose(elapsed_s, eyes, layout)

    def _lure_stag(self, elapsed_s: float, eyes: Eyes) -> None:
        unwatched = self.stag_waits and (eyes.shut or eyes.averted)
        self.lure = max(self.lure + elapsed_s / (UNWATCHED_S if unwatched else -UNWATCHED_S / 2), 0)
        if self.lure >= 1:
            self.animals.append(Animal.stag(self._rng))
            self.lure = 0.0
            self.stag_waits = False

    def _expose(self, elapsed_s: float, eyes: Eyes, layout: Layout) -> Picture | None:
        aimed_at = self._in_reticle(eyes.scope, layout) if eyes.scope is not None and not self.is_fogged else None
        if aimed_at and aimed_at is not self.subject:
            self.subject = aimed_at
            self.exposed = 0.0
        if not (subject := self.subject):
            return None
        spoilt = aimed_at is not None and eyes.shut and self.exposed > 0
        self.exposed += elapsed_s / (EXPOSURE_S if aimed_at and not eyes.shut else -EXPOSURE_S / 2)
        if not spoilt and 0 < self.exposed < 1:
            return None
        taken = self.exposed >= 1
        self.subject = None
        self.exposed = 0.0
        if taken:
            subject.flee()
        return Picture(subject, SPECIES[subject.kind].worth * taken) if taken or spoilt else None

    def _in_reticle(self, aim: pygame.Vector2, layout: Layout) -> Animal | None:
        def is_covered(animal: Animal) -> bool:
            rect = animal.rect(layout)
            return animal.is_posing and aim.distance_to(rect.center) < rect.width / 2 + RETICLE_RADIUS * layout.diagonal

        return next(filter(is_covered, sorted(self.animals, key=lambda animal: animal is not self.subject)), None)


class Outing:
    """Three nights."""

    def __init__(self, rng: random.Random) -> None:
        self.album: list[Picture] = []
        self.night_index = self.streak = 0
        self.over = self.won = False
        self._rng = rng
        self._dusk()

    @property
    def night(self) -> Night:
        return NIGHTS[self.night_index]

    @property
    def score(self) -> int:
        return sum(picture.points for picture in self.album)

    @property
    def multiplier(self) -> int:
        return min(1 + self.streak // 3, LONGEST_STREAK)

    @property
    def has_stag(self) -> bool:
        return any(picture.animal.kind == "stag" for picture in self.tonight)

    def advance(self, elapsed_s: float, eyes: Eyes, layout: Layout) -> Picture | None:
        """Gives a picture on the frame that it is taken or spoilt."""
        self.left_s -= elapsed_s
        if self.left_s <= 0:
            self._dawn()
            return None
        self._arrive(elapsed_s)
        if (picture := self.meadow.advance(elapsed_s, eyes, layout)) and picture.points:
            picture = picture._replace(points=picture.points * self.multiplier)
            self.album.append(picture)
            self.tonight.append(picture)
        if picture:
            self.streak = self.streak + 1 if picture.points else 0
        return picture

    def _dusk(self) -> None:
        self.meadow = Meadow(self._rng)
        self.tonight: list[Picture] = []
        self.left_s: float = self.night.seconds
        self._next_animal_s = 1.0
        self._next_stag_s = STAG_AGAIN_S

    def _arrive(self, elapsed_s: float) -> None:
        meadow = self.meadow
        self._next_animal_s -= elapsed_s
        if self._next_animal_s <= 0 and len(meadow.animals) < MAX_ANIMALS:
            kind = self._rng.choice(("hare", "hare", "fox", "fox", "owl"))
            meadow.animals.append(Animal.from_a_bush(kind, self._rng.choice(PATHS), self._rng))
            self._next_animal_s = self.night.arrival_s
        if not (self.has_stag or meadow.stag_waits or any(animal.kind == "stag" for animal in meadow.animals)):
            self._next_stag_s -= elapsed_s
            if self._next_stag_s <= 0:
                meadow.stag_waits = True
                self._next_stag_s = STAG_AGAIN_S

    def _dawn(self) -> None:
        passed = self.has_stag and len(self.tonight) >= self.night.pictures
        if passed and self.night_index + 1 < len(NIGHTS):
            self.night_index += 1
            self._dusk()
        else:
            self.over = True
            self.won = passed


def _attention(animal: Animal, eyes: Eyes, layout: Layout) -> float:
    look = eyes.point if eyes.scope is None else eyes.scope
    if look is None or eyes.shut:
        return 0.0
    watched = pygame.Vector2(look).distance_to(animal.rect(layout).center) < WATCHED_RADIUS * layout.diagonal
    return watched * (1.0 if eyes.scope is None else BEHIND_SCOPE)
