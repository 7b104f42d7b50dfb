"""How far gaze can be relied on, and the gate that turns it off: against the Midas touch."""

from typing import NamedTuple

from gazeinput.config import GateConfig
from gazeinput.debounce import Debounce
from gazeinput.eyes.state import EyeStates
from gazeinput.intent.posture import Edges, Posture
from gazeinput.observation import Observation

# Each factor is 0.5 at its limit, and reaches 0 and 1 a margin to either side of it.
LIMIT = 0.5
ANGLE_MARGIN_DEG = 12.0
POSITION_MARGIN_CM = 6.0
BRIGHTNESS = (12.0, 10.0)  # limit and margin, of 255: below it the sensor's noise drowns the iris
EYE_DISTANCE_PX = (22.0, 16.0)  # the iris is then 4 px wide
SHARPNESS = (0.25, 0.25)
MISFIT_CM = (0.55, 0.2)  # twice what faces in plain view give
SURE_SPREAD_DEG = 2.0  # the network's own doubt lowers reliability beyond this
HYSTERESIS = 0.08  # about 2° of head angle
CLOSE_AFTER_S = 0.03
OPEN_AFTER_S = 0.12


class Verdict(NamedTuple):
    reliability: float
    reason: str | None  # None while gaze is active


class Gate:
    def __init__(self, limits: GateConfig) -> None:
        self.limits = limits
        self._reason: str | None = None
        self._first = True
        self._changing = Debounce()
        self._posture = Posture()

    def lose_face(self) -> None:
        self._reason = "no_face"
        self._first = False
        self._changing.restart()

    def update(self, time_s: float, seen: Observation, states: EyeStates, screen: Edges) -> Verdict:
        scores = self._factors(time_s, seen, states, screen)
        needed = LIMIT + (HYSTERESIS if self._reason not in (None, "no_face") else 0)
        reason = next((name for name, score in scores.items() if score < needed), None)
        differs = bool(reason) != bool(self._reason)
        waited = self._changing.reaches(CLOSE_AFTER_S if reason else OPEN_AFTER_S, differs, time_s)
        if self._first or waited or not differs:
            self._reason = reason
            self._first = False
            self._changing.restart()
        spread_deg = min(
            (eye.spread_deg for eye, state in zip(seen.eyes, states.eyes, strict=True) if not state.hidden),
            default=SURE_SPREAD_DEG,
        )
        return Verdict(round(min(scores.values()) * min(SURE_SPREAD_DEG / spread_deg, 1), 3), self._reason)

    def _factors(self, time_s: float, seen: Observation, states: EyeStates, screen: Edges) -> dict[str, float]:
        """By the reason that each would give, the most telling first."""
        head = seen.head
        limits = self.limits
        eyes_open = any(eye.kind == "open" and eye.sure for eye in states.eyes)
        yaw_deg, pitch_deg = self._posture.facing_deg(time_s, head, eyes_open, screen)
        return {
            "head_turned": min(
                _within(head.yaw_deg, limits.yaw_deg or yaw_deg, ANGLE_MARGIN_DEG),
                _within(head.pitch_deg, limits.pitch_deg or pitch_deg, ANGLE_MARGIN_DEG),
                _within(head.roll_deg, limits.roll_deg, ANGLE_MARGIN_DEG) if limits.roll_deg else 1.0,
            ),
            "too_dark": _above(seen.brightness, *BRIGHTNESS),
            "too_far": min(
                _above(seen.eye_distance_px, *EYE_DISTANCE_PX), _above(limits.z_cm[1], head.z_cm, POSITION_MARGIN_CM)
            ),
            "too_close": _above(head.z_cm, limits.z_cm[0], POSITION_MARGIN_CM),
            "out_of_bounds": min(
                _within(head.x_cm, limits.x_cm, POSITION_MARGIN_CM), _within(head.y_cm, limits.y_cm, POSITION_MARGIN_CM)
            ),
            "eyes_hidden": max(min(1 - eye.probability, 0.49) if eye.hidden else 1.0 for eye in states.usable_eyes),
            "blurred": _above(seen.sharpness, *SHARPNESS),
            "face_unclear": _above(MISFIT_CM[0], seen.misfit_cm, MISFIT_CM[1]),
        }


def _above(value: float, limit: float, margin: float) -> float:
    score = LIMIT + (value - limit) / (2 * margin)
    return 1.0 if score > 1 else max(score, 0.0)


def _within(value: float, bounds: tuple[float, float], margin: float) -> float:
    return _above(min(value - bounds[0], bounds[1] - value), 0, margin)
