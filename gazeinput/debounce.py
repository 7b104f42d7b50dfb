"""How long a condition has held: the one timer of the pipeline."""

ROUNDING_S = 1e-3  # of a frame's time


class Debounce:
    """One condition, timed from the first frame of those on which it has held without a break."""

    def __init__(self) -> None:
        self._since_s: float | None = None

    def seconds(self, holds: bool, time_s: float) -> float:
        """Negative if it does not hold now."""
        if not holds:
            self._since_s = None
            return -1.0
        if self._since_s is None:
            self._since_s = time_s
        return time_s - self._since_s

    def reaches(self, duration_s: float, holds: bool, time_s: float) -> bool:
        return self.seconds(holds, time_s) >= duration_s - ROUNDING_S

    def restart(self) -> None:
        self._since_s = None
