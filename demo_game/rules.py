"""The rules: who comes out where, and what a picture is worth. Nothing here draws or reads input."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

import pygame

# At least 380 px apart: three times the tracker's usual error, so a look means one animal.
FAR_SPOTS = ((250, 470), (640, 455), (1030, 470))
NEAR_SPOTS = ((130, 665), (450, 655), (830, 655), (1150, 665))
APART_PX = 380
NEAR_PX, FAR_PX = 160, 64
WORTH = {"hare": 10, "fox": 20, "owl": 20, "stag": 50}
RARITY = (4, 3, 3, 1)
CLOSE_UP, LONGEST_STREAK = 3, 4


class Night(NamedTuple):
    seconds: float
    pictures: int  # needed to go on
    arrival_s: float  # between animals
    stay_s: float
    far_share: float


NIGHTS = (Night(25, 5, 2.0, 6.5, 0.25), Night(30, 7, 1.6, 5.5, 0.4), Night(30, 9, 1.3, 4.8, 0.5))


@dataclass(eq=False)
class Animal:
    kind: str
    spot: tuple[int, int]  # its feet
    stay_s: float
    age_s: float = 0.0
    rect: pygame.Rect = field(init=False)

    def __post_init__(self) -> None:
        size = FAR_PX if self.far else NEAR_PX
        self.rect = pygame.Rect(self.spot[0] - size // 2, self.spot[1] - size, size, size)

    @property
    def far(self) -> bool:
        return self.spot in FAR_SPOTS


class Picture(NamedTuple):
    animal: Animal
    points: int
    close_up: bool


class Outing:
    """Three nights. A close-up through the scope is worth more, but the game can be won without one."""

    def __init__(self, rng: random.Random) -> None:
        self.animals: list[Animal] = []
        self.album: list[Picture] = []
        self.night_index = self.taken_tonight = self.streak = 0
        self.left_s = NIGHTS[0].seconds
        self.over = self.won = False
        self._rng, self._next_s = rng, 0.5

    @property
    def night(self) -> Night:
        return NIGHTS[self.night_index]

    @property
    def score(self) -> int:
        return sum(picture.points for picture in self.album)

    @property
    def multiplier(self) -> int:
        return min(1 + self.streak // 3, LONGEST_STREAK)

    def advance(self, elapsed_s: float) -> None:
        self.left_s, self._next_s = self.left_s - elapsed_s, self._next_s - elapsed_s
        for animal in list(self.animals):
            animal.age_s += elapsed_s
            if animal.age_s > animal.stay_s:
                self.animals.remove(animal)
                self.streak = 0
        if self.left_s <= 0:
            self._dawn()
        elif self._next_s <= 0:
            self._arrive()

    def photograph(self, animal: Animal, close_up: bool) -> Picture:
        worth = WORTH[animal.kind] * (CLOSE_UP + 2 * animal.far if close_up else 1)
        self.album.append(Picture(animal, worth * self.multiplier, close_up))
        self.animals.remove(animal)
        self.taken_tonight, self.streak = self.taken_tonight + 1, self.streak + 1
        return self.album[-1]

    def _arrive(self) -> None:
        spots = FAR_SPOTS if self._rng.random() < self.night.far_share else NEAR_SPOTS
        free = [s for s in spots if all(pygame.Vector2(s).distance_to(a.spot) >= APART_PX for a in self.animals)]
        if free:
            (kind,) = self._rng.choices(list(WORTH), RARITY)
            self.animals.append(Animal(kind, self._rng.choice(free), self.night.stay_s))
            self._next_s = self.night.arrival_s

    def _dawn(self) -> None:
        passed, self.animals = self.taken_tonight >= self.night.pictures, []
        if passed and self.night_index + 1 < len(NIGHTS):
            self.night_index, self.taken_tonight = self.night_index + 1, 0
            self.left_s, self._next_s = self.night.seconds, 1.5
        else:
            self.over, self.won = True, passed
