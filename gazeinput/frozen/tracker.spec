# PyInstaller's recipe for `gazeinput bundle`: the command itself, without what no part of it loads.
import subprocess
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



def output_of(*command):
    return subprocess.check_output(command, text=True).split()


def hollow_out_blas(folder):
    """OpenCV calls 37 MB of OpenBLAS only for large matrices. Ours have six rows at most, so only the names stay."""
    wanted = set(output_of("nm", "-Dju", next(folder.glob("cv2/cv2.*so"))))
    for library in folder.glob("libopenblas*"):
        names = wanted.intersection(output_of("nm", "-Dj", "--defined-only", library))
        labels = "".join(f".globl {name}\n{name}:\n" for name in names)
        subprocess.run(["as", "-o", Path(workpath, "blas.o")], input=f".data\n{labels}.long 0\n", text=True, check=True)
        output_of("ld", "-shared", "-z", "noexecstack", "-o", library, Path(workpath, "blas.o"))


if sys.platform == "linux":  # there, PyInstaller itself needs binutils
    folder = Path(DISTPATH, "gazeinput/_internal")
    files = [path for path in folder.rglob("*") if matches(path, STRIPPED) and not path.is_symlink()]
    output_of("strip", *(path for path in files if "numpy" not in path.parts))
    hollow_out_blas(folder)
