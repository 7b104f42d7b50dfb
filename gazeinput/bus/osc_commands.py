"""What an OSC packet asks for. Numbers may come as `i` or `f`, since Pure Data and TouchDesigner have only floats."""

from typing import NamedTuple

from msgspec.structs import replace
from pythonosc import osc_message

from gazeinput.bus import commands
from gazeinput.bus.commands import LAST_LEASE, Calibrate, Command
from gazeinput.errors import GazeInputError

PREFIX = "/gazeinput/"
CALIBRATIONS = {
    0: Calibrate("lens"),
    2: Calibrate("winks"),
    3: Calibrate("quick"),
    4: Calibrate("check"),
    5: Calibrate("points", 5),
    6: Calibrate("expressions"),
    9: Calibrate("points", 9),
}
PLAIN: dict[str, Command] = {
    "calibrate": Calibrate(),
    "keep_calibrating": commands.KeepCalibrating(),
    "cancel": commands.Cancel(),
    "recentre": commands.Recentre(),
    "list_cameras": commands.ListCameras(),
    "release": commands.Release(),
}


class LeaseOffer(NamedTuple):
    """`/gazeinput/lease`. It repeats the pause, so that a new tracker knows of that before it turns the camera on."""

    number: int
    port: int = 0  # to send messages to; 0 for the one that this came from
    paused: int = 0


def parse(packet: bytes) -> Command | LeaseOffer:
    """Raises GazeInputError for anything else."""
    command: Command
    match _words(packet):
        case ["lease", int(number), *rest] if 0 < number <= LAST_LEASE and _is_port_and_pause(rest):
            return LeaseOffer(number, *rest)
        case ["command", str(text)]:
            command = commands.parse(text.encode()).command
        case [str(name)] if name in PLAIN:
            command = PLAIN[name]
        case ["calibrate", int(kind)] if kind in CALIBRATIONS:
            command = CALIBRATIONS[kind]
        case ["calibrate", int(kind), *area] if kind in CALIBRATIONS:
            command = replace(CALIBRATIONS[kind], area=area)
        case ["recentre", x, y]:
            command = commands.Recentre(x, y)
        case ["hint", x, y]:
            command = commands.Hint(x, y)
        case ["pause", 0 | 1 as paused]:
            command = commands.Pause(bool(paused))
        case ["use_camera", index]:
            command = commands.UseCamera(index)
        case ["use_monitor", x_px, y_px]:
            command = commands.UseMonitor(x_px, y_px)
        case ["use_profile", name]:
            command = commands.UseProfile(name)
        case _:
            raise GazeInputError("bad OSC command")
    return commands.check(command)


def _words(packet: bytes) -> list | None:
    """The address without its prefix, then the values, with whole floats as integers."""
    if len(packet) > commands.MAX_COMMAND_BYTES:
        return None
    try:
        message = osc_message.OscMessage(packet)
    except (osc_message.ParseError, UnicodeDecodeError):
        return None
    if not message.address.startswith(PREFIX) or not all(isinstance(v, int | float | str) for v in message.params):
        return None
    values = [int(value) if isinstance(value, float) and value.is_integer() else value for value in message.params]
    return [message.address.removeprefix(PREFIX), *values]


def _is_port_and_pause(values: list) -> bool:
    match values:
        case []:
            return True
        case [int(port)] | [int(port), 0 | 1]:
            return 0 <= port <= 65535
    return False
