"""A second process that lets go of whatever is down when the first one ends, even if that is killed outright."""

import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress

from gazeinput import processes
from gazeinput.control.desktop import Desktop
from gazeinput.errors import GazeInputError


class Guard:
    def __init__(self) -> None:
        command = ["-P", "-m", __name__]
        self._process = processes.start_python(command, subprocess.PIPE, subprocess.DEVNULL, stdin=subprocess.PIPE)
        if not (self._process.stdout and self._process.stdout.readline()):
            raise GazeInputError("cannot start the process that releases keys after a crash")

    def note(self, down: Iterable[str]) -> None:
        """All that is down, or is about to be."""
        if pipe := self._process.stdin:
            with suppress(OSError):  # without it, keys must still be let go
                pipe.write(" ".join(down).encode() + b"\n")
                pipe.flush()


if __name__ == "__main__":
    desktop = Desktop()
    last = ""
    print("ready", flush=True)
    for line in sys.stdin:
        last = line
    for output in reversed(last.split()):
        desktop.set_down(output, False)
