"""Results for eyes that are only said to do something: by mouse and keys, or by a script."""

import msgspec

from gazeinput.bus.commands import StandIn
from gazeinput.config import GestureConfig
from gazeinput.events import Eye, Eyes, Gaze, Head, Point, Result, Sample
from gazeinput.intent.gestures import Gestures
from gazeinput.intent.lids import Lid

SCREEN_DEG, DISTANCE_CM, TURNED_DEG = (32.0, 19.0), 57.0, 50.0


class StandInEyes:
    """The real gesture logic reads them, so a wink takes as long as it does with a camera."""

    def __init__(self, config: GestureConfig | None = None) -> None:
        self.gestures = Gestures(config or GestureConfig())
        self._frame, self._point = -1, Point(0.5, 0.5)

    def result(self, time_s: float, eyes: StandIn | None, reason: str = "no_face") -> Result:
        """Without `eyes`, gaze is off for `reason`."""
        self._frame += 1
        frame, time_s = self._frame, round(time_s, 4)
        head = Head(TURNED_DEG * bool(eyes and eyes.turned), 0.0, 0.0, 0.0, 0.0, DISTANCE_CM)
        if eyes is None or eyes.turned:
            gestures = self.gestures.release(frame, time_s)
            gone = Sample(frame=frame, time_s=time_s, reason=reason, counts=self.gestures.counts)
            turned = msgspec.structs.replace(gone, reason="head_turned", head=head, presence="away")
            return Result(turned if eyes else gone, gestures)
        left, right = float(not eyes.left_shut), float(not eyes.right_shut)
        self._point = point = Point(eyes.x, eyes.y) if left or right else self._point
        gestures = self.gestures.update(frame, time_s, (Lid(left, left), Lid(right, right)), eyes.mouth_open)
        sample = Sample(
            frame=frame,
            time_s=time_s,
            active=True,
            reliability=1.0,
            point=point,
            gaze=Gaze((point.x - 0.5) * SCREEN_DEG[0], -point.y * SCREEN_DEG[1]),
            movement="fixation",
            head=head,
            eyes=Eyes(Eye(left), Eye(right)),
            mouth_open=float(eyes.mouth_open),
            presence="looking",
            held=self.gestures.held,
            counts=self.gestures.counts,
        )
        return Result(sample, gestures)
