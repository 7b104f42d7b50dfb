"""Mouse and keys in place of the eyes: a window sends what they do, and it goes out on the bus like the real thing."""

import time

from msgspec.structs import replace

from gazeinput.bus import commands
from gazeinput.bus.leases import Wishes
from gazeinput.bus.stand_in import StandInEyes
from gazeinput.config import MOUSE, GestureConfig
from gazeinput.errors import GazeInputError
from gazeinput.events import Result, Status

PERIOD_S = 1 / 60
LAPSE_FRAMES = 30  # a window that stops sending has left. Counted in frames, so that a stall here is no lapse.


class MouseFeed:
    """A Feed."""

    def __init__(self, config: GestureConfig) -> None:
        self.status = Status(state="tracking", source=MOUSE, calibrated=True)
        self._eyes = StandInEyes(config)
        self._said = commands.StandIn()
        self._began_s = time.perf_counter()
        self._frames_left = 0

    def follow(self, wishes: Wishes, on: bool) -> None:
        self.status = replace(self.status, state="paused" if wishes.paused else "tracking")
        self._eyes.gestures.configure(wishes.gestures)

    def advance(self, timeout_s: float) -> Result:
        time.sleep(min(PERIOD_S, timeout_s))
        now_s = time.perf_counter()
        if self.status.state == "paused":
            self._frames_left = 0
            return self._eyes.result(now_s - self._began_s, None, "paused")
        self._frames_left -= 1
        return self._eyes.result(now_s - self._began_s, self._said if self._frames_left > 0 else None)

    def handle(self, request: commands.Request) -> None:
        match request.command:
            case commands.StandIn() as said:
                self._said = said
                self._frames_left = LAPSE_FRAMES
            case commands.Calibrate() | commands.UseCamera() | commands.UseProfile():
                raise GazeInputError("the mouse stands in for the eyes: there is no camera or profile")

    def close(self) -> Result:
        return self._eyes.result(time.perf_counter() - self._began_s, None, "no_tracker")
