"""One object for a pygame game, and one call a frame."""

import itertools
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self, get_args

import pygame
from msgspec.structs import replace

from gazeinput.actions.bindings import Binding, known, load_bindings
from gazeinput.actions.gestures import OwnGestures
from gazeinput.actions.imitation import Imitation, Imitator
from gazeinput.actions.view import LONGEST_FRAME_S, STALE_POINT_S, USUAL_ACCURACY, Pair
from gazeinput.bus import commands
from gazeinput.bus.follower import NO_TRACKER
from gazeinput.bus.link import Link
from gazeinput.bus.stand_in import StandInEyes
from gazeinput.config import Config, GateConfig, Preset, load_config
from gazeinput.errors import GazeInputError
from gazeinput.events import ADVICE, Gesture, Point, Sample, Status, Step
from gazeinput.pygame.action_map import ActionMap
from gazeinput.pygame.calibration_window import CalibrationWindow
from gazeinput.pygame.mouse_eyes import MouseEyes
from gazeinput.pygame.script import Script
from gazeinput.pygame.widgets import StatusBadge
from gazeinput.pygame.window import Place, Viewport
from gazeinput.pygame.window_watch import WindowWatch

DEFAULT_BINDINGS = {"scope": Binding(gestures=("wink_left", "wink_right"), buttons=("right",))}
# From the top of SDL's range: games count up from USEREVENT, and so does `custom_type`.
_EVENT_TYPES = itertools.cycle(range(pygame.NUMEVENTS - 2, pygame.NUMEVENTS - 258, -1))


class GazeInput(ActionMap):
    """Starts the tracker, or joins the one on `port`, without waiting for it.

    `bindings` maps action names to Bindings, or is a TOML file of them; the default is `scope` on either wink.
    `source` is a camera's name or index, a video, "mouse", or a Script. It, `player`, `preset` and `config` apply
    only to a tracker that this starts. With `mouse_fallback`, mouse and keys stand in while there is no camera.
    `imitate` gives the mouse or a Script a real player's error and lag. For `window` and `renderer`, see `set_window`.
    Raises GazeInputError for a misspelt name or source, or a bad config.

    Pixels are the game's own: of the display surface, the renderer's logical size, or the canvas of `set_viewport`.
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
        imitate: Imitation | bool = False,
        window: Any = None,
        renderer: Any = None,
    ) -> None:
        settings = Config() if isinstance(source, Script) else load_config(config)
        self._own_gestures = OwnGestures(settings.gestures.with_changes(sequences=sequences))
        table = bindings if isinstance(bindings, Mapping) else load_bindings(bindings)
        super().__init__(table, self._own_gestures.names)
        configure = commands.check(commands.Configure(gate))
        self._options = {"source": source, "player": player, "preset": preset, "config": config}
        self._link = link = source if isinstance(source, Script) else Link(settings, port, self._options)
        if gate:
            self.send(configure)
        fallback = StandInEyes(settings.gestures) if mouse_fallback else None
        self._mouse = MouseEyes(link, fallback) if isinstance(link, Link) else None
        self._imitation = imitate if isinstance(imitate, Imitation) else Imitation()
        self._imitator = Imitator(self._imitation) if imitate else None
        self._window = WindowWatch(self.send)
        self.set_window(window, renderer)

        self.sample: Sample = NO_TRACKER  # the newest, with head, eyes, presence and reliability
        self.status: Status = link.status
        self.gestures: list[Gesture] = []  # this frame's
        self.point: Pair | None = None  # in pixels; None while gaze is off or the window is out of focus
        self.elapsed_s = 0.0  # seconds since the last update, at most 0.1
        self.event_type = next(_EVENT_TYPES)  # of pygame events with `kind` and `name`
        self._calibration: CalibrationWindow | None = None
        self._was_active = False
        self._sample_age_s = 0.0
        self._updated_s = time.perf_counter()

    def update(self, events: Iterable[pygame.event.Event] = ()) -> None:
        """Call once a frame; it never blocks. With the frame's events, it also sees taps shorter than a frame."""
        now_s = time.perf_counter()
        link = self._link
        before = self.sample
        window = self._window
        mouse = self._mouse  # a Script has none
        self.elapsed_s = link.frame_s if isinstance(link, Script) else min(now_s - self._updated_s, LONGEST_FRAME_S)
        self._updated_s = now_s
        self.status = status = link.status
        window.update(now_s, status, events)
        result = link.poll()
        if mouse and window.is_open and (mouse.in_use or status.camera is None or not result.sample.active):
            result = mouse.update(result, window.surface, now_s)
        sample, gestures = result
        self.sample = sample
        self._sample_age_s = self._sample_age_s + self.elapsed_s if sample is before else 0.0
        self.gestures = self._own_gestures.filter(gestures, sample) if gestures else gestures
        focused = not mouse or (window.is_open and pygame.key.get_focused())
        self.point = self._point() if focused else None
        self._take_gestures(focused)
        self._end_frame(events if window.is_open else None, focused, self.elapsed_s)
        if (self._changes or self.gestures or sample.presence != before.presence) and window.is_open:
            self._post_events(before)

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
    def by_mouse(self) -> bool:
        """Whether mouse and keys stand in for the eyes."""
        return self._mouse is not None and self._mouse.in_use

    @property
    def needs_calibration(self) -> bool:
        """Whether the tracker is running with a player whom it has not calibrated on this camera and screen."""
        return self.status.state in ("tracking", "idle") and not self.status.calibrated

    @property
    def calibrating(self) -> bool:
        """Whether a calibration step is running, for any program. Gestures do nothing meanwhile."""
        return self.status.is_calibrating

    @property
    def lease(self) -> int:
        """This game's number with the tracker, as in `status.calibration.lease`; 0 while there is no tracker."""
        return self._link.lease

    @property
    def error_px(self) -> float:
        """How far off the point is on average for this player and calibration, in pixels."""
        accuracy = None if self.by_mouse else self.status.accuracy
        return (accuracy.error_share if accuracy else self._imitation.error_share) * self._window.screen_diagonal_px

    @property
    def px_per_deg(self) -> float:
        """The pixels that one degree of gaze covers, about."""
        accuracy = self.status.accuracy or USUAL_ACCURACY
        return accuracy.error_share / accuracy.error_deg * self._window.screen_diagonal_px

    def guide(self, surface: pygame.Surface | None = None) -> None:
        """All that a first run needs. Call it once a frame, after drawing.

        It opens `calibrate` once, when it sees a player who needs it, and says on `surface` why gaze is off.
        """
        if self.needs_calibration and self.sample.active and not self._calibration and self._mouse:
            self.calibrate()
        if surface:
            StatusBadge(self).draw(surface)

    def calibrate(self, step: Step = "quick", points: Literal[5, 9] = 9) -> CalibrationWindow:
        """Calibrate in a full-screen window of its own, whatever the game's is. It returns at once.

        Raises GazeInputError for a misspelt step, and with a Script.
        """
        if not isinstance(self._link, Link):
            raise GazeInputError("a Script has no tracker to calibrate")
        if not self._calibration or self._calibration.finished:
            known(step, get_args(Step), "step")
            self._calibration = CalibrationWindow(step, points, {**self._options, "port": self._link.port})
        return self._calibration

    def set_window(self, window: Any, renderer: Any = None) -> None:
        """For a `pygame.Window` or one of `_sdl2.video`. With its Renderer, pixels are those of the logical size."""
        self._window.window = window
        self._window.renderer = renderer

    def set_viewport(self, rect: Sequence[float], size: Pair) -> None:
        """For a game that draws a canvas of `size` into `rect` of its window: points are then on the canvas."""
        self._window.viewport = Viewport((rect[0], rect[1], rect[2], rect[3]), size)

    def to_pixels(self, x: float, y: float) -> Pair:
        """From fractions of the screen, with (0, 0) at its top left."""
        return self._window.canvas.to_pixels(x, y)

    def to_fraction(self, x_px: float, y_px: float) -> Pair:
        """The inverse of `to_pixels`."""
        return self._window.canvas.to_fraction(x_px, y_px)

    def hint(self, position: Place) -> None:
        """The player is probably looking at this pixel now, as after a click or a hit. Wrong hints do no harm."""
        x, y = self.to_fraction(position[0], position[1])
        if 0 <= x <= 1 and 0 <= y <= 1:
            self.send(commands.Hint(x, y))

    def recentre(self, position: Place) -> None:
        """The player is looking at this pixel now, for certain. Raises GazeInputError if it is far off the screen."""
        self.send(commands.Recentre(*self.to_fraction(position[0], position[1])))

    def pause(self, paused: bool = True) -> None:
        """Turn everything off and release the camera until this game resumes or ends."""
        self.send(commands.Pause(paused))

    def send(self, command: commands.Command) -> None:
        """Any of `gazeinput.commands`, without waiting. Raises GazeInputError if it is malformed."""
        self._link.send(command)

    def close(self) -> None:
        """A tracker that a game started exits a second after its last client has gone."""
        if self._calibration:
            self._calibration.cancel()
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _point(self) -> Pair | None:
        if not (seen := self.sample.point) or self._sample_age_s > STALE_POINT_S:
            return None
        point = self._window.canvas.to_pixels(seen.x, seen.y)
        if self._imitator and (self.by_mouse or not self._mouse):
            point = self._imitator.distort(point, self._window.size, self.error_px, self.elapsed_s)
            self.sample = replace(self.sample, point=Point(*self.to_fraction(*point)))
        return point

    def _take_gestures(self, focused: bool) -> None:
        actions = self._actions
        listening = focused and not self.status.is_calibrating
        active = listening and self.sample.active
        if active:
            actions.take(self.gestures, self.sample.time_s)
        elif self._was_active:
            actions.release_gestures()
            self._own_gestures.forget()
        self._was_active = active
        if not listening:
            self.gestures = [gesture for gesture in self.gestures if gesture.phase == "end"]

    def _post_events(self, before: Sample) -> None:
        for name, held in self._changes:
            self._post("pressed" if held else "released", name)
        for gesture in self.gestures:
            self._post(gesture.phase, gesture.name)
        if self.sample.presence != before.presence:
            self._post("presence", self.sample.presence)

    def _post(self, kind: str, name: str) -> None:
        with suppress(pygame.error):  # the queue is full, in a game that polls and leaves these in it
            pygame.event.post(pygame.event.Event(self.event_type, kind=kind, name=name))
