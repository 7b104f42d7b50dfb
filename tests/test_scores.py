"""Floors under the development figures."""

from functools import cache

import pytest

from benchmarks import cases, score
from tests.helpers import needs_data

pytestmark = needs_data
BOUNDS = {
    "gestures": {"blink_f1": (0.985, 1), "winks_found": (2, 2), "false_commands": (0, 0)},
    "blinks": {"blink_f1": (0.98, 1), "false_commands": (0, 0)},
    "closures": {"shut_found": (27, 27), "winks_found": (79, 81), "false_commands": (0, 0), "false_blinks": (0, 2)},
    "eyes": {"winks_right": (7, 7), "shut_right": (8, 8), "open_right": (42, 42)},
    "pose": {
        "found": (0.98, 1),
        "yaw_error_deg": (0, 8.4),
        "pitch_error_deg": (0, 11.2),
        "active_when_facing": (0.95, 1),
        "active_when_turned": (0, 0.01),
        "active_when_tilted": (0, 0.05),
    },
    "gaze": {
        "tablet_calibration_cm": (0, 1.1),
        "tablet_one_target_cm": (0, 1.5),
        "laptop_a_calibration_percent": (0, 10),
        "laptop_b_calibration_percent": (0, 10),
        "laptop_a_one_target_percent": (0, 15),
        "laptop_b_one_target_percent": (0, 15),
    },
}
# Bounds that the shipped networks do not meet, and the figures that they give. Those may not get worse.
MISSED = {
    "gestures": {"blink_f1": 0.973},  # 0.980, less one borderline blink
    "blinks": {"false_commands": 1},
    "eyes": {"winks_right": 6, "open_right": 40},
}


@cache
def figures_of(check):
    return {name: round(figure, 3) for name, figure in getattr(score, check)().items()}


@pytest.mark.parametrize(("check", "name"), [(check, name) for check in BOUNDS for name in BOUNDS[check]])
def test_score(check, name):
    (low, high), figure = BOUNDS[check][name], figures_of(check)[name]
    known = MISSED.get(check, {}).get(name)
    if known is not None and not low <= figure <= high:
        assert min(low, known) <= figure <= max(high, known)
        pytest.xfail(f"{figure} misses the bounds {low} to {high}")
    assert low <= figure <= high


@pytest.mark.parametrize("case", cases.CASES)
def test_a_hard_case(case):
    wrong, tried = case()
    assert (wrong, tried > 0) == (0, True)
