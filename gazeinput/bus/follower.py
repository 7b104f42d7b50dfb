"""Make a stream with gaps whole again: every gesture once, and every start with its end."""

from typing import Literal

from gazeinput.events import HELD_GESTURES, Gesture, Message, Sample, Status

NO_TRACKER = Sample(reason="no_tracker")


class Follower:
    """Keeps the newest sample and status, and makes up for lost gestures from each sample's counts."""

    def __init__(self) -> None:
        self.sample, self.status = NO_TRACKER, Status()
        self._held: set[str] = set()
        self._counts: dict[str, int] | None = None  # None until a run's first sample: its past is not ours

    def take(self, message: Message) -> list[Gesture]:
        """The gestures that this message tells of."""
        if isinstance(message, Status):
            restarted = self.status.run not in (0, message.run)
            self.status = message
            if restarted:
                self._counts = None
            return self.lose() if restarted else []
        if isinstance(message, Gesture):
            if message.phase != "end" and self._counts is not None:
                self._counts[message.name] = self._counts.get(message.name, 0) + 1
            return self._move(message.name, message.phase, message)
        known = message.counts if self._counts is None else self._counts
        self.sample, self._counts, gestures = message, dict(message.counts), []
        for name, count in message.counts.items():
            for _ in range(count - known.get(name, 0)):
                gestures += self._move(name, "start" if name in HELD_GESTURES else "fire", message)
        for name in sorted(self._held.symmetric_difference(message.held)):
            gestures += self._move(name, "end" if name in self._held else "start", message)
        return gestures

    def lose(self) -> list[Gesture]:
        """The tracker has gone quiet: nothing is held any more."""
        last, self.sample = self.sample, NO_TRACKER
        return [gesture for name in sorted(self._held) for gesture in self._move(name, "end", last)]

    def _move(self, name: str, phase: Literal["start", "end", "fire"], at: Sample | Gesture) -> list[Gesture]:
        phases: list[Literal["start", "end", "fire"]] = ["end"] if name in self._held else []
        if phase != "end":
            phases.append(phase)
        (self._held.add if phase == "start" else self._held.discard)(name)
        return [Gesture(name=name, phase=phase, frame=at.frame, time_s=at.time_s) for phase in phases]
