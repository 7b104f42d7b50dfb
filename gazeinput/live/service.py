"""The tracker's main loop."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Protocol

from msgspec.structs import replace

from gazeinput.bus.commands import LAST_LEASE, GetStatus, Request
from gazeinput.bus.leases import Wishes
from gazeinput.bus.server import Server
from gazeinput.events import Result, Status

TICK_S = 0.05  # commands are answered at least this often
IDLE_TICK_S = 0.15  # and this often with nobody there
STATUS_EVERY_S = 0.5
FIRST_CLIENT_S = 20.0  # how long a game's own tracker waits for one, with the camera off
LAST_CLIENT_S = 1.0  # and after the last has gone
LAST_SAMPLE_REPEATS = 3  # UDP may lose it


class Feed(Protocol):
    """A camera or clip, the mouse, or a recording."""

    @property
    def status(self) -> Status: ...

    def follow(self, wishes: Wishes, on: bool) -> None:
        """What the clients want, and whether frames are wanted at all. It starts off."""

    def advance(self, timeout_s: float) -> Result | None:
        """The next result, or None if there is none in time."""

    def handle(self, request: Request) -> None:
        """Raises GazeInputError to refuse."""

    def close(self) -> Result:
        """A last result, which ends all that is held."""


class Service:
    """`is_wanted` says whether somebody other than a client wants the tracker, as whoever typed `serve` does."""

    def __init__(self, feed: Feed, server: Server, is_wanted: Callable[[], bool]) -> None:
        self._feed = feed
        self._server = server
        self._is_wanted = is_wanted
        self._run = 1 + secrets.randbelow(LAST_LEASE)
        self._wishes = Wishes()
        self._on = False
        self._announced = Status()
        self._announced_s = 0.0

    def run(self, stop: threading.Event, on_status: Callable[[Status], None] = lambda _: None) -> None:
        """Until `stop` is set, the feed ends, or nobody wants it any more."""
        patience_s = FIRST_CLIENT_S
        try:
            while not stop.is_set() and patience_s > 0 and self._announced.state != "ended":
                if self._on or self._wishes.paused:
                    self._publish_next()
                self._announce(on_status)
                self._server.answer(self._handle, self._status, 0 if self._on else TICK_S)
                in_use = self._server.has_clients or self._is_wanted()
                patience_s = LAST_CLIENT_S if in_use else patience_s - TICK_S
                self._follow(in_use and (self._on or not self._server.leases.is_arriving(time.monotonic())))
        finally:
            last = self._feed.close()
            self._server.publish([*last.gestures, *[last.sample] * LAST_SAMPLE_REPEATS])
        # Not after a crash: clients then see only their connection end, and start the tracker again.
        ending = self._announced.message if self._announced.state == "ended" else "The tracker was stopped"
        self._server.publish([replace(self._status(), state="ended", message=ending)])

    def _publish_next(self) -> None:
        timeout_s = IDLE_TICK_S if self._announced.state == "idle" else TICK_S
        if result := self._feed.advance(timeout_s if self._on else 0):
            self._server.publish(result.messages())

    def _handle(self, request: Request) -> None:
        settled = self._server.leases.handle(*request, time.monotonic())
        self._follow(self._on)
        if not settled and not isinstance(request.command, GetStatus):
            self._feed.handle(request)

    def _follow(self, wanted: bool) -> None:
        wishes = self._server.leases.wishes
        on = wanted and not wishes.paused
        if wishes is not self._wishes or on != self._on:
            self._wishes = wishes
            self._on = on
            self._feed.follow(wishes, on)

    def _status(self) -> Status:
        return replace(self._feed.status, run=self._run)

    def _announce(self, on_status: Callable[[Status], None]) -> None:
        status = self._status()
        now_s = time.monotonic()
        if status != self._announced or now_s - self._announced_s > STATUS_EVERY_S:
            self._announced = status
            self._announced_s = now_s
            on_status(status)
            if status.state != "ended":  # that is said after the last sample
                self._server.publish([status])
