"""From lid and mouth levels to gestures. Every clash between gestures is settled here.

- A blink needs both eyes. While it lasts, held gestures stay as they are.
- A wink needs the other eye seen and open, for longer than the lids of a blink ever disagree.
- Eyes that stay shut are `eyes_shut`, and then no blink.
"""

import math
from collections import deque
from itertools import pairwise
from typing import Literal

from gazeinput.config import GestureConfig
from gazeinput.events import GESTURES, HELD_GESTURES, SHUT, Gesture
from gazeinput.gaze.profiles import WinkLevels
from gazeinput.intent.blinks import Blinks
from gazeinput.intent.lasting import Lasting
from gazeinput.intent.lids import Lid, LidPair

WINK_S = 0.095  # four frames at 30 fps
LEAST_GAP_APART = 0.7  # of the levels' `apart`: the gaps must differ too
LEAST_LOWERED_GAP = 0.5  # of the open eye: looking down narrows both eyes, and one often reads as shut
SLOW_LIDS_S = 0.15  # to close and open, around the time that the eyes are shut
REOPENED, REOPENED_S = 0.2, 0.03  # hysteresis above the shut level
WIDE_OPEN = 0.8  # no noise reaches this, so one frame of it ends a wink
AFTER_BLINK_S = 0.12  # one lid often opens later than the other
HIDDEN_S = 0.15  # a held gesture outlasts an eye that is hidden this briefly
MOUTH_OPENS, MOUTH_CLOSES, MOUTH_S = 0.6, 0.35, 0.2  # wider and longer than speech
WINKS = ("wink_left", "wink_right")


class Gestures:
    def __init__(self, config: GestureConfig, winks: tuple[WinkLevels, WinkLevels] = (WinkLevels(), WinkLevels())):
        self.config, self.winks = config, winks
        self.held: tuple[str, ...] = ()
        self.counts = dict.fromkeys(GESTURES, 0)
        self._out: list[Gesture] = []
        self._frame, self._time_s = 0, 0.0
        self._forget()

    def update(self, frame: int, time_s: float, lids: LidPair, mouth_open: float) -> list[Gesture]:
        self._frame, self._time_s, self._out = frame, time_s, []
        seen = [lid for lid in lids if lid]
        wider = max((lid.openness for lid in seen), default=None)
        if seen and self._blinks.update(time_s, seen, self.config.eyes_shut_s + SLOW_LIDS_S):
            self._blink()
        # With one eye hidden, the other shut may be a wink as well as both shut: neither starts.
        both_shut = len(seen) == 2 and max(seen).openness < SHUT
        reopened = wider is None or wider > SHUT + REOPENED
        self._hold("eyes_shut", both_shut, self.config.eyes_shut_s, reopened, HIDDEN_S if wider is None else REOPENED_S)
        for side in 0, 1:
            self._wink(side, lids[side], lids[1 - side])
        if both_shut:
            self._both_shut_s = time_s
        self._hold("mouth_open", mouth_open > MOUTH_OPENS, MOUTH_S, mouth_open < MOUTH_CLOSES, 0)
        return self._out

    def release(self, frame: int, time_s: float) -> list[Gesture]:
        """The player is gated or gone: end all that is held, and forget what was under way."""
        self._frame, self._time_s, self._out = frame, time_s, []
        for name in self.held:
            self._publish(name, "end")
        self._forget()
        return self._out

    def _forget(self) -> None:
        self._lasting, self._blinks = Lasting(), Blinks()
        self._blinked_s = self._both_shut_s = -math.inf
        self._history: deque[tuple[float, str]] = deque(maxlen=32)

    def _wink(self, side: int, own: Lid | None, other: Lid | None) -> None:
        levels, asleep = self.winks[side], "eyes_shut" in self.held
        starts = (
            own is not None
            and other is not None
            and own.openness < levels.shut
            and other.openness - own.openness > levels.apart
            and other.gap - own.gap > LEAST_GAP_APART * levels.apart
            and (other.gap > LEAST_LOWERED_GAP or not other.looks_down)
            and self._time_s - self._both_shut_s > AFTER_BLINK_S
            and WINKS[1 - side] not in self.held
            and not asleep
        )
        ends = own is None or own.openness > levels.shut + REOPENED or asleep
        wait_s = HIDDEN_S if own is None else 0 if own.openness > WIDE_OPEN else REOPENED_S
        self._hold(WINKS[side], starts, WINK_S, ends, wait_s)

    def _blink(self) -> None:
        self._publish("blink", "fire")
        paired = self._time_s - self._blinked_s <= self.config.double_blink_s
        self._blinked_s = -math.inf if paired else self._time_s
        if paired:
            self._publish("double_blink", "fire")

    def _hold(self, name: str, starts: bool, start_after_s: float, ends: bool, end_after_s: float) -> None:
        held = name in self.held
        changes, after_s = (ends, end_after_s) if held else (starts, start_after_s)
        if self._lasting.seconds(name, changes, self._time_s) >= after_s:
            self._lasting.restart(name)
            self._publish(name, "end" if held else "start")

    def _publish(self, name: str, phase: Literal["start", "end", "fire"]) -> None:
        self._out.append(Gesture(name=name, phase=phase, frame=self._frame, time_s=self._time_s))
        self.held = tuple(g for g in HELD_GESTURES if (phase == "start" if g == name else g in self.held))
        if name in (*WINKS, "eyes_shut") and phase == "start":
            self._blinks = Blinks()  # that dip was no blink
        if phase != "end":
            self.counts = self.counts | {name: self.counts.get(name, 0) + 1}  # samples share the old one
            if name in GESTURES:
                self._history.append((self._time_s, name))
                self._sequences(name)

    def _sequences(self, latest: str) -> None:
        """Fire the longest sequence that ends now. Blinks that are no step of it do not break it."""
        for name, steps in sorted(self.config.sequences.items(), key=lambda item: -len(item[1])):
            last = [event for event in self._history if event[1] in steps or event[1] in HELD_GESTURES][-len(steps) :]
            in_time = all(b[0] - a[0] <= self.config.sequence_gap_s for a, b in pairwise(last))
            if latest == steps[-1] and in_time and tuple(gesture for _, gesture in last) == steps:
                self._history.clear()
                self._publish(name, "fire")
                return
