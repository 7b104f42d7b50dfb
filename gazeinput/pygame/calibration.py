"""A calibration screen that fits into the game's own loop."""

from typing import Literal, get_args

import pygame

from gazeinput.actions.bindings import known
from gazeinput.bus.commands import Calibrate, Cancel, KeepCalibrating
from gazeinput.config import MOUSE
from gazeinput.errors import GazeInputError
from gazeinput.events import Progress, Step
from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.calibration_window import CalibrationWindow
from gazeinput.pygame.drawing import BAD, FAINT, GOOD, INK, PANEL, TRACK, draw_head, draw_ring, draw_text
from gazeinput.pygame.error_map import draw_error_map
from gazeinput.pygame.sound import tones
from gazeinput.pygame.window import shows_surfaces

READING_S = 2.7
ANSWER_S = 5.0
NO_CAMERA_S = 4.0
KEEP_GOING_S = 0.1  # how often the tracker hears that the step is on the screen
RESULT_S = 2.0  # how long a success is shown
OFFER_S = 8.0  # and a failure
MAP_S = 30.0  # and a check's map
TICKS = 6  # rising notes, for a player who is looking at the lens and not at the screen
INTRODUCTIONS: dict[Step, tuple[str, str]] = {
    "quick": ("At the tone, look into the camera's lens", "When a dot appears, follow it with your eyes"),
    "lens": ("At the tone, look into the camera's lens until the chime", "Move your head a little while you look"),
    "points": ("At the tone, follow the dot with your eyes", ""),
    "check": ("At the tone, follow the dot with your eyes", "This only measures: your calibration stays as it is"),
    "winks": ("At the tone, wink as you are asked", ""),
    "expressions": ("At the tone, make the faces that you are asked for", "Leave out any that you cannot make"),
}
TEXT_STEPS = ("winks", "expressions")  # they show words, and no dot
OFFER = "To try again, press Space or shut your eyes for a second"


class CalibrationScreen:
    """Waits for a face, explains, runs the step, and shows how it went.

    A failure keeps the old profile, and offers another try for a few seconds. In a game that draws with OpenGL or has
    no display surface, it opens `GazeInput.calibrate` instead. Raises GazeInputError for a misspelt step.
    """

    def __init__(self, gaze: GazeInput, step: Step = "quick", points: Literal[5, 9] = 9) -> None:
        self.finished = self.succeeded = False
        self._gaze = gaze
        self._step = step
        self._points = points
        surface = pygame.display.get_surface()
        self._size = surface.get_size() if surface else (1, 1)
        self._stage_s: float
        self._in_game: bool | None = None  # until the first update
        self._window: CalibrationWindow | None = None
        known(step, get_args(Step), "step")
        self._begin()

    def update(self) -> bool:
        """Call once a frame, after `gaze.update()`. Returns `finished`."""
        self._stage_s += self._gaze.elapsed_s
        if self._in_game is None:
            self._in_game = shows_surfaces()
        if not self._in_game:
            self._window = window = self._window or self._gaze.calibrate(self._step, self._points)
            self.finished = window.finished
            self.succeeded = window.succeeded
            self.message = window.message
        elif self._stage == "result":
            self._await_answer()
        elif self._stage == "reading":
            self._await_player()
        else:
            self._await_tracker()
        return self.finished

    def cancel(self) -> None:
        """Stop, and keep the old calibration."""
        if self._window:
            self._window.cancel()
        self._gaze.send(Cancel())
        if self._stage != "result":
            self.message = "Cancelled"
        self.finished = True

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill(PANEL)
        self._size = surface.get_size()
        progress = self._progress
        unit = min(self._size) // 20
        if self._stage == "result" and progress and progress.misses:
            draw_error_map(surface, self._gaze, progress)
        elif self._stage == "running" and progress and progress.target:
            dot = self._gaze.to_pixels(progress.target.x, progress.target.y)
            draw_ring(surface, dot, unit * (1.1 - 0.7 * (progress.dot_fraction or 0)), 1, GOOD, 3)
            pygame.draw.circle(surface, INK, dot, unit / 5)
        elif self._stage in ("reading", "result") or self._step in TEXT_STEPS:
            self._draw_words(surface, unit)
        # During the look at the lens the screen is blank: whatever it showed, the player would look at that.

    def _draw_words(self, surface: pygame.Surface, unit: int) -> None:
        (width, height) = self._size
        over = self._stage == "result"
        middle = (width / 2, 0.42 * height)
        draw_ring(surface, middle, 4.6 * unit, 1, TRACK, unit / 5)
        draw_ring(surface, middle, 4.6 * unit, self._progress.fraction if self._progress else 0, GOOD, unit / 5)
        draw_head(surface, self._gaze.sample, middle, 3.2 * unit)
        if not over:
            lines = [
                (self.message, INK),
                (INTRODUCTIONS[self._step][1], INK),
                (self._gaze.trouble or self._gaze.advice, BAD),
            ]
        elif self.succeeded:
            lines = [(self.message, GOOD)]
        else:
            lines = [(self.message, BAD), (OFFER * self._may_retry, INK), ("The old calibration is kept", FAINT)]
        for row, (text, colour) in enumerate(lines):
            draw_text(
                surface, text, (width / 2, middle[1] + (6.4 + 1.6 * row) * unit), unit + unit // 4 * (row == 0), colour
            )
        if self._step in ("quick", "lens") and not over:
            tip = pygame.Vector2(width / 2, 0.6 * unit)
            pygame.draw.polygon(surface, GOOD, [tip, tip + (-0.8 * unit, unit), tip + (0.8 * unit, unit)])

    @property
    def _may_retry(self) -> bool:
        return not self.succeeded and self._gaze.status.source != MOUSE and not self._gaze.has_no_camera

    def _begin(self) -> None:
        self.message = INTRODUCTIONS[self._step][0]
        self._stage: Literal["reading", "asked", "running", "result"] = "reading"
        self._stage_s = 0.0
        self._ticks = 0
        self._blind_s = self._unsaid_s = 0.0
        self._lease = self._number_before = 0
        self._progress: Progress | None = None
        self._answering = True  # until it is seen not to be: a key or eyes that are down already are no answer

    def _await_player(self) -> None:
        gaze = self._gaze
        self._blind_s = self._blind_s + gaze.elapsed_s if gaze.has_no_camera else 0.0
        if gaze.status.source == MOUSE or self._blind_s > NO_CAMERA_S:
            self._end(False, gaze.trouble or "There is no camera to calibrate")
            return
        ready = gaze.sample.active and not (gaze.by_mouse or gaze.calibrating or "eyes_shut" in gaze.sample.held)
        self._stage_s = min(self._stage_s, READING_S if ready else READING_S / 2)
        if self._stage_s >= READING_S:
            self._ask()

    def _await_tracker(self) -> None:
        gaze = self._gaze
        progress = self._gaze.status.calibration
        if progress and progress.lease == self._lease and progress.number > self._number_before:
            if progress.phase == "running":
                self._follow(progress)
            else:
                self._end(progress.phase == "done", progress.message)
        elif gaze.lease != self._lease or self._stage_s > ANSWER_S:
            gaze.send(Cancel())
            self._end(False, "The tracker did not answer")
        self._unsaid_s += gaze.elapsed_s
        if self._unsaid_s >= KEEP_GOING_S:
            self._unsaid_s = 0.0
            gaze.send(KeepCalibrating())

    def _ask(self) -> None:
        corners = (*self._gaze.to_fraction(0, 0), *self._gaze.to_fraction(*self._size))
        left, top, right, bottom = (min(max(value, 0.0), 1.0) for value in corners)
        shows_dots = self._step not in ("lens", *TEXT_STEPS)
        try:
            self._gaze.send(
                Calibrate(self._step, self._points, (left, top, right, bottom) if shows_dots else (0, 0, 1, 1))
            )
        except GazeInputError:
            self._end(False, "The window is too small for the dots, or is off the screen")
        else:
            before = self._gaze.status.calibration
            self._lease = self._gaze.lease
            self._number_before = before.number if before else 0
            self._stage = "asked"
            self._stage_s = 0.0
            _play([523])

    def _follow(self, progress: Progress) -> None:
        before = self._progress or progress
        ticks = int(progress.fraction * TICKS * (3 if self._step == "quick" else 1))
        if (progress.cue, progress.target) != (before.cue, before.target):
            _play([784], 0.08)
        elif ticks > self._ticks and not progress.target:
            _play([523 * 2 ** (ticks / 12)], 0.06)
        self._stage = "running"
        self._stage_s = 0.0
        self._ticks = ticks
        self._progress = progress
        self.message = progress.message

    def _end(self, succeeded: bool, message: str) -> None:
        self._stage = "result"
        self._stage_s = 0.0
        self.succeeded = succeeded
        self.message = message
        self._progress = self._gaze.status.calibration if succeeded else None
        _play([659, 784, 1047] if succeeded else [311, 233])

    def _await_answer(self) -> None:
        keys = pygame.key.get_pressed()
        was_answering = self._answering
        self._answering = keys[pygame.K_SPACE] or keys[pygame.K_RETURN] or "eyes_shut" in self._gaze.sample.held
        answered = self._answering and not was_answering
        if self._may_retry and answered:
            self._begin()
        elif self._may_retry:
            self.finished = self._stage_s > OFFER_S
        elif self._progress and self._progress.misses:
            self.finished = answered or self._stage_s > MAP_S
        else:
            self.finished = self._stage_s > RESULT_S


def _play(frequencies_hz: list[float], note_s: float = 0.12) -> None:
    if sound := tones(frequencies_hz, note_s):
        sound.play()
