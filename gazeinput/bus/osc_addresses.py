"""Our own OSC addresses: plain functions from a message to addresses and values."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import astuple

from gazeinput.events import (
    ADVICE,
    CUES,
    HELD_GESTURES,
    Gesture,
    Message,
    Notice,
    Phase,
    Presence,
    Sample,
    State,
    Status,
    Step,
)

Osc = tuple[str, tuple[float | int | str, ...]]
UNKNOWN = -1.0
INT32 = 2**31


def native(message: Message) -> Iterator[Osc]:
    """Only `f` and `i`, with names in the address: what every common receiver can read."""
    match message:
        case Sample():
            parts = _sample(message)
        case Status():
            parts = _status(message)
        case Gesture():
            parts = _gesture(message)
    return ((f"/gazeinput/{address}", values) for address, values in parts)


def for_clients(message: Message) -> Iterator[Osc]:
    """The same, with names and words, for a program that holds a lease and so is known to read strings."""
    if isinstance(message, Sample):
        yield "/gazeinput/text/advice", (ADVICE.get(message.reason or "", ""),)
    elif isinstance(message, Status):
        words = {"message": message.message, "source": message.source, "player": message.profile}
        words["camera"] = message.camera or ""
        words["calibration"] = message.calibration.message if message.calibration else ""
        for name, text in words.items():
            yield f"/gazeinput/text/{name}", (text,)
        yield "/gazeinput/text/cameras", tuple(part for camera in message.cameras.items() for part in camera)
    yield from native(message)


def _sample(sample: Sample) -> Iterator[Osc]:
    yield "active", (int(sample.active),)
    yield "reliability", (float(sample.reliability),)
    yield "reason", (_number(sample.reason, tuple(ADVICE)),)
    yield "presence", (get_args(Presence).index(sample.presence),)
    yield "saccade", (int(sample.movement == "saccade"),)
    for address, part in ("point", sample.point), ("gaze", sample.gaze), ("head", sample.head):
        if part:
            yield address, tuple(map(float, astuple(part)))
    for side, eye in (("left", sample.eyes.left), ("right", sample.eyes.right)) if sample.eyes else ():
        yield f"eye/{side}", tuple(UNKNOWN if value is None else float(value) for value in astuple(eye))
    if sample.mouth_open is not None:
        yield "face", (float(sample.mouth_open), float(sample.smile or 0), float(sample.brow or 0))
    for name, count in sample.counts.items():
        yield f"count/{name}", (count % INT32,)
    for name in HELD_GESTURES:
        yield f"held/{name}", (int(name in sample.held),)
    yield "frame", (sample.frame % INT32,)


def _gesture(gesture: Gesture) -> Iterator[Osc]:
    yield f"gesture/{gesture.name}", (int(gesture.phase != "end"),)


def _status(status: Status) -> Iterator[Osc]:
    yield "status", (status.v, get_args(State).index(status.state), int(status.calibrated), status.run)
    yield "notice", (_number(status.notice, get_args(Notice)),)
    if status.accuracy:
        yield "accuracy", tuple(map(float, astuple(status.accuracy)))
    if status.monitor:
        yield "monitor", astuple(status.monitor)
    if progress := status.calibration:
        dot_fraction = UNKNOWN if progress.dot_fraction is None else float(progress.dot_fraction)
        yield "step", (progress.number, progress.lease, dot_fraction)
        codes = (
            get_args(Step).index(progress.step),
            get_args(Phase).index(progress.phase),
            _number(progress.cue, tuple(CUES)),
        )
        target = astuple(progress.target) if progress.target else (UNKNOWN, UNKNOWN)
        error_deg = UNKNOWN if progress.error_deg is None else progress.error_deg
        yield "calibration", (*codes, *map(float, (progress.fraction, *target, error_deg)))


def _number(name: str | None, names: tuple[str, ...]) -> int:
    return names.index(name) + 1 if name in names else 0
