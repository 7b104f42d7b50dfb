"""Keep the mapping to the game's pixels current as the window moves, and the tracker on the window's monitor."""

from collections.abc import Callable

import pygame

from gazeinput.bus.commands import Command, UseMonitor
from gazeinput.events import Monitor, Status
from gazeinput.pygame.window import Mapping, Placement, Viewport, current_placement, surface_mapping, units_per_pixel

CHECK_S = 0.1  # asking SDL where the window is would be most of an update's cost


class WindowWatch:
    def __init__(self, send: Callable[[Command], None]) -> None:
        self.is_open = False
        self.viewport: Viewport | None = None
        self.surface = self.canvas = Mapping()  # the same, unless there is a viewport
        self._send = send
        self._checked: object = None
        self._desktops: list[tuple[int, int]] = []
        self._asked: tuple[int, UseMonitor] | None = None  # of which run of the tracker

    def update(self, now_s: float, status: Status) -> None:
        surface = pygame.display.get_surface()
        occasion = (surface and surface.get_size(), self.viewport, status.run, now_s // CHECK_S)
        if occasion == self._checked:
            return
        self._checked, placement = occasion, current_placement()
        self.is_open = placement is not None
        if placement:
            desktops = pygame.display.get_desktop_sizes()
            self.surface = surface_mapping(placement, status.monitor, desktops)
            self.canvas = self.surface.seen_in(*self.viewport) if self.viewport else self.surface
            if status.monitor:
                self._claim(placement, status.monitor, status.run, desktops)

    def _claim(self, placement: Placement, monitor: Monitor, run: int, desktops: list[tuple[int, int]]) -> None:
        """Ask once for each place: the tracker's config may hold it to another monitor."""
        unit = units_per_pixel(monitor, desktops)
        x, y = (round((a + b / 2) / unit) for a, b in zip(placement.position, placement.size, strict=True))
        request = (run, UseMonitor(x, y))
        if desktops != self._desktops or (len(desktops) > 1 and not monitor.holds(x, y) and request != self._asked):
            self._send(request[1])
            self._desktops, self._asked = desktops, request
