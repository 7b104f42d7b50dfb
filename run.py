"""From a fresh checkout with only Python: `python run.py demo`, `python run.py test`, or any gazeinput command."""

import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NO_RUNTIME = (
    f"pip found no ONNX Runtime for Python {platform.python_version()} on {platform.machine()}. If the network works, "
    "it has no wheel for this Python yet: run this again with an older one, from 3.11 on."
)


def pip_install(*arguments: str) -> int:
    return subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *arguments], cwd=ROOT)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked it
        sys.exit("gazeinput needs Python 3.11 or newer")
    testing = arguments[:1] == ["test"]
    wanted = {"pygame-ce", *({"test", "control"} & set(arguments[:1]))}  # pynput needs a compiler on Linux
    had = {extra for path in ENVIRONMENT.glob("installed-*") for extra in path.name[len("installed-") :].split(",")}
    extras = ",".join(sorted(wanted | had))
    installed = ENVIRONMENT / f"installed-{extras}"
    recipe = (ROOT / "pyproject.toml").read_bytes()
    if not installed.exists() or installed.read_bytes() != recipe:
        print("Setting up .venv; this happens once.", file=sys.stderr)
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")  # it may be another Python's
        if pip_install("onnxruntime"):
            sys.exit(NO_RUNTIME)
        if code := pip_install("--editable", f".[{extras}]"):
            return code
        installed.write_bytes(recipe)
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "gazeinput", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
