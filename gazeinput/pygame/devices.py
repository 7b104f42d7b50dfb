"""Keyboard, mouse and gamepads: as controls for actions, and as a stand-in for the eyes."""

from collections.abc import Collection, Iterable

import pygame

from gazeinput.actions.bindings import Binding, known
from gazeinput.actions.state import Control
from gazeinput.bus.commands import StandIn
from gazeinput.pygame.gamepads import Gamepads, pad_control
from gazeinput.pygame.window import ScreenRect

KEYS = {name[2:].lower(): code for name, code in vars(pygame.constants).items() if name.startswith("K_")}
BUTTONS = {"left": 1, "middle": 2, "right": 3}
# The events that show a tap: the kind of control, and the attribute that says which.
PRESSES = {
    pygame.KEYDOWN: ("key", "key"),
    pygame.MOUSEBUTTONDOWN: ("button", "button"),
    pygame.CONTROLLERBUTTONDOWN: ("pad", "button"),
    pygame.JOYBUTTONDOWN: ("joystick", "button"),
}
STAND_IN_KEYS = {
    "left_shut": pygame.K_q,
    "right_shut": pygame.K_e,
    "mouth_open": pygame.K_m,
    "smile": pygame.K_n,
    "brows_raised": pygame.K_b,
    "turned": pygame.K_t,
}
STAND_IN_HELP = "The mouse is your gaze.  Q or E: wink.  Both: shut eyes.  M: open mouth.  T: turn away."


def controls_of(binding: Binding) -> list[Control]:
    """Its keys and buttons. Raises GazeInputError for a misspelt one."""
    return [
        *(("key", KEYS[known(name.lower(), KEYS, "key")]) for name in binding.keys),
        *(("button", BUTTONS[known(name.lower(), BUTTONS, "mouse button")]) for name in binding.buttons),
        *map(pad_control, binding.pad_buttons),
    ]


class Devices:
    def __init__(self) -> None:
        self._keys: list[int] = []
        self._gamepads = Gamepads()
        self._down: set[Control] = set()

    def watch(self, controls: Collection[Control]) -> None:
        self._keys = [code for kind, code in controls if kind == "key" and isinstance(code, int)]
        self._gamepads.watch(controls)

    def changes(self, events: Iterable[pygame.event.Event]) -> list[tuple[Control, bool]]:
        """Controls that went down or up. Only the events show a tap that is over within one frame."""
        now = self._gamepads.down() if self._gamepads.is_wanted else set()
        if self._keys:
            keys = pygame.key.get_pressed()
            now.update([("key", key) for key in self._keys if keys[key]])
        if True in (buttons := pygame.mouse.get_pressed()):
            now.update(("button", number) for number, down in enumerate(buttons, 1) if down)
        changes: list[tuple[Control, bool]] = []
        for event in events:
            if event.type in PRESSES:
                kind, attribute = PRESSES[event.type]
                if (tapped := (kind, getattr(event, attribute))) not in now and tapped not in self._down:
                    changes += (tapped, True), (tapped, False)
        if now != self._down:
            changes += [(control, control in now) for control in self._down ^ now]
            self._down = now
        return changes


def stand_in(surface: ScreenRect) -> StandIn:
    keys = pygame.key.get_pressed()
    x, y = (min(max(value, -1.0), 2.0) for value in surface.to_fraction(*pygame.mouse.get_pos()))
    return StandIn(x, y, **{name: keys[key] for name, key in STAND_IN_KEYS.items()})
