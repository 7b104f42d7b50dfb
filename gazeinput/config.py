"""Settings: one TOML file, whose sections are the classes here."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

import msgspec
import platformdirs
from msgspec import Meta, Struct

from gazeinput.errors import GazeInputError
from gazeinput.events import EXPRESSIONS, GESTURES

DEFAULT_PORT = 17730  # below the ports of outgoing connections, where a waiting subscriber could connect to itself
MOUSE = "mouse"  # the source in which mouse and keys stand in for the eyes
AUTO = "auto"  # the source that is whichever camera shows a face
LIKE_A_PATH = re.compile(r"^[./~]|\\|\.[a-z][a-z0-9]{1,3}$", re.IGNORECASE)
MAX_TEXT_BYTES = 1 << 20
Preset = Literal["low", "default", "quality"]
EyeChoice = Literal["auto", "left", "right"]
OscFormat = Literal["gazeinput", "vrchat", "vmc", "opentrack"]
Port = Annotated[int, Meta(ge=1, le=65534)]
ScreenCm = Annotated[float, Meta(ge=3, le=500)]
OffsetCm = Annotated[float, Meta(ge=-500, le=500)]
SidePx = Annotated[int, Meta(ge=120, le=4096)]
Strength = Annotated[float, Meta(ge=0.1, le=0.99)]
Degrees = Annotated[float, Meta(ge=-90, le=90)]
Seconds = Annotated[float, Meta(gt=0, le=10)]
GestureName = Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9_]{0,31}\Z")]  # safe inside an OSC address
T = TypeVar("T")


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A table in which an unknown key is an error."""

    def with_changes(self, **changes: object) -> Self:
        """A checked copy, with those of the changes that are not None."""
        given = {name: value for name, value in changes.items() if value is not None}
        return checked(msgspec.to_builtins(self) | msgspec.to_builtins(given), type(self), "settings")


class ScreenConfig(Section, frozen=True):
    width_cm: ScreenCm | None = None  # from the system if left out
    height_cm: ScreenCm | None = None
    monitor: Annotated[int, Meta(ge=0)] | None = None  # the primary one if left out

    def __post_init__(self) -> None:
        if (self.width_cm is None) != (self.height_cm is None):
            raise ValueError("give both width_cm and height_cm, or neither")


class CameraConfig(Section, frozen=True):
    right_cm: OffsetCm | None = None  # the lens, from the middle of the screen's top edge
    up_cm: OffsetCm | None = None
    horizontal_fov_deg: Annotated[float, Meta(ge=10, le=150)] | None = None  # of the upright image
    mirrored: bool = False
    rotation_deg: Literal[0, 90, 180, 270] = 0  # the clockwise turn that makes the image upright
    size_px: tuple[SidePx, SidePx] = (640, 480)  # to ask the camera for; enough up to about 80 cm


class TrackerConfig(Section, frozen=True):
    source: Annotated[str, Meta(pattern=r"\A[^\0]+\Z")] | Annotated[int, Meta(ge=0, le=999)] = AUTO
    preset: Preset = "default"
    profile: str = "default"
    switch_by_face: bool = False
    eye: EyeChoice = "auto"  # the only one to use; with `auto` the tracker finds out which are usable

    @property
    def source_kind(self) -> Literal["camera", "video", "mouse"]:
        """A camera is `auto`, an index, a name, or a device such as /dev/video2."""
        text = str(self.source)
        if text == MOUSE:
            return "mouse"
        if text == AUTO or camera_index(text) is not None or text.startswith("/dev/video"):
            return "camera"
        return "video" if LIKE_A_PATH.search(text) or os.path.exists(text) else "camera"


class GateConfig(Section, frozen=True):
    """The poses and positions in which gaze is active, each as (least, most)."""

    yaw_deg: tuple[Degrees, Degrees] | None = None  # against the lens; if left out, whatever faces the screen
    pitch_deg: tuple[Degrees, Degrees] | None = None
    roll_deg: tuple[Degrees, Degrees] | None = None  # any, if left out
    x_cm: tuple[OffsetCm, OffsetCm] = (-100, 100)
    y_cm: tuple[OffsetCm, OffsetCm] = (-100, 100)
    z_cm: tuple[OffsetCm, OffsetCm] = (12, 200)

    def __post_init__(self) -> None:
        for name, bounds in msgspec.structs.asdict(self).items():
            if bounds and bounds[0] >= bounds[1]:
                raise ValueError(f"{name} must be [least, most]")


class Strengths(Section, frozen=True):
    """The level of a sample's `mouth_open`, `smile` and `brow` at which each gesture starts."""

    mouth_open: Strength | None = None
    smile: Strength | None = None
    brows_raised: Strength | None = None


class GestureConfig(Section, frozen=True):
    double_blink_s: Seconds = 0.3  # between the ends of the two blinks; natural pairs are rarely this quick
    eyes_shut_s: Seconds = 0.6  # the slowest natural blinks last 0.5 s
    sequence_gap_s: Seconds = 1.5  # between the starts of a sequence's steps
    sequences: Annotated[dict[GestureName, tuple[str, ...]], Meta(max_length=32)] = {}
    expressions: bool = True  # whether `smile` and `brows_raised` are published
    strength: Strengths = Strengths()  # over what the player has tuned

    def __post_init__(self) -> None:
        for name, steps in self.sequences.items():
            if (
                (name in GESTURES and name not in EXPRESSIONS)
                or not 2 <= len(steps) <= 8
                or not set(steps) <= set(GESTURES)
            ):
                raise ValueError(f"sequence {name!r} needs a new name and 2 to 8 of: {', '.join(GESTURES)}")


class BusConfig(Section, frozen=True):
    port: Port = DEFAULT_PORT  # for publishing; commands come on `sockets.control_port` of it


class OscTarget(Section, frozen=True):
    profile: OscFormat = "gazeinput"
    host: str = "127.0.0.1"
    port: Port | None = None  # the profile's usual port if left out
    gaze_share: Annotated[float, Meta(ge=0, le=1)] = 0.0  # opentrack: of the eyes' turn, added to the head's
    neck_cm: OffsetCm = 7.5  # vmc: from the avatar's neck bone up to its head bone
    eye_cm: tuple[OffsetCm, OffsetCm, OffsetCm] = (1.7, 6.0, 2.0)  # vmc: from there to its right eye: right, up, ahead


class Config(Section, frozen=True):
    screen: ScreenConfig = ScreenConfig()
    camera: CameraConfig = CameraConfig()
    tracker: TrackerConfig = TrackerConfig()
    gate: GateConfig = GateConfig()
    gestures: GestureConfig = GestureConfig()
    bus: BusConfig = BusConfig()
    osc: tuple[OscTarget, ...] = ()


def camera_index(source: str) -> int | None:
    """None if the source is no number."""
    return int(source) if source.isdecimal() and len(source) <= 3 else None


def config_folder() -> Path:
    """Holds config.toml and the profiles. GAZEINPUT_HOME moves it."""
    return Path(os.environ.get("GAZEINPUT_HOME") or platformdirs.user_config_path("gazeinput", appauthor=False))


def load_config(path: Path | str | None = None) -> Config:
    """Read `path`, or else the user's config.toml if there is one. Raises GazeInputError."""
    if path is None:
        path = config_folder() / "config.toml"
        if not path.exists():
            return Config()
    return read_toml(Path(path), Config)


def read_toml(path: Path, kind: type[T]) -> T:
    try:
        return checked(tomllib.loads(read_text(path)), kind, str(path))
    except (ValueError, RecursionError) as error:  # also a number of 5,000 digits, or as many brackets
        raise GazeInputError(f"{path}: not valid TOML: {error}") from None


def read_text(path: Path) -> str:
    """A small UTF-8 file, with or without the byte-order mark that Notepad and Excel add."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise GazeInputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise GazeInputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise GazeInputError(f"{path}: over the limit of 1 MiB")
    return text


def checked(data: object, kind: type[T], origin: str) -> T:
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, OverflowError, UnicodeError) as error:
        raise GazeInputError(f"{origin}: {error}".replace("`$.", "`")) from None
