"""OSC over UDP: senders for the profiles, and the control port."""

import socket
from contextlib import ExitStack, suppress
from functools import lru_cache

from pythonosc import osc_message, osc_message_builder

from gazeinput.bus import commands, osc_profiles, sockets
from gazeinput.bus.commands import Calibrate, Cancel, Command, Hint, Pause, Recentre
from gazeinput.config import OscProfile, OscTarget
from gazeinput.errors import GazeInputError
from gazeinput.events import Message

USUAL_PORTS: dict[OscProfile, int] = {"gazeinput": 47732, "vrchat": 9000, "vmc": 39539, "opentrack": 4242}
TRANSLATORS = {"gazeinput": osc_profiles.native, "vrchat": osc_profiles.vrchat, "vmc": osc_profiles.vmc}
CALIBRATIONS = {
    0: Calibrate("lens"),
    2: Calibrate("winks"),
    3: Calibrate("quick"),
    4: Calibrate("check"),
    5: Calibrate("points", 5),
    9: Calibrate("points", 9),
}
LARGEST_DATAGRAM = 65536


@lru_cache(maxsize=256, typed=True)  # most of a sample's messages are the same as last time
def datagram(address: str, *values: float | str) -> bytes:
    return bytes(osc_message_builder.build_msg(address, list(values)).dgram)


class OscSender:
    def __init__(self, target: OscTarget, stack: ExitStack) -> None:
        self._profile = target.profile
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
        if self._profile != "opentrack":
            for address, values in TRANSLATORS[self._profile](message):
                self._send(datagram(address, *values))
        elif packet := osc_profiles.opentrack(message):
            self._send(packet)

    def refuse(self) -> None:
        """Say that a command was not carried out."""
        if self._profile == "gazeinput":
            self._send(datagram("/gazeinput/refused", 1))

    def _send(self, packet: bytes) -> None:
        with suppress(OSError):  # an absent receiver is a lost packet, which the next sample makes good
            self._socket.sendto(packet, self._address)


class OscControl:
    def __init__(self, port: int, stack: ExitStack) -> None:
        self._socket = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        self._socket.setblocking(False)
        try:
            self._socket.bind((sockets.LOOPBACK, port))
        except OSError as error:
            raise sockets.port_error(port, error.strerror) from None

    def receive(self) -> bytes | None:
        try:
            return self._socket.recv(LARGEST_DATAGRAM)
        except BlockingIOError:
            return None

    @staticmethod
    def parse(packet: bytes) -> Command:
        """Numbers may come as `i` or `f`, since Pure Data and TouchDesigner have only floats."""
        try:
            message = osc_message.OscMessage(packet) if len(packet) <= commands.MAX_COMMAND_BYTES else None
        except (osc_message.ParseError, UnicodeDecodeError):
            message = None
        command: Command
        match [message.address, *message.params] if message else None:
            case ["/gazeinput/calibrate"]:
                command = Calibrate()
            case ["/gazeinput/calibrate", int(kind) | float(kind)] if kind in CALIBRATIONS:
                command = CALIBRATIONS[int(kind)]
            case ["/gazeinput/cancel"]:
                command = Cancel()
            case ["/gazeinput/recentre"]:
                command = Recentre()
            case ["/gazeinput/recentre", int(x) | float(x), int(y) | float(y)]:
                command = Recentre(x, y)
            case ["/gazeinput/hint", int(x) | float(x), int(y) | float(y)]:
                command = Hint(x, y)
            case ["/gazeinput/pause", 0 | 1 as paused]:
                command = Pause(bool(paused))
            case _:
                raise GazeInputError("bad OSC command")
        return commands.parse(commands.wire(command))
