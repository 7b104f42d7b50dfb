"""A picture of every screen of the demo at a given size, and the README's animation: FOLDER [WIDTH HEIGHT]."""

import os
import sys
from pathlib import Path

import pygame
from PIL import Image

from benchmarks.common import scratch
from benchmarks.demo_players import FPS, Player
from demo_game.game import Game
from demo_game.menus import Calibrating, Cameras, Farewell, Options
from demo_game.play import Lessons, Play
from gazeinput.pygame import Imitation

FILM_WIDTH_PX = 640
FILM_FPS = 10
FILM_FROM_S = 2.5
FILM_S = 13


class Photographer:
    def __init__(self, surface: pygame.Surface, folder: Path) -> None:
        self.film: list[Image.Image] = []
        self._surface = surface
        self._folder = folder
        self._frames: dict[str, int] = {}

    def __call__(self, game: Game) -> None:
        screen = game.screen
        name = type(game.screen).__name__
        if isinstance(screen, Lessons | Play):
            name += "-scope" * (screen.meadow.exposed > 0) + "-stag" * (screen.meadow.lure > 0)
            name += "-noticed" * any(animal.doing == "watching" for animal in screen.meadow.animals)
        self._frames[name] = self._frames.get(name, 0) + 1
        if self._frames[name] in (1, 15):
            self.save(game, name)
        if isinstance(screen, Play) and screen.outing.night_index == 0:
            frame = round(FPS * (screen.outing.night.seconds - screen.outing.left_s - FILM_FROM_S))
            if 0 <= frame < FPS * FILM_S and frame % (FPS // FILM_FPS) == 0:
                game.draw(self._surface)
                small = pygame.transform.smoothscale_by(self._surface, FILM_WIDTH_PX / self._surface.get_width())
                self.film.append(Image.frombytes("RGB", small.get_size(), pygame.image.tobytes(small, "RGB")))

    def save(self, game: Game, name: str) -> None:
        game.draw(self._surface)
        pygame.image.save(self._surface, self._folder / f"{name}.png")


if __name__ == "__main__":
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    pygame.init()
    (out := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    photographer = Photographer(pygame.display.set_mode([*map(int, sys.argv[2:4])] or (1280, 720)), out)
    with scratch():
        (player := Player(1, Imitation(seed=1))).play(photographer)
        stage = player.game.stage
        for player.game.screen in Options(stage), Cameras(stage), Farewell(stage), Calibrating(stage, "quick"):
            photographer.save(player.game, type(player.game.screen).__name__)
    sheet = Image.new("RGB", (FILM_WIDTH_PX, 8 * photographer.film[0].height))
    for index, picture in enumerate(photographer.film[:: len(photographer.film) // 8][:8]):
        sheet.paste(picture, (0, index * picture.height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)  # one for all, so that still parts repeat
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in photographer.film)
    first.save(out / "demo.gif", save_all=True, append_images=rest, duration=1000 // FILM_FPS, loop=0, optimize=True)
