"""A recording, played on the bus as if it were live."""

from pathlib import Path

import msgspec

from gazeinput.bus.commands import Command
from gazeinput.bus.follower import NO_TRACKER, Follower
from gazeinput.bus.recording import read_recording
from gazeinput.capture.pace import Pace
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture, Result, Sample, Status


class ReplayFeed:
    """A Feed."""

    def __init__(self, path: Path, speed: float) -> None:
        self.status = Status(state="tracking", source=path.name, calibrated=True)
        self._messages, self._follower, self._pace = read_recording(path), Follower(), Pace(speed)
        self._last, self._next = NO_TRACKER, self._read()

    def advance(self, timeout_s: float) -> Result | None:
        if self._next is None:
            self.status = msgspec.structs.replace(self.status, state="ended")
        elif self._pace.wait_for(self._next.sample.time_s, timeout_s):
            result, self._last = self._next, self._next.sample
            self._next = self._read()
            return result
        return None

    def obey(self, command: Command) -> None:
        raise GazeInputError("a replay takes no commands")

    def close(self) -> Result:
        last = self._last
        ends = [Gesture(name=name, phase="end", frame=last.frame, time_s=last.time_s) for name in last.held]
        return Result(
            msgspec.structs.replace(NO_TRACKER, frame=last.frame, time_s=last.time_s, counts=last.counts), ends
        )

    def _read(self) -> Result | None:
        gestures = []
        for message in self._messages:
            gestures += self._follower.take(message)
            if isinstance(message, Sample):
                return Result(message, gestures)
        return None
