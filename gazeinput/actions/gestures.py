"""The gestures that one program acts on: none that are stale, and its own sequences."""

from gazeinput.config import GestureConfig
from gazeinput.events import GESTURES, Gesture, Sample
from gazeinput.intent.sequences import Sequences

STALE_S = 0.5  # a gesture that was over this long ago, because the game stalled, does nothing


class OwnGestures:
    """The sequences are matched here and not in the tracker, so no other program's can clash with them."""

    def __init__(self, config: GestureConfig) -> None:
        self.names = (*GESTURES, *config.sequences)
        self._config = config
        self._sequences = Sequences(config)

    def filter(self, gestures: list[Gesture], sample: Sample) -> list[Gesture]:
        """`gestures` are all that came since the last call, and `sample` is the newest."""
        own = []
        for gesture in gestures:
            if gesture.name in GESTURES:
                own.append(gesture)
                if gesture.phase != "end" and (name := self._sequences.completed_by(gesture.name, gesture.time_s)):
                    own.append(Gesture(name=name, phase="fire", frame=gesture.frame, time_s=gesture.time_s))
            elif gesture.name not in self.names:
                own.append(gesture)
        newest = {gesture.name: gesture for gesture in own if gesture.phase == "start"}
        return [
            gesture
            for gesture in own
            if gesture.phase == "end"
            or sample.time_s - gesture.time_s < STALE_S
            or (gesture.name in sample.held and newest.get(gesture.name) is gesture)
        ]

    def forget(self) -> None:
        """Gaze has gone off, which breaks a sequence."""
        self._sequences = Sequences(self._config)
