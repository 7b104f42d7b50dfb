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


def monitors() -> list[screeninfo.Monitor]:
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


class Display:
    def __init__(self, config: Config) -> None:
        self._config, self._index = config, config.screen.monitor
        found = monitors()
        if self._index is not None and self._index >= len(found):
            raise GazeInputError(f"there is no monitor {self._index}; this machine has {len(found)}, counted from 0")
        self._current = self._pick(found)

    @property
    def monitor(self) -> Monitor | None:
        return _area(self._current) if self._current else None

    def refresh(self, pixel: tuple[int, int] | None = None) -> bool:
        """Ask the system again, and take the monitor with this pixel unless the config names one. True on a change."""
        found, before = monitors(), self._current
        for index, m in enumerate(found):
            if pixel and _area(m).holds(*pixel) and self._config.screen.monitor is None:
                self._index = index
        self._current = self._pick(found) or before
        return self._current != before

    def setup(self, turned_deg: int = 0) -> Setup:
        """`turned_deg` is how far the screen, with the camera on it, has been turned clockwise."""
        screen, m = self._config.screen, self._current
        size_cm = (screen.width_cm, screen.height_cm) if screen.width_cm and screen.height_cm else _size_cm(m)
        setup = Setup.of(ScreenConfig(*size_cm or ()), self._config.camera)
        width, height, right, up = setup.screen
        # Sizes are often those of the unturned panel, so the pixels decide which side is the long one.
        if m and ((m.width > m.height) != (width > height)) != (turned_deg % 180 == 90):
            width, height = height, width
        return setup._replace(screen=Screen(width, height, right, up).turned(turned_deg))

    def _pick(self, found: list[screeninfo.Monitor]) -> screeninfo.Monitor | None:
        if self._index is not None and self._index < len(found):
            return found[self._index]
        return next((m for m in found if m.is_primary), found[0] if found else None)


def _area(m: screeninfo.Monitor) -> Monitor:
    return Monitor(m.x, m.y, m.width, m.height)


def _size_cm(m: screeninfo.Monitor | None) -> tuple[float, float] | None:
    if not m or not m.width_mm or not m.height_mm:
        return None
    short_mm, long_mm = sorted((m.width_mm, m.height_mm))
    shape = long_mm / short_mm * min(m.width, m.height) / max(m.width, m.height)
    plausible = (
        PLAUSIBLE_MM[0] <= short_mm and long_mm <= PLAUSIBLE_MM[1] and 1 / SHAPE_TOLERANCE < shape < SHAPE_TOLERANCE
    )
    return (m.width_mm / 10, m.height_mm / 10) if plausible else None
