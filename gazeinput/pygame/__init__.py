"""Gaze for pygame and pygame-ce games. `GazeInput` is the way in; the rest builds on it."""

from gazeinput.pygame.actions import Binding, load_bindings
from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.attention import AwayCurtain, HudFade, Spotlight
from gazeinput.pygame.calibration import CalibrationScreen
from gazeinput.pygame.displays import CameraPicker, StatusBadge
from gazeinput.pygame.drawing import draw_head, draw_ring, draw_text
from gazeinput.pygame.motion import ExtendedView, FineAim, Parallax, ease
from gazeinput.pygame.script import Script
from gazeinput.pygame.selection import Dwell, Picker
from gazeinput.pygame.sound import tones

__all__ = [
    "AwayCurtain",
    "Binding",
    "CalibrationScreen",
    "CameraPicker",
    "Dwell",
    "ExtendedView",
    "FineAim",
    "GazeInput",
    "HudFade",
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
