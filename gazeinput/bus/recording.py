"""Recordings: the bus's own messages, one JSON object a line. No image is ever in one."""

import io
import json
from collections.abc import Iterator
from pathlib import Path

import msgspec

from gazeinput.errors import GazeInputError
from gazeinput.events import VERSION, Message, Sample, decode

MAX_LINE_BYTES = 1 << 16
MAX_MISSED = 100  # of one gesture between two samples. Each is played, so more would let one line take for ever.


def read_recording(path: Path) -> Iterator[Message]:
    """Up to the last whole line, if a crash cut the file off. Raises GazeInputError for damage before that."""
    count = 0
    last: Sample | None = None
    for number, message in _numbered_messages(path):
        if message.v > VERSION:
            raise GazeInputError(f"{path}: recorded by a newer gazeinput (format {message.v}); upgrade to play it")
        if isinstance(message, Sample):
            for name, now in message.counts.items():
                if last and now - last.counts.get(name, 0) > MAX_MISSED:
                    raise GazeInputError(f"{path}, line {number}: the count of {name} leaps by over {MAX_MISSED}")
            last = message
        count += 1
        yield message
    if not count:
        raise GazeInputError(f"{path}: the recording is empty")


def _numbered_messages(path: Path) -> Iterator[tuple[int, Message]]:
    with path.open("rb") as raw:
        encoding = json.detect_encoding(raw.peek(4)[:4])  # the `>` of Windows PowerShell writes UTF-16
        file = io.TextIOWrapper(raw, encoding, errors="replace")
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), ""), 1):
            try:
                if line.strip():
                    yield number, decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                if number > 1 and not line.endswith("\n") and not file.read(1):
                    return
                raise GazeInputError(f"{path}, line {number}: not a gazeinput message: {error}") from None
