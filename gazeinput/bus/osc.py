"""OSC over UDP: senders for each format, and the control port with its clients."""

import socket
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from typing import NamedTuple

from pythonosc import osc_message_builder

from gazeinput.bus import avatars, osc_addresses, osc_commands, sockets
from gazeinput.bus.commands import NO_LEASE, Pause, Renew, Request
from gazeinput.bus.osc_commands import LeaseOffer
from gazeinput.config import OscFormat, OscTarget
from gazeinput.errors import GazeInputError
from gazeinput.events import Message

Address = tuple[str, int]
USUAL_PORTS: dict[OscFormat, int] = {"gazeinput": 47732, "vrchat": 9000, "vmc": 39539, "opentrack": 4242}
LARGEST_DATAGRAM = 65536


@lru_cache(maxsize=256, typed=True)  # most of a sample's messages are the same as last time
def datagram(address: str, *values: float | str) -> bytes:
    return bytes(osc_message_builder.build_msg(address, list(values)).dgram)


def _translator(target: OscTarget) -> Callable[[Message], Iterable[bytes]]:
    if target.profile == "opentrack":
        opentrack = avatars.Opentrack(target.gaze_share)
        return lambda message: filter(None, [opentrack(message)])
    translators: dict[str, Callable[[Message], Iterable[osc_addresses.Osc]]] = {
        "gazeinput": osc_addresses.native,
        "vrchat": avatars.VrChat(),
        "vmc": partial(avatars.vmc, target=target),
    }
    translate = translators[target.profile]
    return lambda message: (datagram(address, *values) for address, values in translate(message))


class OscSender:
    def __init__(self, target: OscTarget, stack: ExitStack) -> None:
        self._format = target.profile
        self._packets = _translator(target)
        try:
            found = socket.getaddrinfo(target.host, target.port or USUAL_PORTS[target.profile], type=socket.SOCK_DGRAM)
        except (OSError, UnicodeError):
            raise GazeInputError(f"unknown OSC host {target.host!r}") from None
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)  # receivers listen on IPv4
        self._socket = stack.enter_context(socket.socket(family, socket.SOCK_DGRAM))
        self._socket.setblocking(False)
        self._address = address
        if address[0] == sockets.LOOPBACK:
            self._socket.bind((sockets.LOOPBACK, 0))  # or sending would bind it on every interface

    def send(self, message: Message) -> None:
        for packet in self._packets(message):
            self._send(packet)

    def refuse(self) -> None:
        """Say that a command was not carried out."""
        if self._format == "gazeinput":
            self._send(datagram("/gazeinput/refused", 1))

    def _send(self, packet: bytes) -> None:
        with suppress(OSError):  # an absent receiver is a lost packet, which the next sample makes good
            self._socket.sendto(packet, self._address)


class _Client(NamedTuple):
    lease: int
    listens_on: Address
    paused: bool  # as its last `/gazeinput/lease` said


class OscClients:
    """Takes commands. A socket that has sent `/gazeinput/lease` owns what it asks for, and gets every message."""

    def __init__(self, port: int, stack: ExitStack) -> None:
        self.socket = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        self.socket.setblocking(False)
        self.socket.bind((sockets.LOOPBACK, port))
        self._port = port
        self._clients: dict[Address, _Client] = {}  # by the socket that they send from

    def receive(self, most: int) -> Iterator[tuple[bytes, Address]]:
        for _ in range(most):
            try:
                yield self.socket.recvfrom(LARGEST_DATAGRAM)
            except BlockingIOError:
                return
            except ConnectionResetError:  # Windows, for a packet of ours that found nobody
                continue

    def requests(self, packet: bytes, sender: Address) -> list[Request]:
        """Raises GazeInputError for a malformed packet."""
        asked = osc_commands.parse(packet)
        if not isinstance(asked, LeaseOffer):
            return [Request(asked, self._clients[sender].lease if sender in self._clients else NO_LEASE)]
        if asked.port == self._port:
            raise GazeInputError("a lease cannot listen on the tracker's own port")
        was_paused = any(client.paused for client in self._clients.values() if client.lease == asked.number)
        client = _Client(asked.number, (sender[0], asked.port or sender[1]), bool(asked.paused))
        self._clients = {key: other for key, other in self._clients.items() if other.lease != client.lease}
        self._clients[sender] = client
        pause = [Request(Pause(client.paused), client.lease)] if client.paused != was_paused else []
        return [*pause, Request(Renew(), client.lease)]

    def keep_only(self, leases: Collection[int]) -> None:
        if self._clients:
            self._clients = {key: client for key, client in self._clients.items() if client.lease in leases}

    def send(self, message: Message) -> None:
        if self._clients:
            self._send(osc_addresses.for_clients(message), {client.listens_on for client in self._clients.values()})

    def refuse(self, sender: Address, cause: str) -> bool:
        """False if the sender has no lease, and so cannot be told."""
        if client := self._clients.get(sender):
            self._send([("/gazeinput/text/refusal", (cause,)), ("/gazeinput/refused", (1,))], [client.listens_on])
        return client is not None

    def _send(self, parts: Iterable[osc_addresses.Osc], receivers: Collection[Address]) -> None:
        for address, values in parts:
            for receiver in receivers:
                with suppress(OSError):
                    self.socket.sendto(datagram(address, *values), receiver)
