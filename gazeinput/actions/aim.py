"""An aim that jumps to where the player looks, and is then moved by the head or the mouse."""

from gazeinput.actions.view import GazeView, Pair
from gazeinput.easing import eased_share
from gazeinput.events import EYE_GESTURES, Sample

HEAD_GAIN = 0.5  # with more, the head's measured shake shows, and small corrections are lost in its sway
LANDING_S = 0.2  # after a jump the aim goes on with the point, which is still settling, and ignores the head
SMOOTHING_S = 0.05
SLACK_DEG = 0.2  # the head's measured angle shakes by less, so a change of direction this small moves nothing
SWAY_DEG_PER_S = 2.0  # a head at rest drifts slower
MEANT_DEG_PER_S = 6.0  # from this speed on, a turn has the full gain
SPEED_MEMORY_S = 0.1
# A turn of the head shifts the point too. So for this long after one, that much more of a shift is no new look.
TURN_LINGERS_S = 0.4
TURN_ERRORS = 2.5
CLOSING = 0.6  # an eye under this openness is on its way to a blink or wink, which tugs at the measured pose


class HeadSteering:
    """How far the player means to move the aim by turning the head, in degrees. Sway and noise give nothing."""

    def __init__(self) -> None:
        self._time_s: float | None = None
        self._smooth = self._followed = self._velocity = 0j  # right and down

    @property
    def is_turning(self) -> bool:
        return abs(self._velocity) > SWAY_DEG_PER_S

    def update(self, sample: Sample) -> complex:
        """Since the last call. A sample counts once, however often it is given."""
        if not (sample.active and (head := sample.head)):
            self._time_s = None
            return 0j
        pose = complex(head.yaw_deg, -head.pitch_deg)
        step_s = -1.0 if self._time_s is None else sample.time_s - self._time_s
        self._time_s = sample.time_s
        if step_s < 0:
            self._smooth = self._followed = pose
            self._velocity = 0j
        if step_s <= 0:
            return 0j
        change = (pose - self._smooth) * eased_share(step_s, SMOOTHING_S)
        self._smooth += change
        self._velocity += (change / step_s - self._velocity) * eased_share(step_s, SPEED_MEMORY_S)
        gap = self._smooth - self._followed
        moved = gap * max(1 - SLACK_DEG / abs(gap), 0) if gap else 0j
        self._followed += moved
        meant = (abs(self._velocity) - SWAY_DEG_PER_S) / (MEANT_DEG_PER_S - SWAY_DEG_PER_S)
        eye_is_held = not set(sample.held).isdisjoint(EYE_GESTURES)
        closing = not eye_is_held and any(level is not None and level < CLOSING for level in sample.openness)
        return 0j if closing else moved * min(max(meant, 0), 1)


class Aim:
    """In the view's pixels. `head_gain` is the degrees that it moves for each of the head's; 0 leaves the head out."""

    def __init__(self, gaze: GazeView, head_gain: float = 0.0) -> None:
        self.position = 0j  # x and y
        self.head_gain = head_gain
        self.may_jump = True
        self._gaze = gaze
        self._steering = HeadSteering()
        self._landed: complex | None = None  # the point, at the end of the last jump
        self._landing_s = 0.0  # still to go
        self._turn_s = 0.0  # the same

    def update(self, motion_px: Pair = (0, 0)) -> Pair:
        gaze = self._gaze
        turned_deg = self._steering.update(gaze.sample) if self.head_gain else 0j
        self.position += complex(*motion_px)
        if gaze.point is None:
            self._landing_s = 0.0
        elif self._jumps_to(point := complex(*gaze.point)):
            self.position = self._landed = point
        else:
            self.position += turned_deg * self.head_gain * gaze.px_per_deg
        return self.position.real, self.position.imag

    def _jumps_to(self, point: complex) -> bool:
        if not self.may_jump:  # a look that began meanwhile is no new one afterwards
            self._landed = point
            self._landing_s = 0.0
            return False
        error_px = self._gaze.error_px
        self._landing_s -= self._gaze.elapsed_s
        self._turn_s = TURN_LINGERS_S if self._steering.is_turning else self._turn_s - self._gaze.elapsed_s
        if self._turn_s > 0 and self._landed is not None:
            error_px *= TURN_ERRORS
            self._landed += (point - self._landed) * eased_share(self._gaze.elapsed_s, TURN_LINGERS_S / 2)
        looked_elsewhere = self._landed is None or abs(point - self._landed) > error_px
        if looked_elsewhere and abs(point - self.position) > error_px:
            self._landing_s = LANDING_S if self.head_gain else 0.0
            return True
        return self._landing_s > 0
