"""The head angles that count as facing the screen, wherever the screen and the lens are."""

import math

from gazeinput.events import Head

Range = tuple[float, float]
Edges = tuple[float, float, float, float]  # of the screen: left, top, right and bottom, in cm from the lens
YAW_DEG, PITCH_DEG = (-33.0, 33.0), (-30.0, 26.0)  # about the lens: these always count
BEYOND_EDGE_DEG = 4.0  # and so does facing any part of the screen, or this far past it
# A head that rests raised is seen from below, so it may go as much higher. One that rests lowered is at a phone.
MAX_RAISED_DEG = 19.0  # the mesh follows a face no further
# Eyes under a bowed head look shut. So the head may go lower than this only by so much from where they were seen open.
BOWED_DEG = -18.0
BOWS_FURTHER_DEG = 14.0
RESTING_S = 30.0  # the longest that the resting pitch is averaged over
LEVEL_WORTH_S = 0.3  # before any is seen, it is level, as if for this long


class Posture:
    def __init__(self) -> None:
        self._resting_deg = 0.0
        self._known_s = LEVEL_WORTH_S
        self._time_s = math.inf
        self._open_at_deg = 0.0

    def facing_deg(self, time_s: float, head: Head, eyes_open: bool, screen: Edges) -> tuple[Range, Range]:
        """The least and most yaw, then pitch. Call it on every frame with a face."""
        step_s = min(max(time_s - self._time_s, 0), 0.2)
        self._time_s = time_s
        self._known_s = min(self._known_s + step_s, RESTING_S)
        self._resting_deg += (head.pitch_deg - self._resting_deg) * step_s / self._known_s
        raised_deg = min(max(self._resting_deg, 0), MAX_RAISED_DEG)
        if eyes_open:
            self._open_at_deg = head.pitch_deg
        bowed_deg = min(BOWED_DEG, self._open_at_deg - BOWS_FURTHER_DEG)
        left_cm, top_cm, right_cm, bottom_cm = screen

        def from_lens_deg(place_cm: float, head_cm: float) -> float:
            return math.degrees(math.atan2(place_cm - head_cm, head.z_cm) + math.atan2(head_cm, head.z_cm))

        yaw_deg = (
            min(YAW_DEG[0], from_lens_deg(left_cm, head.x_cm) - BEYOND_EDGE_DEG),
            max(YAW_DEG[1], from_lens_deg(right_cm, head.x_cm) + BEYOND_EDGE_DEG),
        )
        pitch_deg = (
            max(min(PITCH_DEG[0], from_lens_deg(bottom_cm, head.y_cm) - BEYOND_EDGE_DEG), bowed_deg),
            max(PITCH_DEG[1] + raised_deg, from_lens_deg(top_cm, head.y_cm) + BEYOND_EDGE_DEG),
        )
        return yaw_deg, pitch_deg
