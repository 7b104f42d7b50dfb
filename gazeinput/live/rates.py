"""The frame rate and the cost of a frame, for the status."""

PERIOD_S = 2.0


class Rates:
    def __init__(self, now_s: float) -> None:
        self.fps = self.cost_ms = 0.0
        self._began_s = now_s
        self._costs_s: list[float] = []

    def update(self, now_s: float, cost_s: float | None) -> None:
        """Once a round, with the cost of its frame if one came."""
        if cost_s is not None:
            self._costs_s.append(cost_s)
        if now_s - self._began_s > PERIOD_S:
            costs = self._costs_s
            self.fps = round(len(costs) / (now_s - self._began_s), 1)
            self.cost_ms = round(1000 * sum(costs) / len(costs), 2) if costs else 0.0
            self._began_s = now_s
            self._costs_s = []
