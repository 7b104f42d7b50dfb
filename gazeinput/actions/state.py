"""Which actions are held, given the controls that go down and up."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field

from gazeinput.actions.bindings import Binding, known
from gazeinput.events import Gesture

GESTURE = "gesture"
Control = tuple[str, Hashable]  # a kind, such as GESTURE or "key", and which one


@dataclass
class _Action:
    binding: Binding
    controls: frozenset[Control]
    enabled: bool = True
    down: set[Control] = field(default_factory=set)
    toggled_by: str = ""  # the kind of control


class Actions:
    """`gestures` are the names that a binding may use."""

    def __init__(self, gestures: Collection[str]) -> None:
        self.held: set[str] = set()
        self._changes: list[tuple[str, bool]] = []
        self._gestures = gestures
        self._actions: dict[str, _Action] = {}
        self._waiting: dict[tuple[str, Control], float] = {}  # when each gesture will have been held long enough

    @property
    def bindings(self) -> dict[str, Binding]:
        return {name: action.binding for name, action in self._actions.items()}

    @property
    def controls(self) -> set[Control]:
        return {control for action in self._actions.values() for control in action.controls}

    def check(self, name: str) -> str:
        """Raises GazeInputError for an action that is not bound."""
        return known(name, self._actions, "action")

    def bind(self, name: str, binding: Binding, devices: Iterable[Control] = ()) -> None:
        """`devices` are its keys and buttons, in the engine's terms. Raises GazeInputError for a misspelt gesture."""
        gestures = [(GESTURE, known(gesture, self._gestures, "gesture")) for gesture in binding.gestures]
        enabled = name not in self._actions or self._actions[name].enabled
        self._actions[name] = _Action(binding, frozenset((*gestures, *devices)), enabled)
        self._let_go(name)

    def enable(self, name: str, enabled: bool) -> None:
        """Disabling releases it. A control that is down when it comes back counts only once it is pressed anew."""
        self._actions[self.check(name)].enabled = enabled
        if not enabled:
            self._let_go(name)

    def take_changes(self) -> list[tuple[str, bool]]:
        """Since the last call, in order: the action, and whether it is now held."""
        changes = self._changes
        self._changes = []
        return changes

    def take(self, gestures: Iterable[Gesture], time_s: float) -> None:
        """`time_s` is the newest sample's."""
        for gesture in gestures:
            self._start_due(gesture.time_s)
            if gesture.phase != "end":
                self.move((GESTURE, gesture.name), True, gesture.time_s if gesture.phase == "start" else None)
            if gesture.phase != "start":
                self.move((GESTURE, gesture.name), False)
        if self._waiting:
            self._start_due(time_s)

    def move(self, control: Control, down: bool, held_since_s: float | None = None) -> None:
        for name, action in self._actions.items():
            if not action.enabled or control not in action.controls:
                continue
            self._waiting.pop((name, control), None)
            if held_since_s is not None and action.binding.hold_s:
                self._waiting[name, control] = held_since_s + action.binding.hold_s
            else:
                self._move(name, control, down)

    def release_gestures(self) -> None:
        """Let go of all that gestures hold or have toggled."""
        self._waiting.clear()
        for name, action in self._actions.items():
            if action.down:
                action.down = {control for control in action.down if control[0] != GESTURE}
            if action.toggled_by == GESTURE if action.binding.mode == "toggle" else not action.down:
                self._set(name, False)

    def release_all(self) -> None:
        for name in self._actions:
            self._let_go(name)

    def _let_go(self, name: str) -> None:
        self._waiting = {key: due_s for key, due_s in self._waiting.items() if key[0] != name}
        self._actions[name].down.clear()
        self._set(name, False)

    def _start_due(self, time_s: float) -> None:
        for key in [key for key, due_s in self._waiting.items() if due_s <= time_s]:
            del self._waiting[key]
            self._move(*key, True)

    def _move(self, name: str, control: Control, down: bool) -> None:
        action = self._actions[name]
        fresh = down and control not in action.down
        (action.down.add if down else action.down.discard)(control)
        if action.binding.mode == "hold":
            self._set(name, bool(action.down))
        elif fresh:
            action.toggled_by = control[0]
            self._set(name, name not in self.held)

    def _set(self, name: str, held: bool) -> None:
        if held != (name in self.held):
            self.held ^= {name}
            self._changes.append((name, held))
