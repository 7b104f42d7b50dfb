"""The game that started this tracker, for one that only listens over OSC and so never says that it is there."""

import time

import psutil

CHECK_EVERY_S = 0.25
INIT_PROCESSES = ("init", "systemd", "launchd")  # of a process whose parent has gone already


class Parent:
    def __init__(self) -> None:
        # On Windows, a venv's python.exe and a script's .exe each start the real one, with the same flags.
        self._game = next((p for p in psutil.Process().parents() if not _is_starter(p)), None)
        self._checked_s = 0.0

    def is_alive(self) -> bool:
        if self._game and time.monotonic() - self._checked_s > CHECK_EVERY_S:
            self._checked_s = time.monotonic()
            try:
                gone = psutil.POSIX and (
                    self._game.status() == psutil.STATUS_ZOMBIE or self._game.name() in INIT_PROCESSES
                )
                self._game = self._game if self._game.is_running() and self._game.pid > 1 and not gone else None
            except psutil.Error:
                self._game = None
        return self._game is not None


def _is_starter(process: psutil.Process) -> bool:
    try:
        return "--for-game" in process.cmdline()
    except psutil.Error:
        return False
