"""Someone who plays the demo through a tracker with error and lag."""

from demo_game.menus import Title
from demo_game.play import Play, Tutorial
from demo_game.scenery import HEIGHT, WIDTH

REACTION_S = 0.4  # to notice an animal, move the eyes, and for the tracker to follow
FIXATION_S = 0.6
MEAN_ERROR_PX = 0.1 * (WIDTH**2 + HEIGHT**2) ** 0.5  # a tenth of the diagonal: worse than any real face scored


class SimulatedPlayer:
    def __init__(self, game, script, rng, winks):
        self.game, self.script, self.rng, self.winks = game, script, rng, winks
        self.target, self.point = None, (0.5, 0.5)

    def act(self):
        """Queue the next fixation, each with an error of its own, and blink now and then."""
        script, screen = self.script, self.game.screen
        if not script.finished:
            return
        if isinstance(screen, Play):
            target = screen.outing.animals[0].rect.center if screen.outing.animals else (WIDTH / 2, HEIGHT / 2)
        elif isinstance(screen, Tutorial):
            target = screen.animal.rect.center
        else:
            target = next(
                button.centre for button in screen.buttons.buttons if button.label in ("Play", "Stay", "Back")
            )
        if target != self.target:
            script.look(*self.point, REACTION_S)
        x, y = (self.rng.gauss(value, MEAN_ERROR_PX / 1.25) for value in target)
        self.target, self.point = target, (x / WIDTH, y / HEIGHT)
        if self.winks and not isinstance(screen, Title):
            script.wink("left", FIXATION_S, at=self.point)
        else:
            script.look(*self.point, FIXATION_S)
        if self.rng.random() < 0.15:
            script.blink()
