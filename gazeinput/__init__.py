"""Gaze, blink and wink controls for games, from a plain webcam.

- `gazeinput.pygame.GazeInput` adds them to a pygame game.
- `Client` listens to a running tracker; `commands` has what it can ask.
- `gazeinput.tracker.Tracker` takes frames that a program has itself. Only it loads OpenCV and ONNX Runtime.
"""

import logging

from gazeinput.bus import commands
from gazeinput.bus.client import Client
from gazeinput.errors import GazeInputError
from gazeinput.events import Gesture, Sample, Status

__all__ = ["Client", "GazeInputError", "Gesture", "Sample", "Status", "commands"]

logging.getLogger(__name__).addHandler(logging.NullHandler())
