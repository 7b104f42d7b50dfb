"""Gestures in a row that a game has given a name."""

from collections import deque
from itertools import pairwise
from typing import NamedTuple

from gazeinput.config import GestureConfig
from gazeinput.events import DELIBERATE_GESTURES


class _Step(NamedTuple):
    number: int
    time_s: float
    name: str


class Sequences:
    """A step serves one sequence, and then only a longer one that begins with the whole of that."""

    def __init__(self, config: GestureConfig) -> None:
        self._gap_s = config.sequence_gap_s
        self._longest_first = sorted(config.sequences.items(), key=lambda item: -len(item[1]))
        self._history: deque[_Step] = deque(maxlen=32)
        self._count = 0
        self._last_fired = range(0)  # the numbers of its steps

    def completed_by(self, gesture: str, time_s: float) -> str | None:
        """The longest sequence that ends now. Blinks and smiles that are no step of it do not break it."""
        self._count += 1
        self._history.append(_Step(self._count, time_s, gesture))
        for name, wanted in self._longest_first:
            relevant = [step for step in self._history if step.name in wanted or step.name in DELIBERATE_GESTURES]
            steps = relevant[-len(wanted) :]
            if gesture != wanted[-1] or tuple(step.name for step in steps) != wanted:
                continue
            in_time = all(after.time_s - before.time_s <= self._gap_s for before, after in pairwise(steps))
            free = steps[0].number >= self._last_fired.stop or steps[0].number == self._last_fired.start
            if in_time and free:
                self._last_fired = range(steps[0].number, self._count + 1)
                return name
        return None
