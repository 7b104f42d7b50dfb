"""The part of `GazeInput` that a game asks about its actions."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping

import pygame

from gazeinput.actions.bindings import Binding
from gazeinput.actions.gestures import STALE_S
from gazeinput.actions.state import Actions
from gazeinput.pygame.devices import Devices, controls_of

MAX_UNTAKEN = 64


class ActionMap:
    """Every method that takes an action's name raises GazeInputError if it is not bound."""

    def __init__(self, bindings: Mapping[str, Binding], gestures: Collection[str]) -> None:
        self._actions = Actions(gestures)
        self._devices = Devices()
        self._changes: list[tuple[str, bool]] = []  # this frame's
        self._untaken: deque[tuple[float, str, bool]] = deque(maxlen=MAX_UNTAKEN)  # when, which, and whether pressed
        self._game_s = 0.0
        for name, binding in bindings.items():
            self.bind(name, binding)

    def held(self, action: str) -> bool:
        """Whether it is on now."""
        return self._actions.check(action) in self._actions.held

    def pressed(self, action: str) -> bool:
        """Whether it began on this frame."""
        return (self._actions.check(action), True) in self._changes

    def released(self, action: str) -> bool:
        """Whether it ended on this frame."""
        return (self._actions.check(action), False) in self._changes

    def take_press(self, action: str) -> bool:
        """True once for each press, for a fixed timestep that runs never or often in a frame. A press waits 0.5 s."""
        return self._take(action, True)

    def take_release(self, action: str) -> bool:
        """As `take_press`, for each time that it ended."""
        return self._take(action, False)

    @property
    def bindings(self) -> dict[str, Binding]:
        """A copy of the action map."""
        return self._actions.bindings

    def bind(self, action: str, binding: Binding) -> None:
        """Add an action, or rebind and release one. Raises GazeInputError for a misspelt name, and changes nothing."""
        binding = binding.with_changes()
        self._actions.bind(action, binding, controls_of(binding))
        self._devices.watch(self._actions.controls)

    def disable(self, action: str) -> None:
        """Release it, and ignore its controls until `enable`."""
        self._actions.enable(action, False)

    def enable(self, action: str) -> None:
        """A control that is down already counts only once it is pressed anew."""
        self._actions.enable(action, True)

    def _end_frame(self, events: Iterable[pygame.event.Event] | None, focused: bool, elapsed_s: float) -> None:
        """After the gestures: take in keys and buttons. `events` is None while there is no window."""
        moves = [] if events is None else self._devices.changes(events)
        if not focused:
            self._actions.release_all()
        for control, down in moves if focused else ():
            self._actions.move(control, down)
        self._game_s += elapsed_s
        self._changes = self._actions.take_changes()
        if self._changes:
            self._untaken.extend((self._game_s, *change) for change in self._changes)

    def _take(self, action: str, pressed: bool) -> bool:
        wanted = (self._actions.check(action), pressed)
        for entry in self._untaken:
            if entry[1:] == wanted and self._game_s - entry[0] < STALE_S:
                self._untaken.remove(entry)
                return True
        return False
