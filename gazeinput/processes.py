"""Run a `gazeinput` command as another process, from a game that may be frozen into a program of its own."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import IO, NamedTuple

from gazeinput.frozen import TRACKER_FLAG

ERROR_PREFIX = "gazeinput: "  # of the one line with which a command says why it gave up
STDERR_TAIL_BYTES = 1 << 14
Stream = int | IO[bytes]


class Exit(NamedTuple):
    cause: str = ""  # empty if all went well
    crashed: bool = False  # and did not give up with a message of its own


def flags(options: Mapping[str, object]) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items() if value is not None]


def start(arguments: Sequence[str], stdout: Stream, stderr: Stream) -> "subprocess.Popen[bytes]":
    # -P keeps the game's folder off the import path. A frozen game is its own interpreter.
    program = [TRACKER_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "gazeinput"]
    return start_python([*program, *arguments], stdout, stderr)


def start_python(
    arguments: Sequence[str], stdout: Stream, stderr: Stream, stdin: Stream = subprocess.DEVNULL
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env=os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1"},
        start_new_session=True,  # Ctrl-C in this game must not end a tracker that others share
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def explain_exit(who: str, code: int, errors: IO[bytes]) -> Exit:
    """From the file that took its stderr."""
    if code <= 0:
        return Exit(f"{who} was ended by signal {-code} ({signal.strsignal(-code)})", crashed=True) if code else Exit()
    errors.seek(max(errors.seek(0, os.SEEK_END) - STDERR_TAIL_BYTES, 0))
    lines = errors.read().decode(errors="replace").splitlines()
    if ours := [line for line in lines if line.startswith(ERROR_PREFIX)]:  # FFmpeg and drivers write there too
        return Exit(ours[-1].removeprefix(ERROR_PREFIX))
    last = next((f": {line}" for line in reversed(lines) if line.strip()), "")
    return Exit(f"{who} crashed with code {code if code < 256 else hex(code)}{last}", crashed=True)
