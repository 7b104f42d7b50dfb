"""A log for bug reports. Every module logs under `gazeinput`; GAZEINPUT_LOG names a file for it."""

import logging
import os
import sys
from functools import cache

from gazeinput.errors import GazeInputError

VARIABLE = "GAZEINPUT_LOG"  # a game's tracker inherits it, so both write to one file
LINE = "%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"


@cache
def start_log() -> None:
    """Raises GazeInputError if the file cannot be written."""
    if not (path := os.environ.get(VARIABLE)):
        return
    from importlib.metadata import version  # noqa: PLC0415 - 20 ms that only a log needs

    try:
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise GazeInputError(f"{path}: cannot write the log: {error.strerror}") from None
    handler.setFormatter(logging.Formatter(LINE))
    log = logging.getLogger("gazeinput")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.info("gazeinput %s, Python %s, %s", version("gazeinput"), sys.version, sys.platform)
