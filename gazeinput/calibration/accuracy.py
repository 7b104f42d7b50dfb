"""The error to expect of a calibration: what is still unknown of it, and the noise of any one look."""

import math

import numpy as np

from gazeinput.calibration.belief import NUDGE, POPULATION, Belief, calibration_of
from gazeinput.events import Accuracy
from gazeinput.geometry import angles, frame_along
from gazeinput.pointing.mapping import Calibration, landing_cm
from gazeinput.pointing.screen import Setup

PLACES = [(x, y) for x in (0.15, 0.5, 0.85) for y in (0.15, 0.5, 0.85)]
HEAD_FOLLOWS = 0.3  # the share of a look that a usual head makes
MEAN_PER_SPREAD = math.sqrt(math.pi / 2)  # the mean length of a miss with this standard deviation on each axis
USUAL_DISTANCE_CM = 50.0


def expected_accuracy(calibration: Calibration, setup: Setup) -> Accuracy:
    """For a player who sits as far away as when they calibrated."""
    belief = Belief.of(calibration, setup)
    screen = calibration.screen(setup.screen)
    distance_cm = calibration.distance_cm or USUAL_DISTANCE_CM
    eye = np.array([0, 0, distance_cm])
    gaze_deg = np.array([angles(((*screen.place_cm(x, y), 0) - eye) @ frame_along(eye)) for x, y in PLACES]).T
    (yaw_deg, pitch_deg) = gaze_deg
    zero = np.zeros(len(PLACES))
    head_yaw_deg, head_pitch_deg = HEAD_FOLLOWS * gaze_deg
    looks = (yaw_deg, pitch_deg, head_yaw_deg, head_pitch_deg, zero, zero, zero, zero + distance_cm)  # as Looks
    nudged = calibration_of(belief.nudged(belief.axes())[..., None])
    left, right = (np.array(nudged.screen(setup.screen).fraction(*landing_cm(nudged, side, looks))) for side in (0, 1))
    cm_per_deg = math.radians(distance_cm * calibration.focal_scale)
    noise_cm = (calibration.noise_deg or POPULATION.noise_deg) * cm_per_deg

    def error_cm(points: np.ndarray) -> float:
        slopes_cm = (points[:, 1:] - points[:, :1]) / NUDGE * np.reshape(screen[:2], (2, 1, 1))
        return MEAN_PER_SPREAD * float(np.sqrt(np.square(slopes_cm).sum(axis=(0, 1)) / 2 + noise_cm**2).mean())

    least_cm = min(map(error_cm, (left, right, (left + right) / 2)))  # one eye may never have been seen
    return Accuracy(round(least_cm / cm_per_deg, 1), round(least_cm / math.hypot(*screen[:2]), 3))
