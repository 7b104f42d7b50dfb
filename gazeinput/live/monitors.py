"""The monitor that the player looks at, as the system describes it."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import screeninfo

from gazeinput.config import Config, ScreenConfig
from gazeinput.errors import GazeInputError
from gazeinput.events import Monitor
from gazeinput.pointing.screen import Screen, Setup

PLAUSIBLE_MM = (100, 2500)  # projectors and some televisions report their aspect ratio as their size
SHAPE_TOLERANCE = 1.15


def list_monitors() -> list[screeninfo.Monitor]:
    """None at all on a machine without a display."""
    with _without_new_ctypes(), suppress(screeninfo.ScreenInfoError):
        return list(screeninfo.get_monitors())
    return []


@contextmanager
def _without_new_ctypes() -> Iterator[None]:
    """screeninfo defines its C types anew on every call, and before 3.14 ctypes keeps them all: 30 KB a call."""
    cache = ctypes._pointer_type_cache if sys.version_info < (3, 14) else {}  # type: ignore[attr-defined]
    known = set(cache)
    yield
    for kind in [kind for kind in cache.keys() - known if kind.__module__.startswith("screeninfo")]:
        del cache[kind]


class MonitorChoice:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._index = config.screen.monitor
        found = list_monitors()
        if self._index is not None and self._index >= len(found):
            raise GazeInputError(f"there is no monitor {self._index}; this machine has {len(found)}, counted from 0")
        self._current = self._pick(found)

    @property
    def monitor(self) -> Monitor | None:
        return _area(self._current) if self._current else None

    def refresh(self, pixel: tuple[int, int] | None = None) -> bool:
        """Ask the system again, and take the monitor with this pixel unless the config names one. True on a change."""
        found = list_monitors()
        before = self._current
        for index, monitor in enumerate(found):
            if pixel and _area(monitor).holds(*pixel) and self._config.screen.monitor is None:
                self._index = index
        self._current = self._pick(found) or before
        return self._current != before

    def setup(self, turned_deg: int = 0) -> Setup:
        """`turned_deg` is how far the screen, with the camera on it, has been turned clockwise."""
        screen = self._config.screen
        monitor = self._current
        size_cm = (screen.width_cm, screen.height_cm) if screen.width_cm and screen.height_cm else _size_cm(monitor)
        setup = Setup.of(ScreenConfig(*size_cm or ()), self._config.camera)
        width, height, right, up = setup.screen
        # Sizes are often those of the unturned panel, so the pixels decide which side is the long one.
        if monitor and ((monitor.width > monitor.height) != (width > height)) != (turned_deg % 180 == 90):
            width, height = height, width
        return setup._replace(screen=Screen(width, height, right, up).turned(turned_deg))

    def _pick(self, found: list[screeninfo.Monitor]) -> screeninfo.Monitor | None:
        if self._index is not None and self._index < len(found):
            return found[self._index]
        return next((monitor for monitor in found if monitor.is_primary), found[0] if found else None)


def _area(monitor: screeninfo.Monitor) -> Monitor:
    return Monitor(monitor.x, monitor.y, monitor.width, monitor.height)


def _size_cm(monitor: screeninfo.Monitor | None) -> tuple[float, float] | None:
    if not monitor or not monitor.width_mm or not monitor.height_mm:
        return None
    short_mm, long_mm = sorted((monitor.width_mm, monitor.height_mm))
    shape = long_mm / short_mm * min(monitor.width, monitor.height) / max(monitor.width, monitor.height)
    plausible = (
        PLAUSIBLE_MM[0] <= short_mm and long_mm <= PLAUSIBLE_MM[1] and 1 / SHAPE_TOLERANCE < shape < SHAPE_TOLERANCE
    )
    return (monitor.width_mm / 10, monitor.height_mm / 10) if plausible else None
