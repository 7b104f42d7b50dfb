"""What avatars and simulators get. Their angles are in the room's frame, and the protocol's are against the lens."""

import math
import struct
from collections.abc import Iterator

import numpy as np

from gazeinput.bus.osc_addresses import Osc
from gazeinput.config import OscTarget
from gazeinput.easing import eased_share
from gazeinput.events import Head, Message, Sample
from gazeinput.geometry import Array, angles, direction, frame_along, pose_angles, rotation

OPENTRACK_REST_CM = 60.0
GLANCE_S = 0.25  # a view follows the eyes this slowly, or it would jerk with every saccade
OPEN_EYES_REPEATS = 3  # UDP may lose one
FULL_LOOK_DEG = 30.0  # at which an EyeLook shape is 1
CM_PER_M = 100


class VrChat:
    """It keeps each value for 10 s. So when gaze goes off, this opens the eyes before it falls silent."""

    def __init__(self) -> None:
        self._repeats_left = 0

    def __call__(self, message: Message) -> Iterator[Osc]:
        if not isinstance(message, Sample) or not (message.active or self._repeats_left):
            return
        self._repeats_left = OPEN_EYES_REPEATS if message.active else self._repeats_left - 1
        yield "/tracking/eye/EyesClosedAmount", (min(_closed(message)),)  # one value drives both lids
        if message.gaze or not message.active:
            yaw_deg, pitch_deg = _look_in_head(message)
            yield "/tracking/eye/CenterPitchYaw", (-pitch_deg, yaw_deg)


def vmc(message: Message, target: OscTarget) -> Iterator[Osc]:
    """In Unity's frame: x to the avatar's right, y up, z ahead, left-handed. The avatar is not mirrored."""
    if not isinstance(message, Sample):
        return
    yaw_deg, pitch_deg = _look_in_head(message)
    if message.head:
        # Receivers put each bone at the position that comes with it, so that must be where the avatar has it.
        head_yaw, head_pitch, head_roll = _in_room(message.head)
        neck = (0.0, target.neck_cm / CM_PER_M, 0.0)
        yield "/VMC/Ext/Bone/Pos", ("Head", *neck, *_unity_quaternion(-head_pitch, head_yaw, -head_roll))
        right, up, ahead = (cm / CM_PER_M for cm in target.eye_cm)
        for bone, x in ("LeftEye", -right), ("RightEye", right):
            yield "/VMC/Ext/Bone/Pos", (bone, x, up, ahead, *_unity_quaternion(-pitch_deg, yaw_deg, 0))
    for name, value in _blend_shapes(message, yaw_deg, pitch_deg).items():
        yield "/VMC/Ext/Blend/Val", (name, min(max(float(value), 0.0), 1.0))
    yield "/VMC/Ext/Blend/Apply", ()
    look = (direction(yaw_deg, pitch_deg) * (1, 1, -1)).tolist()
    yield "/VMC/Ext/Set/Eye", (int(message.gaze is not None), *look)  # read only on port 39540


class Opentrack:
    """Not OSC: six doubles. Sent while gaze is gated too, since turning the head is the point."""

    def __init__(self, gaze_share: float) -> None:
        self._gaze_share = gaze_share
        self._glance_deg = np.zeros(2)
        self._time_s = 0.0

    def __call__(self, message: Message) -> bytes | None:
        if not isinstance(message, Sample) or not (head := message.head):
            return None
        step_s = abs(message.time_s - self._time_s)
        self._time_s = message.time_s
        self._glance_deg += (_look_in_head(message) - self._glance_deg) * eased_share(step_s, GLANCE_S)
        yaw_deg, pitch_deg, roll_deg = _in_room(head)
        view_deg = (yaw_deg, pitch_deg) + self._gaze_share * self._glance_deg
        return struct.pack("<6d", -head.x_cm, head.y_cm, head.z_cm - OPENTRACK_REST_CM, *view_deg, -roll_deg)


def _blend_shapes(sample: Sample, yaw_deg: float, pitch_deg: float) -> dict[str, float]:
    """By VRM's names, then ARKit's as VMC spells them. What is negative counts as 0."""
    left, right = _closed(sample)
    mouth = sample.mouth_open or 0
    smile = sample.smile or 0
    brow = sample.brow or 0
    rightward = yaw_deg / FULL_LOOK_DEG
    upward = pitch_deg / FULL_LOOK_DEG
    shapes = {"Blink_L": left, "Blink_R": right, "A": mouth, "Fun": smile, "JawOpen": mouth, "BrowInnerUp": brow}
    for side, closed, outward in ("Left", left, -rightward), ("Right", right, rightward):
        parts = {"EyeBlink": closed, "MouthSmile": smile, "BrowOuterUp": brow, "BrowDown": -brow}
        parts |= {"EyeLookOut": outward, "EyeLookIn": -outward, "EyeLookUp": upward, "EyeLookDown": -upward}
        shapes |= {name + side: value for name, value in parts.items()}
    return shapes


def _closed(sample: Sample) -> tuple[float, float]:
    """How shut the left and right eye are. A hidden one does as the other; with gaze off, both are open."""
    known = [level for level in sample.openness if level is not None and sample.active] or [1.0]
    return 1.0 - known[0], 1.0 - known[-1]


def _axes(head: Head) -> Array:
    return rotation(head.yaw_deg, head.pitch_deg, head.roll_deg)


def _in_room(head: Head) -> tuple[float, float, float]:
    """Yaw, pitch and roll against the camera's axis, which stay as they are when the head slides."""
    return pose_angles(frame_along(np.array([head.x_cm, head.y_cm, max(head.z_cm, 1)])) @ _axes(head))


def _look_in_head(sample: Sample) -> tuple[float, float]:
    """Yaw and pitch; straight ahead while gaze is off."""
    if not (sample.gaze and sample.head):
        return 0.0, 0.0
    return angles(direction(sample.gaze.yaw_deg, sample.gaze.pitch_deg) @ _axes(sample.head))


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
