"""Where the things are that games offer as targets."""

import math
from typing import Any, NamedTuple

from gazeinput.actions.view import Pair
from gazeinput.errors import GazeInputError

SAME_SHARE = 0.5  # of its size: a rect that is made anew within this of an old one is that one


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> Pair:
        return self.left + self.width / 2, self.top + self.height / 2

    def distance(self, point: Pair) -> float:
        """0 inside."""
        across = max(self.left - point[0], 0, point[0] - self.left - self.width)
        down = max(self.top - point[1], 0, point[1] - self.top - self.height)
        return math.hypot(across, down)


def box_of(target: Any) -> Box | None:
    """None for a widget that is hidden."""
    if hasattr(target, "get_menu"):  # pygame-menu, whose own rects are relative to the menu
        if not target.is_visible():
            return None
        target = target.get_rect(to_real_position=True)
    rect = getattr(target, "rect", target)
    try:
        parts = tuple(rect() if callable(rect) else rect)  # a Pygame Zero actor gives its rect's numbers too
        return Box(*map(float, (*parts[0], *parts[1]) if len(parts) == 2 else parts))
    except (TypeError, ValueError):
        raise GazeInputError(f"a target needs a rect, and {type(target).__name__} has none") from None


def is_same(old: Any, old_box: Box, new: Any, new_box: Box) -> bool:
    """Whether `new` is what the game made in place of `old`: its equal, or a bare rect that has moved a little."""
    if type(old) is not type(new):
        return False
    is_bare = hasattr(new, "__getitem__") and not hasattr(new, "rect")
    near = math.dist(old_box.centre, new_box.centre) <= SAME_SHARE * min(new_box.width, new_box.height)
    return near and (is_bare or old == new)
