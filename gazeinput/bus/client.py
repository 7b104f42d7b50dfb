"""Listen to a tracker and command it: by polling, blocking, or with asyncio."""

import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Self

import msgspec
import zmq

from gazeinput.bus import commands, sockets
from gazeinput.bus.commands import Command, Reply
from gazeinput.bus.follower import NO_TRACKER, Follower
from gazeinput.config import BusConfig, load_config
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture, Message, Result, Sample, Status, decode

POLL_MS = 20
QUIET_S = 0.2  # with no sample for this long, an active tracker is taken for dead, and what is held ends
GONE_S = 1.0  # the same for one that is idle, and sends a sample every 0.4 s
MAX_WAITING_GESTURES = 65536


class Subscription:
    """Every message as it comes, on the caller's thread."""

    def __init__(self, port: int) -> None:
        self._socket = sockets.connect(zmq.SUB, port)
        self._socket.subscribe(b"")

    def receive(self, timeout_ms: int) -> Message | None:
        """None after the timeout, and for a message of a kind that this version does not know."""
        if self._socket.poll(timeout_ms):
            with suppress(msgspec.DecodeError):
                return decode(self._socket.recv_multipart()[-1])  # type: ignore[no-any-return]
        return None

    def close(self) -> None:
        self._socket.close()


class Client:
    """A thread keeps the newest sample and every gesture, so a slow reader never sees old state.

    The tracker may start later, or restart. While there is none, samples have the reason `no_tracker`.
    `port` defaults to the one in the user's config.
    """

    def __init__(self, port: int | None = None) -> None:
        self.port = port = BusConfig().but(port=port).port if port is not None else load_config().bus.port
        self._follower = Follower()
        self._gestures: deque[Gesture] = deque(maxlen=MAX_WAITING_GESTURES)
        self._changed = threading.Condition()
        self._fresh = self._closed = False
        self._commands, self._sending = sockets.connect(zmq.DEALER, sockets.control_port(port)), threading.Lock()
        self._thread = threading.Thread(target=self._listen, name="gazeinput", daemon=True)
        self._thread.start()

    @property
    def sample(self) -> Sample:
        """The newest."""
        return self._follower.sample

    @property
    def status(self) -> Status:
        return self._follower.status

    def poll(self) -> Result:
        """The newest sample, and the gestures since the last call. Never waits."""
        with self._changed:
            result, self._fresh = Result(self._follower.sample, list(self._gestures)), False
            self._gestures.clear()
        return result

    def wait(self, timeout_s: float | None = None) -> bool:
        """Until `poll` has a new sample; False if it still has none."""
        with self._changed:
            self._changed.wait_for(lambda: self._fresh or self._closed, timeout_s)
            return self._fresh

    def __iter__(self) -> Iterator[Result]:
        while not self._closed:
            if self.wait(QUIET_S):  # in short waits, which Ctrl-C can end on Windows too
                yield self.poll()

    async def __aiter__(self) -> AsyncIterator[Result]:
        import asyncio  # noqa: PLC0415 - slow to import, and games do not need it

        while not self._closed:
            if await asyncio.to_thread(self.wait, QUIET_S):
                yield self.poll()

    def send(self, command: Command) -> None:
        """Never waits; the command is kept until a tracker is there. Raises GazeInputError if it is malformed."""
        content = commands.wire(command)
        with self._sending, suppress(zmq.Again):
            while sockets.has_message(self._commands):
                self._commands.recv_multipart()
            self._commands.send_multipart([b"", content], zmq.DONTWAIT)

    def request(self, command: Command, timeout_s: float = 2.0) -> Status:
        """Wait for the tracker to obey. Raises GazeInputError if it refuses or does not answer."""
        with sockets.connect(zmq.REQ, sockets.control_port(self.port)) as socket:
            socket.send(commands.wire(command))
            if not socket.poll(int(timeout_s * 1000)):
                raise GazeInputError(f"no tracker answers on port {self.port}")
            reply = msgspec.json.decode(socket.recv(), type=Reply)
        if reply.error:
            raise GazeInputError(reply.error)
        return reply.status

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join()
        self._commands.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _listen(self) -> None:
        subscription, follower = Subscription(self.port), self._follower
        heard_s = awake_s = time.monotonic()
        while not self._closed:
            message, now_s = subscription.receive(POLL_MS), time.monotonic()
            if now_s - awake_s > GONE_S:  # this process was frozen: what has queued up is old
                stale, subscription, message = subscription, Subscription(self.port), None
                stale.close()
            awake_s = now_s
            with self._changed:
                before = follower.sample
                if message is not None:
                    heard_s = now_s if isinstance(message, Sample) else heard_s
                    self._gestures.extend(follower.take(message))
                elif before is not NO_TRACKER and now_s - heard_s > (QUIET_S if before.active else GONE_S):
                    self._gestures.extend(follower.lose())
                if follower.sample is not before:
                    self._fresh = True
                    self._changed.notify_all()
        subscription.close()
