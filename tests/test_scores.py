"""Floors under the development figures, through ../shared/score.py."""

import json
import shlex
import subprocess
import sys

import pytest

from tests.helpers import COMMAND, SHARED, needs_shared

pytestmark = needs_shared
BOUNDS = {
    "gestures": {"blink_f1": (0.985, 1), "winks_found": (2, 2), "false_commands": (0, 0)},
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


@pytest.mark.parametrize("check", BOUNDS)
def test_score(check):
    command = [sys.executable, SHARED / "score.py", check, "--command", shlex.join(COMMAND)]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
    assert {
        name: figures[name] for name, (low, high) in BOUNDS[check].items() if not low <= figures[name] <= high
    } == {}
