"""Keep a tracker running for a game: join the one that is there, or start one, and start it again if it dies."""

import logging
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping

from gazeinput import processes
from gazeinput.bus import sockets
from gazeinput.bus.client import Client
from gazeinput.config import MOUSE

WATCH_S = 0.05
FIRST_RETRY_S = 0.1
LAST_RETRY_S = 10.0
STABLE_AFTER_S = 5.0  # a tracker that has run for this long is no part of a series of failures
REPORTED_AFTER = 2  # failures in a series; after one alone, the next start may well work
MAX_CRASHES = 5  # in a series
log = logging.getLogger(__name__)


class Launcher:
    """Works on a thread, so that the game's window never waits. The tracker exits by itself once unused.

    `options` are the flags of `gazeinput serve`. `wants_camera` says whether they, or the config, name one.
    """

    def __init__(self, client: Client, options: Mapping[str, object], wants_camera: bool) -> None:
        self._client = client
        self._options = options
        self._wants_camera = wants_camera
        self._error = ""
        self._failures = self._crashes = 0
        self._stop = threading.Event()
        threading.Thread(target=self._watch, name="gazeinput launcher", daemon=True).start()

    @property
    def error(self) -> str:
        """Why there is no tracker, nor soon will be; empty otherwise."""
        return self._error if self._client.status.state in ("starting", "unreachable", "ended") else ""

    def close(self) -> None:
        self._stop.set()

    def _watch(self) -> None:
        pause_s = 0.0
        while not self._stop.wait(pause_s):
            pause_s = WATCH_S
            if self._client.lease or sockets.is_listening(self._client.port):  # a stalled tracker is still there
                if self._client.sample.reason != "no_tracker":
                    self._error = ""
                    self._client.unconnected.wait()
            elif (options := self._options_of_next()) is None:
                self._error = self._client.status.message
            elif self._crashes < MAX_CRASHES:  # each of them may flash the camera
                self._run(options)
                pause_s = min(FIRST_RETRY_S * 2 ** min(self._failures - 1, 10), LAST_RETRY_S)

    def _options_of_next(self) -> Mapping[str, object] | None:
        """As the last tracker was. None if that was stopped on purpose, or played somebody else's file."""
        last = self._client.status
        if last.state == "ended":
            return None
        if not last.run or not self._wants_camera:
            return self._options
        if last.camera is not None:
            return {**self._options, "source": last.camera, "player": last.profile}
        return {**self._options, "source": MOUSE} if last.source == MOUSE else None

    def _run(self, options: Mapping[str, object]) -> None:
        arguments = ["serve", "--for-game", *processes.flags({"port": self._client.port, **options})]
        log.info("starting: %s", arguments)
        began_s = time.monotonic()
        with tempfile.TemporaryFile() as errors:
            code = processes.start(arguments, stdout=subprocess.DEVNULL, stderr=errors).wait()
            cause, crashed = processes.explain_exit("The tracker", code, errors)
        log.info("the tracker exited with %d. %s", code, cause)
        if code != 0 and not crashed and sockets.is_listening(self._client.port):  # another game's took the port first
            return
        if code == 0 or time.monotonic() - began_s > STABLE_AFTER_S:
            self._failures = self._crashes = 0
        self._failures += code != 0
        self._crashes += crashed
        self._error = cause if self._failures >= REPORTED_AFTER else ""
