"""`gazeinput analyze`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from typing import TypeVar

import msgspec

from gazeinput.capture.files import Video, is_still, read_still, stills_in
from gazeinput.cli.arguments import file_config
from gazeinput.errors import GazeInputError
from gazeinput.events import Message, encode
from gazeinput.players.profiles import ANY_RIG, BLANK, read_profile
from gazeinput.tracker import Tracker

T = TypeVar("T")


def analyze(args: Namespace) -> None:
    profile = read_profile(args.profile) if args.profile else BLANK
    if profile.calibrations and not profile.calibration(ANY_RIG).is_current:
        print(f"gazeinput: {args.profile} was made with an earlier eye network; calibrate again", file=sys.stderr)
    tracker = Tracker(file_config(args), profile)
    if args.path.is_dir() or is_still(args.path):
        paths = stills_in(args.path) if args.path.is_dir() else [args.path]
        for path in with_progress(paths, len(paths)):
            image = read_still(path)
            try:
                sample = tracker.process_still(image)
            except GazeInputError as error:
                raise GazeInputError(f"{path}: {error}") from None
            _print([msgspec.structs.replace(sample, file=str(path).encode(errors="replace").decode())])
    else:
        video = Video(args.path)
        for frame in with_progress(video, video.frame_count):
            _print(tracker.process(frame.image, frame.time_s).messages())
        if ended := tracker.interrupt("no_tracker", 0).gestures:
            _print(msgspec.structs.replace(gesture, frame=gesture.frame - 1) for gesture in ended)
        if video.damaged_frames:
            print(f"gazeinput: {args.path}: passed over {video.damaged_frames} damaged frames", file=sys.stderr)


def with_progress(items: Iterable[T], total: int) -> Iterable[T]:
    """A bar on a terminal, unless the results are scrolling by on it."""
    if not sys.stderr.isatty() or sys.stdout.isatty():
        return items
    from rich import console, progress  # noqa: PLC0415 - 30 ms that a pipeline need not pay

    def shown() -> Iterable[T]:
        with progress.Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total or None, description="Analyzing")

    return shown()


def _print(messages: Iterable[Message]) -> None:
    sys.stdout.buffer.writelines(encode(message) + b"\n" for message in messages)
