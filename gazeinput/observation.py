"""What vision makes of one frame. No pixels go further than this."""

from typing import NamedTuple

import numpy as np

from gazeinput.events import Head

DESCRIPTION_SIZE = 8  # the numbers in which the eye network describes an eye's lids to the state network


class Look(NamedTuple):
    """One eye's gaze before calibration, unmirrored, in a frame that faces the lens and rolls with the head."""

    yaw_deg: float
    pitch_deg: float
    head_yaw_deg: float
    head_pitch_deg: float
    roll_deg: float
    x_cm: float
    y_cm: float
    z_cm: float


class EyeReading(NamedTuple):
    look: Look
    spread_deg: float  # the error that the network expects of itself


# Left and right; None for an eye that cannot be trusted for gaze.
TrustedEyes = tuple[EyeReading | None, EyeReading | None]


class FaceLevels(NamedTuple):
    mouth_gap_cm: float
    jaw_cm: float  # from the nose down to the chin
    mouth_width_cm: float
    brow_height_cm: float


class Observation(NamedTuple):
    head: Head
    eyes: tuple[EyeReading, EyeReading]  # left, right
    descriptions: np.ndarray  # 2 x DESCRIPTION_SIZE
    levels: FaceLevels
    eye_distance_px: float  # as if the head faced the lens
    brightness: float  # of the brighter eye's patch, 0 to 255
    sharpness: float  # the share of that patch's contrast that lies in fine detail
    misfit_cm: float  # of the landmarks from a face's shape
    face_number: int = 0  # changes when the lock passes to what may be another person
