"""A camera or a clip through the tracker, with the commands that steer it."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress

from gazeinput.bus import commands
from gazeinput.capture.camera import Camera, camera_names
from gazeinput.capture.frames import Frame
from gazeinput.capture.source import Source
from gazeinput.config import Config
from gazeinput.errors import GazeInputError
from gazeinput.events import Point, Result, State, Status
from gazeinput.live.display import Display
from gazeinput.live.notices import Notices
from gazeinput.live.player import Player
from gazeinput.players.profiles import ProfileStore
from gazeinput.pointing.mapping import Calibration
from gazeinput.tracker import IDLE_PERIOD_S, Tracker

REVIEW_S = 2.0  # how often the rates are worked out
# screeninfo keeps about 30 KB on every call, so the monitor is not polled. A screen that turns takes its camera
# along, which loses or rolls the face: only then is it looked at, on this many reviews.
MONITOR_CHECKS, ROLLED_DEG = 2, 40.0
TRY_TURN_S = 0.6  # how long each turn of the camera gets to show a face


class VideoFeed:
    """A Feed."""

    def __init__(self, source: Source, config: Config) -> None:
        self._source, self._display = source, Display(config)
        self._player = Player(ProfileStore(), config.tracker.profile, config.tracker.switch_by_face)
        self._tracker = Tracker(config)
        self._paused = self._active = False
        self._cameras: dict[int, str] = {}
        self._turned_deg = self._monitor_checks = 0
        self._upright = False
        self._turns: Iterator[int] | None = None  # the turns still to try, after the screen was turned
        self._result_s = self._reviewed_s = self._turned_s = time.perf_counter()
        self._costs_s: list[float] = []
        self._fps = self._cost_ms = 0.0
        self._apply()
        self._notices = Notices(time.time())

    @property
    def status(self) -> Status:
        running: tuple[State, str] = ("paused" if self._paused else "idle" if self._tracker.idle else "tracking", "")
        state, message = running if self._paused else self._source.fault or running
        return Status(
            state=state,
            message=message,
            source=self._source.name,
            profile=self._player.name,
            calibrated=self._player.profile.knows(self._rig),
            accuracy=self._tracker.accuracy,
            calibration=self._player.progress,
            monitor=self._monitor,
            cameras=self._cameras,
            fps=self._fps,
            cost_ms=self._cost_ms,
            notice=self._notices.current,
        )

    def advance(self, timeout_s: float) -> Result | None:
        if time.perf_counter() - self._reviewed_s > REVIEW_S:
            self._review()
        frame, now_s = self._source.read(timeout_s), time.perf_counter()
        self._notices.update(time.time(), frame.image.shape if frame else None)
        if frame and not self._paused:
            result = self._process(frame)
        elif (self._paused or self._source.fault) and now_s - self._result_s > (0 if self._active else IDLE_PERIOD_S):
            result = self._tracker.interrupt("paused" if self._paused else "no_camera", now_s - self._result_s)
            self._player.watch(result.sample, (None, None), lambda: None)
        else:
            return None
        self._result_s, self._active = now_s, result.sample.active
        return result

    def obey(self, command: commands.Command) -> None:
        tracker = self._tracker
        match command:
            case commands.Calibrate():
                self._player.calibrate(command, self._rig, tracker.setup, tracker.pointer.calibration)
            case commands.Cancel():
                self._player.cancel()
            case commands.Recentre(x, y) | commands.Hint(x, y):
                if not tracker.hint(Point(x, y), certain=isinstance(command, commands.Recentre)):
                    raise GazeInputError("gaze is off, so there is no point to correct")
                self._keep_learning(tracker.learner.settled)
            case commands.Pause(paused):
                self._paused = paused
                self._source.pause(paused)
            case commands.ListCameras():
                self._cameras = camera_names()
            case commands.UseCamera(index):
                self._source.close()
                self._source = Camera(index)
                self._source.pause(self._paused)
                self._apply()
            case commands.UseMonitor(x_px, y_px):
                if self._display.refresh((x_px, y_px)):
                    self._monitor_changed()
            case commands.UseProfile(name):
                self._player.use(name)
                self._apply()
            case commands.Configure(gate, gestures):
                tracker.gate.limits = gate or tracker.gate.limits
                tracker.gestures.config = gestures or tracker.gestures.config
            case _:
                raise GazeInputError("only the source `mouse` takes a stand-in")
        self._notices.excuse(time.time())  # a camera can take seconds to open

    def close(self) -> Result:
        self._source.close()
        self._keep_learning(self._tracker.learner.learnt)
        return self._tracker.interrupt("no_tracker", 0)

    def _process(self, frame: Frame) -> Result:
        tracker = self._tracker
        result = tracker.process(frame.image, frame.time_s)
        self._costs_s.append(time.perf_counter() - frame.arrived_s)
        head, was_upright = result.sample.head, self._upright
        self._upright = head is not None and abs(head.roll_deg) < ROLLED_DEG
        if was_upright and not self._upright:
            self._monitor_checks = MONITOR_CHECKS
        self._source.throttle(IDLE_PERIOD_S if tracker.idle else 0)
        if self._player.watch(result.sample, tracker.trusted_eyes, lambda: tracker.signature(frame.image)):
            self._apply()
        if self._turns and frame.arrived_s - self._turned_s > TRY_TURN_S:
            self._try_turn(self._upright and result.sample.active)
        return result

    def _keep_learning(self, learnt: Calibration) -> None:
        with suppress(GazeInputError):  # play goes on with it, and the next round tries to store it again
            self._player.keep_learning(self._rig, learnt)

    def _review(self) -> None:
        now_s, costs = time.perf_counter(), self._costs_s
        self._fps = round(len(costs) / (now_s - self._reviewed_s), 1)
        self._cost_ms = round(1000 * sum(costs) / len(costs), 2) if costs else 0.0
        self._reviewed_s, self._costs_s = now_s, []
        if self._monitor_checks:
            self._monitor_checks -= 1
            if self._display.refresh():
                self._monitor_changed()

    def _monitor_changed(self) -> None:
        before = self._monitor
        self._apply()
        after = self._monitor
        if before and after and (before.width_px > before.height_px) != (after.width_px > after.height_px):
            self._turns, self._turned_s = itertools.cycle(range(0, 360, 90)), time.perf_counter()

    def _try_turn(self, upright: bool) -> None:
        """The system does not say which way the screen turned, or whether the camera went along. The face does."""
        if upright or not self._turns:
            self._turns = None
            return
        self._turned_deg, self._turned_s = next(self._turns), time.perf_counter()
        # A camera that turns clockwise for the player turns the other way from its own point of view.
        self._tracker.rotation_deg = (self._tracker.config.camera.rotation_deg - self._turned_deg) % 360
        self._apply()

    def _apply(self) -> None:
        """Bring the tracker in line with the player, the camera and the monitor."""
        self._monitor = m = self._display.monitor
        camera = self._source.name if isinstance(self._source, Camera) else "video"
        self._rig = f"{camera}, {m.width_px}x{m.height_px} at {m.x_px},{m.y_px}" if m else camera
        self._player.cancel()
        self._tracker.use(self._player.profile, self._rig, self._display.setup(self._turned_deg))
