"""What a person's eyes do in a film: blinks, winks, closures, grimaces and looks, one after another."""

from collections.abc import Callable

import numpy as np

from models.scenes import KEYBOARD, LOOKS, SQUINTS

TICK_S = 0.005  # of a script
BLINK_DEPTH = 0.42  # of closure: a blink is at least this deep
TWITCH_DEPTH = 0.25  # between the two, either answer will do
BLINK_TOLD_S = (0.04, 0.14)  # after the lids are half way back
UNKNOWN = -1.0  # as a label: either answer will do


class Script:
    """Curves over time. Each event adds to them from `now_s`, and moves that on."""

    def __init__(self, seconds: float, half_closure: float, rng: np.random.Generator) -> None:
        self.rng = rng
        self._half_closure = half_closure
        self.times_s = np.arange(0, seconds + 1, TICK_S)
        self.closure = np.zeros((2, len(self.times_s)))
        self.squint = np.zeros((2, len(self.times_s)))  # counted in the grid's steps
        self.looks = np.tile(np.eye(LOOKS)[rng.integers(KEYBOARD), :, None], len(self.times_s))
        self.blinked = np.zeros(len(self.times_s))
        self.now_s = rng.uniform(-0.6, 0.2) if rng.random() < 0.25 else rng.uniform(0.2, 2)
        events: dict[Callable[[], None], float] = {
            self.blink: 0.32,
            self.close: 0.12,
            self.wink: 0.17,
            self.grimace: 0.1,
            self.droop: 0.05,
            self.look_about: 0.13,
            self.look_down: 0.11,
        }
        while self.now_s < seconds:
            list(events)[rng.choice(len(events), p=list(events.values()))]()
            self.now_s += rng.uniform(0.05, 0.3) if rng.random() < 0.2 else rng.uniform(0.3, 1.8)

    def blink(self) -> None:
        rng = self.rng
        slowness = np.exp(self.rng.normal(0, 0.3))
        depth = min(rng.uniform(0.2, 1.7), 1)
        held_s = rng.uniform(0, 0.3 if rng.random() < 0.15 else 0.07) * depth**2
        if rng.random() < 0.25:
            self._turn(rng.integers(KEYBOARD), self.now_s)
        squint = rng.uniform(0, 1.5) if rng.random() < 0.15 else 0
        self._close_both(depth, slowness * rng.uniform(0.06, 0.11), held_s, slowness * rng.uniform(0.13, 0.27), squint)

    def close(self) -> None:
        rng = self.rng
        squint = rng.choice(SQUINTS, p=(0.65, 0.2, 0.15))
        self._close_both(1, 0.04 + 0.4 * rng.random() ** 2, self._hold_s(), 0.04 + 0.4 * rng.random() ** 1.5, squint)

    def wink(self) -> None:
        rng = self.rng
        side = self.rng.integers(2)
        closing_s = rng.uniform(0.03, 0.22)
        held_s = self._hold_s()
        opening_s = rng.uniform(0.04, 0.3)
        shape = self._pulse(self.now_s, closing_s, held_s, opening_s)
        squint = rng.integers(SQUINTS)
        self.closure[side] += shape
        self.squint[side] += squint * shape
        self.squint[1 - side] += rng.integers(squint + 1) * shape
        self.closure[1 - side] += (rng.random() < 0.2) * self._half_closure * shape
        end_s = self.now_s + closing_s + held_s
        # Many people shut both eyes and open one again; some end the same way, or blink in between.
        for share, from_s in (0.35, self.now_s), (0.15, end_s - 0.1), (0.15, rng.uniform(self.now_s, end_s)):
            if rng.random() < share:
                dip = self._pulse(from_s, min(closing_s, 0.1), rng.uniform(0, 0.13), rng.uniform(0.03, 0.2))
                self.closure[1 - side] += min(rng.uniform(0.5, 1.6), 1) * dip
        if rng.random() < 0.3:
            self._turn(rng.integers(KEYBOARD), rng.uniform(self.now_s, end_s))
        self.now_s = end_s + opening_s + 0.1
        self._allow_blink(end_s, self.now_s + 0.2)

    def grimace(self) -> None:
        rng = self.rng
        rising_s, falling_s = rng.uniform(0.06, 0.4, 2)
        held_s = rng.uniform(0, 0.2) if rng.random() < 0.45 else self._hold_s()
        levels = rng.integers(SQUINTS, size=2) if rng.random() < 0.3 else np.full(2, rng.integers(1, SQUINTS))
        self.squint += np.outer(levels, self._pulse(self.now_s, rising_s, held_s, falling_s))
        self._hold_with_blink(rising_s, held_s, falling_s)

    def droop(self) -> None:
        """Sleepy lids, or a wink that only goes half way."""
        rng = self.rng
        falling_s = rng.uniform(0.1, 0.7)
        held_s = 0.5 + self._hold_s()
        rising_s = rng.uniform(0.2, 0.6)
        sides = np.ones(2) if rng.random() < 0.5 else rng.permutation(2)
        self.closure += np.outer(self._half_closure * sides, self._pulse(self.now_s, falling_s, held_s, rising_s))
        self._hold_with_blink(falling_s, held_s, rising_s)

    def look_about(self) -> None:
        self._turn(self.rng.integers(KEYBOARD), self.now_s)

    def look_down(self) -> None:
        self._turn(KEYBOARD, self.now_s)
        self._hold_with_blink(0.1, self._hold_s(), 0)
        self._turn(self.rng.integers(KEYBOARD), self.now_s)
        self.now_s += 0.1

    def _hold_s(self) -> float:
        return 0.2 + 4 * self.rng.random() ** 2.5

    def _hold_with_blink(self, rising_s: float, held_s: float, falling_s: float) -> None:
        end_s = self.now_s + rising_s + held_s + falling_s
        if held_s > 0.9 and self.rng.random() < 0.4:
            self.now_s += rising_s + self.rng.uniform(0.1, held_s - 0.6)
            self._close_both(1, 0.08, self.rng.uniform(0, 0.1), 0.18, 0)
        self.now_s = end_s

    def _close_both(self, depth: float, closing_s: float, held_s: float, opening_s: float, squint: float) -> None:
        rng = self.rng
        for side in 0, 1:
            late_s = rng.uniform(0, 0.015)
            share = 1 if depth == 1 else rng.uniform(0.85, 1.15)
            shape = self._pulse(self.now_s + late_s, closing_s, held_s, opening_s * rng.uniform(0.85, 1.2))
            self.closure[side] += depth * share * shape
            self.squint[side] += squint * shape
        lowest_s = self.now_s + closing_s + held_s
        half_open_s = lowest_s + 0.4 * opening_s
        if depth > TWITCH_DEPTH:
            self._allow_blink(lowest_s + 0.15 * opening_s, half_open_s + 0.26)
        if depth > BLINK_DEPTH:
            told_s = self.times_s - half_open_s
            self.blinked[(told_s > BLINK_TOLD_S[0]) & (told_s < BLINK_TOLD_S[1])] = 1
        self.now_s = lowest_s + 0.8 * opening_s

    def _allow_blink(self, from_s: float, to_s: float) -> None:
        self.blinked[(self.times_s > from_s) & (self.times_s < to_s)] = UNKNOWN

    def _turn(self, look: int | np.integer, from_s: float) -> None:
        share = np.clip((self.times_s - from_s) / self.rng.uniform(0.06, 0.3), 0, 1)
        self.looks += share * (np.eye(LOOKS)[look, :, None] - self.looks)

    def _pulse(self, from_s: float, rising_s: float, held_s: float, falling_s: float) -> np.ndarray:
        """From 0 to 1 and back. A lid opens quickly at first, and then creeps."""
        rise = np.clip((self.times_s - from_s) / rising_s, 0, 1)
        fall = np.clip((self.times_s - from_s - rising_s - held_s) / falling_s, 0, 1)
        return rise * rise * (3 - 2 * rise) * (1 - fall) ** 2 * (1 + fall)
