"""Recordings: the bus's own messages, one JSON object a line. No image is ever in one."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from gazeinput.errors import GazeInputError
from gazeinput.events import VERSION, Message, decode

MAX_LINE_BYTES = 1 << 16
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read_recording(path: Path) -> Iterator[Message]:
    """Up to the last whole line, if a crash cut the file off. Raises GazeInputError for damage before that."""
    count = 0
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if not line.strip():
                continue
            try:
                message = decode(line.removeprefix(BYTE_ORDER_MARK))
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                if count and not line.endswith(b"\n") and not file.read(1):
                    return
                raise GazeInputError(f"{path}, line {number}: not a gazeinput message in UTF-8: {error}") from None
            if message.v > VERSION:
                raise GazeInputError(f"{path}: recorded by a newer gazeinput (format {message.v}); upgrade to play it")
            count += 1
            yield message
    if not count:
        raise GazeInputError(f"{path}: the recording is empty")
