"""What the live tracker asks of a source of frames."""

from typing import Protocol

from gazeinput.capture.frames import Frame
from gazeinput.events import State


class Source(Protocol):
    fault: tuple[State, str] | None  # why there are no frames, and what to do about it

    @property
    def name(self) -> str: ...

    @property
    def rig(self) -> str:
        """Its part of the key under which a calibration is stored."""

    @property
    def camera(self) -> str | None:
        """The `source` setting that gives this camera again; None for a file."""

    def read(self, timeout_s: float) -> Frame | None:
        """The next frame, or None if there is none in time."""

    def note_face(self) -> None:
        """The last frame had a face in it."""

    def throttle(self, period_s: float) -> None:
        """Frames are wanted no more often than this."""

    def turn(self, on: bool) -> None:
        """Take the device, or let go of it. It starts off."""

    def close(self) -> None: ...
