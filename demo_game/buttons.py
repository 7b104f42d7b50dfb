"""Buttons that are chosen by dwelling, or by a click."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from demo_game.stage import FAINT, GOLD, INK, Screen, Stage, panel
from gazeinput.pygame import Dwell, draw_text

BUTTON_SIZE = (300, 130)
DWELL_S, SLOW_DWELL_S = 1.25, 2.0
READING_S = 0.8  # a new screen is not chosen from by a gaze that happened to rest there


@dataclass(eq=False)
class Button:
    label: str
    centre: tuple[int, int]
    action: Callable[[], Screen | None]
    note: Callable[[], str] = str

    @property
    def rect(self) -> pygame.Rect:
        return pygame.Rect(self.centre, BUTTON_SIZE).move(-BUTTON_SIZE[0] // 2, -BUTTON_SIZE[1] // 2)


class Buttons:
    def __init__(self, stage: Stage, *buttons: Button) -> None:
        self.buttons = buttons
        self._stage, self._dwell, self._shown_s = stage, Dwell(stage.gaze), stage.time_s
        self._panels = {False: panel(BUTTON_SIZE), True: panel(BUTTON_SIZE, GOLD)}

    def update(self) -> Screen | None:
        stage = self._stage
        self._dwell.seconds = SLOW_DWELL_S if stage.settings.slow_dwell else DWELL_S
        chosen = self._dwell.update(self.buttons if stage.time_s - self._shown_s > READING_S else ())
        if stage.gaze.pressed("choose"):
            chosen = next((b for b in self.buttons if b.rect.collidepoint(pygame.mouse.get_pos())), self._dwell.target)
        if chosen is None:
            return None
        stage.play("choose")
        screen: Screen | None = chosen.action()
        return screen

    def draw(self, surface: pygame.Surface) -> None:
        for button in self.buttons:
            rect, note, looked_at = button.rect, button.note(), button is self._dwell.target
            surface.blit(self._panels[looked_at], rect)
            draw_text(surface, button.label, (rect.centerx, rect.centery - (16 if note else 0)), 48, INK)
            draw_text(surface, note, (rect.centerx, rect.centery + 22), 28, FAINT)
            if looked_at:
                bar = (rect.left + 30, rect.bottom - 20, (rect.width - 60) * self._dwell.progress, 8)
                pygame.draw.rect(surface, GOLD, bar, border_radius=4)
