"""What vision makes of one frame. No pixels go further than this."""

from typing import NamedTuple

from gazeinput.events import Head

VISIBLE = 0.5  # an eye that the network gives less is hidden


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
    openness: float  # against a relaxed eye that looks the same way, but low for any slit
    gap_cm: float  # between the lids
    visibility: float

    @property
    def visible(self) -> bool:
        return self.visibility >= VISIBLE


# Left and right; None for an eye that cannot be trusted for gaze.
TrustedEyes = tuple[EyeReading | None, EyeReading | None]


class FaceLevels(NamedTuple):
    mouth_gap_cm: float
    mouth_width_cm: float
    brow_height_cm: float


class Observation(NamedTuple):
    head: Head
    eyes: tuple[EyeReading, EyeReading]  # left, right
    levels: FaceLevels
    eye_distance_px: float  # as if the head faced the lens
    brightness: float  # of the brighter eye's patch, 0 to 255
    sharpness: float  # the share of that patch's contrast that lies in fine detail
    misfit_cm: float  # of the landmarks from a face's shape
