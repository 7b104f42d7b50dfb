"""Correct slow drift from a game's hints, some of which are wrong."""

from collections import deque

HINTS_KEPT = 20
LARGEST_DRIFT_DEG = 8.0  # a hint further off was not where the player looked
AGREE_DEG = 3.0
MIN_AGREEING = 3


class Drift:
    """The offset that most recent hints agree on. Offsets are complex numbers, in degrees."""

    def __init__(self) -> None:
        self.offset = 0j
        self._misses: deque[complex] = deque(maxlen=HINTS_KEPT)

    def hint(self, miss: complex) -> None:
        """`miss` leads from the uncorrected gaze to where the player is thought to look."""
        if abs(miss - self.offset) > LARGEST_DRIFT_DEG:
            return
        self._misses.append(miss)
        groups = ([other for other in self._misses if abs(other - one) < AGREE_DEG] for one in self._misses)
        agreeing = max(groups, key=len)
        if len(agreeing) >= MIN_AGREEING and 2 * len(agreeing) > len(self._misses):
            # The old offset counts as one more hint, so a few cannot move the point far.
            self.offset = (sum(agreeing) + self.offset) / (len(agreeing) + 1)

    def recentre(self, miss: complex) -> None:
        """Take one miss as certain."""
        self.offset = miss
        self._misses.clear()
