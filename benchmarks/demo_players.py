"""Simulated people who play the demo through a tracker with error and lag, and some who only try their luck."""

import math
import random
from collections import deque
from collections.abc import Callable, Iterator

import pygame
from msgspec.structs import replace

from demo_game.game import Game
from demo_game.menus import Menu, Results
from demo_game.play import Lessons, Play
from demo_game.rules import HEARD_RADIUS
from demo_game.stage import BINDINGS
from demo_game.viewfinder import SCOPE_GAIN
from demo_game.wildlife import Animal
from gazeinput.events import Accuracy
from gazeinput.pygame import GazeInput, Imitation, Script

FPS = 30
DIAGONAL_DEG = 37.5
REACTION_S = 0.4  # to notice something and look at it
SEEING_S = 0.2  # from the picture to a correction by the head
STEERING_S = 0.4  # in which the head would close the gap
TREMOR_DEG = 0.1  # its shake
NECK_DEG = 20.0  # its reach
BLINK_EVERY_S = 4.0
HABITS = ("stares", "sweeps", "holds the scope")
Distortion = Callable[[float, float], tuple[float, float]]  # from where the player looks to the point, in fractions


class Player:
    """Each method yields once a frame. The player sees the screen, and knows nothing of the tracker's error."""

    def __init__(
        self, seed: int, error: Imitation | Distortion, error_share: float = 0.0, gesture: str = "wink"
    ) -> None:
        self.script = Script(FPS)
        self._distort = None if isinstance(error, Imitation) else error
        if self._distort:
            self.script.status = replace(self.script.status, accuracy=Accuracy(error_share * DIAGONAL_DEG, error_share))
        gaze = GazeInput(BINDINGS, source=self.script, imitate=error if isinstance(error, Imitation) else False)
        self.game = Game(gaze, pygame.display.get_window_size(), seed)
        self._rng = random.Random(seed)
        self._gesture = gesture
        self._head = pygame.Vector2()  # right and down, in degrees
        self._points: deque[tuple[float, float]] = deque([(0.5, 0.5)], maxlen=round(Imitation().lag_s * FPS) + 1)

    def play(self, on_frame: Callable[[Game], None] = lambda _: None, limit_s: float = 300) -> bool:
        """From the title to the results. Gives whether the game was won."""
        for frame, _ in enumerate(self._act()):
            self.game.update(pygame.event.get())
            on_frame(self.game)
            if isinstance(self.game.screen, Results) or frame > limit_s * FPS:
                break
        return isinstance(self.game.screen, Results) and self.game.screen.outing.won

    def _act(self) -> Iterator[None]:
        while True:
            if isinstance(screen := self.game.screen, Menu):
                yield from self._choose(screen)
            elif isinstance(screen, Lessons | Play):
                yield from self._hunt(screen)

    def _choose(self, menu: Menu) -> Iterator[None]:
        """If another button lights up, or none, the player looks a little further the other way."""
        wanted = next(button for button in menu.buttons.buttons if button.label in ("Play", "Stay", "Back"))
        goal = pygame.Vector2(pygame.Rect(wanted.rect or ()).center)
        look = pygame.Vector2(goal)
        for _ in range(5):
            yield from self._do("look", look, 0.8)
            if menu.buttons.picker.target is wanted:
                yield from self._do("wink" if self._gesture == "wink" else "shut", look, 1.1)
                yield from self._do("look", look, 0.3)
                return
            look += 0.5 * (goal - (self.game.stage.gaze.point or goal))  # the torch shows where the point is

    def _hunt(self, screen: Lessons | Play) -> Iterator[None]:
        middle = self.game.stage.layout.at(0.5, 0.5)
        meadow = screen.meadow
        posing = [animal for animal in meadow.animals if animal.is_posing]
        if meadow.stag_waits:
            yield from self._do("look", middle, REACTION_S)
            for _ in range(3 * FPS):
                if meadow.stag_waits:
                    yield from self._do("shut", middle)
            yield from self._do("shut", middle, REACTION_S)
        elif posing and meadow.fog < 0.4:
            yield from self._photograph(screen, max(posing, key=lambda animal: (animal.kind == "stag", -animal.age_s)))
        else:
            yield from self._do("look", middle, 0.1)

    def _photograph(self, screen: Lessons | Play, animal: Animal) -> Iterator[None]:
        stage = self.game.stage
        for _ in range(round(REACTION_S * FPS)):
            self._head *= 0.8
            yield from self._do("look", animal.rect(stage.layout).center)
        gaps = deque([pygame.Vector2()] * round(SEEING_S * FPS))
        lost_s = 0.0
        while animal.is_posing and not screen.meadow.is_fogged and screen is self.game.screen and lost_s < 1:
            place = pygame.Vector2(animal.rect(stage.layout).center)
            aim = screen.viewfinder.eyes.scope
            in_view = aim is not None and aim.distance_to(place) < HEARD_RADIUS * stage.layout.diagonal
            lost_s = 0.0 if in_view else lost_s + 1 / FPS
            gaps.append(place - aim if aim is not None and in_view else pygame.Vector2())
            self._head += gaps.popleft() / (SCOPE_GAIN * stage.gaze.px_per_deg * STEERING_S * FPS)
            self._head = self._head.clamp_magnitude(NECK_DEG) if self._head else self._head
            yield from self._do(self._gesture, place)
            if animal not in screen.meadow.animals:
                break
        yield from self._do("look", animal.rect(stage.layout).center, SEEING_S)

    def _do(self, what: str, place: pygame.Vector2 | tuple[float, float], seconds: float = 0.0) -> Iterator[None]:
        layout = self.game.stage.layout
        script = self.script
        frame_s = 1 / FPS
        for _ in range(max(round(seconds * FPS), 1)):
            at = (place[0] / layout.width, place[1] / layout.height)
            if self._distort:
                self._points.append(self._distort(*at))
                at = self._points[0]
            yaw_deg, down_deg = (self._rng.gauss(angle, TREMOR_DEG) for angle in self._head)
            script.set_head(yaw_deg, -down_deg).set_point(*at)
            blinks = self._rng.random() < frame_s / BLINK_EVERY_S
            if blinks or what == "shut":
                script.shut_eyes(0.1 if blinks else frame_s)
            elif what == "wink":
                script.wink("left", frame_s)
            elif what == "mouth":
                script.open_mouth(frame_s)
            else:
                script.look(*at, frame_s)
            while not script.finished:
                yield


class Chancer(Player):
    """Starts the game and passes the lessons like anybody, and then plays by `habit`."""

    def __init__(self, seed: int, habit: str) -> None:
        super().__init__(seed, Imitation(0.05, seed=seed))
        self.habit = habit

    def _hunt(self, screen: Lessons | Play) -> Iterator[None]:
        if isinstance(screen, Lessons):
            yield from super()._hunt(screen)
            return
        stage = self.game.stage
        spot = stage.layout.at(self._rng.uniform(0.2, 0.8), self._rng.uniform(0.5, 0.9))
        while screen is self.game.screen:
            time_s = stage.time_s
            if self.habit == "holds the scope":  # and otherwise plays as well as that allows
                self._head = 6 * pygame.Vector2(math.sin(0.5 * time_s), 0.4 * math.sin(0.8 * time_s))
                yield from self._do("shut" if screen.meadow.stag_waits else "wink", spot)
                continue
            if self.habit == "sweeps":
                spot = stage.layout.at(0.5 + 0.45 * math.sin(0.9 * time_s), 0.7 + 0.2 * math.sin(0.37 * time_s))
            # Both still make the gestures, on a timetable.
            yield from self._do("shut" if time_s % 12 < 2 else "wink" if time_s % 2.5 < 1.8 else "look", spot)
