"""Keep a tracker running for a game: join the one that is there, or start one, and start it again if it dies."""

import os
import subprocess
import sys
import tempfile
import threading

from gazeinput.bus.client import Client
from gazeinput.bus.commands import GetStatus
from gazeinput.bus.follower import NO_TRACKER
from gazeinput.errors import GazeInputError
from gazeinput.frozen import TRACKER_FLAG

ANSWER_S, WATCH_S = 0.2, 0.05  # an idle tracker answers within 0.15 s
FIRST_RETRY_S, LAST_RETRY_S = 0.1, 5.0


class Launcher:
    """Works on a thread, so that the game's window never waits. The tracker exits by itself once unused."""

    def __init__(self, client: Client, flags: list[str]) -> None:
        self.error = ""  # why the last tracker that was started gave up
        self._client, self._flags = client, flags
        self._stop = threading.Event()
        threading.Thread(target=self._watch, name="gazeinput launcher", daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def _watch(self) -> None:
        retry_s = FIRST_RETRY_S
        while not self._stop.is_set():
            if self._client.sample is not NO_TRACKER or self._answers():
                self.error, retry_s = "", FIRST_RETRY_S
                self._stop.wait(WATCH_S)
            elif self._stop.is_set() or self._run() == 0:  # a clip has ended, or the tracker was told to stop
                return
            else:
                self._stop.wait(retry_s)
                retry_s = min(2 * retry_s, LAST_RETRY_S)

    def _answers(self) -> bool:
        try:
            self._client.request(GetStatus(), ANSWER_S)
        except GazeInputError:
            return False
        return True

    def _run(self) -> int:
        # -P keeps the game's folder off the tracker's import path. A frozen game is its own interpreter.
        program = (
            [sys.executable, TRACKER_FLAG]
            if getattr(sys, "frozen", False)
            else [sys.executable, "-P", "-m", "gazeinput"]
        )
        self.error = ""
        with tempfile.TemporaryFile() as errors:
            code = subprocess.call(
                [*program, "serve", "--for-game", f"--port={self._client.port}", *self._flags],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1", "PYTHONUTF8": "1"},
                start_new_session=True,  # Ctrl-C in this game must not end a tracker that others share
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            errors.seek(0)
            last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        self.error = last_line.removeprefix("gazeinput: ") if code > 0 else ""
        return code
