"""Which camera to open: the one that shows a face, and from then on that one alone."""

import re
from collections.abc import Sequence
from enum import IntEnum

from gazeinput.capture.names import CameraInfo, CameraMemory, matching
from gazeinput.config import AUTO

# Only the order of the search rests on these. Linux cuts names short, which leaves an infrared camera with an "I".
UNLIKELY_NAME = re.compile(r"\bIR\b|infrared| I$|virtual|dummy|loopback|\bOBS\b", re.IGNORECASE)
FIRST_REST_S = 10.0  # until a face is seen, the others are tried again after this long, and then after twice as long


class Merit(IntEnum):
    """What a try of a camera has shown."""

    NOTHING = 0  # it is frozen, as an idle virtual camera is, or gone
    MONOCHROME = 1
    BLOCKED = 2  # busy, covered or refused. The player should hear of that, and not be filmed in infrared instead.
    PICTURE = 3
    GREY_FACE = 4
    FACE = 5


class CameraChoice:
    """`source` is `auto`, an index or a name. It opens nothing, and has no clock."""

    def __init__(self, source: str, memory: CameraMemory) -> None:
        self.source = source
        self.own: CameraInfo | None = None
        self._memory = memory
        self._own_monochrome: bool | None = None
        self._merits: dict[str, Merit] = {}
        self._tried: set[str] = set()  # in this round
        self._rest_s = FIRST_REST_S
        self._round_ended_s: float | None = None

    def candidates(self, cameras: Sequence[CameraInfo]) -> list[CameraInfo]:
        """The likeliest first."""
        if self.own:
            return _namesakes(self.own, cameras)
        found = matching(self.source, cameras)
        last = [camera for camera in found if camera.label == self._memory.last]
        if last and self._memory.picked:
            return last
        return sorted(found, key=lambda camera: (camera not in last, bool(UNLIKELY_NAME.search(camera.name))))

    def next(self, cameras: Sequence[CameraInfo], time_s: float) -> CameraInfo | None:
        """The one that should be open now."""
        candidates = self.candidates(cameras)
        if self.source != AUTO and len(candidates) == 1:
            self.own = self.own or candidates[0]
        if not self.own and self._round_ended_s is not None and time_s - self._round_ended_s > self._rest_s:
            self._tried = set()
            self._round_ended_s = None
            self._rest_s = 2 * self._rest_s
        if untried := [camera for camera in candidates if camera.label not in self._tried]:
            return untried[0]
        if self.own:  # every namesake was of the wrong kind
            self._tried.clear()
            return None
        self._round_ended_s = self._round_ended_s or time_s
        return max(candidates, key=lambda camera: self._merits[camera.label], default=None)

    def is_first_try(self, camera: CameraInfo) -> bool:
        return not self.own and camera.label not in self._merits

    def is_last_resort(self, camera: CameraInfo, cameras: Sequence[CameraInfo]) -> bool:
        """Whether every other has been tried, and none did better than a monochrome one."""
        others = [other for other in self.candidates(cameras) if other != camera]
        return all(self._merits.get(other.label, Merit.FACE) <= Merit.MONOCHROME for other in others)

    def is_known(self, camera: CameraInfo) -> bool:
        """Whether it is the best of a whole round, or has shown a face in an earlier run."""
        has_won = self._round_ended_s is not None and camera.label in self._merits
        return has_won or camera.label == self._memory.last

    def judge(self, camera: CameraInfo, merit: Merit) -> None:
        self._merits[camera.label] = merit
        self._tried.add(camera.label)

    def keep(self, camera: CameraInfo, monochrome: bool) -> None:
        self.own = camera
        self._own_monochrome = monochrome
        self._tried.clear()

    def is_own(self, camera: CameraInfo, monochrome: bool) -> bool:
        """Once it gives frames. False for the infrared namesake of a colour camera, and the other way round."""
        has_namesake = max(camera.namesakes, (self.own or camera).namesakes) > 1
        if has_namesake and self._own_monochrome not in (None, monochrome):
            self._tried.add(camera.label)
            return False
        self.keep(camera, monochrome)
        return True


def _namesakes(own: CameraInfo, cameras: Sequence[CameraInfo]) -> list[CameraInfo]:
    """Indexes shift when a camera is unplugged. While one of its name is missing, that may be this one."""
    same = [c for c in cameras if c.name == own.name and (c.namesakes >= own.namesakes or c.path == own.path)]
    return sorted(same, key=lambda camera: (camera.path != own.path, camera.rank != own.rank))
