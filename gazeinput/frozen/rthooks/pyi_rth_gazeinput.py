"""Runs before a frozen game's own script, and becomes the tracker if that is what was asked for."""

import sys

from gazeinput.frozen import TRACKER_FLAG

if sys.argv[1:2] == [TRACKER_FLAG]:
    from gazeinput.cli import main

    sys.exit(main(sys.argv[2:]))
