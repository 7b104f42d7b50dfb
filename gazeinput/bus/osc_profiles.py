"""What each kind of receiver gets: plain functions from a message to OSC addresses and values."""

import math
import struct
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
from gazeinput.geometry import Array, angles, direction, rotation

Osc = tuple[str, tuple[float | int | str, ...]]
UNKNOWN = -1.0
INT32 = 2**31
OPENTRACK_REST_CM = 60.0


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


def vrchat(message: Message) -> Iterator[Osc]:
    """Silent while gaze is off, so that VRChat's own animation takes over."""
    if isinstance(message, Sample) and message.active:
        yield "/tracking/eye/EyesClosedAmount", (min(_closed(message)),)  # one value drives both lids
        if (look := _look_in_head(message)) is not None:
            yaw, pitch = angles(look)
            yield "/tracking/eye/CenterPitchYaw", (-pitch, yaw)


def vmc(message: Message) -> Iterator[Osc]:
    """VRM 0 names, in Unity's frame: x to the avatar's right, y up, z ahead, left-handed."""
    if not isinstance(message, Sample):
        return
    left, right = _closed(message) if message.active else (0.0, 0.0)
    for name, value in {"Blink_L": left, "Blink_R": right, "A": message.mouth_open, "Fun": message.smile}.items():
        yield "/VMC/Ext/Blend/Val", (name, float(value or 0))
    yield "/VMC/Ext/Blend/Apply", ()
    look = _look_in_head(message)
    yield "/VMC/Ext/Set/Eye", (0, 0.0, 0.0, 1.0) if look is None else (1, *(look * (1, 1, -1)).tolist())
    if head := message.head:
        turn = _unity_quaternion(-head.pitch_deg, head.yaw_deg, -head.roll_deg)
        yield "/VMC/Ext/Bone/Pos", ("Head", 0.0, 0.0, 0.0, *turn)


def opentrack(message: Message) -> bytes | None:
    """Not OSC: six doubles. Sent while gaze is gated too, since turning the head is the point."""
    if not isinstance(message, Sample) or not (head := message.head):
        return None
    position_cm = (-head.x_cm, head.y_cm, head.z_cm - OPENTRACK_REST_CM)
    return struct.pack("<6d", *position_cm, head.yaw_deg, head.pitch_deg, -head.roll_deg)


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


def _closed(sample: Sample) -> tuple[float, float]:
    """How shut the left and right eye are; a hidden one does as the other."""
    known = [level for level in sample.openness if level is not None] or [1.0]
    return 1.0 - known[0], 1.0 - known[-1]


def _look_in_head(sample: Sample) -> Array | None:
    if not (sample.gaze and (head := sample.head)):
        return None
    return direction(*astuple(sample.gaze)) @ rotation(head.yaw_deg, head.pitch_deg, head.roll_deg)


def _unity_quaternion(*euler_deg: float) -> tuple[float, ...]:
    """x, y, z, w of turns about x, y and z, which Unity applies in the order z, x, y."""
    (sx, cx), (sy, cy), (sz, cz) = (
        (math.sin(half), math.cos(half)) for half in (math.radians(a) / 2 for a in euler_deg)
    )
    return (
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    )
