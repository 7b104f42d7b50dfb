"""The buttons of every gamepad. None is opened unless a binding names a button."""

from collections.abc import Collection

import pygame
from pygame._sdl2 import controller

from gazeinput.actions.bindings import known
from gazeinput.actions.state import Control

PREFIX = "CONTROLLER_BUTTON_"
NAMES: dict[str, Control] = {
    name.removeprefix(PREFIX).lower(): ("pad", code)
    for name, code in vars(pygame.constants).items()
    if name.startswith(PREFIX) and not name.endswith(("INVALID", "MAX"))
} | {
    "lefttrigger": ("trigger", pygame.CONTROLLER_AXIS_TRIGGERLEFT),
    "righttrigger": ("trigger", pygame.CONTROLLER_AXIS_TRIGGERRIGHT),
}
PULLED = 2**14  # half of a trigger's way


def pad_control(button: str | int) -> Control:
    """Raises GazeInputError for a misspelt name."""
    return ("joystick", button) if isinstance(button, int) else NAMES[known(button.lower(), NAMES, "gamepad button")]


class Gamepads:
    def __init__(self) -> None:
        self.is_wanted = False
        self._wanted: list[tuple[str, int]] = []
        self._joysticks: list[pygame.joystick.JoystickType] = []
        self._pads: list[controller.Controller] = []

    def watch(self, controls: Collection[Control]) -> None:
        kinds = ("pad", "trigger", "joystick")
        self._wanted = [(kind, code) for kind, code in controls if kind in kinds and isinstance(code, int)]
        self.is_wanted = bool(self._wanted)

    def down(self) -> set[Control]:
        try:
            if not (count := pygame.joystick.get_count()):
                return set()
            if count != len(self._joysticks) or not all(pad.attached() for pad in self._pads):
                self._open()
            return {control for control in self._wanted if self._is_down(*control)}
        except pygame.error:  # the game has not started pygame's joysticks yet, or has started them anew
            self._open()
            return set()

    def _open(self) -> None:
        pygame.joystick.init()
        controller.init()
        indexes = range(pygame.joystick.get_count())
        self._joysticks = [pygame.joystick.Joystick(index) for index in indexes]
        self._pads = [controller.Controller(index) for index in indexes if controller.is_controller(index)]

    def _is_down(self, kind: str, code: int) -> bool:
        if kind == "joystick":
            return any(0 <= code < stick.get_numbuttons() and stick.get_button(code) for stick in self._joysticks)
        return any(pad.get_button(code) if kind == "pad" else pad.get_axis(code) > PULLED for pad in self._pads)
