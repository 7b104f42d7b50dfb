"""A recording, played on the bus as if it were live."""

from pathlib import Path

from msgspec.structs import replace

from gazeinput.bus.commands import Request
from gazeinput.bus.follower import NO_TRACKER, Follower
from gazeinput.bus.leases import Wishes
from gazeinput.bus.recording import read_recording
from gazeinput.capture.pace import Pace
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture, Result, Sample, Status


class ReplayFeed:
    """A Feed."""

    def __init__(self, path: Path, speed: float) -> None:
        self.status = Status(state="tracking", source=path.name, calibrated=True)
        self._messages = read_recording(path)
        self._follower = Follower()
        self._pace = Pace(speed)
        self._last = NO_TRACKER
        self._next = self._read()

    def follow(self, wishes: Wishes, on: bool) -> None:
        self.status = replace(self.status, state="paused" if wishes.paused else "tracking")

    def advance(self, timeout_s: float) -> Result | None:
        if self.status.state == "paused":
            return self._interrupt("paused")
        if self._next is None:
            self.status = replace(self.status, state="ended", message=f"{self.status.source} has ended")
        elif self._pace.wait_for(self._next.sample.time_s, timeout_s):
            result = self._next
            self._last = self._next.sample
            self._next = self._read()
            return result
        return None

    def handle(self, request: Request) -> None:
        raise GazeInputError("a replay takes no commands")

    def close(self) -> Result:
        return self._interrupt("no_tracker")

    def _interrupt(self, reason: str) -> Result:
        last = self._last
        self._last = Sample(frame=last.frame, time_s=last.time_s, reason=reason, counts=last.counts)
        ends = [Gesture(name=name, phase="end", frame=last.frame, time_s=last.time_s) for name in last.held]
        return Result(self._last, ends)

    def _read(self) -> Result | None:
        gestures = []
        for message in self._messages:
            gestures += self._follower.take(message)
            if isinstance(message, Sample):
                return Result(replace(message, captured_s=None), gestures)
        return None
