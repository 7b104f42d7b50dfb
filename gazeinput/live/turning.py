"""Notice a screen that was turned by a quarter, and find out whether its camera went along."""

import itertools
from collections.abc import Iterator

from gazeinput.events import Monitor, Sample
from gazeinput.live.monitors import MonitorChoice

# A screen that turns takes its camera along, which loses or rolls the face. Only then is the system asked.
CHECKS = 2
CHECK_EVERY_S = 2.0
ROLLED_DEG = 40.0
TRY_S = 0.6  # how long each turn of the camera gets to show a face


class TurnWatch:
    def __init__(self, monitors: MonitorChoice) -> None:
        self.turned_deg = 0  # clockwise, as the player sees it
        self._monitors = monitors
        self._monitor = monitors.monitor
        self._upright = False
        self._checks_left = 0
        self._turns: Iterator[int] | None = None  # still to try
        self._due_s = 0.0

    def update(self, sample: Sample, now_s: float) -> bool:
        """True if the monitor or the turn has changed."""
        was_upright = self._upright
        self._upright = sample.head is not None and abs(sample.head.roll_deg) < ROLLED_DEG
        if self._monitors.monitor != self._monitor:
            before = self._monitor
            self._monitor = self._monitors.monitor
            if _is_wide(before) != _is_wide(self._monitor):
                self._turns = itertools.cycle(range(0, 360, 90))
                self._due_s = now_s + TRY_S
        elif self._turns:
            return now_s > self._due_s and self._try_next(self._turns, self._upright and sample.active, now_s)
        elif was_upright and not self._upright:
            self._checks_left = CHECKS
            self._due_s = now_s + CHECK_EVERY_S
        elif self._checks_left and now_s > self._due_s:
            self._checks_left = self._checks_left - 1
            self._due_s = now_s + CHECK_EVERY_S
            return self._monitors.refresh()
        return False

    def _try_next(self, turns: Iterator[int], upright: bool, now_s: float) -> bool:
        """The system does not say which way the screen turned. The face does."""
        if upright:
            self._turns = None
        else:
            self.turned_deg = next(turns)
            self._due_s = now_s + TRY_S
        return not upright


def _is_wide(monitor: Monitor | None) -> bool:
    return monitor is None or monitor.width_px > monitor.height_px
