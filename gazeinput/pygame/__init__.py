"""Gaze for pygame and pygame-ce games. `GazeInput` is the way in; the rest builds on it."""

from gazeinput.actions.bindings import Binding, load_bindings
from gazeinput.actions.imitation import Imitation
from gazeinput.actions.selection import Dwell, Picker
from gazeinput.config import GateConfig
from gazeinput.errors import GazeInputError
from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.attention import AwayCurtain, HudFade, Spotlight
from gazeinput.pygame.calibration import CalibrationScreen
from gazeinput.pygame.calibration_window import CalibrationWindow
from gazeinput.pygame.drawing import draw_head, draw_ring, draw_text
from gazeinput.pygame.motion import ExtendedView, FineAim, Parallax, ease
from gazeinput.pygame.script import Script
from gazeinput.pygame.sound import tones
from gazeinput.pygame.widgets import CameraPicker, StatusBadge

__all__ = [
    "AwayCurtain",
    "Binding",
    "CalibrationScreen",
    "CalibrationWindow",
    "CameraPicker",
    "Dwell",
    "ExtendedView",
    "FineAim",
    "GateConfig",
    "GazeInput",
    "GazeInputError",
    "HudFade",
    "Imitation",
    "Parallax",
    "Picker",
    "Script",
    "Spotlight",
    "StatusBadge",
    "draw_head",
    "draw_ring",
    "draw_text",
    "ease",
    "load_bindings",
    "tones",
]
