"""A scripted player, for testing a game with no camera, tracker or clock."""

from collections import deque
from typing import Literal, Self

from msgspec.structs import replace

from gazeinput.actions.bindings import known
from gazeinput.bus.commands import Command, Configure, StandIn
from gazeinput.bus.stand_in import StandInEyes
from gazeinput.events import Result, Status


class Script:
    """Pass it as `GazeInput(source=script)`. Each `update()` plays one frame; the last step then goes on.

    Places are fractions of the window. Steps may be added while it plays.
    """

    lease = 0
    trouble = ""
    has_no_camera = False

    def __init__(self, fps: float = 60.0) -> None:
        self.frame_s = 1 / fps
        self.status = Status(state="tracking", source="script", calibrated=True)
        self.commands: list[Command] = []  # all that the game has sent
        self._eyes = StandInEyes()
        self._looking = StandIn()
        self._steps: deque[tuple[StandIn | None, int]] = deque()
        self._now: StandIn | None = self._looking
        self._frames_left = self._frames_played = 0

    @property
    def finished(self) -> bool:
        return not self._steps and not self._frames_left

    def look(self, x: float, y: float, seconds: float) -> Self:
        return self.set_point(x, y)._add(self._looking, seconds)

    def set_point(self, x: float, y: float) -> Self:
        """For the steps that follow."""
        self._looking = replace(self._looking, x=x, y=y)
        return self

    def set_head(self, yaw_deg: float, pitch_deg: float) -> Self:
        """For the steps that follow. Yaw is positive toward the player's right, and pitch upward."""
        self._looking = replace(self._looking, head_yaw_deg=yaw_deg, head_pitch_deg=pitch_deg)
        return self

    def wink(self, side: Literal["left", "right"], seconds: float, at: tuple[float, float] | None = None) -> Self:
        """Raises GazeInputError for another side."""
        if at:
            self.set_point(*at)
        return self._add(replace(self._looking, **{f"{known(side, ('left', 'right'), 'side')}_shut": True}), seconds)

    def shut_eyes(self, seconds: float) -> Self:
        return self._add(replace(self._looking, left_shut=True, right_shut=True), seconds)

    def blink(self) -> Self:
        """It takes 0.15 s."""
        return self.shut_eyes(0.1)._add(self._looking, 0.05)

    def open_mouth(self, seconds: float) -> Self:
        return self._add(replace(self._looking, mouth_open=True), seconds)

    def smile(self, seconds: float) -> Self:
        return self._add(replace(self._looking, smile=True), seconds)

    def raise_brows(self, seconds: float) -> Self:
        return self._add(replace(self._looking, brows_raised=True), seconds)

    def turn_away(self, seconds: float) -> Self:
        return self._add(StandIn(turned=True), seconds)

    def leave(self, seconds: float) -> Self:
        return self._add(None, seconds)

    def poll(self) -> Result:
        if not self._frames_left and self._steps:
            self._now, self._frames_left = self._steps.popleft()
        self._frames_left = max(self._frames_left - 1, 0)
        self._frames_played = self._frames_played + 1
        return self._eyes.result(self._frames_played * self.frame_s, self._now)

    def send(self, command: Command) -> None:
        self.commands.append(command)
        if isinstance(command, Configure) and command.gestures:
            self._eyes.gestures.configure([command.gestures])

    def close(self) -> None:
        self._steps.clear()

    def _add(self, eyes: StandIn | None, seconds: float) -> Self:
        self._steps.append((eyes, max(round(seconds / self.frame_s), 1)))
        return self
