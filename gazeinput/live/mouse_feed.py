"""Mouse and keys in place of the eyes: a window sends what they do, and it goes out on the bus like the real thing."""

import math
import time

import msgspec

from gazeinput.bus import commands
from gazeinput.config import MOUSE, GestureConfig
from gazeinput.errors import GazeInputError
from gazeinput.events import Result, Status
from gazeinput.intent.stand_in import StandInEyes

PERIOD_S = 1 / 60
LAPSE_S = 0.5  # a window that stops sending has left


class MouseFeed:
    """A Feed."""

    def __init__(self, config: GestureConfig) -> None:
        self.status = Status(state="tracking", source=MOUSE, calibrated=True)
        self._eyes, self._said = StandInEyes(config), commands.StandIn()
        self._began_s, self._heard_s = time.perf_counter(), -math.inf

    def advance(self, timeout_s: float) -> Result:
        time.sleep(min(PERIOD_S, timeout_s))
        now_s = time.perf_counter()
        if self.status.state == "paused":
            return self._eyes.result(now_s - self._began_s, None, "paused")
        return self._eyes.result(now_s - self._began_s, self._said if now_s - self._heard_s < LAPSE_S else None)

    def obey(self, command: commands.Command) -> None:
        match command:
            case commands.StandIn():
                self._said, self._heard_s = command, time.perf_counter()
            case commands.Pause(paused):
                self.status = msgspec.structs.replace(self.status, state="paused" if paused else "tracking")
            case commands.Configure(_, gestures):
                self._eyes.gestures.config = gestures or self._eyes.gestures.config
            case commands.Calibrate() | commands.UseCamera() | commands.UseProfile():
                raise GazeInputError("the mouse stands in for the eyes: there is no camera or profile")

    def close(self) -> Result:
        return self._eyes.result(time.perf_counter() - self._began_s, None, "no_tracker")
