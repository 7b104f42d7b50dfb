"""Name the upsets that the tracker gets over by itself, so that a game can tell why its player was let go."""

import math

from gazeinput.events import Notice

JUMP_S = 2.0  # the main loop comes round at least five times a second
SHOWN_S = 3.0


class Notices:
    """Times are the wall clock's: on Linux and macOS, the monotonic one stands still while the machine sleeps."""

    def __init__(self, wall_s: float) -> None:
        self.current: Notice | None = None
        self._wall_s = wall_s
        self._raised_s = -math.inf
        self._size: tuple[int, ...] | None = None

    def update(self, wall_s: float, size: tuple[int, ...] | None) -> None:
        """Once a round. `size` is the frame's, if one came."""
        if abs(wall_s - self._wall_s) > JUMP_S:
            self.current = "clock_jumped"
            self._raised_s = wall_s
        elif size and self._size and size != self._size:
            self.current = "resolution_changed"
            self._raised_s = wall_s
        elif wall_s - self._raised_s > SHOWN_S:
            self.current = None
        self._wall_s = wall_s
        self._size = size or self._size
