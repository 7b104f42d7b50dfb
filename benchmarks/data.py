"""Where the development set is. docs/data.md has its sources and layout."""

import os
from pathlib import Path

DATA = Path(os.environ.get("GAZEINPUT_DATA", Path(__file__).parents[2] / "shared/data"))
HEAD = DATA / "render/ict-head.npz"
