"""Moving the aim and the view with eyes and head."""

import math

from pygame import Vector2

from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.window import Place

VIEW_EASE_S, PARALLAX_EASE_S, RESTING_S = 0.35, 0.1, 20.0
DEAD_ZONE = 0.25  # of the way from the screen's middle to its edge
FULL_HEAD_TURN_DEG = 25.0


def ease(now: Vector2, goal: Place, elapsed_s: float, time_constant_s: float) -> Vector2:
    """A step toward `goal` that covers 63% of the way in `time_constant_s`, at any frame rate."""
    return now.lerp((goal[0], goal[1]), 1 - math.exp(-elapsed_s / time_constant_s))


class FineAim:
    """The aim jumps to where the player looks, and the mouse does the last bit."""

    def __init__(self, gaze: GazeInput) -> None:
        self.position = Vector2()
        self._gaze = gaze
        self._landed: Vector2 | None = None

    def update(self, mouse_motion: Place) -> Vector2:
        """Call once a frame with `pygame.mouse.get_rel()`. Returns the aim, in the game's pixels."""
        point, error_px = self._gaze.point, self._gaze.error_px
        self.position += Vector2(mouse_motion[0], mouse_motion[1])
        if point:
            looked_elsewhere = self._landed is None or self._landed.distance_to(point) > error_px
            if looked_elsewhere and self.position.distance_to(point) > error_px:
                self.position, self._landed = Vector2(point), Vector2(point)
        return Vector2(self.position)


class ExtendedView:
    """The camera pans a little toward where the player looks and turns."""

    def __init__(self, gaze: GazeInput, head_share: float = 0.5) -> None:
        self.offset = Vector2()
        self._gaze, self._head_share = gaze, head_share

    def update(self) -> Vector2:
        """From -1 to 1, right and down; back to 0 while gaze is off."""
        sample, goal = self._gaze.sample, Vector2()
        if self._gaze.point and sample.point and sample.head:
            eyes = Vector2(_beyond_dead_zone(2 * sample.point.x - 1), _beyond_dead_zone(2 * sample.point.y - 1))
            turn = (sample.head.yaw_deg / FULL_HEAD_TURN_DEG, -sample.head.pitch_deg / FULL_HEAD_TURN_DEG)
            goal = eyes.lerp(Vector2(*map(_beyond_dead_zone, turn)), self._head_share)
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
        goal, elapsed_s = Vector2(), self._gaze.elapsed_s
        if head := self._gaze.sample.head:
            place = Vector2(head.x_cm, -head.y_cm)
            self._resting = place if self._resting is None else ease(self._resting, place, elapsed_s, RESTING_S)
            goal = place - self._resting
        self.offset_cm = ease(self.offset_cm, goal, elapsed_s, PARALLAX_EASE_S)
        return self.offset_cm


def _beyond_dead_zone(value: float) -> float:
    return math.copysign(min(max(abs(value) - DEAD_ZONE, 0) / (1 - DEAD_ZONE), 1), value)
