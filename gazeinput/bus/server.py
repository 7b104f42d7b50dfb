"""The tracker's end of the bus: messages out to every receiver, commands in."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Self

import zmq

from gazeinput.bus import commands, sockets
from gazeinput.bus.commands import Command, Reply
from gazeinput.bus.osc import OscControl, OscSender
from gazeinput.config import Config
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture, Message, Sample, Status, encode

TOPICS = {Sample: b"sample", Gesture: b"gesture", Status: b"status"}
LINGER_MS = 300  # lets the last `end` out
DROP_PEER_BYTES = 1 << 16  # ZeroMQ hangs up on a longer message without reading it
COMMANDS_PER_FRAME = 32  # a flood of commands cannot stop the frames


class Server:
    """Raises GazeInputError if a port is taken or an OSC host is unknown."""

    def __init__(self, config: Config) -> None:
        port = config.bus.port
        self._subscriptions: set[bytes] = set()
        with ExitStack() as stack:
            context = stack.enter_context(zmq.Context())
            context.linger, context.maxmsgsize = LINGER_MS, DROP_PEER_BYTES
            # XPUB is a PUB that also tells who listens.
            self._publisher, self._control = (stack.enter_context(context.socket(kind)) for kind in (zmq.XPUB, zmq.REP))
            self._publisher.xpub_verbose = 1
            sockets.bind(self._publisher, port)
            sockets.bind(self._control, sockets.control_port(port))
            self._senders = [OscSender(target, stack) for target in config.osc]
            wanted = any(target.profile == "gazeinput" for target in config.osc)
            self._osc_control = OscControl(sockets.control_port(port), stack) if wanted else None
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def has_subscribers(self) -> bool:
        return bool(self._subscriptions)

    def publish(self, messages: Iterable[Message]) -> None:
        """Never waits: a subscriber that is 1,000 messages behind misses what follows."""
        for message in messages:
            self._publisher.send(TOPICS[type(message)], sockets.SNDMORE)
            self._publisher.send(encode(message))
            for sender in self._senders:
                sender.send(message)

    def answer(self, obey: Callable[[Command], None], status: Callable[[], Status]) -> None:
        """Greet new subscribers and carry out the commands that are waiting. `obey` refuses by GazeInputError."""
        for _ in range(COMMANDS_PER_FRAME):
            if sockets.has_message(self._publisher):
                notice = self._publisher.recv()
                joined = notice[:1] == b"\1"
                (self._subscriptions.add if joined else self._subscriptions.discard)(notice[1:])
                if joined:
                    self.publish([status()])
            elif sockets.has_message(self._control):
                error = _attempt(obey, commands.parse, b"".join(self._control.recv_multipart()))
                self._control.send(encode(Reply(error, status())))
            elif self._osc_control and (datagram := self._osc_control.receive()) is not None:
                if _attempt(obey, self._osc_control.parse, datagram):
                    for sender in self._senders:
                        sender.refuse()
            else:
                return


def _attempt(obey: Callable[[Command], None], parse: Callable[[bytes], Command], content: bytes) -> str | None:
    try:
        obey(parse(content))
    except GazeInputError as error:
        return str(error)
    return None
