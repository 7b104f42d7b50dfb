"""A client that sees to it that there is a tracker: what every game and window holds."""

import os
import subprocess
from collections.abc import Mapping

from gazeinput import processes
from gazeinput.bus.client import Client
from gazeinput.bus.launcher import Launcher
from gazeinput.capture.names import CameraInfo, CameraMemory, matching
from gazeinput.config import AUTO, MOUSE, Config, TrackerConfig, camera_index
from gazeinput.errors import GazeInputError

CAMERA_FAULTS = ("camera_unavailable", "camera_black", "camera_lost")


class Link(Client):
    """`options` are flags of `gazeinput serve`, over `settings`. Raises GazeInputError for a misspelt one."""

    def __init__(self, settings: Config, port: int | None, options: Mapping[str, object]) -> None:
        source = None if options.get("source") is None else str(options["source"])
        tracker = settings.tracker.with_changes(
            source=source, preset=options.get("preset"), profile=options.get("player")
        )
        if source is not None:
            _refuse_misspelt(tracker)
        super().__init__(settings.bus.with_changes(port=port).port)
        self._launcher = Launcher(self, options, wants_camera=tracker.source_kind == "camera")

    @property
    def trouble(self) -> str:
        """Why the tracker has no picture; empty if it has one."""
        return self._launcher.error or self.status.message

    @property
    def has_no_camera(self) -> bool:
        """Nor will have one until the player does something."""
        return self.status.state in CAMERA_FAULTS or bool(self._launcher.error)

    def close(self) -> None:
        self._launcher.close()
        super().close()


def _refuse_misspelt(tracker: TrackerConfig) -> None:
    """A camera that has been used before may be plugged in later."""
    source = str(tracker.source)
    if tracker.source_kind == "video" and not os.path.isfile(source):
        raise GazeInputError(f"{source}: no such file")
    is_name = tracker.source_kind == "camera" and source != AUTO and camera_index(source) is None
    if not is_name or source.startswith("/dev/") or _is_among(source, CameraMemory.load().seen):
        return
    listing = processes.start(["cameras"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)  # that loads OpenCV
    labels = tuple(line.partition(": ")[2] for line in listing.communicate()[0].decode().splitlines())
    if not _is_among(source, labels):
        choices = ", ".join(map(repr, (AUTO, MOUSE, *labels)))
        raise GazeInputError(f"unknown source {source!r}; use a video file, a camera's index, or one of: {choices}")


def _is_among(source: str, labels: tuple[str, ...]) -> bool:
    return bool(matching(source, [CameraInfo(0, label) for label in labels]))
