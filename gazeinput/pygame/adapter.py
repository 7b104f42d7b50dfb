"""One object for a pygame game, and one call a frame."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import pygame

from gazeinput.bus import commands
from gazeinput.bus.follower import NO_TRACKER
from gazeinput.bus.link import Link
from gazeinput.bus.stand_in import StandInEyes
from gazeinput.config import MOUSE, Config, GateConfig, GestureConfig, Preset, load_config
from gazeinput.events import ADVICE, GESTURES, Gesture, Result, Sample, Status
from gazeinput.pygame.actions import DEFAULT_BINDINGS, Actions, Binding, load_bindings
from gazeinput.pygame.devices import Devices, stand_in
from gazeinput.pygame.script import Script
from gazeinput.pygame.window import Pair, Place, Viewport
from gazeinput.pygame.window_watch import WindowWatch

STALE_S = 0.5  # a gesture that was over this long ago, because the game stalled, does nothing
LONGEST_FRAME_S = 0.1  # a stall does not count toward dwelling or fading
STAND_IN_REPEAT_S = 0.1
USUAL_ERROR = 0.08  # of the screen's diagonal, where no tracker says: about what calibration leaves on real faces


class GazeInput:
    """Starts the tracker, or joins the one on `port`, without waiting for it.

    `bindings` maps action names to Bindings, or is a TOML file of them; the default is `scope` on either wink.
    `source` is a camera's index, a video, "mouse", or a Script. It, `player`, `preset` and `config` apply only
    to a tracker that this starts. With `mouse_fallback`, mouse and keys stand in while there is no camera.
    Raises GazeInputError for a misspelt name or a bad config.
    """

    def __init__(
        self,
        bindings: Mapping[str, Binding] | Path | str = DEFAULT_BINDINGS,
        *,
        source: int | str | Path | Script | None = None,
        port: int | None = None,
        player: str | None = None,
        preset: Preset | None = None,
        config: Path | str | None = None,
        gate: GateConfig | None = None,
        sequences: Mapping[str, Sequence[str]] | None = None,
        mouse_fallback: bool = False,
    ) -> None:
        settings = None if isinstance(source, Script) else load_config(config)
        gestures = (settings.gestures if settings else GestureConfig()).but(sequences=sequences)
        table = bindings if isinstance(bindings, Mapping) else load_bindings(bindings)
        self._actions = Actions(table, (*GESTURES, *gestures.sequences))
        self._configure = commands.Configure(gate, gestures if sequences else None)
        self._devices, self._fallback = Devices(self._actions.keys), StandInEyes(gestures) if mouse_fallback else None
        options = {"source": source, "player": player, "preset": preset, "config": config}
        self._link = source if isinstance(source, Script) else Link(settings or Config(), port, options)
        if self._configure != commands.Configure():
            self.send(self._configure)

        self.sample: Sample = NO_TRACKER  # the newest, with head, eyes, presence and reliability
        self.status: Status = self._link.status
        self.gestures: list[Gesture] = []  # this frame's
        self.point: Pair | None = None  # in the game's pixels; None while gaze is off or the window is out of focus
        self.elapsed_s = 0.0  # since the last update
        self.event_type = pygame.event.custom_type()  # events have `kind` and `name`
        self.by_mouse = False  # whether mouse and keys stand in for the eyes
        self._window = WindowWatch(self.send)
        self._said = commands.StandIn()
        self._updated_s = self._said_s = time.perf_counter()

    def update(self, events: Iterable[pygame.event.Event] = ()) -> None:
        """Call once a frame; it never blocks. With the frame's events, it also sees taps shorter than a frame."""
        now_s, link, actions, before = time.perf_counter(), self._link, self._actions, self.sample
        scripted = isinstance(link, Script)
        self.elapsed_s = link.frame_s if isinstance(link, Script) else min(now_s - self._updated_s, LONGEST_FRAME_S)
        self._updated_s, self.status = now_s, link.status
        self._window.update(now_s, self.status)
        windowed = self._window.is_open
        sample, gestures = self._poll(now_s) if windowed else link.poll()
        focused = scripted or (windowed and pygame.key.get_focused())
        self.sample, self.gestures = sample, _recent(gestures, sample) if gestures else gestures
        self.point = self._window.canvas.to_pixels(sample.point.x, sample.point.y) if sample.point and focused else None

        actions.begin_frame()
        changes = list(self._devices.changes(events)) if windowed else []
        calibrating = self.calibrating
        if not focused:
            actions.release(("gesture", "key", "button"))
        elif sample.active and not calibrating:
            actions.take(self.gestures, sample.time_s)
        else:
            actions.release(("gesture",))
        for control, down in changes if focused else ():
            actions.move(control, down)
        if not focused or calibrating:
            self.gestures = [gesture for gesture in self.gestures if gesture.phase == "end"]
        if windowed:
            self._post_events(before)

    def held(self, action: str) -> bool:
        return self._actions.check(action) in self._actions.held

    def pressed(self, action: str) -> bool:
        """Whether it began on this frame."""
        return self._actions.check(action) in self._actions.pressed

    def released(self, action: str) -> bool:
        """Whether it ended on this frame."""
        return self._actions.check(action) in self._actions.released

    @property
    def advice(self) -> str:
        """What the player can do about gaze being off; empty while it is on."""
        if self.sample.active:
            return ""
        trouble = self.trouble if self.sample.reason in ("no_tracker", "no_camera") else ""
        return trouble or ADVICE.get(self.sample.reason or "", "Gaze is off")

    @property
    def trouble(self) -> str:
        """Why the tracker has no picture; empty if it has one."""
        return self._link.trouble

    @property
    def has_no_camera(self) -> bool:
        """Whether the tracker has no picture, and will have none until the player sees to `trouble`."""
        return self._link.has_no_camera

    @property
    def calibrating(self) -> bool:
        """Whether a calibration step is running, for any program. Gestures do nothing meanwhile."""
        return self.status.calibration is not None and self.status.calibration.phase == "running"

    @property
    def lease(self) -> int:
        """This game's number with the tracker, as in `status.calibration.lease`; 0 while there is no tracker."""
        return self._link.lease

    @property
    def needs_calibration(self) -> bool:
        """Whether the tracker is running with a player whom it has not calibrated on this camera and screen."""
        return self.status.state in ("tracking", "idle") and not self.status.calibrated

    @property
    def error_px(self) -> float:
        """How far off the point usually is for this player and calibration, in the game's pixels."""
        share = self.status.accuracy.error_share if self.status.accuracy else USUAL_ERROR
        return share * math.hypot(self._window.canvas.width, self._window.canvas.height)

    def set_viewport(self, rect: Sequence[float], size: Pair) -> None:
        """For a game that draws a canvas of `size` into `rect` of the display: points are then on the canvas."""
        self._window.viewport = Viewport((rect[0], rect[1], rect[2], rect[3]), size)

    def to_pixels(self, x: float, y: float) -> Pair:
        """From fractions of the screen to the game's pixels."""
        return self._window.canvas.to_pixels(x, y)

    def to_fraction(self, x_px: float, y_px: float) -> Pair:
        return self._window.canvas.to_fraction(x_px, y_px)

    def hint(self, position: Place) -> None:
        """The player is probably looking at this pixel now, as after a click or a hit. Wrong hints do no harm."""
        x, y = self.to_fraction(position[0], position[1])
        if 0 <= x <= 1 and 0 <= y <= 1:
            self.send(commands.Hint(x, y))

    def recentre(self, position: Place) -> None:
        """The player is looking at this pixel now, for certain."""
        self.send(commands.Recentre(*self.to_fraction(position[0], position[1])))

    def pause(self, paused: bool = True) -> None:
        """Turn everything off and release the camera, or resume."""
        self.send(commands.Pause(paused))

    def send(self, command: commands.Command) -> None:
        self._link.send(command)

    def close(self) -> None:
        """A tracker that a game started exits a second after its last client has gone."""
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _poll(self, now_s: float) -> Result:
        result, was_by_mouse = self._link.poll(), self.by_mouse
        no_camera = self._link.has_no_camera or (was_by_mouse and result.sample.reason in ("no_camera", "no_tracker"))
        self.by_mouse = self.status.source == MOUSE or bool(self._fallback and no_camera)
        if self.status.source == MOUSE:
            eyes = stand_in(self._window.surface)
            if pygame.key.get_focused() and (eyes != self._said or now_s - self._said_s > STAND_IN_REPEAT_S):
                self._said, self._said_s = eyes, now_s
                self.send(eyes)
        elif self._fallback and (self.by_mouse or was_by_mouse):
            sample, gestures = self._fallback.result(now_s, stand_in(self._window.surface) if self.by_mouse else None)
            return Result(sample, result.gestures + gestures)
        return result

    def _post_events(self, before: Sample) -> None:
        for name, held in self._actions.changes:
            self._post("pressed" if held else "released", name)
        for gesture in self.gestures:
            self._post(gesture.phase, gesture.name)
        if self.sample.presence != before.presence:
            self._post("presence", self.sample.presence)

    def _post(self, kind: str, name: str) -> None:
        with suppress(pygame.error):  # the queue is full, in a game that polls and leaves these in it
            pygame.event.post(pygame.event.Event(self.event_type, kind=kind, name=name))


def _recent(gestures: list[Gesture], sample: Sample) -> list[Gesture]:
    """Without what began and ended while the game was stalled."""
    newest = {gesture.name: gesture for gesture in gestures if gesture.phase == "start"}
    return [
        gesture
        for gesture in gestures
        if gesture.phase == "end"
        or sample.time_s - gesture.time_s < STALE_S
        or (gesture.name in sample.held and newest.get(gesture.name) is gesture)
    ]
