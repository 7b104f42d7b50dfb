"""A calibration screen that fits into the game's own loop."""

from typing import Literal

import pygame

from gazeinput.bus.commands import Calibrate, Cancel
from gazeinput.events import Progress, Step
from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.drawing import BAD, FAINT, GOOD, INK, PANEL, TRACK, draw_head, draw_ring, draw_text
from gazeinput.pygame.sound import tones

READING_S, ANSWER_S, RESULT_S = 2.5, 2.0, 2.0
TICKS = 6  # rising notes, for a player who is looking at the lens and not at the screen
INTRODUCTIONS: dict[Step, str] = {
    "lens": "At the tone, look into the camera's lens until the chime",
    "points": "At the tone, follow the dot with your eyes",
    "winks": "At the tone, wink as you are asked",
}


class CalibrationScreen:
    """Waits for a face, explains, runs the step, and shows how it went. A failure keeps the old profile."""

    def __init__(self, gaze: GazeInput, step: Step = "lens", points: Literal[5, 9] = 9) -> None:
        self.finished = self.succeeded = False
        self.message = INTRODUCTIONS[step]
        self._gaze, self._step, self._points = gaze, step, points
        self._stage: Literal["reading", "asked", "running", "result"] = "reading"
        self._stage_s, self._ticks = 0.0, 0
        self._progress: Progress | None = None
        self._size = (1, 1)

    def update(self) -> bool:
        """Call once a frame, after `gaze.update()`. Returns `finished`."""
        gaze, progress = self._gaze, self._gaze.status.calibration
        self._stage_s += gaze.elapsed_s
        if self._stage == "result":
            self.finished = self._stage_s > RESULT_S
        elif gaze.by_mouse:
            self._end(False, "There is no camera to calibrate")
        elif self._stage == "reading":
            self._stage_s = min(self._stage_s, READING_S if gaze.sample.active else READING_S / 2)
            if self._stage_s >= READING_S:
                self._ask()
        elif progress and progress.phase == "running" and gaze.sample.reason != "no_tracker":
            self._follow(progress)
        elif progress and self._stage == "running" and progress.phase != "running":
            self._end(progress.phase == "done", progress.message)
        elif self._stage_s > ANSWER_S:
            self._end(False, "The tracker did not answer")
        return self.finished

    def cancel(self) -> None:
        self._gaze.send(Cancel())
        self.finished = True

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill(PANEL)
        self._size = width, height = surface.get_size()
        progress, unit = self._progress, height // 20
        if self._stage == "running" and progress and progress.target:
            dot = self._gaze.to_pixels(progress.target.x, progress.target.y)
            draw_ring(surface, dot, unit * (1.1 - 0.7 * (progress.fraction * self._points % 1)), 1, GOOD, 3)
            pygame.draw.circle(surface, INK, dot, unit / 5)
            return
        middle, over = (width / 2, 0.46 * height), self._stage == "result"
        draw_ring(surface, middle, 4.6 * unit, 1, TRACK, unit / 5)
        draw_ring(surface, middle, 4.6 * unit, progress.fraction if progress else 0, GOOD, unit / 5)
        draw_head(surface, self._gaze.sample, middle, 3.2 * unit)
        colour = (GOOD if self.succeeded else BAD) if over else INK
        draw_text(surface, self.message, (width / 2, 0.79 * height), int(1.25 * unit), colour)
        note = "The old calibration is kept" if over and not self.succeeded else self._gaze.advice
        draw_text(surface, note, (width / 2, 0.87 * height), unit, FAINT if over else BAD)
        if self._step == "lens" and not over:
            tip = pygame.Vector2(width / 2, 0.6 * unit)
            pygame.draw.polygon(surface, GOOD, [tip, tip + (-0.8 * unit, unit), tip + (0.8 * unit, unit)])

    def _ask(self) -> None:
        corners = (*self._gaze.to_fraction(0, 0), *self._gaze.to_fraction(*self._size))
        left, top, right, bottom = (min(max(value, 0.0), 1.0) for value in corners)
        self._gaze.send(Calibrate(self._step, self._points, (left, top, right, bottom)))
        self._stage, self._stage_s = "asked", 0.0
        _play([523])

    def _follow(self, progress: Progress) -> None:
        ticks = int(progress.fraction * (self._points if progress.target else TICKS))
        if ticks > self._ticks or (self._progress and progress.cue != self._progress.cue):
            _play([523 * 2 ** (ticks / 12)], 0.06)
        self._stage, self._stage_s, self._ticks = "running", 0.0, ticks
        self._progress, self.message = progress, progress.message

    def _end(self, succeeded: bool, message: str) -> None:
        self._stage, self._stage_s, self.succeeded, self.message = "result", 0.0, succeeded, message
        self._progress = self._gaze.status.calibration if succeeded else None
        _play([659, 784, 1047] if succeeded else [311, 233])


def _play(frequencies_hz: list[float], note_s: float = 0.12) -> None:
    if sound := tones(frequencies_hz, note_s):
        sound.play()
