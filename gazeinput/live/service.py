"""The tracker's main loop."""

import secrets
import threading
import time
from typing import Protocol

import msgspec

from gazeinput.bus.commands import Command, GetStatus
from gazeinput.bus.server import Server
from gazeinput.events import Result, Status

TICK_S, IDLE_TICK_S = 0.05, 0.15  # commands are answered at least this often
STATUS_EVERY_S = 0.5
FIRST_CLIENT_S, LAST_CLIENT_S = 20.0, 1.0  # how long a game's own tracker waits with nobody listening
FAREWELLS = 3  # the last sample goes out this often, since UDP may lose it


class Feed(Protocol):
    """A camera or clip, the mouse, or a recording."""

    @property
    def status(self) -> Status: ...

    def advance(self, timeout_s: float) -> Result | None:
        """The next result, or None if there is none in time."""

    def obey(self, command: Command) -> None:
        """Raises GazeInputError to refuse."""

    def close(self) -> Result:
        """A last result, which ends all that is held."""


def serve(feed: Feed, server: Server, stop: threading.Event, exit_when_unused: bool = False) -> None:
    """Until `stop` is set or the feed ends. With `exit_when_unused`, only while somebody subscribes."""
    run = 1 + secrets.randbelow(2**24 - 1)  # exact in a float, which is all that some OSC receivers have
    announced, announced_s = None, 0.0
    patience_s, started = FIRST_CLIENT_S, not exit_when_unused

    def status() -> Status:
        return msgspec.structs.replace(feed.status, run=run)

    def obey(command: Command) -> None:
        if not isinstance(command, GetStatus):
            feed.obey(command)

    try:
        server.answer(obey, status)
        last_s = time.monotonic()
        while not stop.is_set():
            if not started:
                time.sleep(TICK_S / 10)
            elif result := feed.advance(IDLE_TICK_S if announced and announced.state == "idle" else TICK_S):
                server.publish(result.messages())
            server.answer(obey, status)
            now_s, current = time.monotonic(), feed.status
            if current.state == "ended":
                break
            if current != announced or now_s - announced_s > STATUS_EVERY_S:
                announced, announced_s = current, now_s
                server.publish([status()])
            if server.has_subscribers:
                patience_s, started = LAST_CLIENT_S, True
            elif exit_when_unused and (patience_s := patience_s - min(now_s - last_s, 2 * TICK_S)) < 0:
                break
            last_s = now_s
    finally:
        last = feed.close()
        server.publish([*last.gestures, *[last.sample] * FAREWELLS, msgspec.structs.replace(status(), state="ended")])
