"""The monitor that the player looks at, as the system describes it."""

from contextlib import suppress

import screeninfo

from gazeinput.config import Config, ScreenConfig
from gazeinput.errors import GazeInputError
from gazeinput.events import Monitor
from gazeinput.gaze.screen import Screen, Setup

PLAUSIBLE_MM = (100, 2500)  # projectors and some televisions report their aspect ratio as their size
SHAPE_TOLERANCE = 1.15


def monitors() -> list[screeninfo.Monitor]:
    """None at all on a machine without a display."""
    with suppress(screeninfo.ScreenInfoError):
        return list(screeninfo.get_monitors())
    return []


class Display:
    def __init__(self, config: Config) -> None:
        self._config, self._index = config, config.screen.monitor
        found = monitors()
        if self._index is not None and self._index >= len(found):
            raise GazeInputError(f"there is no monitor {self._index}; this machine has {len(found)}, counted from 0")
        self._current = self._pick(found)

    @property
    def monitor(self) -> Monitor | None:
        return Monitor(m.x, m.y, m.width, m.height) if (m := self._current) else None

    def refresh(self) -> bool:
        """Ask the system again. True if the monitor has changed."""
        before, self._current = self._current, self._pick(monitors()) or self._current
        return self._current != before

    def follow(self, x_px: int, y_px: int) -> bool:
        """Take the monitor that holds this pixel, unless the config names one. True if that is a change."""
        for index, m in enumerate(monitors() if self._config.screen.monitor is None else ()):
            if m.x <= x_px < m.x + m.width and m.y <= y_px < m.y + m.height:
                self._index = index
        return self.refresh()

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


def _size_cm(m: screeninfo.Monitor | None) -> tuple[float, float] | None:
    if not m or not m.width_mm or not m.height_mm:
        return None
    short_mm, long_mm = sorted((m.width_mm, m.height_mm))
    shape = long_mm / short_mm * min(m.width, m.height) / max(m.width, m.height)
    plausible = (
        PLAUSIBLE_MM[0] <= short_mm and long_mm <= PLAUSIBLE_MM[1] and 1 / SHAPE_TOLERANCE < shape < SHAPE_TOLERANCE
    )
    return (m.width_mm / 10, m.height_mm / 10) if plausible else None
