"""The tracker's end of the bus: messages out to every receiver, commands in."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import Self

import zmq

from gazeinput.bus import commands, leases, sockets
from gazeinput.bus.commands import LAST_LEASE, Reply, Request
from gazeinput.bus.leases import Leases
from gazeinput.bus.osc import OscClients, OscSender
from gazeinput.config import Config
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture, Message, Sample, Status, encode

TOPICS = {Sample: b"sample", Gesture: b"gesture", Status: b"status"}
LINGER_MS = 300  # lets the last `end` out
DROP_PEER_BYTES = 1 << 16  # ZeroMQ hangs up on a longer message without reading it
COMMANDS_PER_ROUND, SUBSCRIPTIONS_PER_ROUND = 32, 1024  # a flood cannot stop the frames
Handler = Callable[[Request], None]  # refuses by GazeInputError
log = logging.getLogger(__name__)


class Server:
    """Raises GazeInputError if a port is taken or an OSC host is unknown."""

    def __init__(self, config: Config) -> None:
        port = config.bus.port
        control_port = sockets.control_port(port)
        self.leases = Leases()
        self._topics: set[bytes] = set()
        with ExitStack() as stack:
            context = stack.enter_context(zmq.Context())
            context.linger = LINGER_MS
            context.maxmsgsize = DROP_PEER_BYTES
            self._control = stack.enter_context(context.socket(zmq.REP))
            self._publisher = stack.enter_context(context.socket(zmq.XPUB))  # a PUB that also tells who listens
            self._publisher.xpub_verbose = 1
            try:  # the publisher last: clients come once that listens
                self._control.bind(sockets.address(control_port))
                self._osc_clients = OscClients(control_port, stack)
                self._publisher.bind(sockets.address(port))
            except (zmq.ZMQError, OSError) as error:
                cause = zmq.strerror(error.errno or 0) if isinstance(error, zmq.ZMQError) else error.strerror
                advice = "Is a tracker running? Choose another with --port"
                raise GazeInputError(f"cannot listen on port {port} and {control_port}: {cause}. {advice}") from None
            self._senders = [OscSender(target, stack) for target in config.osc]
            self._stack = stack.pop_all()
        self._poller = zmq.Poller()
        for receiver in self._publisher, self._control, self._osc_clients.socket:
            self._poller.register(receiver, zmq.POLLIN)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def has_clients(self) -> bool:
        return bool(self._topics or self.leases)

    def publish(self, messages: Iterable[Message]) -> None:
        """Never waits: a subscriber that is 1,000 messages behind misses what follows."""
        for message in messages:
            if self._topics:
                self._publisher.send(TOPICS[type(message)], sockets.SNDMORE)
                self._publisher.send(encode(message))
            self._osc_clients.send(message)
            for sender in self._senders:
                sender.send(message)

    def answer(self, handle: Handler, status: Callable[[], Status], wait_s: float = 0.0) -> None:
        """Greet newcomers, carry out the commands that are waiting, and end the leases that have lapsed."""
        if self._poller.poll(int(1000 * wait_s)):
            joined = self._take_subscriptions()
            self._answer_zeromq(handle, status)
            if self._answer_osc(handle) or joined:
                self.publish([status()])
        self.leases.expire(time.monotonic())
        self._osc_clients.keep_only(self.leases.wishes.leases)

    def _take_subscriptions(self) -> bool:
        """True if somebody has joined."""
        anybody = False
        for _ in range(SUBSCRIPTIONS_PER_ROUND):
            if not sockets.has_message(self._publisher):
                break
            notice = self._publisher.recv()
            joined = notice[:1] == b"\1"
            topic = notice[1:]
            anybody |= joined
            (self._topics.add if joined else self._topics.discard)(topic)
            if topic.startswith(leases.TOPIC):
                with suppress(ValueError, GazeInputError):  # it then only listens, and its commands are refused
                    self._move_lease(int(topic.removeprefix(leases.TOPIC)), joined)
        return anybody

    def _move_lease(self, number: int, joined: bool) -> None:
        if not 0 < number <= LAST_LEASE:
            return
        if joined:
            self.leases.connect(number, time.monotonic())
        else:
            self.leases.disconnect(number)

    def _answer_zeromq(self, handle: Handler, status: Callable[[], Status]) -> None:
        for _ in range(COMMANDS_PER_ROUND):
            if not sockets.has_message(self._control):
                break
            error = None
            try:
                handle(commands.parse(b"".join(self._control.recv_multipart())))
            except GazeInputError as refusal:
                error = str(refusal)
            self._control.send(encode(Reply(error, status())))

    def _answer_osc(self, handle: Handler) -> bool:
        """True if somebody has joined."""
        before = len(self.leases)
        for packet, sender in self._osc_clients.receive(COMMANDS_PER_ROUND):
            try:
                for request in self._osc_clients.requests(packet, sender):
                    handle(request)
            except GazeInputError as refusal:
                log.info("refused over OSC: %s", refusal)
                if not self._osc_clients.refuse(sender, str(refusal)):
                    for receiver in self._senders:
                        receiver.refuse()
        return len(self.leases) > before
