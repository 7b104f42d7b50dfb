"""The system's keyboard and mouse, through pynput."""

# ruff: noqa: PLC0415 - pynput connects to the display as it is imported, and the rest exists on one system each

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from gazeinput.control.maps import NAMED_KEYS
from gazeinput.errors import GazeInputError

SCROLLS = {"scroll_up": 1, "scroll_down": -1}
WINDOWS_RELATIVE_MOVE = 0x0001  # MOUSEEVENTF_MOVE
WAYLAND = (
    "Wayland does not let a program press keys for another. Log in with an X11 session. Or, for a game that runs "
    "in XWayland, as those of Steam and Wine do, start this with XDG_SESSION_TYPE=x11"
)
MACOS = (
    "macOS does not yet let this program press keys. Allow your terminal under System Settings, Privacy & Security, "
    "in both Accessibility and Input Monitoring, and start it again"
)


class Outputs(Protocol):
    position: tuple[int, int]  # of the pointer, in desktop pixels

    def set_down(self, output: str, down: bool) -> None: ...

    def move_by(self, right_px: int, down_px: int) -> None: ...


class Desktop:
    """Outputs. Raises GazeInputError, with what to do, where the system forbids it."""

    def __init__(self) -> None:
        if sys.platform == "linux" and os.environ.get("XDG_SESSION_TYPE") == "wayland":
            raise GazeInputError(WAYLAND)
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise GazeInputError("there is no X display to press keys on")
        if sys.platform == "darwin" and not _macos_allows():
            raise GazeInputError(MACOS)
        try:
            from pynput import keyboard, mouse
        except ImportError as error:
            missing = 'this needs pynput: pip install ".[control]" in the checkout'
            raise GazeInputError(missing if error.name == "pynput" else str(error).splitlines()[0]) from None
        self._keys = keyboard
        self._buttons = mouse.Button
        self._keyboard = keyboard.Controller()
        self._mouse = mouse.Controller()
        self.move_by = _relative_mover(self._mouse)

    @property
    def position(self) -> tuple[int, int]:
        x, y = self._mouse.position
        return round(x), round(y)

    @position.setter
    def position(self, pixel: tuple[int, int]) -> None:
        self._mouse.position = pixel

    def set_down(self, output: str, down: bool) -> None:
        if output in SCROLLS:
            if down:
                self._mouse.scroll(0, SCROLLS[output])
        elif output.startswith("mouse_"):
            (self._mouse.press if down else self._mouse.release)(self._buttons[output.removeprefix("mouse_")])
        else:
            self._keyboard.touch(self._key(output), down)

    def listen_for(self, keys: Sequence[str], on_press: Callable[[], None]) -> None:
        """Calls it from another thread, whichever window has the focus."""
        combination = "+".join(f"<{key}>" if key in NAMED_KEYS else key for key in keys)
        hotkey = self._keys.HotKey(self._keys.HotKey.parse(combination), on_press)
        listener: Any = self._keys.Listener(
            on_press=lambda key: hotkey.press(listener.canonical(key)),
            on_release=lambda key: hotkey.release(listener.canonical(key)),
        )
        listener.start()
        listener.wait()

    def _key(self, name: str) -> Any:
        if name in NAMED_KEYS:
            return self._keys.Key[name]
        # Under X, pynput sends a character as an event that games ignore, but a key code as a real press.
        return self._keys.KeyCode.from_vk(ord(name)) if sys.platform == "linux" else self._keys.KeyCode.from_char(name)


def _relative_mover(mouse: Any) -> Callable[[int, int], None]:
    """pynput's own relative move is a warp, which a game that has grabbed the mouse reads as a huge jump."""
    if sys.platform == "win32":
        import ctypes

        return lambda x, y: ctypes.windll.user32.mouse_event(WINDOWS_RELATIVE_MOVE, x, y, 0, 0)
    if sys.platform == "darwin":
        return lambda x, y: _macos_move(mouse.position, x, y)
    from Xlib import X, display
    from Xlib.ext import xtest

    connection = display.Display()

    def move(x: int, y: int) -> None:
        xtest.fake_input(connection, X.MotionNotify, detail=True, x=x, y=y)
        connection.flush()

    return move


def _macos_allows() -> bool:
    import HIServices

    return bool(HIServices.AXIsProcessTrusted())


def _macos_move(position: tuple[float, float], x: int, y: int) -> None:
    import Quartz

    event = Quartz.CGEventCreateMouseEvent(None, Quartz.kCGEventMouseMoved, (position[0] + x, position[1] + y), 0)
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaX, x)
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaY, y)
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
