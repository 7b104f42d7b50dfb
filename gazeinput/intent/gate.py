"""How far gaze can be relied on, and the gate that turns it off: against the Midas touch."""

import math
from typing import NamedTuple

from gazeinput.config import GateConfig
from gazeinput.intent.lasting import Lasting
from gazeinput.observation import Observation

# Each factor is 0.5 at its limit, and reaches 0 and 1 a margin to either side of it.
LIMIT = 0.5
ANGLE_MARGIN_DEG, POSITION_MARGIN_CM = 12.0, 6.0
BRIGHTNESS = (12.0, 10.0)  # limit and margin, of 255: below it the sensor's noise drowns the iris
EYE_DISTANCE_PX = (22.0, 16.0)  # the iris is then 4 px wide
SHARPNESS = (0.25, 0.25)
MISFIT_CM = (0.55, 0.2)  # twice what faces in plain view give
SURE_SPREAD_DEG = 2.0  # the network's own doubt lowers reliability beyond this
# The mesh reads a head that is bent far down as only a little bent. Unreadable eyes, for longer than a blink, tell it.
BOWED_DEG, UNREADABLE_DEG, BOWED_S = -15.0, 6.0, 0.5
OPEN, UNREADABLE_S = 0.6, 1.0  # eyes that look this open and still cannot be read are in glare or shadow
HYSTERESIS = 0.08  # about 2° of head angle
CLOSE_AFTER_S, OPEN_AFTER_S = 0.06, 0.15


class Verdict(NamedTuple):
    reliability: float
    reason: str | None  # None while gaze is active


def factors(seen: Observation, limits: GateConfig) -> dict[str, float]:
    """By the reason that each would give, the most telling first."""
    head = seen.head
    return {
        "head_turned": min(
            _within(head.yaw_deg, limits.yaw_deg, ANGLE_MARGIN_DEG),
            _within(head.pitch_deg, limits.pitch_deg, ANGLE_MARGIN_DEG),
            _within(head.roll_deg, limits.roll_deg, ANGLE_MARGIN_DEG),
        ),
        "too_dark": _above(seen.brightness, *BRIGHTNESS),
        "too_far": min(
            _above(seen.eye_distance_px, *EYE_DISTANCE_PX), _above(limits.z_cm[1], head.z_cm, POSITION_MARGIN_CM)
        ),
        "too_close": _above(head.z_cm, limits.z_cm[0], POSITION_MARGIN_CM),
        "out_of_bounds": min(
            _within(head.x_cm, limits.x_cm, POSITION_MARGIN_CM), _within(head.y_cm, limits.y_cm, POSITION_MARGIN_CM)
        ),
        "eyes_hidden": max(seen.eyes[0].visibility, seen.eyes[1].visibility),
        "blurred": _above(seen.sharpness, *SHARPNESS),
        "face_unclear": _above(MISFIT_CM[0], seen.misfit_cm, MISFIT_CM[1]),
    }


class Gate:
    def __init__(self, limits: GateConfig) -> None:
        self.limits = limits
        self._reason: str | None = None
        self._lasting = Lasting("bowed")
        self._agreed_s: float | None = None  # when a frame last agreed with the gate's state

    def update(self, time_s: float, seen: Observation | None) -> Verdict:
        if seen is None:
            self._reason, self._agreed_s = "no_face", time_s
            return Verdict(0.0, self._reason)
        scores, first = factors(seen, self.limits), self._agreed_s is None
        spread_deg = min(eye.spread_deg if eye.visible else math.inf for eye in seen.eyes)
        unreadable, both_open = spread_deg > UNREADABLE_DEG, min(seen.eyes[0].openness, seen.eyes[1].openness) > OPEN
        if self._lasting.seconds("bowed", unreadable and seen.head.pitch_deg < BOWED_DEG, time_s) > BOWED_S:
            scores["head_turned"] = 0.0
        if self._lasting.seconds("veiled", unreadable and both_open, time_s) > UNREADABLE_S:
            scores["eyes_hidden"] = 0.0
        needed = LIMIT + (HYSTERESIS if self._reason not in (None, "no_face") else 0)
        reason = next((name for name, score in scores.items() if score < needed), None)
        waited_s = math.inf if self._agreed_s is None else time_s - self._agreed_s
        if first or bool(reason) == bool(self._reason) or waited_s > (CLOSE_AFTER_S if reason else OPEN_AFTER_S):
            self._reason, self._agreed_s = reason, time_s
        return Verdict(round(min(scores.values()) * min(SURE_SPREAD_DEG / spread_deg, 1), 3), self._reason)


def _above(value: float, limit: float, margin: float) -> float:
    score = LIMIT + (value - limit) / (2 * margin)
    return 1.0 if score > 1 else max(score, 0.0)


def _within(value: float, bounds: tuple[float, float], margin: float) -> float:
    return _above(min(value - bounds[0], bounds[1] - value), 0, margin)
