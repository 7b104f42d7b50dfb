"""The `gazeinput` command."""

import ctypes
import errno
import importlib
import io
import logging
import os
import sys
from argparse import Namespace

from gazeinput import logs
from gazeinput.capture.limits import MAX_PIXELS
from gazeinput.cli.arguments import parser
from gazeinput.errors import GazeInputError
from gazeinput.processes import ERROR_PREFIX

INTERRUPTED, PIPE_CLOSED = 130, 141  # as shells report SIGINT and SIGPIPE
# Read once, when the libraries load: no chatter beside our own errors, no thread pools, no huge images.
LIBRARY_SETTINGS = {
    "OPENCV_LOG_LEVEL": "OFF",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "OPENCV_FOR_THREADS_NUM": "1",
    "OPENCV_IO_MAX_IMAGE_PIXELS": str(MAX_PIXELS),
    "OPENBLAS_NUM_THREADS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}
log = logging.getLogger(__name__)


def main(argv: list[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a windowed program has none
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Windows redirects in a legacy code page
    args = parser().parse_args(argv)
    try:
        return _run(args)
    except KeyboardInterrupt:
        return INTERRUPTED
    except ImportError as error:
        if getattr(sys, "frozen", False) and isinstance(error, ModuleNotFoundError):
            return _fail(f"this build of the tracker does not have {error.name}")
        return _fail("this needs pygame: pip install pygame-ce" if error.name == "pygame" else f"cannot load {error}")
    except OSError as error:
        if not _is_closed_pipe(error):
            return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too
        return PIPE_CLOSED
    except GazeInputError as error:
        return _fail(str(error))
    except Exception:
        log.exception("crashed")
        raise


def _run(args: Namespace) -> int:
    """Each subcommand's module is imported only when it runs: a window needs no OpenCV, a tracker no pygame."""
    for name, default in LIBRARY_SETTINGS.items():
        value = os.environ.setdefault(name, default)
        if sys.platform == "win32":  # OpenCV's FFmpeg uses the old C runtime, which has an environment of its own
            ctypes.cdll.msvcrt._wputenv(f"{name}={value}")
    if args.log:
        os.environ[logs.VARIABLE] = str(args.log.resolve())
    logs.start_log()
    log.info("running %s", vars(args))
    module, function = args.run.split(":")
    code: int | None = getattr(importlib.import_module(f"gazeinput.cli.{module}"), function)(args)
    if sys.stdout:
        sys.stdout.flush()
    return code or 0


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def _fail(message: str) -> int:
    log.error("%s", message)
    print(ERROR_PREFIX + message, file=sys.stderr)
    return 1
