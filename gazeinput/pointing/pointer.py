"""Two eyes in, one steady point out."""

import math

from gazeinput.events import Gaze, Head, Point
from gazeinput.geometry import angles, axes_along, into
from gazeinput.observation import TrustedEyes
from gazeinput.pointing.filter import FixationFilter
from gazeinput.pointing.mapping import Calibration, landing_cm
from gazeinput.pointing.screen import Screen

DISPARITY_MEMORY_S = 0.7
SQUINT_FRAMES = 4  # for this long as a wink begins,
SQUINT_DEG = 4.0  # a step this small is the open eye narrowing, not looking
# The screen's plane is measured in degrees as seen from this far, wherever the head is, so leaning moves nothing.
CM_PER_DEG = math.radians(50.0)


class Pointer:
    def __init__(self, assumed: Screen, calibration: Calibration) -> None:
        self._assumed = assumed
        self.filter = FixationFilter()
        self.refine(calibration, at_once=True)

    def refine(self, calibration: Calibration, at_once: bool = False) -> None:
        """Go on with this calibration. The point slides over as after a small saccade, or starts anew `at_once`."""
        if at_once:
            self.reset()
        self.calibration = calibration
        self.screen = calibration.screen(self._assumed)

    def reset(self) -> None:
        """Forget the point."""
        self.filter.reset()
        self._offsets: list[complex] | None = None  # from each eye to their joint point
        self._time_s = 0.0
        self._alone_frames = 0

    def update(self, time_s: float, eyes: TrustedEyes) -> Point | None:
        """Eyes that cannot be trusted now are None. With neither, the point stays where it was."""
        left, right = weights = self.calibration.weights(eyes)
        seen = {
            side: complex(*landing_cm(self.calibration, side, eye.look)) / CM_PER_DEG
            for side, eye in enumerate(eyes)
            if eye and weights[side]
        }
        if len(seen) == 2:
            joint = (left * seen[0] + right * seen[1]) / (left + right)
            share = min(abs(time_s - self._time_s) / DISPARITY_MEMORY_S, 0.2) if self._offsets else 1
            self._offsets = [
                old + share * (joint - seen[side] - old) for side, old in enumerate(self._offsets or (0j, 0j))
            ]
            self._alone_frames = 0
            self.filter.update(time_s, joint)
        elif seen:  # one eye goes on from where both were, so a wink does not shift the point
            ((side, position),) = seen.items()
            if self._offsets and self.filter.position is not None:
                self._alone_frames += 1
                step = self.filter.position - position - self._offsets[side]
                if self._alone_frames <= SQUINT_FRAMES and abs(step) < SQUINT_DEG:
                    self._offsets[side] += step / self._alone_frames
            self.filter.update(time_s, position + (self._offsets[side] if self._offsets else 0))
        else:
            self.filter.hold()
        self._time_s = time_s
        place = self._place_cm()
        return None if place is None else Point(*(round(v, 4) for v in self.screen.fraction(place.real, place.imag)))

    def gaze(self, head: Head) -> Gaze | None:
        """The direction from between the eyes to the point."""
        if (place := self._place_cm()) is None:
            return None
        x, y, z = eyes = (head.x_cm, head.y_cm, head.z_cm * self.calibration.focal_scale)
        tilt = math.radians(self.calibration.tilt_deg)
        way = (place.real - x, place.imag * math.cos(tilt) - y, -place.imag * math.sin(tilt) - z)
        yaw, pitch = angles(into(axes_along(eyes), way))
        return Gaze(round(yaw, 2), round(pitch, 2))

    def _place_cm(self) -> complex | None:
        return None if self.filter.position is None else self.filter.position * CM_PER_DEG
