import json
import sys

import pytest

from tests.helpers import ROOT


def test_the_point_lands_where_the_mouse_would_in_every_window_mode(x_server, spawn):
    probe = spawn(ROOT / "tests/window_probe.py", command=[sys.executable])
    printed, errors = probe.communicate(timeout=90)
    results = [json.loads(line) for line in printed.splitlines()]
    assert (probe.returncode, len(results)) == (0, 6), errors
    for mode, point, mouse in results:
        assert point == pytest.approx(mouse, abs=1.5), mode
