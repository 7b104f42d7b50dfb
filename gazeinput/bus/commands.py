"""What a client may ask of the tracker. No command can name a path."""

from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from gazeinput.config import Degrees, GateConfig, GestureConfig, checked
from gazeinput.errors import GazeInputError
from gazeinput.events import Status, Step

MAX_COMMAND_BYTES = 4096
MIN_AREA_SIDE = 0.1  # of the screen: dots closer together than this tell nothing
Fraction = Annotated[float, Meta(ge=-1, le=2)]  # of the screen, or beside it
NO_LEASE = 0
LAST_LEASE = 2**24 - 1  # exact in a float, which is all that some OSC programs have
LeaseNumber = Annotated[int, Meta(ge=NO_LEASE, le=LAST_LEASE)]
Index = Annotated[int, Meta(ge=0, le=255)]


def _snake_case(name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in name).lstrip("_")


class _Command(Struct, frozen=True, tag_field="command", tag=_snake_case, forbid_unknown_fields=True):
    pass


class GetStatus(_Command, frozen=True):
    """Changes nothing."""


class Renew(_Command, frozen=True):
    """This lease lives, and has said all that it wants for now."""


class Release(_Command, frozen=True):
    """End this lease at once."""


class Calibrate(_Command, frozen=True):
    """Start a step; the status then carries its progress."""

    step: Step = "lens"
    points: Literal[5, 9] = 9
    area: tuple[Fraction, Fraction, Fraction, Fraction] = (0, 0, 1, 1)  # for the dots: left, top, right, bottom


class KeepCalibrating(_Command, frozen=True):
    """The step is on the screen. Once this is sent, the step waits whenever it is not repeated within 0.3 s."""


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
    """Turn everything off and release the camera for as long as this lease lasts, or resume."""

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
    """Set the gate's limits or the gesture settings, for as long as this lease lasts."""

    gate: GateConfig | None = None
    gestures: GestureConfig | None = None

    def after(self, earlier: "Configure") -> "Configure":
        """What holds once both were sent."""
        return Configure(self.gate or earlier.gate, self.gestures or earlier.gestures)


class StandIn(_Command, frozen=True):
    """For the source `mouse`: what the eyes would be doing. It lapses unless repeated."""

    x: Fraction = 0.5
    y: Fraction = 0.5
    left_shut: bool = False
    right_shut: bool = False
    mouth_open: bool = False
    turned: bool = False
    head_yaw_deg: Degrees = 0.0
    head_pitch_deg: Degrees = 0.0
    smile: bool = False
    brows_raised: bool = False


Command = (
    GetStatus
    | Renew
    | Release
    | Calibrate
    | KeepCalibrating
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


class Request(NamedTuple):
    command: Command
    lease: int = NO_LEASE


class Reply(Struct, frozen=True):
    error: str | None  # why the command was refused
    status: Status


def parse(content: bytes) -> Request:
    """Raises GazeInputError for anything but a well-formed command."""
    if len(content) > MAX_COMMAND_BYTES:
        raise GazeInputError(f"a command is at most {MAX_COMMAND_BYTES} bytes")
    try:
        fields = msgspec.json.decode(content, type=dict)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise GazeInputError("bad command: not a JSON object") from None
    lease: int = checked(fields.pop("lease", NO_LEASE), LeaseNumber, "bad lease")  # type: ignore[arg-type]
    command: Command = checked(fields, Command, "bad command")  # type: ignore[arg-type]
    if isinstance(command, Calibrate):
        left, top, right, bottom = command.area
        if min(right - left, bottom - top) < MIN_AREA_SIDE:
            raise GazeInputError(
                f"the calibration area {command.area} is empty or too small: as left, top, right and bottom, "
                f"it must span {MIN_AREA_SIDE} of the screen each way"
            )
    return Request(command, lease)


def wire(command: Command, lease: int = NO_LEASE) -> bytes:
    """The command's bytes."""
    fields = msgspec.to_builtins(command, enc_hook=float)  # the hook takes NumPy's numbers
    return msgspec.json.encode(fields | {"lease": lease} if lease else fields)


def check(command: Command) -> Command:
    """Raises GazeInputError here, in the sender, if the tracker would find the command malformed."""
    return parse(wire(command, LAST_LEASE)).command
