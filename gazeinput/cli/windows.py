"""The subcommands that open a window: `demo`, `monitor` and `calibrate`."""

from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from gazeinput.cli.arguments import tracker_options
from gazeinput.errors import GazeInputError
from gazeinput.events import Step
from gazeinput.pygame import CalibrationScreen, GazeInput
from gazeinput.pygame.dashboard import draw_dashboard

FPS = 60
DASHBOARD_SIZE = (960, 540)


def demo(args: Namespace) -> None:
    from demo_game.game import play  # noqa: PLC0415 - the other windows do without it

    with _pygame():
        play(port=args.port, **tracker_options(args))


def monitor(args: Namespace) -> None:
    with _pygame(), GazeInput(port=args.port, **tracker_options(args)) as gaze:
        surface = pygame.display.set_mode(DASHBOARD_SIZE)
        recent = deque[str](maxlen=8)
        for _ in _frames(gaze):
            recent.extend(f"{g.time_s:.1f} s   {g.name} {g.phase}" for g in gaze.gestures)
            draw_dashboard(surface, gaze, recent)


def calibrate(args: Namespace) -> None:
    with _pygame(), GazeInput(port=args.port, **tracker_options(args)) as gaze:
        surface = pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
        step: Step = "check" if args.check else "points" if args.step.isdecimal() else args.step
        screen = CalibrationScreen(gaze, step, 5 if args.step == "5" else 9)
        for _ in _frames(gaze):
            if screen.update():
                break
            screen.draw(surface)
        else:
            screen.cancel()
        if not screen.succeeded:
            raise GazeInputError(f"not {'checked' if args.check else 'calibrated'}: {screen.message}")
        print(screen.message)


@contextmanager
def _pygame() -> Iterator[None]:
    pygame.init()
    pygame.display.set_caption("gazeinput")
    try:
        yield
    except pygame.error as error:
        raise GazeInputError(f"cannot show a window: {error}") from None
    finally:
        pygame.quit()


def _frames(gaze: GazeInput) -> Iterator[None]:
    """Until the window is closed or Escape is pressed."""
    clock = pygame.time.Clock()
    while not any(
        e.type == pygame.QUIT or (e.type == pygame.KEYDOWN and e.key == pygame.K_ESCAPE) for e in pygame.event.get()
    ):
        gaze.update()
        yield
        pygame.display.flip()
        clock.tick(FPS)
