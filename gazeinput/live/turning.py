"""Notice a screen that was turned by a quarter, and find out whether its camera went along."""

import itertools
from collections.abc import Iterator

from gazeinput.events import Monitor, Sample
from gazeinput.live.display import Display

# A screen that turns takes its camera along, which loses or rolls the face. Only then is the system asked.
CHECKS, CHECK_EVERY_S, ROLLED_DEG = 2, 2.0, 40.0
TRY_S = 0.6  # how long each turn of the camera gets to show a face


class TurnWatch:
    def __init__(self, display: Display) -> None:
        self.turned_deg = 0  # clockwise, as the player sees it
        self._display = display
        self._monitor = display.monitor
        self._upright = False
        self._checks_left = 0
        self._turns: Iterator[int] | None = None  # still to try
        self._due_s = 0.0

    def update(self, sample: Sample, now_s: float) -> bool:
        """True if the monitor or the turn has changed."""
        was_upright = self._upright
        self._upright = sample.head is not None and abs(sample.head.roll_deg) < ROLLED_DEG
        if self._display.monitor != self._monitor:
            before, self._monitor = self._monitor, self._display.monitor
            if _is_wide(before) != _is_wide(self._monitor):
                self._turns, self._due_s = itertools.cycle(range(0, 360, 90)), now_s + TRY_S
        elif self._turns:
            return now_s > self._due_s and self._try_next(self._turns, self._upright and sample.active, now_s)
        elif was_upright and not self._upright:
            self._checks_left, self._due_s = CHECKS, now_s + CHECK_EVERY_S
        elif self._checks_left and now_s > self._due_s:
            self._checks_left, self._due_s = self._checks_left - 1, now_s + CHECK_EVERY_S
            return self._display.refresh()
        return False

    def _try_next(self, turns: Iterator[int], upright: bool, now_s: float) -> bool:
        """The system does not say which way the screen turned. The face does."""
        if upright:
            self._turns = None
        else:
            self.turned_deg, self._due_s = next(turns), now_s + TRY_S
        return not upright


def _is_wide(monitor: Monitor | None) -> bool:
    return monitor is None or monitor.width_px > monitor.height_px
