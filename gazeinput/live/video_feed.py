"""A camera or a clip through the tracker, with the commands that steer it."""

import time

from msgspec.structs import replace

from gazeinput.bus import commands
from gazeinput.bus.leases import Wishes
from gazeinput.capture import devices
from gazeinput.capture.camera import Camera
from gazeinput.capture.frames import Frame
from gazeinput.capture.source import Source
from gazeinput.config import Config
from gazeinput.errors import GazeInputError
from gazeinput.events import Point, Result, State, Status
from gazeinput.live.calibrator import Calibrator
from gazeinput.live.monitors import MonitorChoice
from gazeinput.live.notices import Notices
from gazeinput.live.player import Player
from gazeinput.live.rates import Rates
from gazeinput.live.turning import TurnWatch
from gazeinput.players.profiles import ProfileStore
from gazeinput.tracker import IDLE_PERIOD_S, Tracker


class VideoFeed:
    """A Feed. All that can fail is set up before the source is turned on."""

    def __init__(self, source: Source, config: Config, is_guest: bool = False) -> None:
        self._source = source
        self._config = config
        self._monitors = MonitorChoice(config)
        self._player = Player(ProfileStore(), config.tracker.profile, config.tracker.switch_by_face, is_guest)
        self._calibrator = Calibrator(self._player)
        self._tracker = Tracker(config)
        self._turning = TurnWatch(self._monitors)
        self._notices = Notices(time.time())
        self._rates = Rates(time.perf_counter())
        self._wishes = Wishes()
        self._on = self._active = False
        self._cameras: dict[int, str] = {}
        self._result_s = time.perf_counter()
        self._apply()

    @property
    def status(self) -> Status:
        state, message = self._state()
        return Status(
            state=state,
            message=message,
            source=self._source.name,
            camera=self._source.camera,
            profile=self._player.name,
            calibrated=self._player.profile.knows(self._rig),
            accuracy=self._tracker.accuracy,
            calibration=self._calibrator.progress,
            monitor=self._monitor,
            cameras=self._cameras,
            fps=self._rates.fps,
            cost_ms=self._rates.cost_ms,
            notice=self._notices.current,
        )

    def follow(self, wishes: Wishes, on: bool) -> None:
        if (wishes.gate, wishes.gestures) != (self._wishes.gate, self._wishes.gestures):
            self._tracker.configure(wishes.gate, wishes.gestures)
        self._wishes = wishes
        self._on = on
        self._source.turn(on)
        self._calibrator.cancel_unless_among(wishes.leases)

    def advance(self, timeout_s: float) -> Result | None:
        frame = self._source.read(timeout_s)
        self._notices.update(time.time(), frame.image.shape[:2] if frame else None)
        result = self._process(frame) if frame else self._without_frame()
        now_s = time.perf_counter()
        self._rates.update(now_s, now_s - frame.arrived_s if frame else None)
        if result:
            self._result_s = now_s
            self._active = result.sample.active
            if self._calibrator.feed(result.sample, self._tracker.trusted_eyes, now_s):
                self._apply()
        return result

    def handle(self, request: commands.Request) -> None:
        command, lease = request
        match command:
            case commands.Calibrate():
                self._calibrator.start(command, lease, self._rig, self._tracker.setup, self._tracker.calibration)
                self._calibrator.cancel_unless_among(self._wishes.leases)
            case commands.KeepCalibrating():
                self._calibrator.keep_going(lease, time.perf_counter())
            case commands.Cancel():
                self._calibrator.refuse_stranger(lease)
                self._calibrator.cancel()
            case commands.Recentre(x, y) | commands.Hint(x, y):
                if not self._tracker.hint(Point(x, y), certain=isinstance(command, commands.Recentre)):
                    raise GazeInputError("gaze is off, so there is no point to correct")
                self._keep_learning(leaving=False)
            case commands.ListCameras():
                self._cameras = {camera.index: camera.label for camera in devices.list_cameras()}
            case commands.UseCamera(index):
                self._source.close()
                self._source = Camera(str(index), devices.Mode.of(self._config), picked=True)
                self._source.turn(self._on)
                self._use_profile(self._player.name)  # a guest on a video is one no longer
            case commands.UseMonitor(x_px, y_px):
                if self._monitors.refresh((x_px, y_px)):
                    self._leave_rig()
            case commands.UseProfile(name):
                self._use_profile(name)
            case _:
                raise GazeInputError("only the source `mouse` takes a stand-in")

    def close(self) -> Result:
        self._source.close()
        self._keep_learning(leaving=True)
        return self._tracker.interrupt("no_tracker", 0)

    def _state(self) -> tuple[State, str]:
        if self._wishes.paused:
            return "paused", ""
        return self._source.fault or ("idle" if self._tracker.idle else "tracking", "")

    def _process(self, frame: Frame) -> Result:
        tracker = self._tracker
        ended = []
        if self._source.name != self._source_name:  # the search has gone on to another camera
            ended = tracker.interrupt("no_camera", 0).gestures
            self._leave_rig()
        sample, gestures = tracker.process(frame.image, frame.time_s, frame.pixels)
        if sample.head:
            self._source.note_face()
        self._source.throttle(IDLE_PERIOD_S if tracker.idle else 0)
        newcomer = self._player.recognise(sample, lambda: tracker.signature(frame.image, frame.pixels))
        if newcomer and not self._calibrator.is_running:
            self._use_profile(newcomer)
        if self._turning.update(sample, frame.arrived_s):
            self._leave_rig()
        return Result(replace(sample, captured_s=frame.arrived_s), ended + gestures)

    def _without_frame(self) -> Result | None:
        elapsed_s = time.perf_counter() - self._result_s
        if (self._on and not self._source.fault) or (not self._active and elapsed_s < IDLE_PERIOD_S):
            return None
        return self._tracker.interrupt("paused" if self._wishes.paused else "no_camera", elapsed_s)

    def _use_profile(self, name: str) -> None:
        self._keep_learning(leaving=True)
        self._player.use(name)
        self._calibrator.cancel()
        self._apply()

    def _leave_rig(self) -> None:
        self._keep_learning(leaving=True)
        self._calibrator.cancel()
        self._apply()

    def _keep_learning(self, leaving: bool) -> None:
        self._player.keep_learning(self._rig, self._tracker.calibration_to_keep(leaving))

    def _apply(self) -> None:
        """Bring the tracker in line with the player, the camera and the monitor."""
        self._source_name = self._source.name
        self._monitor = monitor = self._monitors.monitor
        self._rig = self._source.rig
        if monitor:
            self._rig += f", {monitor.width_px}x{monitor.height_px} at {monitor.x_px},{monitor.y_px}"
        turned_deg = self._turning.turned_deg
        self._tracker.use(self._player.profile, self._rig, self._monitors.setup(turned_deg), turned_deg)
