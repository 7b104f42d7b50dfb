"""The two ways in which gaze moves the mouse: to a place, and as a turn of the view."""

import math
from dataclasses import dataclass, field

from gazeinput.actions.aim import Aim
from gazeinput.actions.edges import attended_point, push
from gazeinput.actions.selection import Dwell
from gazeinput.actions.targets import Box
from gazeinput.actions.view import USUAL_ACCURACY, Pair
from gazeinput.control.desktop import Outputs
from gazeinput.control.maps import Pointer
from gazeinput.events import Accuracy, Monitor, Sample

MOUSE_WINS_S = 1.5  # after the real mouse has last moved
MOUSE_CHECK_S = 0.25  # while we move nothing
OWN_MOVE_PX = 2  # a scaled desktop rounds the position that we set
DWELL_DEG = 0.7  # the pointer rests while it stays this near


@dataclass
class DesktopView:
    """A GazeView in desktop pixels."""

    sample: Sample = field(default_factory=Sample)
    point: Pair | None = None
    elapsed_s: float = 0.0
    error_px: float = 1.0
    px_per_deg: float = 1.0

    def see(self, sample: Sample, monitor: Monitor, accuracy: Accuracy | None) -> None:
        accuracy = accuracy or USUAL_ACCURACY
        point = attended_point(sample)
        self.sample = sample
        self.point = monitor.pixel(point) if point else None
        self.error_px = accuracy.error_share * math.hypot(monitor.width_px, monitor.height_px)
        self.px_per_deg = self.error_px / accuracy.error_deg


class AimedPointer:
    """It jumps with the gaze and is refined by the head. The real mouse takes over whenever it moves."""

    def __init__(self, settings: Pointer, outputs: Outputs, view: DesktopView) -> None:
        self._outputs = outputs
        self._view = view
        self._aim = Aim(view, settings.head_gain)
        self._resting = DesktopView()  # the pointer, as a gaze that can dwell
        self._dwell = Dwell(self._resting, settings.dwell_s)
        self._put = outputs.position
        self._aim.position = complex(*self._put)
        self._spot: Box | None = None  # where it rests, since we moved it there
        self._checked_s = self._mouse_moved_s = -math.inf

    def update(self, monitor: Monitor, is_clicking: bool, now_s: float) -> None:
        """During a click it does not jump, so that the click lands and a drag is by the head."""
        self._aim.may_jump = not is_clicking and now_s - self._mouse_moved_s > MOUSE_WINS_S
        x, y = self._aim.update()
        x = min(max(x, monitor.x_px), monitor.x_px + monitor.width_px - 1)
        y = min(max(y, monitor.y_px), monitor.y_px + monitor.height_px - 1)
        self._aim.position = complex(x, y)
        wanted = (round(x), round(y))
        if wanted != self._put or now_s - self._checked_s > MOUSE_CHECK_S:
            self._check_mouse(now_s)
        if now_s - self._mouse_moved_s <= MOUSE_WINS_S:
            self._aim.position = complex(*self._put)
        elif wanted != self._put and self._view.point:
            self._outputs.position = self._put = wanted
            if not self._spot or self._spot.distance(wanted) > DWELL_DEG * self._view.px_per_deg:
                self._spot = Box(*wanted, 0, 0)

    def has_dwelt(self) -> bool:
        """True once, when it has rested where gaze put it. Call it after each `update`."""
        resting = self._resting
        view = self._view
        resting.sample = view.sample
        resting.elapsed_s = view.elapsed_s
        resting.point = self._put if view.point else None
        resting.error_px = DWELL_DEG * view.px_per_deg
        return self._dwell.update([self._spot] if self._spot else []) is not None

    def _check_mouse(self, now_s: float) -> None:
        self._checked_s = now_s
        if math.dist(actual := self._outputs.position, self._put) > OWN_MOVE_PX:
            self._put = actual
            self._mouse_moved_s = now_s
            self._spot = None


class MouseLook:
    """A look toward an edge turns the view, the faster the further out it is."""

    def __init__(self, settings: Pointer, outputs: Outputs) -> None:
        self.is_turning = False
        self._settings = settings
        self._outputs = outputs
        self._unsent_px = 0j

    def update(self, view: DesktopView) -> None:
        point = view.sample.point if view.point else None
        dead_zone = self._settings.dead_zone
        turn = complex(push(2 * point.x - 1, dead_zone), push(2 * point.y - 1, dead_zone)) if point else 0j
        self.is_turning = bool(turn)
        self._unsent_px += turn * self._settings.look_px_per_s * view.elapsed_s
        if step := complex(int(self._unsent_px.real), int(self._unsent_px.imag)):
            self._outputs.move_by(int(step.real), int(step.imag))
            self._unsent_px -= step
