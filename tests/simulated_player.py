"""Someone who plays the demo through a tracker with error and lag."""

import random

from demo_game.menus import Title
from demo_game.play import Play, Tutorial
from demo_game.scenery import HEIGHT, WIDTH

REACTION_S = 0.4  # to notice an animal, move the eyes, and for the tracker to follow
FIXATION_S = 0.6


def act(game, script, rng: random.Random, error_px: float, winks: bool = True) -> None:
    """Queue the next fixation, each with an error of its own whose mean is `error_px`, and blink now and then."""
    screen = game.screen
    if isinstance(screen, Play):
        target = screen.outing.animals[0].rect.center if screen.outing.animals else (WIDTH / 2, HEIGHT / 2)
    elif isinstance(screen, Tutorial):
        target = screen.animal.rect.center
    else:
        target = next(b.centre for b in screen.buttons.buttons if b.label in ("Play", "Again"))
    x, y = (rng.gauss(value, error_px / 1.25) for value in target)
    last = getattr(script, "last_target", None)
    script.last_target = target
    if target != last:
        script.look(*getattr(script, "last_point", (0.5, 0.5)), REACTION_S)
    script.last_point = (x / WIDTH, y / HEIGHT)
    if winks and not isinstance(screen, Title):
        script.wink("left", FIXATION_S, at=script.last_point)
    else:
        script.look(*script.last_point, FIXATION_S)
    if rng.random() < 0.15:
        script.blink()
