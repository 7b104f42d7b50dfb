"""How the animals live: they cross between bushes, notice being watched, and hide. Places are fractions."""

import math
import random
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pygame

from demo_game.layout import Layout


class Path(NamedTuple):
    """Across the picture, with bushes on it."""

    y: float
    size: int  # of an animal on it, in design pixels
    bushes: tuple[float, ...]


class Species(NamedTuple):
    worth: int
    speed: float  # screen diagonals a second
    notices_s: float  # a look this long sends it into hiding


PATHS = (Path(0.56, 80, (0.07, 0.3, 0.7, 0.93)), Path(0.73, 112, (0.1, 0.5, 0.9)), Path(0.93, 150, (0.04, 0.38, 0.96)))
THICKET = (0.5, 0.55)  # where the stag lives
SPECIES = {
    "hare": Species(10, 0.03, 1.6),
    "fox": Species(20, 0.022, 2.0),
    "owl": Species(20, 0.0, 1.4),
    "stag": Species(60, 0.008, 2.6),
}
STAG_SIZE = 150
OWL_STAY_S = 8.0
STAG_STAY_S = 7.0
RISE_S = 0.3
FLEEING_SPEED = 0.4
STARTLED = 0.5  # from this alarm on, it stops and looks back
BEHIND_SCOPE = 0.4  # a look through the scope alarms it only this much
GRAZE_EVERY_S = 3.5
GRAZE_S = 1.2


@dataclass(eq=False)
class Animal:
    kind: str
    x: float
    y: float  # of its feet
    size: int
    goal_x: float
    stay_s: float = math.inf
    age_s: float = 0.0
    alarm: float = 0.0  # it flees at 1
    risen: float = 0.0  # out of its cover, from 0 to 1
    doing: Literal["walking", "grazing", "watching", "fleeing", "hiding"] = "walking"

    @classmethod
    def from_a_bush(cls, kind: str, path: Path, rng: random.Random) -> "Animal":
        start = rng.randrange(len(path.bushes))
        x = path.bushes[start]
        if kind == "owl":
            return cls(kind, x, path.y - 0.05, path.size, x, OWL_STAY_S)
        neighbours = [path.bushes[index] for index in (start - 1, start + 1) if 0 <= index < len(path.bushes)]
        return cls(kind, x, path.y, path.size, rng.choice(neighbours))

    @classmethod
    def stag(cls, rng: random.Random) -> "Animal":
        return cls("stag", THICKET[0], THICKET[1] + 0.04, STAG_SIZE, rng.choice((0, 1)), STAG_STAY_S)

    @property
    def is_gone(self) -> bool:
        return self.doing == "hiding" and self.risen <= 0

    @property
    def is_posing(self) -> bool:
        return self.risen >= 1 and self.doing not in ("fleeing", "hiding")

    def rect(self, layout: Layout) -> pygame.Rect:
        side = layout.px(self.size)
        return pygame.Rect(layout.at(self.x, self.y) - (side / 2, side), (side, side))

    def live(self, elapsed_s: float, attention: float, layout: Layout) -> None:
        """`attention` is 1 while it is stared at, and 0 while it is not watched."""
        species = SPECIES[self.kind]
        self.age_s += elapsed_s
        self.risen = min(self.risen + elapsed_s / (-RISE_S if self.doing == "hiding" else RISE_S), 1)
        if self.doing == "hiding":
            return
        if self.doing != "fleeing":
            self.alarm = max(self.alarm + elapsed_s * (attention or -0.5) / species.notices_s, 0)
            self._decide()
        speed = {"walking": species.speed, "fleeing": FLEEING_SPEED}.get(self.doing, 0.0)
        step = speed * elapsed_s * layout.diagonal / layout.width
        if step and abs(self.goal_x - self.x) <= step:
            self.doing = "hiding"
        self.x += math.copysign(step, self.goal_x - self.x) * (self.doing != "hiding")

    def flee(self) -> None:
        """To the nearest cover."""
        covers = next((path.bushes for path in PATHS if path.y == self.y), (self.x,))
        self.goal_x = min(covers, key=lambda cover: abs(cover - self.x))
        self.doing = "fleeing"

    def _decide(self) -> None:
        if self.alarm >= 1 or self.age_s > self.stay_s:
            self.flee()
        elif self.alarm > STARTLED:
            self.doing = "watching"
        else:
            self.doing = "grazing" if self.age_s % GRAZE_EVERY_S > GRAZE_EVERY_S - GRAZE_S else "walking"
