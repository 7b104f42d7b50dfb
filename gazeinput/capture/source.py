"""What the live tracker asks of a source of frames."""

from typing import Protocol

from gazeinput.capture.frames import Frame
from gazeinput.events import State


class Source(Protocol):
    name: str
    fault: tuple[State, str] | None  # why there are no frames, and what to do about it

    def read(self, timeout_s: float) -> Frame | None:
        """The next frame, or None if there is none in time."""

    def throttle(self, period_s: float) -> None:
        """Frames are wanted no more often than this."""

    def pause(self, paused: bool) -> None:
        """Let go of the device, or take it again."""

    def close(self) -> None: ...
