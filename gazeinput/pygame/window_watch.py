"""Keep the screen's place in the game's pixels current as the window moves, and the tracker on the window's monitor."""

import math
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import pygame

from gazeinput.actions.view import Pair
from gazeinput.bus.commands import Command, UseMonitor
from gazeinput.events import Monitor, Status
from gazeinput.pygame.window import (
    Placement,
    ScreenRect,
    Viewport,
    display_placement,
    letterbox,
    screen_rect,
    units_per_pixel,
    window_placement,
)

CHECK_S = 0.1  # asking SDL where the window is would be most of an update's cost
UNKNOWN_WINDOW_CHECKS = 20


class WindowWatch:
    """Of the `pygame.display` window, unless it is given another or sees one in the events."""

    def __init__(self, send: Callable[[Command], None]) -> None:
        self.is_open = False
        self.window: Any = None
        self.renderer: Any = None
        self.viewport: Viewport | None = None
        self.surface = self.canvas = ScreenRect()  # the same, unless there is a viewport or a renderer
        self.size: Pair = (1, 1)  # of the canvas
        self.screen_diagonal_px = 1.0  # in the canvas's pixels
        self._send = send
        self._checked: object = None
        self._unknown_checks = 0
        self._desktops: list[tuple[int, int]] = []
        self._asked: object = None

    def update(self, now_s: float, status: Status, events: Iterable[pygame.event.Event]) -> None:
        surface = pygame.display.get_surface()
        if surface is None and self.window is None:
            self.window = next((event.window for event in events if getattr(event, "window", None)), None)
        occasion = (surface and surface.get_size(), self.window, self.viewport, status.run, now_s // CHECK_S)
        if occasion == self._checked:
            return
        self._checked = occasion
        placement = window_placement(self.window) if self.window else display_placement()
        self.is_open = placement is not None
        if placement:
            self._map(placement, status)
        else:
            self._miss_window()

    def _map(self, placement: Placement, status: Status) -> None:
        desktops = pygame.display.get_desktop_sizes()
        viewport = self.viewport
        if not viewport and self.renderer and all(logical_size := self.renderer.logical_size):
            viewport = Viewport(letterbox(placement.size, logical_size), logical_size)
        self.surface = screen_rect(placement, status.monitor, desktops)
        self.canvas = self.surface.seen_in(*viewport) if viewport else self.surface
        self.size = viewport.size if viewport else placement.surface_size
        self.screen_diagonal_px = math.hypot(self.canvas.width, self.canvas.height)
        if status.monitor:
            self._claim(placement, status.monitor, status.run, desktops)
        elif not placement.fullscreen:  # the window only stands for the screen, and an error is as large as ever
            self.screen_diagonal_px *= max(math.hypot(*desktops[0]) / math.hypot(*placement.size), 1)

    def _miss_window(self) -> None:
        self.window = None
        self._unknown_checks += pygame.display.get_init() and pygame.key.get_focused()
        if self._unknown_checks == UNKNOWN_WINDOW_CHECKS:
            warnings.warn("gazeinput cannot see this game's window: call set_window(window)", stacklevel=4)

    def _claim(self, placement: Placement, monitor: Monitor, run: int, desktops: list[tuple[int, int]]) -> None:
        """Ask once for each place: the tracker's config may hold it to another monitor."""
        unit = units_per_pixel(monitor, desktops)
        x, y = (round((a + b / 2) / unit) for a, b in zip(placement.position, placement.size, strict=True))
        request = (run, monitor, x, y)
        elsewhere = len(desktops) > 1 and not monitor.holds(x, y) and pygame.key.get_focused()
        if desktops != self._desktops or (elsewhere and request != self._asked):
            self._send(UseMonitor(x, y))
            self._desktops = desktops
            self._asked = request
