"""Listen to a tracker and command it: by polling, blocking, or with asyncio."""

import logging
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from typing import Self

import msgspec
import zmq

from gazeinput.bus import commands, sockets
from gazeinput.bus.commands import NO_LEASE, Command, Configure, Pause, Renew, Reply
from gazeinput.bus.connection import Connection
from gazeinput.bus.follower import Follower
from gazeinput.config import BusConfig, load_config
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture, Message, Result, Sample, Status
from gazeinput.logs import start_log

POLL_S = 0.05
WAIT_SLICE_S = 0.2  # Ctrl-C cannot end a wait on Windows
SILENT_S = 1.0  # a tracker says something twice a second. One that dies is noticed at once, by its connection.
FIRST_MESSAGE_S = 10.0  # a tracker listens before it has loaded its models
MAX_WAITING_GESTURES = 65536
MAX_WAITING_COMMANDS = 1000
log = logging.getLogger(__name__)


class Client:
    """A thread keeps the newest sample and every gesture, so a slow reader never sees old state.

    The tracker may start later, or restart. While there is none, samples have the reason `no_tracker`.
    A pause, settings and a running calibration last until this client closes or its process ends.
    `port` defaults to the one in the user's config. Raises GazeInputError for a bad port or config.
    """

    def __init__(self, port: int | None = None) -> None:
        start_log()
        self.port = load_config().bus.port if port is None else BusConfig().with_changes(port=port).port
        self._follower = Follower()
        self._gestures: deque[Gesture] = deque(maxlen=MAX_WAITING_GESTURES)
        self._unsent: deque[Command] = deque(maxlen=MAX_WAITING_COMMANDS)
        self._pause = Pause(False)  # this and the settings are told to each new tracker
        self._settings = Configure()
        self._connection: Connection | None = None
        self.unconnected = threading.Event()  # set while there is no connection to a tracker
        self.unconnected.set()
        self._changed = threading.Condition()
        self._gesture_or_gate = threading.Event()
        self._fresh = self._closed = False
        self._polled = Result(self._follower.sample, [])
        self._thread = threading.Thread(target=self._keep_connected, name="gazeinput", daemon=True)
        self._thread.start()

    @property
    def sample(self) -> Sample:
        """The newest."""
        return self._follower.sample

    @property
    def status(self) -> Status:
        """The newest. Its state is `unreachable` once the tracker has died or fallen silent."""
        return self._follower.status

    @property
    def lease(self) -> int:
        """This client's number with the tracker; 0 while it is connected to none."""
        connection = self._connection
        return connection.lease if connection else NO_LEASE

    def poll(self) -> Result:
        """The newest sample, and the gestures since the last call. Never waits."""
        if self._fresh or self._gestures:
            with self._changed:
                self._polled = Result(self._follower.sample, list(self._gestures))
                self._fresh = False
                self._gestures.clear()
            return self._polled
        return Result(self._polled.sample, [])

    def wait(self, timeout_s: float | None = None) -> bool:
        """Until `poll` has something new; False if it still has not."""
        with self._changed:
            self._changed.wait_for(lambda: self._fresh or self._closed, timeout_s)
            return self._fresh

    def wait_for_gesture(self, timeout_s: float) -> None:
        """As `wait`, but it sleeps through the samples in between, unless they turn gaze on or off."""
        self._gesture_or_gate.wait(timeout_s)
        self._gesture_or_gate.clear()

    def __iter__(self) -> Iterator[Result]:
        while not self._closed:
            if self.wait(WAIT_SLICE_S):
                yield self.poll()

    async def __aiter__(self) -> AsyncIterator[Result]:
        import asyncio  # noqa: PLC0415 - slow to import, and games do not need it

        while not self._closed:
            if await asyncio.to_thread(self.wait, WAIT_SLICE_S):
                yield self.poll()

    def send(self, command: Command) -> None:
        """Never waits; the command is kept until a tracker is there. Raises GazeInputError if it is malformed."""
        command = commands.check(command)
        with self._changed:
            self._remember(command)
            if self._connection:
                self._connection.send(command)
            else:
                self._unsent.append(command)

    def request(self, command: Command, timeout_s: float = 2.0) -> Status:
        """Wait for the tracker to carry it out. Raises GazeInputError if it refuses or does not answer."""
        command = commands.check(command)
        end_s = time.monotonic() + timeout_s
        silence = GazeInputError(f"no tracker answers on port {self.port}")
        with self._changed:
            if not (lease := self._changed.wait_for(lambda: self.lease, timeout_s)):
                raise silence
        with sockets.connect(zmq.REQ, sockets.control_port(self.port)) as socket:
            socket.send(commands.wire(command, lease))
            if not socket.poll(int(1000 * max(end_s - time.monotonic(), 0))):
                raise silence
            reply = msgspec.json.decode(socket.recv(), type=Reply)
        if reply.error:
            raise GazeInputError(reply.error)
        self._remember(command)
        return reply.status

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _remember(self, command: Command) -> None:
        if isinstance(command, Pause):
            self._pause = command
        elif isinstance(command, Configure):
            self._settings = command.after(self._settings)

    def _keep_connected(self) -> None:
        while not self._closed:
            if sockets.is_listening(self.port):
                self.unconnected.clear()
                connection = self._connect()
                self._listen(connection)
                self._take(None, "The tracker has gone")
                with self._changed:
                    self._connection = None
                    connection.close()
                self.unconnected.set()
            with self._changed:
                self._changed.wait_for(lambda: self._closed, POLL_S)

    def _connect(self) -> Connection:
        with self._changed:
            self._connection = connection = Connection(self.port)
            standing = [wish for wish in (self._pause, self._settings) if wish not in (Pause(False), Configure())]
            for command in *standing, *self._unsent, Renew():
                connection.send(command)
            self._unsent.clear()
            self._changed.notify_all()
        log.info("connected to port %d, with lease %d", self.port, connection.lease)
        return connection

    def _listen(self, connection: Connection) -> None:
        subscription = connection.subscription
        awake_s = time.monotonic()
        due_s = awake_s + FIRST_MESSAGE_S
        while subscription.is_open and not self._closed:
            message = subscription.receive(int(1000 * POLL_S))
            if time.monotonic() - awake_s > SILENT_S:  # this process was frozen: what has queued up is old
                message = subscription.skip_backlog() or (message if isinstance(message, Status) else None)
                due_s = time.monotonic() + SILENT_S
            awake_s = time.monotonic()
            if message:
                due_s = awake_s + SILENT_S
                self._take(message)
            elif awake_s > due_s:
                self._take(None, f"The tracker on port {self.port} does not answer")

    def _take(self, message: Message | None, cause_of_none: str = "") -> None:
        follower = self._follower
        with self._changed:
            sample = follower.sample
            state = follower.status.state
            gestures = follower.take(message) if message else follower.lose(cause_of_none)
            self._gestures.extend(gestures)
            if follower.sample is not sample:
                self._fresh = True
                self._changed.notify_all()
        if gestures or follower.sample.active != sample.active:
            self._gesture_or_gate.set()
        if follower.status.state != state and not self._closed:
            log.info("the tracker is %s. %s", follower.status.state, follower.status.message)
