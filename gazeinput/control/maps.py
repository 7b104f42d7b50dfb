"""A control map: which gestures press what, and what the pointer does."""

import string
from pathlib import Path
from typing import Annotated, Literal, get_args, get_type_hints

from msgspec import Meta

from gazeinput.actions.aim import HEAD_GAIN
from gazeinput.actions.bindings import Binding, HoldSeconds, known
from gazeinput.actions.edges import ZONES
from gazeinput.config import GestureConfig, GestureName, Section, checked, read_toml
from gazeinput.errors import GazeInputError
from gazeinput.events import GESTURES

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("maps").glob("*.toml"))}
DWELL = "dwell"  # a gesture that fires when the pointer has rested
MOUSE_OUTPUTS = ("mouse_left", "mouse_right", "mouse_middle", "scroll_up", "scroll_down")
NAMED_KEYS = (  # pynput's names, of those that every system has
    *("space", "enter", "esc", "tab", "backspace", "delete", "shift", "ctrl", "alt", "cmd"),
    *("left", "right", "up", "down", "home", "end", "page_up", "page_down", *(f"f{n}" for n in range(1, 13))),
)
KEYS = (*NAMED_KEYS, *string.ascii_lowercase, *string.digits, *"`-=[];',./\\")
SYNONYMS = {"escape": "esc", "return": "enter", "control": "ctrl"}
Share = Annotated[float, Meta(gt=0, lt=1)]


class Action(Section, frozen=True):
    gestures: str | tuple[str, ...]  # any of them
    press: str | int | tuple[str | int, ...]  # all of them, in this order
    mode: Literal["hold", "tap", "toggle"] = "hold"
    hold_s: HoldSeconds = 0.0

    @property
    def binding(self) -> Binding:
        return Binding(_names(self.gestures), mode="toggle" if self.mode == "toggle" else "hold", hold_s=self.hold_s)

    @property
    def outputs(self) -> tuple[str, ...]:
        return _names(self.press)

    @property
    def is_click(self) -> bool:
        return self.mode != "toggle" and any(output in MOUSE_OUTPUTS for output in self.outputs)


class Pointer(Section, frozen=True):
    mode: Literal["off", "aim", "look"] = "off"
    head_gain: Annotated[float, Meta(ge=0, le=10)] = HEAD_GAIN
    dwell_s: Annotated[float, Meta(ge=0.2, le=10)] = 1.2
    look_px_per_s: Annotated[float, Meta(gt=0, le=20000)] = 900.0  # at the screen's edge
    dead_zone: Share = 0.45  # of the way from the middle to the edge
    zone_width: Annotated[float, Meta(gt=0, lt=0.45)] = 0.2  # of the screen


class Sleep(Section, frozen=True):
    gestures: str | tuple[str, ...] = "eyes_shut"
    hold_s: HoldSeconds = 1.4  # with the 0.6 s that `eyes_shut` takes, 2 s
    hotkey: str = "ctrl+alt+g"

    @property
    def binding(self) -> Binding:
        return Binding(_names(self.gestures), hold_s=self.hold_s)

    @property
    def keys(self) -> tuple[str, ...]:
        return _names(tuple(self.hotkey.split("+")))


class ControlMap(Section, frozen=True):
    actions: Annotated[dict[str, Action], Meta(max_length=256)] = {}
    pointer: Pointer = Pointer()
    sleep: Sleep = Sleep()
    sequences: dict[GestureName, tuple[str, ...]] = {}

    @property
    def gestures_used(self) -> set[str]:
        return {name for action in self.actions.values() for name in action.binding.gestures}


class _Unchecked(Section, frozen=True):
    """So that a fault in an action can be told with that action's name."""

    actions: dict[str, object] = {}
    pointer: object = {}
    sleep: object = {}
    sequences: object = {}


def find_map(name: str) -> Path:
    """A file, or else one that is shipped. Raises GazeInputError."""
    if Path(name).is_file():
        return Path(name)
    if name not in SHIPPED:
        raise GazeInputError(f"{name}: no such file; the maps that come with gazeinput are: {', '.join(SHIPPED)}")
    return SHIPPED[name]


def load_map(name: str) -> ControlMap:
    """Raises GazeInputError, which names the action and the choices."""
    path = find_map(name)
    parts = read_toml(path, _Unchecked)
    for action, fields in parts.actions.items():
        _check_table(fields, Action, f"{path}, action {action!r}")
    _check_table(parts.pointer, Pointer, f"{path}, pointer")
    _check_table(parts.sleep, Sleep, f"{path}, sleep")
    control_map = read_toml(path, ControlMap)
    where = "sequences"
    try:
        gestures = (*GESTURES, *GestureConfig().with_changes(sequences=control_map.sequences).sequences)
        where = "sleep"
        _check_names(control_map.sleep.binding.gestures, gestures, "gesture")
        _check_names(control_map.sleep.keys, KEYS, "key")
        for action, entry in control_map.actions.items():
            where = f"action {action!r}"
            if DWELL in entry.binding.gestures and control_map.pointer.mode != "aim":
                raise GazeInputError('a dwell needs mode = "aim" under [pointer]')
            _check_names(entry.binding.gestures, (*gestures, *ZONES, DWELL), "gesture")
            _check_names(entry.outputs, (*MOUSE_OUTPUTS, *KEYS), "key or button")
    except GazeInputError as error:
        raise GazeInputError(f"{path}, {where}: {error}") from None
    if not control_map.actions and control_map.pointer.mode == "off":
        raise GazeInputError(f"{path}: this map does nothing; give it an [actions.NAME] table or a pointer mode")
    return control_map


def _check_table(table: object, kind: type[Section], where: str) -> None:
    try:
        checked(table, kind, where)
    except GazeInputError as error:
        types = get_type_hints(kind)
        if "unknown field" in str(error):
            raise GazeInputError(f"{error}; use any of: {', '.join(types)}") from None
        if "`mode`" in str(error) and "mode" in types:
            raise GazeInputError(f"{error}; use one of: {', '.join(get_args(types['mode']))}") from None
        raise


def _check_names(names: tuple[str, ...], choices: tuple[str, ...], kind: str) -> None:
    for name in names or ("",):
        known(name, choices, kind)


def _names(given: str | int | tuple[str | int, ...]) -> tuple[str, ...]:
    names = (str(name).strip().lower() for name in (given if isinstance(given, tuple) else (given,)))
    return tuple(SYNONYMS.get(name, name) for name in names)
