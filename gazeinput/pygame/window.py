"""Between fractions of the screen and the game's own pixels."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import pygame

from gazeinput.actions.view import Pair
from gazeinput.events import Monitor

Place = Sequence[float] | pygame.Vector2
_NEWEST_WRAPPER: list[Any] = []


class Viewport(NamedTuple):
    """A game that letterboxes by itself draws a canvas of `size` into `rect` of the display surface."""

    rect: tuple[float, float, float, float]
    size: Pair


class Placement(NamedTuple):
    """Where the window is, in SDL's desktop units, which under HiDPI are not the monitor's pixels."""

    position: Pair
    size: Pair
    surface_size: Pair  # differs from `size` under SCALED
    fullscreen: bool


class ScreenRect(NamedTuple):
    """pixel = origin + fraction * size: the whole screen, as a rectangle in the game's pixels."""

    x: float = 0.0
    y: float = 0.0
    width: float = 1.0
    height: float = 1.0

    def to_pixels(self, x: float, y: float) -> Pair:
        return self.x + x * self.width, self.y + y * self.height

    def to_fraction(self, x: float, y: float) -> Pair:
        return (x - self.x) / self.width, (y - self.y) / self.height

    def seen_in(self, rect: Sequence[float], size: Pair) -> "ScreenRect":
        """In the pixels of a picture of `size` that is shown in `rect`."""
        across, down = size[0] / rect[2], size[1] / rect[3]
        return ScreenRect(
            (self.x - rect[0]) * across, (self.y - rect[1]) * down, self.width * across, self.height * down
        )


def units_per_pixel(monitor: Monitor, desktops: Sequence[Pair]) -> float:
    """SDL's units for each of the monitor's pixels: of the desktops with its shape, the one nearest in size."""
    shape = monitor.width_px / monitor.height_px
    scales = [width / monitor.width_px for width, height in desktops if abs(width / height / shape - 1) < 0.01]
    return min(scales, key=lambda scale: abs(math.log(scale)), default=1.0)


def screen_rect(placement: Placement, monitor: Monitor | None, desktops: Sequence[Pair]) -> ScreenRect:
    (x, y), (width, height), _, fullscreen = placement
    if fullscreen or monitor is None:  # with no monitor known, the window stands for the screen
        screen = ScreenRect(0, 0, width, height)
    else:
        unit = units_per_pixel(monitor, desktops)
        screen = ScreenRect(
            unit * monitor.x_px - x, unit * monitor.y_px - y, unit * monitor.width_px, unit * monitor.height_px
        )
    whole_steps = not fullscreen  # as SCALED grows a window's picture
    return screen.seen_in(letterbox(placement.size, placement.surface_size, whole_steps), placement.surface_size)


def letterbox(window: Pair, picture: Pair, whole_steps: bool = False) -> tuple[float, float, float, float]:
    """The rect in which SDL shows a picture that keeps its shape."""
    scale = min(window[0] / picture[0], window[1] / picture[1])
    if whole_steps and scale > 1:
        scale = math.floor(scale)
    width, height = scale * picture[0], scale * picture[1]
    return (window[0] - width) / 2, (window[1] - height) / 2, width, height


def display_placement() -> Placement | None:
    """None while `pygame.display` has no window."""
    surface = pygame.display.get_surface()
    if surface is None or 0 in (size := pygame.display.get_window_size()):
        return None
    pixels = size if surface.get_size() == size else _pixels_of_display(size, surface.get_size())
    return Placement(_position(), size, pixels, bool(surface.get_flags() & pygame.FULLSCREEN))


@lru_cache(maxsize=1)  # asking shows a frame
def _pixels_of_display(window_size: Pair, surface_size: Pair) -> Pair:
    """Under SCALED they are the surface's. Under OpenGL they are the window's, and the surface is not resized."""
    return surface_size if shows_surfaces() else window_size


def window_placement(window: Any) -> Placement | None:
    """Of a `pygame.Window`, or one of `_sdl2.video`. None once it is destroyed."""
    if not pygame.display.get_init() or 0 in (size := window.size):
        return None
    return Placement(window.position, size, size, fullscreen=False)


def shows_surfaces() -> bool:
    """Whether what is drawn on the display surface gets to the screen."""
    try:  # the flag OPENGL does not tell: SDL also sets it where it shows a plain surface through a texture
        pygame.display.update([])
    except pygame.error:
        return False
    return pygame.display.get_surface() is not None


def _position() -> Pair:
    if hasattr(pygame.display, "get_window_position"):  # pygame-ce
        return pygame.display.get_window_position()
    from pygame._sdl2.video import Window  # noqa: PLC0415 - deprecated in pygame-ce

    # SDL keeps a bare pointer to the newest wrapper and hands it out in events, so that one must stay alive.
    _NEWEST_WRAPPER[:] = [Window.from_display_module()]
    x, y = _NEWEST_WRAPPER[0].position
    return x, y
