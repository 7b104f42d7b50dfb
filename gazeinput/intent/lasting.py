"""How long something has been so."""

import math


class Lasting:
    """Several conditions, each under its own name. Those in `from_before` are taken to have held until now."""

    def __init__(self, *from_before: str) -> None:
        self._since_s = dict.fromkeys(from_before, -math.inf)

    def seconds(self, name: str, holds: bool, time_s: float) -> float:
        """Since the first frame of those on which it has held without a break; negative if it does not hold now."""
        if holds:
            return time_s - self._since_s.setdefault(name, time_s)
        self.restart(name)
        return -1.0

    def restart(self, name: str) -> None:
        self._since_s.pop(name, None)
