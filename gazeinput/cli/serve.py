"""`gazeinput serve` and `replay`."""

import signal
import sys
import threading
from argparse import Namespace
from pathlib import Path

from gazeinput.bus.server import Server
from gazeinput.capture.camera import Camera
from gazeinput.capture.playback import Playback
from gazeinput.cli.arguments import live_config
from gazeinput.config import MOUSE, Config
from gazeinput.errors import GazeInputError
from gazeinput.live import service
from gazeinput.live.mouse_feed import MouseFeed
from gazeinput.live.replay import ReplayFeed
from gazeinput.live.video_feed import VideoFeed


def serve(args: Namespace) -> None:
    config = live_config(args)
    with Server(config) as server:  # before the camera, so that a second tracker leaves it alone
        _run(_feed(config, args), server, config, args.for_game)


def replay(args: Namespace) -> None:
    config, feed = live_config(args), ReplayFeed(args.path, args.speed)
    with Server(config) as server:
        _run(feed, server, config, for_game=False)


def _feed(config: Config, args: Namespace) -> service.Feed:
    if config.tracker.source == MOUSE:
        return MouseFeed(config.gestures)
    if (index := config.tracker.camera_index) is None:
        return VideoFeed(Playback(Path(str(config.tracker.source)), args.loop, args.speed), config)
    camera = Camera(index)
    try:
        if camera.fault and camera.fault[0] == "camera_unavailable" and not args.for_game:
            raise GazeInputError(camera.fault[1])
        return VideoFeed(camera, config)
    except GazeInputError:
        camera.close()
        raise


def _run(feed: service.Feed, server: Server, config: Config, for_game: bool) -> None:
    stop = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: stop.set())
    if not for_game:
        print(f"Serving {feed.status.source} on 127.0.0.1:{config.bus.port}. Ctrl-C stops.", file=sys.stderr)
    service.serve(feed, server, stop, exit_when_unused=for_game)
