"""Moving the aim and the view with eyes and head."""

from typing import Literal

from pygame import Vector2

from gazeinput.actions.aim import HEAD_GAIN, Aim
from gazeinput.actions.bindings import known
from gazeinput.actions.edges import push
from gazeinput.easing import eased_share
from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.window import Place

VIEW_EASE_S = 0.35
PARALLAX_EASE_S = 0.1
RESTING_S = 20.0
DEAD_ZONE = 0.25  # of the way from the screen's middle to its edge
FULL_HEAD_TURN_DEG = 25.0


def ease(now: Vector2, goal: Place, elapsed_s: float, time_constant_s: float) -> Vector2:
    """A step toward `goal` that covers 63% of the way in `time_constant_s`, at any frame rate."""
    return now.lerp((goal[0], goal[1]), eased_share(elapsed_s, time_constant_s))


class FineAim:
    """The aim jumps to where the player looks, and the mouse or the head does the last bit.

    With `by="head"`, it moves `head_gain` degrees for each that the head turns. Raises GazeInputError for another `by`.
    """

    def __init__(self, gaze: GazeInput, by: Literal["mouse", "head"] = "mouse", head_gain: float = HEAD_GAIN) -> None:
        self.position = Vector2()  # in pixels; a game may set it
        self._aim = Aim(gaze, head_gain if known(by, ("mouse", "head"), "way to aim") == "head" else 0.0)

    def update(self, mouse_motion: Place = (0, 0), may_jump: bool = True) -> Vector2:
        """Call once a frame, for the mouse with `pygame.mouse.get_rel()`. Gives the aim in pixels.

        Without `may_jump` it ignores the gaze, as suits a scope.
        """
        self._aim.position = complex(self.position[0], self.position[1])
        self._aim.may_jump = may_jump
        self.position = Vector2(self._aim.update((mouse_motion[0], mouse_motion[1])))
        return Vector2(self.position)


class ExtendedView:
    """The camera pans a little toward where the player looks and turns. `head_share` is from 0 to 1."""

    def __init__(self, gaze: GazeInput, head_share: float = 0.5) -> None:
        self.offset = Vector2()
        self._gaze = gaze
        self._head_share = head_share

    def update(self) -> Vector2:
        """From -1 to 1, right and down; back to 0 while gaze is off."""
        sample = self._gaze.sample
        goal = Vector2()
        if self._gaze.point and sample.point and sample.head:
            eyes = Vector2(push(2 * sample.point.x - 1, DEAD_ZONE), push(2 * sample.point.y - 1, DEAD_ZONE))
            turn = (sample.head.yaw_deg / FULL_HEAD_TURN_DEG, -sample.head.pitch_deg / FULL_HEAD_TURN_DEG)
            goal = eyes.lerp(Vector2(push(turn[0], DEAD_ZONE), push(turn[1], DEAD_ZONE)), self._head_share)
        self.offset = ease(self.offset, goal, self._gaze.elapsed_s, VIEW_EASE_S)
        return self.offset


class Parallax:
    """How far the head is from where it usually rests."""

    def __init__(self, gaze: GazeInput) -> None:
        self.offset_cm = Vector2()
        self._gaze = gaze
        self._resting: Vector2 | None = None

    def update(self) -> Vector2:
        """In cm, right and down. Move what lies behind the screen the same way, and more the further it is."""
        goal = Vector2()
        elapsed_s = self._gaze.elapsed_s
        if head := self._gaze.sample.head:
            place = Vector2(head.x_cm, -head.y_cm)
            self._resting = place if self._resting is None else ease(self._resting, place, elapsed_s, RESTING_S)
            goal = place - self._resting
        self.offset_cm = ease(self.offset_cm, goal, elapsed_s, PARALLAX_EASE_S)
        return self.offset_cm
