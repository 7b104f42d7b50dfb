"""Hatchling hook: put MediaPipe's detector and mesh into the package, so that nothing is fetched at run time."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "gazeinput/vision/weights/mediapipe"


class MediaPipeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        converter = runpy.run_path(str(root / "models/mediapipe_onnx.py"))
        converter["write_models"](root / FOLDER)
        build_data["artifacts"].append(f"/{FOLDER}/")
