"""`gazeinput bundle`: a folder with the tracker, for players who have no Python."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from gazeinput import frozen
from gazeinput.errors import GazeInputError

# The oldest releases that gazeinput works with. The newest, and OpenCV with its windows, are twice as large.
SMALL_LIBRARIES = (
    "opencv-python-headless==4.11.0.86",
    "onnxruntime==1.20.1; python_version < '3.14'",
    "numpy==2.2.6; python_version < '3.14'",
)


def bundle(args: Namespace) -> None:
    out: Path = args.folder
    if not all(map(importlib.util.find_spec, ("PyInstaller", "pygame"))):
        raise GazeInputError("this needs PyInstaller and pygame: pip install pyinstaller pygame-ce")
    if out.exists():
        raise GazeInputError(f"{out}: it exists already; remove it, or name another folder")
    with tempfile.TemporaryDirectory() as scratch:
        libraries = Path(scratch, "libraries")
        built = Path(scratch, "built")
        _run("pip", "install", "--quiet", "--no-deps", "--only-binary=:all:", f"--target={libraries}", *SMALL_LIBRARIES)
        recipe = Path(frozen.__file__).with_name("tracker.spec")
        _run("PyInstaller", f"--distpath={built}", f"--workpath={scratch}", str(recipe), first_on_path=libraries)
        shutil.move(built / "gazeinput", out)
    size_mb = sum(path.lstat().st_size for path in out.rglob("*")) / 1e6
    print(f"Built {out}, {size_mb:.0f} MB. Ship the whole folder; it runs only on systems like this one.")


def _run(module: str, *arguments: str, first_on_path: Path | None = None) -> None:
    package_root = Path(frozen.__file__).parents[2]
    path = os.pathsep.join(str(part) for part in (first_on_path, package_root) if part)
    done = subprocess.run(
        [sys.executable, "-P", "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": path, "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise GazeInputError(f"{module} failed: {done.stderr.strip().rpartition(chr(10))[2]}")
