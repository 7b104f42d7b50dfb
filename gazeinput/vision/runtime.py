"""Load a network that ships with the package."""

import os
from pathlib import Path

# Official builds report to Microsoft and store a device id, unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

from gazeinput.errors import GazeInputError

WEIGHTS = Path(__file__).parent / "weights"


def load(path: Path) -> onnxruntime.InferenceSession:
    """A session on the caller's thread alone: a pool would spin on cores that the game needs."""
    onnxruntime.disable_telemetry_events()  # for older Windows builds, which ignore the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    if not path.is_file():
        raise GazeInputError(f"the model {path} is missing; `pip install .` builds it")
    return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
