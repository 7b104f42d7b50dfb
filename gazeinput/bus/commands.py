"""What a client may ask of the tracker. No command can name a path."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from gazeinput.config import GateConfig, GestureConfig, checked
from gazeinput.errors import GazeInputError
from gazeinput.events import Status, Step

MAX_COMMAND_BYTES = 4096
LEAST_AREA_SIDE = 0.1  # of the screen: dots closer together than this tell nothing
Fraction = Annotated[float, Meta(ge=-1, le=2)]  # of the screen, or beside it
Index = Annotated[int, Meta(ge=0, le=255)]


def _snake_case(name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in name).lstrip("_")


class _Command(Struct, frozen=True, tag_field="command", tag=_snake_case, forbid_unknown_fields=True):
    pass


class GetStatus(_Command, frozen=True):
    """Changes nothing."""


class Calibrate(_Command, frozen=True):
    """Start a step; the status then carries its progress."""

    step: Step = "lens"
    points: Literal[5, 9] = 9
    area: tuple[Fraction, Fraction, Fraction, Fraction] = (0, 0, 1, 1)  # for the dots: left, top, right, bottom


class Cancel(_Command, frozen=True):
    """Stop calibrating, and keep the old profile."""


class Recentre(_Command, frozen=True):
    """The player is looking here now, for certain."""

    x: Fraction = 0.5
    y: Fraction = 0.5


class Hint(_Command, frozen=True):
    """The player is probably looking here now. Wrong hints are outvoted."""

    x: Fraction
    y: Fraction


class Pause(_Command, frozen=True):
    """Turn everything off and release the camera, or resume."""

    paused: bool = True


class ListCameras(_Command, frozen=True):
    """Fill in the status's `cameras`."""


class UseCamera(_Command, frozen=True):
    index: Index


class UseMonitor(_Command, frozen=True):
    """Points shall refer to the monitor that holds this desktop pixel."""

    x_px: int
    y_px: int


class UseProfile(_Command, frozen=True):
    name: str


class Configure(_Command, frozen=True):
    """Replace the gate's limits or the gesture settings, until the tracker exits."""

    gate: GateConfig | None = None
    gestures: GestureConfig | None = None


class StandIn(_Command, frozen=True):
    """For the source `mouse`: what the eyes would be doing. It lapses unless repeated."""

    x: Fraction = 0.5
    y: Fraction = 0.5
    left_shut: bool = False
    right_shut: bool = False
    mouth_open: bool = False
    turned: bool = False


Command = (
    GetStatus
    | Calibrate
    | Cancel
    | Recentre
    | Hint
    | Pause
    | ListCameras
    | UseCamera
    | UseMonitor
    | UseProfile
    | Configure
    | StandIn
)


class Reply(Struct, frozen=True):
    error: str | None  # why the command was refused
    status: Status


def parse(content: bytes) -> Command:
    """Raises GazeInputError for anything but a well-formed command."""
    if len(content) > MAX_COMMAND_BYTES:
        raise GazeInputError(f"a command is at most {MAX_COMMAND_BYTES} bytes")
    try:
        command: Command = checked(msgspec.json.decode(content), Command, "bad command")  # type: ignore[arg-type]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise GazeInputError("bad command: not JSON") from None
    if isinstance(command, Calibrate):
        left, top, right, bottom = command.area
        if min(right - left, bottom - top) < LEAST_AREA_SIDE:
            raise GazeInputError(
                f"the calibration area {command.area} is empty or too small: as left, top, right and bottom, "
                f"it must span {LEAST_AREA_SIDE} of the screen each way"
            )
    return command


def wire(command: Command) -> bytes:
    """The command's bytes. Raises GazeInputError here, in the sender, if the tracker would refuse them."""
    content = msgspec.json.encode(command, enc_hook=float)  # the hook takes NumPy's numbers
    parse(content)
    return content
