"""`gazeinput serve` and `replay`."""

# ruff: noqa: PLC0415 - the port is taken before the slow imports, so that two games rarely both start a tracker

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from gazeinput.bus.server import Server
from gazeinput.cli.arguments import live_config
from gazeinput.config import Config
from gazeinput.errors import GazeInputError
from gazeinput.events import Status
from gazeinput.live.mouse_feed import MouseFeed
from gazeinput.live.replay import ReplayFeed
from gazeinput.live.service import Feed, Service


def serve(args: Namespace) -> None:
    config = live_config(args)
    stop = _stop_on_signal()
    with Server(config) as server:
        if args.for_game:
            is_wanted = _parent_is_alive() if args.osc else lambda: False
            Service(_feed(config, args), server, is_wanted).run(stop)
        else:
            Service(_feed(config, args), server, lambda: True).run(stop, _Greeting(config.bus.port))


def replay(args: Namespace) -> None:
    config = live_config(args)
    feed = ReplayFeed(args.path, args.speed)
    with Server(config) as server:
        Service(feed, server, lambda: True).run(_stop_on_signal(), _Greeting(config.bus.port))


class _Greeting:
    """Says once that the source works, or gives up if the camera cannot be opened."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._said = False

    def __call__(self, status: Status) -> None:
        if self._said or status.state == "starting":
            return
        if status.state == "camera_unavailable":
            raise GazeInputError(status.message)
        print(f"Serving {status.source} on 127.0.0.1:{self._port}. Ctrl-C stops.", file=sys.stderr)
        self._said = True


def _feed(config: Config, args: Namespace) -> Feed:
    source = str(config.tracker.source)
    kind = config.tracker.source_kind
    if kind == "mouse":
        return MouseFeed(config.gestures)
    from gazeinput.capture.camera import Camera
    from gazeinput.capture.devices import Mode
    from gazeinput.capture.playback import Playback
    from gazeinput.live.video_feed import VideoFeed

    if kind == "video":
        return VideoFeed(Playback(Path(source), args.loop, args.speed), config, is_guest=args.player is None)
    return VideoFeed(Camera(source, Mode.of(config)), config)


def _parent_is_alive() -> Callable[[], bool]:
    from gazeinput.live.parent import Parent

    return Parent().is_alive


def _stop_on_signal() -> threading.Event:
    stop = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: stop.set())
    return stop
