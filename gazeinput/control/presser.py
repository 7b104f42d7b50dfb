"""From actions that go on and off to keys and buttons that go down and up."""

import math
from collections.abc import Callable, Iterable, Mapping

from gazeinput.control.desktop import Outputs
from gazeinput.control.maps import Action

TAP_S = 0.08  # the shortest press: a game that polls at 30 fps sees it twice


class Presser:
    """A key that several actions hold stays down until the last lets go. `note` hears what may be down."""

    def __init__(self, actions: Mapping[str, Action], outputs: Outputs, note: Callable[[list[str]], None]) -> None:
        self._actions = actions
        self._outputs = outputs
        self._note = note
        self._began_s: dict[str, float] = {}  # of each action that presses
        self._ends_s: dict[str, float] = {}
        self._down: list[str] = []

    @property
    def due_s(self) -> float:
        """When `update` has something to let go of."""
        return min(self._ends_s.values(), default=math.inf)

    def update(self, changes: Iterable[tuple[str, bool]], now_s: float) -> None:
        for name, held in changes:
            if held:
                self._began_s[name] = now_s
                self._ends_s[name] = now_s + TAP_S if self._actions[name].mode == "tap" else math.inf
            elif name in self._ends_s:
                self._ends_s[name] = self._began_s[name] + TAP_S
        self._ends_s = {name: end_s for name, end_s in self._ends_s.items() if end_s > now_s}
        self._press(list(dict.fromkeys(output for name in self._ends_s for output in self._actions[name].outputs)))

    def release_all(self) -> None:
        self._ends_s = {}
        self._press([])

    def _press(self, wanted: list[str]) -> None:
        if wanted == self._down:
            return
        self._note(self._down + wanted)
        for output in reversed(self._down):
            if output not in wanted:
                self._outputs.set_down(output, False)
        for output in wanted:
            if output not in self._down:
                self._outputs.set_down(output, True)
        self._down = wanted
        self._note(wanted)
