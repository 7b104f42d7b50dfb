"""Bindings are data; `Actions` is the state that they drive."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Literal

import pygame
from msgspec import Meta

from gazeinput.config import Section, read_toml
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture

KEYS = {name[2:].lower(): code for name, code in vars(pygame.constants).items() if name.startswith("K_")}
BUTTONS = {"left": 1, "middle": 2, "right": 3}
Control = tuple[str, str | int]  # ("gesture", name), ("key", code) or ("button", number)


class Binding(Section, frozen=True):
    """What drives one action: any of these will do."""

    gestures: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # pygame's K_ names without the prefix, such as "space" or "lshift"
    buttons: tuple[str, ...] = ()  # "left", "middle" or "right"
    mode: Literal["hold", "toggle"] = "hold"
    hold_s: Annotated[float, Meta(ge=0, le=10)] = 0.0  # a gesture counts once held this long, so a tap does not


DEFAULT_BINDINGS = {"scope": Binding(gestures=("wink_left", "wink_right"), buttons=("right",))}


def load_bindings(path: Path | str) -> dict[str, Binding]:
    """From a TOML file with one table an action. Raises GazeInputError."""
    return read_toml(Path(path), dict[str, Binding])


class Actions:
    def __init__(self, bindings: Mapping[str, Binding], gestures: Collection[str]) -> None:
        self.bindings = {name: binding.but() for name, binding in bindings.items()}
        self._controls = {name: _controls(binding, gestures) for name, binding in self.bindings.items()}
        self.keys = {int(code) for controls in self._controls.values() for kind, code in controls if kind == "key"}
        self.held: set[str] = set()
        self.pressed: set[str] = set()
        self.released: set[str] = set()
        self.changes: list[tuple[str, bool]] = []  # this frame's, in order
        self._down: dict[str, set[Control]] = {name: set() for name in bindings}
        self._toggled_by: dict[str, Control] = {}
        self._waiting: dict[tuple[str, Control], float] = {}  # gestures that are not yet held long enough

    def check(self, name: str) -> str:
        return known(name, self.bindings, "action")

    def begin_frame(self) -> None:
        if self.changes:
            self.pressed, self.released, self.changes = set(), set(), []

    def take(self, gestures: Iterable[Gesture], time_s: float) -> None:
        """`time_s` is the newest sample's."""
        for gesture in gestures:
            self._ripen(gesture.time_s)
            if gesture.phase != "end":
                self.move(("gesture", gesture.name), True, gesture.time_s if gesture.phase == "start" else None)
            if gesture.phase != "start":
                self.move(("gesture", gesture.name), False)
        if self._waiting:
            self._ripen(time_s)

    def move(self, control: Control, down: bool, held_since_s: float | None = None) -> None:
        for name, controls in self._controls.items():
            if control not in controls:
                continue
            self._waiting.pop((name, control), None)
            if held_since_s is not None and self.bindings[name].hold_s:
                self._waiting[name, control] = held_since_s + self.bindings[name].hold_s
            else:
                self._move(name, control, down)

    def release(self, kinds: Collection[str]) -> None:
        """Let go of all that these kinds of control hold, toggles too."""
        self._waiting.clear()
        for name, down in self._down.items():
            down -= {control for control in down if control[0] in kinds}
            toggle = self.bindings[name].mode == "toggle"
            if name in self.held and (self._toggled_by[name][0] in kinds if toggle else not down):
                self._set(name, False)

    def _ripen(self, time_s: float) -> None:
        for key in [key for key, due_s in self._waiting.items() if due_s <= time_s]:
            del self._waiting[key]
            self._move(*key, True)

    def _move(self, name: str, control: Control, down: bool) -> None:
        fresh = down and control not in self._down[name]
        (self._down[name].add if down else self._down[name].discard)(control)
        if self.bindings[name].mode == "hold":
            self._set(name, bool(self._down[name]))
        elif fresh:
            self._toggled_by[name] = control
            self._set(name, name not in self.held)

    def _set(self, name: str, held: bool) -> None:
        if held != (name in self.held):
            self.held ^= {name}
            (self.pressed if held else self.released).add(name)
            self.changes.append((name, held))


def known(name: str, names: Collection[str], kind: str) -> str:
    if name not in names:
        raise GazeInputError(f"unknown {kind} {name!r}; use one of: {', '.join(names)}")
    return name


def _controls(binding: Binding, gestures: Collection[str]) -> set[Control]:
    return {
        *(("gesture", known(name, gestures, "gesture")) for name in binding.gestures),
        *(("key", KEYS[known(name.lower(), KEYS, "key")]) for name in binding.keys),
        *(("button", BUTTONS[known(name.lower(), BUTTONS, "mouse button")]) for name in binding.buttons),
    }
