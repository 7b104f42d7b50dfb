"""From lid and mouth levels to gestures. Every clash between gestures is settled here.

- A blink needs both eyes. While it lasts, held gestures stay as they are.
- A wink needs the other eye seen and open, for longer than the lids of a blink ever disagree.
- Eyes that stay shut are `eyes_shut`, and then no blink.
"""

import math
from collections import deque
from typing import Literal

from gazeinput.config import GestureConfig
from gazeinput.events import GESTURES, HELD_GESTURES, SHUT, Gesture
from gazeinput.gaze.profiles import WinkLevels
from gazeinput.intent.lids import Openness

BLINK_DEPTH = 0.55  # of the level just before: many natural blinks do not close fully
BLINK_BEGINS, BLINK_ENDS = 0.75, 0.25  # a share of the level just before; a rise from the lowest level
LEVEL_BEFORE_S = 0.25
WINK_S = 0.095  # four frames at 30 fps
WINK_END_MARGIN, WINK_END_S = 0.2, 0.03  # hysteresis above the shut level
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

    def update(self, frame: int, time_s: float, openness: Openness, mouth_open: float) -> list[Gesture]:
        self._frame, self._time_s, self._out = frame, time_s, []
        seen = [level for level in openness if level is not None]
        wider = max(seen, default=None)
        if wider is not None and (len(seen) == 2 or self._lasted("one_eye", True, 2 * self.config.eyes_shut_s)):
            self._blinks(wider)
        self._lasted("one_eye", len(seen) == 1, 0)
        # With one eye hidden, the other shut may be a wink as well as both shut: neither starts.
        both_shut = len(seen) == 2 and max(seen) < SHUT
        reopened = wider is None or wider > SHUT + WINK_END_MARGIN
        self._hold("eyes_shut", both_shut, self.config.eyes_shut_s, reopened, HIDDEN_S if wider is None else WINK_END_S)
        for side, (name, levels) in enumerate(zip(WINKS, self.winks, strict=True)):
            own, other = openness[side], openness[1 - side]
            winking = own is not None and other is not None and own < levels.shut and other - own > levels.apart
            winking = winking and time_s - self._both_shut_s > AFTER_BLINK_S and WINKS[1 - side] not in self.held
            ended = own is None or own > levels.shut + WINK_END_MARGIN or "eyes_shut" in self.held
            self._hold(name, winking and "eyes_shut" not in self.held, WINK_S, ended, HIDDEN_S if own is None else WINK_END_S)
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
        self._since_s: dict[str, float] = {}
        self._levels: deque[tuple[float, float]] = deque()
        self._dip: tuple[float, float, float] | None = None  # when it began, the level before, the lowest level
        self._blinked_s = self._both_shut_s = -math.inf
        self._history: deque[tuple[float, str]] = deque(maxlen=32)

    def _blinks(self, level: float) -> None:
        """A blink is a dip of the wider eye that ends soon."""
        time_s, levels = self._time_s, self._levels
        while levels and time_s - levels[0][0] > LEVEL_BEFORE_S:
            levels.popleft()
        if self._dip is None:
            before = max((earlier for _, earlier in levels), default=0.0)
            if level < BLINK_BEGINS * before and before > SHUT:
                self._dip = (time_s, before, level)
        else:
            began_s, before, lowest = self._dip
            self._dip = (began_s, before, min(lowest, level))
            too_long = time_s - began_s > self.config.eyes_shut_s + LEVEL_BEFORE_S or "eyes_shut" in self.held
            if too_long or level > lowest + BLINK_ENDS:
                self._dip = None
                levels.clear()
                if not too_long and lowest < BLINK_DEPTH * before:
                    self._blink()
        levels.append((time_s, level))

    def _blink(self) -> None:
        self._publish("blink", "fire")
        paired = self._time_s - self._blinked_s <= self.config.double_blink_s
        self._blinked_s = -math.inf if paired else self._time_s
        if paired:
            self._publish("double_blink", "fire")

    def _hold(self, name: str, starts: bool, start_after_s: float, ends: bool, end_after_s: float) -> None:
        held = name in self.held
        if self._lasted(name, ends if held else starts, end_after_s if held else start_after_s):
            del self._since_s[name]
            self._publish(name, "end" if held else "start")

    def _lasted(self, key: str, holds: bool, duration_s: float) -> bool:
        if not holds:
            self._since_s.pop(key, None)
        return holds and self._time_s - self._since_s.setdefault(key, self._time_s) >= duration_s

    def _publish(self, name: str, phase: Literal["start", "end", "fire"]) -> None:
        self._out.append(Gesture(name=name, phase=phase, frame=self._frame, time_s=self._time_s))
        self.held = tuple(g for g in HELD_GESTURES if (phase == "start" if g == name else g in self.held))
        if phase != "end":
            self.counts = self.counts | {name: self.counts.get(name, 0) + 1}  # samples share the old one
            if name in GESTURES:
                self._history.append((self._time_s, name))
                self._sequences(name)

    def _sequences(self, latest: str) -> None:
        """Fire the longest sequence that ends now. Blinks that are no step of it do not break it."""
        for name, steps in sorted(self.config.sequences.items(), key=lambda item: -len(item[1])):
            last = [event for event in self._history if event[1] in steps or event[1] in HELD_GESTURES][-len(steps) :]
            in_time = all(b[0] - a[0] <= self.config.sequence_gap_s for a, b in zip(last, last[1:], strict=False))
            if latest == steps[-1] and in_time and tuple(gesture for _, gesture in last) == steps:
                self._history.clear()
                self._publish(name, "fire")
                return
