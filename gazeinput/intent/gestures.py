"""From eye states and the face to gestures. Every clash between gestures is settled here.

- A wink needs the other eye seen and open, for longer than the lids of a blink ever disagree.
- Eyes that stay shut are `eyes_shut`. For a player with one usable eye, that eye is enough, and there are no winks.
- Lids that closed for a wink, or stayed down for long, have not blinked. During a blink, held gestures stay held.
- Shut lids and an open mouth pull at the rest of the face, so no smile or raise of the brows begins meanwhile.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from gazeinput.config import GestureConfig, Strengths
from gazeinput.debounce import Debounce
from gazeinput.events import EXPRESSIONS, EYE_GESTURES, GESTURES, HELD_GESTURES, SHUT, WINKS, Gesture
from gazeinput.eyes.state import EyeState, EyeStates
from gazeinput.intent.expression import Expression
from gazeinput.intent.sequences import Sequences

WINK_S = 0.095  # four frames at 30 fps
# After both eyes were shut, one lid may open later than the other: by this share of that time, up to a limit.
LID_LAG = 0.6
LONGEST_LID_LAG_S = 0.3
REOPENED_S = 0.03  # or at once, if the eye's state is sure
HIDDEN_S = 0.15  # a held gesture outlasts an eye that is hidden this briefly
NO_BLINK_S = 0.35  # after a held gesture of the eyes, while the lids come back
USUAL_STRENGTHS = {"mouth_open": 0.6, "smile": 0.5, "brows_raised": 0.65}  # stronger than in speech
FACE_S = {"mouth_open": 0.2, "smile": 0.3, "brows_raised": 0.25}  # and longer
FACE_ENDS = 0.58  # of the strength at which it began
LET_GO_S = 0.2  # a gesture that a gap in the frames cut off starts again only after it was let go for this long
MIN_APART = 0.1  # eyes that are more alike than this never wink, whatever was tuned
Level = Annotated[float, Meta(ge=0, le=1)]


class WinkLevels(Struct, frozen=True, forbid_unknown_fields=True):
    """An eye that cannot shut winks when its openness is under `shut`, and the other's is `apart` above it."""

    shut: Level = SHUT
    apart: Level = 0.35

    def begun(self, own: EyeState, other: EyeState) -> bool:
        return own.openness < self.shut and other.openness - own.openness > max(self.apart, MIN_APART)

    def over(self, own: EyeState, other: EyeState) -> bool:
        """Once the eye is a third of the way from that level to wide open, or is much as the other is."""
        alike = other.sees and other.trusted and other.openness - own.openness < max(self.apart, MIN_APART) / 3
        return own.openness > self.shut + (1 - self.shut) / 3 or alike


class Gestures:
    def __init__(self, config: GestureConfig, winks: tuple[WinkLevels, WinkLevels] = (WinkLevels(), WinkLevels())):
        self.winks = winks
        self.strengths = Strengths()  # as the player has tuned them
        self.held: tuple[str, ...] = ()
        self.counts: dict[str, int] = {}
        self._out: list[Gesture] = []
        self._frame = 0
        self._time_s = 0.0
        self._cut_off: set[str] = set()
        self._own_config = config
        self.configure(())
        self._forget()

    def configure(self, added: Sequence[GestureConfig]) -> None:
        """Clients' settings, beside the tracker's own. Each has its sequences, and the last one's timing holds."""
        self._configs = (self._own_config, *added)
        self.config = self._configs[-1]
        self._strengths = self._own_config.strength.with_changes(**asdict(self.config.strength))
        self._sequences = [Sequences(config) for config in self._configs]
        sequences = [name for config in self._configs for name in config.sequences]
        self._expressions = [name for name in EXPRESSIONS if self.config.expressions and name not in sequences]
        self.counts = {name: self.counts.get(name, 0) for name in (*GESTURES, *sequences)}

    @property
    def eyes_at_rest(self) -> bool:
        return not any(name in EYE_GESTURES for name in self.held)

    def update(self, frame: int, time_s: float, states: EyeStates, face: Expression) -> list[Gesture]:
        self._frame = frame
        self._time_s = time_s
        self._out = []
        self._shut_eyes(states)
        for side in 0, 1:
            self._wink(side, states)
        if not self.eyes_at_rest:
            self._busy_s = time_s
        elif states.blinked and time_s - self._busy_s > NO_BLINK_S and not any(eye.shut for eye in states.usable_eyes):
            self._blink()
        self._face("mouth_open", face.mouth_open, possible=True)
        eyes_open = self.eyes_at_rest and not states.may_be_shut
        at_rest = face.rest_is_known and eyes_open and "mouth_open" not in self.held
        for name, level in ("smile", face.smile), ("brows_raised", face.brow):
            self._face(name, level, possible=at_rest and name in self._expressions)
        return self._out

    def release(self, frame: int, time_s: float) -> list[Gesture]:
        """The player is gated or gone: end all that is held, and forget what was under way."""
        self._frame = frame
        self._time_s = time_s
        self._out = []
        for name in self.held:
            self._publish(name, "end")
        self._forget()
        return self._out

    def cut_off(self) -> None:
        """Frames have stopped. What is held now will not count as a new gesture when they go on."""
        self._cut_off.update(self.held)

    def _forget(self) -> None:
        self._changing = {name: Debounce() for name in HELD_GESTURES}
        self._closure = Debounce()
        self._sequences = [Sequences(config) for config in self._configs]
        self._blinked_s = self._busy_s = self._lids_lag_until_s = -math.inf

    def _shut_eyes(self, states: EyeStates) -> None:
        eyes = states.usable_eyes
        if (shut_s := self._closure.seconds(states.may_be_shut, self._time_s)) >= 0:
            self._lids_lag_until_s = self._time_s + min(LID_LAG * (shut_s + WINK_S), LONGEST_LID_LAG_S)
        if shut_s > self.config.eyes_shut_s:  # too long for a blink, even if never sure enough for `eyes_shut`
            self._busy_s = self._time_s
        if "eyes_shut" not in self.held:
            self._switch("eyes_shut", states.shut, self.config.eyes_shut_s, any(eye.sure for eye in eyes))
        elif seeing := [eye for eye in eyes if eye.sees]:
            self._switch("eyes_shut", True, 0 if any(eye.sure for eye in seeing) else HIDDEN_S)
        else:
            self._switch("eyes_shut", not any(eye.shut for eye in eyes), HIDDEN_S)

    def _wink(self, side: int, states: EyeStates) -> None:
        name = WINKS[side]
        levels = self.winks[side]
        own = states.eyes[side]
        other = states.eyes[1 - side]
        if name not in self.held:
            lowered = own.shut or (own.sees and levels.begun(own, other))
            possible = self.eyes_at_rest and all(states.usable) and self._time_s > self._lids_lag_until_s
            self._switch(name, possible and lowered and other.sees, WINK_S, own.sure and other.sure)
        elif "eyes_shut" in self.held or not states.usable[side]:
            self._switch(name, True, 0)
        elif own.hidden:
            self._switch(name, True, HIDDEN_S)
        else:
            self._switch(name, own.sees and levels.over(own, other), 0 if own.sure else REOPENED_S)

    def _face(self, name: str, level: float, possible: bool) -> None:
        strength = getattr(self._strengths, name) or getattr(self.strengths, name) or USUAL_STRENGTHS[name]
        if name in self.held:
            self._switch(name, level < FACE_ENDS * strength, 0)
        else:
            self._switch(name, possible and level > strength, FACE_S[name])

    def _blink(self) -> None:
        self._publish("blink", "fire")
        paired = self._time_s - self._blinked_s <= self.config.double_blink_s
        self._blinked_s = -math.inf if paired else self._time_s
        if paired:
            self._publish("double_blink", "fire")

    def _switch(self, name: str, wanted: bool, after_s: float, sure: bool = True) -> None:
        """Start or end a held gesture, once that has been wanted for so long and the eyes leave no doubt."""
        if name in self._cut_off:
            if self._changing[name].reaches(LET_GO_S, not wanted, self._time_s):
                self._changing[name].restart()
                self._cut_off.remove(name)
        elif self._changing[name].reaches(after_s, wanted, self._time_s) and sure:
            self._changing[name].restart()
            self._publish(name, "end" if name in self.held else "start")

    def _publish(self, name: str, phase: Literal["start", "end", "fire"]) -> None:
        self._out.append(Gesture(name=name, phase=phase, frame=self._frame, time_s=self._time_s))
        self.held = tuple(g for g in HELD_GESTURES if (phase == "start" if g == name else g in self.held))
        if phase == "end":
            return
        self.counts = self.counts | {name: self.counts.get(name, 0) + 1}  # samples share the old one
        if name in GESTURES:
            completed = [sequences.completed_by(name, self._time_s) for sequences in self._sequences]
            for sequence in dict.fromkeys(filter(None, completed)):
                self._publish(sequence, "fire")
