"""Results for eyes that are only said to do something: by mouse and keys, or by a script."""

import msgspec

from gazeinput.bus.commands import StandIn
from gazeinput.config import GestureConfig
from gazeinput.events import Eye, Eyes, Gaze, Head, Point, Result, Sample
from gazeinput.eyes.state import EyeState, EyeStates
from gazeinput.intent.expression import Expression
from gazeinput.intent.gestures import Gestures

SCREEN_DEG = (32.0, 19.0)
DISTANCE_CM = 57.0
TURNED_DEG = 50.0
OPEN = EyeState("open", 1.0, 1.0, trusted=True)
SHUT = EyeState("shut", 1.0, 0.0)


class StandInEyes:
    """The real gesture logic reads them, so a wink takes as long as it does with a camera."""

    def __init__(self, config: GestureConfig | None = None) -> None:
        self.gestures = Gestures(config or GestureConfig())
        self._frame = -1
        self._point = Point(0.5, 0.5)
        self._closed = False  # whether both eyes were shut since both were last open

    def result(self, time_s: float, eyes: StandIn | None, reason: str = "no_face") -> Result:
        """Without `eyes`, gaze is off for `reason`."""
        self._frame += 1
        frame = self._frame
        time_s = round(time_s, 4)
        angles_deg = (eyes.head_yaw_deg, eyes.head_pitch_deg) if eyes and not eyes.turned else (TURNED_DEG, 0.0)
        head = Head(*angles_deg, 0.0, 0.0, 0.0, DISTANCE_CM)
        if eyes is None or eyes.turned:
            self._closed = False
            gestures = self.gestures.release(frame, time_s)
            gone = Sample(frame=frame, time_s=time_s, reason=reason, counts=self.gestures.counts)
            turned = msgspec.structs.replace(gone, reason="head_turned", head=head, presence="away")
            return Result(turned if eyes else gone, gestures)
        left, right = (SHUT if shut else OPEN for shut in (eyes.left_shut, eyes.right_shut))
        states = EyeStates((left, right), blinked=self._closed and left.sees and right.sees)
        self._closed = states.shut or (self._closed and not states.blinked)
        self._point = point = self._point if states.shut else Point(eyes.x, eyes.y)
        face = Expression(float(eyes.mouth_open), float(eyes.smile), float(eyes.brows_raised))
        gestures = self.gestures.update(frame, time_s, states, face)
        sample = Sample(
            frame=frame,
            time_s=time_s,
            active=True,
            reliability=1.0,
            point=point,
            gaze=Gaze((point.x - 0.5) * SCREEN_DEG[0], -point.y * SCREEN_DEG[1]),
            movement="fixation",
            head=head,
            eyes=Eyes(Eye(left.openness), Eye(right.openness)),
            mouth_open=face.mouth_open,
            smile=face.smile,
            brow=face.brow,
            presence="looking",
            held=self.gestures.held,
            counts=self.gestures.counts,
        )
        return Result(sample, gestures)
