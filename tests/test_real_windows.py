import json
import os
import shutil
import sys

import pytest

from tests.helpers import ROOT


@pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool", "openbox"))), reason="needs Xvfb, xdotool and openbox"
)
def test_the_point_lands_where_the_mouse_would_in_every_window_mode(spawn):
    number = spawn("-displayfd", 1, "-screen", 0, "1600x900x24", "-noreset", command=["Xvfb"]).stdout.readline().strip()
    environment = os.environ | {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    spawn("--startup", "echo ready", command=["openbox"], env=environment).stdout.readline()
    probe = spawn(ROOT / "tests/window_probe.py", command=[sys.executable], env=environment)
    printed, errors = probe.communicate(timeout=90)
    results = [json.loads(line) for line in printed.splitlines()]
    assert (probe.returncode, len(results)) == (0, 6), errors
    for mode, point, mouse in results:
        assert point == pytest.approx(mouse, abs=1.5), mode
