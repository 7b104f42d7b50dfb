"""A client's sockets to one tracker process."""

import logging
import secrets
from contextlib import suppress

import msgspec
import zmq

from gazeinput.bus import commands, leases, sockets
from gazeinput.bus.commands import LAST_LEASE, NO_LEASE, Command, Reply
from gazeinput.events import Message, decode

STREAM_TOPICS = (b"sample", b"gesture")
HUNG_UP = zmq.EVENT_DISCONNECTED | zmq.EVENT_CONNECT_RETRIED
DRAINED_MS = 50  # a backlog comes without a break this long
LINGER_MS = 200  # lets the last command out
log = logging.getLogger(__name__)


class Subscription:
    """Every message of a tracker that is listening now, on the caller's thread. It may hold a lease."""

    def __init__(self, port: int, lease: int = NO_LEASE) -> None:
        self.is_open = True  # until the tracker has hung up, and all that it sent has been read
        self._socket = sockets.client_socket(zmq.SUB)
        self._hang_up = self._socket.get_monitor_socket(HUNG_UP, f"inproc://hang-up-{secrets.token_hex(8)}")
        self._socket.connect(sockets.address(port))
        if lease:  # first, or the tracker would take this for a plain listener and turn the camera on
            self._socket.subscribe(b"%s%d" % (leases.TOPIC, lease))
        for topic in b"status", *STREAM_TOPICS:
            self._socket.subscribe(topic)
        self._timeout_ms = -1

    def receive(self, timeout_ms: int) -> Message | None:
        """None after the timeout, and for a message of a kind that this version does not know."""
        socket = self._socket
        if timeout_ms != self._timeout_ms:  # a plain wait costs less than a poller
            socket.rcvtimeo = self._timeout_ms = timeout_ms
        try:
            content = socket.recv()
            while socket.get(sockets.RCVMORE):
                content = socket.recv()
            return decode(content)  # type: ignore[no-any-return]
        except zmq.Again:
            self.is_open = not sockets.has_message(self._hang_up) or sockets.has_message(socket)
        except msgspec.DecodeError:
            pass
        return None

    def skip_backlog(self) -> Message | None:
        """Drop the samples and gestures that have queued up. Gives the newest status among them."""
        newest = None
        for topic in STREAM_TOPICS:
            self._socket.unsubscribe(topic)
        while self._socket.poll(DRAINED_MS):
            newest = self.receive(0) or newest
        for topic in STREAM_TOPICS:
            self._socket.subscribe(topic)
        return newest

    def close(self) -> None:
        self._socket.disable_monitor()
        self._hang_up.close(0)
        self._socket.close()


class Connection:
    """A subscription that holds a lease, and a way to send commands under it."""

    def __init__(self, port: int) -> None:
        self.lease = 1 + secrets.randbelow(LAST_LEASE)
        self.subscription = Subscription(port, self.lease)
        self._commands = sockets.connect(zmq.DEALER, sockets.control_port(port))

    def send(self, command: Command) -> None:
        """Never waits. The refusals of earlier commands go to the log."""
        while sockets.has_message(self._commands):
            with suppress(msgspec.DecodeError):
                if error := msgspec.json.decode(self._commands.recv_multipart()[-1], type=Reply).error:
                    log.info("the tracker refused a command: %s", error)
        with suppress(zmq.Again):
            self._commands.send_multipart([b"", commands.wire(command, self.lease)], zmq.DONTWAIT)

    def close(self) -> None:
        self._commands.close(LINGER_MS)
        self.subscription.close()
