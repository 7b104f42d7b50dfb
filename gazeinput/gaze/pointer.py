"""Two eyes in, one steady point out."""

import math

import numpy as np

from gazeinput.events import Gaze, Head, Point
from gazeinput.gaze.drift import Drift
from gazeinput.gaze.filter import FixationFilter
from gazeinput.gaze.mapping import Calibration, landing_cm
from gazeinput.gaze.screen import Screen
from gazeinput.gaze.solver import eye_weight
from gazeinput.geometry import angles, frame_along
from gazeinput.observation import TrustedEyes

DISPARITY_MEMORY_S = 0.7
SQUINT_FRAMES, SQUINT_DEG = 4, 4.0  # as a wink begins, a step this small is the open eye narrowing, not looking
# The screen's plane is measured in degrees as seen from this far, wherever the head is, so leaning moves nothing.
CM_PER_DEG = math.radians(50.0)


class Pointer:
    def __init__(self, assumed: Screen, calibration: Calibration) -> None:
        self.calibration, self.screen = calibration, calibration.screen(assumed)
        self.filter, self._drift = FixationFilter(), Drift()
        self.reset()

    def reset(self) -> None:
        """Forget the point, but not the drift."""
        self.filter.reset()
        self._offsets: list[complex] | None = None  # from each eye to their joint point
        self._time_s, self._alone_frames = 0.0, 0

    def update(self, time_s: float, eyes: TrustedEyes) -> Point | None:
        """Eyes that cannot be trusted now are None. With neither, the point stays where it was."""
        seen = {
            side: complex(*landing_cm(self.calibration, side, eye.look)) / CM_PER_DEG
            for side, eye in enumerate(eyes)
            if eye
        }
        if len(seen) == 2:
            left, right = map(eye_weight, eyes)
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
        eyes = np.array([head.x_cm, head.y_cm, head.z_cm * self.calibration.focal_scale])
        yaw, pitch = angles(((place.real, place.imag, 0) - eyes) @ frame_along(eyes))
        return Gaze(round(yaw, 2), round(pitch, 2))

    def hint(self, looked_at: Point, certain: bool = False) -> bool:
        """The player is probably, or certainly, looking there now. False if there is no point to correct."""
        if self.filter.position is None:
            return False
        miss = complex(*self.screen.place_cm(looked_at.x, looked_at.y)) / CM_PER_DEG - self.filter.position
        (self._drift.recentre if certain else self._drift.hint)(miss)
        return True

    def _place_cm(self) -> complex | None:
        return None if self.filter.position is None else (self.filter.position + self._drift.offset) * CM_PER_DEG
