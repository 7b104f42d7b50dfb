# PyInstaller's recipe for `gazeinput bundle`: the command itself, without what no part of it loads.
import shutil
import sys
from pathlib import Path, PurePath

from PyInstaller.utils.hooks import copy_metadata

PACKAGE = Path(SPECPATH).parent
UNUSED_MODULES = [
    *("demo_game", "gazeinput.control", "models", "benchmarks", "tests", "PyInstaller", "setuptools", "pkg_resources", "PIL", "yaml"),
    *("tkinter", "sqlite3", "ssl", "_ssl", "_hashlib", "unittest", "pydoc", "doctest", "pdb", "readline", "curses"),
    *("lzma", "bz2", "rich", "torch", "scipy", "onnx", "sympy", "hypothesis", "pytest", "tornado", "gevent", "cffi"),
    *("numpy.f2py", "numpy.testing", "numpy.fft", "onnxruntime.transformers", "onnxruntime.tools", "pygame.tests"),
]
# ONNX Runtime's C library stands beside its Python module, which has a copy of it all.
UNUSED_FILES = ["libonnxruntime.*", "onnxruntime.dll", "haarcascade_*", "*.pyi"]
LICENSED = ["numpy", "opencv-python-headless", "onnxruntime", "pyzmq", "msgspec", "psutil", "python-osc"]
DOUBLED = ["libscipy_openblas*.dll"]  # on Windows, PyInstaller puts a copy beside the one that NumPy loads
STRIPPED = ["libpython*", "*.cpython-*.so"]  # not the libraries that wheels carry: stripping breaks those


def matches(name, patterns):
    return any(PurePath(name).match(pattern) for pattern in patterns)


def used(entries):
    doubled = [name for name, *_ in entries if matches(name, DOUBLED) and len(PurePath(name).parts) == 1]
    return [entry for entry in entries if not matches(entry[0], UNUSED_FILES) and entry[0] not in doubled]


analysis = Analysis(
    [str(PACKAGE / "__main__.py")],
    hiddenimports=[f"gazeinput.cli.{name}" for name in ("doctor", "profiles", "record")],
    datas=[entry for name in LICENSED for entry in copy_metadata(name)],
    excludes=UNUSED_MODULES,
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="gazeinput")
COLLECT(program, used(analysis.binaries), used(analysis.datas), name="gazeinput")

if sys.platform == "linux" and shutil.which("strip"):
    import subprocess

    files = [path for path in Path(DISTPATH).rglob("*") if matches(path, STRIPPED) and not path.is_symlink()]
    subprocess.run(["strip", *(path for path in files if "numpy" not in path.parts)], check=True)
