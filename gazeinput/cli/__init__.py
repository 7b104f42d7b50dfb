"""The `gazeinput` command."""

import importlib
import os
import sys

from gazeinput.capture.limits import MAX_PIXELS
from gazeinput.cli.arguments import parser
from gazeinput.errors import GazeInputError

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


def main(argv: list[str] | None = None) -> int:
    """Each subcommand's module is imported only when it runs: a window needs no OpenCV, a tracker no pygame."""
    args = parser().parse_args(argv)
    os.environ.update(LIBRARY_SETTINGS | dict(os.environ))
    module, function = args.run.split(":")
    try:
        code: int | None = getattr(importlib.import_module(f"gazeinput.cli.{module}"), function)(args)
        if sys.stdout:  # a windowed program has none
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too
        return PIPE_CLOSED
    except ImportError as error:
        return _fail("this needs pygame: pip install pygame-ce" if error.name == "pygame" else f"cannot load {error}")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
    except GazeInputError as error:
        return _fail(str(error))
    return code or 0


def _fail(message: str) -> int:
    print(f"gazeinput: {message}", file=sys.stderr)
    return 1
