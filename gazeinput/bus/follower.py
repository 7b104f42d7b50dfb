"""Make a stream with gaps whole again: every gesture once, and every start with its end."""

from typing import Literal

from msgspec.structs import replace

from gazeinput.events import HELD_GESTURES, Gesture, Message, Sample, Status

NO_TRACKER = Sample(reason="no_tracker")
MAX_MISSED = 10_000  # of one gesture, between two samples: a count that rises by more is damaged


class Follower:
    """Keeps the newest sample and status, and makes up for lost gestures from each sample's counts."""

    def __init__(self) -> None:
        self.sample = NO_TRACKER
        self.status = Status()
        self._last = NO_TRACKER  # the newest sample that came
        self._held: set[str] = set()
        self._dropped: set[str] = set()  # ended here in a silence, and not started again by the tracker since
        self._counts: dict[str, int] | None = None  # None until a run's first sample: its past is not ours

    def take(self, message: Message) -> list[Gesture]:
        """The gestures that this message tells of."""
        if isinstance(message, Status):
            return self._take_status(message)
        if isinstance(message, Sample):
            return self._take_sample(message)
        if message.phase != "end" and self._counts is not None:
            self._counts[message.name] = self._counts.get(message.name, 0) + 1
        return self._move(message.name, message.phase, message)

    def lose(self, cause: str) -> list[Gesture]:
        """The tracker is silent or gone: nothing is held any more."""
        if self.status.state != "ended":
            self.status = replace(self.status, state="unreachable", message=cause, calibration=None, fps=0.0)
        self._dropped |= self._held
        return self._release()

    def _take_status(self, status: Status) -> list[Gesture]:
        if status.run == self.status.run:
            self.status = status
            return []
        if status.state == "ended":  # it was leaving as we came, so it was never ours
            return []
        restarted = self.status.run != 0
        self.status = status
        if not restarted:
            return []
        self._counts = None
        self._dropped.clear()
        return self._release()

    def _take_sample(self, sample: Sample) -> list[Gesture]:
        known = sample.counts if self._counts is None else self._counts
        gestures = []
        for name, count in sample.counts.items():
            missed = count - known.get(name, 0)
            for _ in range(missed if missed <= MAX_MISSED else 0):  # dated as early as they can have been
                gestures += self._move(name, "start" if name in HELD_GESTURES else "fire", self._last)
        for name in sorted(self._held.symmetric_difference(sample.held) - self._dropped):
            gestures += self._move(name, "end" if name in self._held else "start", sample)
        self.sample = self._last = sample
        self._counts = dict(sample.counts)
        return gestures

    def _release(self) -> list[Gesture]:
        self.sample = NO_TRACKER
        return [gesture for name in sorted(self._held) for gesture in self._move(name, "end", self._last)]

    def _move(self, name: str, phase: Literal["start", "end", "fire"], at: Sample | Gesture) -> list[Gesture]:
        phases: list[Literal["start", "end", "fire"]] = ["end"] if name in self._held else []
        if phase != "end":
            phases.append(phase)
            self._dropped.discard(name)
        (self._held.add if phase == "start" else self._held.discard)(name)
        return [Gesture(name=name, phase=phase, frame=at.frame, time_s=at.time_s) for phase in phases]
