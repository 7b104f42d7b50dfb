"""How cameras are named, and what is remembered of them. It loads no OpenCV, so a game can use it."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from gazeinput.config import AUTO, camera_index, config_folder, read_text
from gazeinput.errors import GazeInputError
from gazeinput.storage import write_atomically

FORMAT = 1
MAX_SEEN = 32
log = logging.getLogger(__name__)


class CameraInfo(NamedTuple):
    index: int  # type: ignore[assignment]
    name: str
    path: str = ""  # the system's own word for it. On Linux it changes with the index.
    rank: int = 0  # among those of this name, such as a laptop's infrared camera
    namesakes: int = 1  # with itself

    @property
    def label(self) -> str:
        """The name, made unique."""
        return f"{self.name} #{self.rank + 1}" if self.namesakes > 1 else self.name


def matching(source: str, cameras: Sequence[CameraInfo]) -> list[CameraInfo]:
    """The cameras that a source can mean: by index, device, whole name, or else a part of the name, in any case."""
    if source == AUTO:
        return list(cameras)
    if (index := camera_index(source)) is not None:
        return [camera for camera in cameras if camera.index == index]
    text = source.strip().casefold()
    whole = [c for c in cameras if text in (c.name.casefold(), f"{c.name} #{c.rank + 1}".casefold(), c.path)]
    return whole or [camera for camera in cameras if text in camera.name.casefold()]


class CameraMemory(Struct, frozen=True):
    """cameras.json in the config folder. Losing it costs only a search, so its faults stop nothing."""

    version: int = FORMAT
    last: str = ""  # the label of the one to try first
    picked: bool = False  # by the player, so no other is tried while it is plugged in
    seen: tuple[str, ...] = ()  # labels that have shown a face

    @classmethod
    def load(cls) -> "CameraMemory":
        try:
            return msgspec.json.decode(read_text(_path()), type=cls)
        except (GazeInputError, msgspec.DecodeError, RecursionError):
            return cls()

    @classmethod
    def remember(cls, label: str, picked: bool) -> None:
        stored = cls.load()
        seen = (*(other for other in stored.seen if other != label), label)[-MAX_SEEN:]
        kept = stored.picked and not picked
        memory = cls(FORMAT, stored.last if kept else label, kept or picked, seen)
        if memory != stored and stored.version <= FORMAT:
            try:
                write_atomically(_path(), msgspec.json.encode(memory))
            except OSError as error:
                log.warning("cannot remember the camera: %s", error)


def _path() -> Path:
    return config_folder() / "cameras.json"
