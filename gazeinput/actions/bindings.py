"""Bindings are data: which gestures, keys and buttons drive an action."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from gazeinput.config import Section, read_toml
from gazeinput.errors import GazeInputError

HoldSeconds = Annotated[float, Meta(ge=0, le=10)]


class Binding(Section, frozen=True):
    """What drives one action: any of these will do."""

    gestures: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # pygame's K_ names without the prefix, such as "space" or "lshift"
    buttons: tuple[str, ...] = ()  # of the mouse: "left", "middle" or "right"
    mode: Literal["hold", "toggle"] = "hold"
    hold_s: HoldSeconds = 0.0  # a gesture counts once it is held for this many seconds, so a tap does not
    pad_buttons: tuple[str | int, ...] = ()  # of any gamepad: a name such as "a" or "dpad_up", or a joystick's number


def load_bindings(path: Path | str) -> dict[str, Binding]:
    """From a TOML file with one table an action. Raises GazeInputError for a file that is missing or wrong."""
    return read_toml(Path(path), dict[str, Binding])


def known(name: str, names: Collection[str], kind: str) -> str:
    """Gives the name back. Raises GazeInputError, with the choices, if it is not among them."""
    if name not in names:
        raise GazeInputError(f"unknown {kind} {name!r}; use one of: {', '.join(names)}")
    return name
