"""Calibration in a window and process of its own, which needs nothing of the game's window."""

import tempfile
from collections.abc import Mapping
from typing import Literal

from gazeinput import processes
from gazeinput.events import Step


class CalibrationWindow:
    """What `GazeInput.calibrate` gives. The game goes on running beside it."""

    def __init__(self, step: Step, points: Literal[5, 9], tracker_options: Mapping[str, object]) -> None:
        self.succeeded = False
        self.message = ""  # how it went, once it is finished
        flag = "--check" if step == "check" else f"--step={points if step == 'points' else step}"
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 - until the process has ended
        arguments = ["calibrate", flag, *processes.flags(tracker_options)]
        self._process = processes.start(arguments, stdout=self._output, stderr=self._output)

    @property
    def finished(self) -> bool:
        if not self._output.closed and (code := self._process.poll()) is not None:
            with self._output:
                self.succeeded = code == 0
                cause = processes.explain_exit("Calibration", code, self._output).cause
                self._output.seek(0)
                self.message = cause or self._output.read().decode(errors="replace").strip().rpartition("\n")[2]
        return self._output.closed

    def cancel(self) -> None:
        """The old calibration is kept."""
        if not self.finished:
            self._process.kill()
            self._process.wait()
            self._output.close()
            self.message = "Cancelled"
