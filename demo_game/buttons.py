"""Buttons. A look only lights one up; a wink, shut eyes, a key or a click chooses it."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from demo_game.stage import EDGE, FAINT, GOLD, INK, Screen, Stage, panel
from gazeinput.pygame import Picker, draw_text

HELP = "Look at a button, then wink or shut your eyes for a second"
GAP = 0.03  # between cells, of the picture
LARGEST = (340, 150)  # of a button, in design pixels


@dataclass(eq=False)
class Button:
    label: str
    action: Callable[[], Screen | None]
    note: Callable[[], str] = str
    rect: pygame.Rect | None = None


class Buttons:
    """In a grid between two fractions of the height. `columns` is for a wide screen and for an upright one."""

    def __init__(self, stage: Stage, buttons: list[Button], span: tuple[float, float], columns: tuple[int, int]):
        self.buttons = buttons
        self.picker = Picker(stage.gaze)
        self._stage = stage
        self._span = span
        self._columns = columns
        self._arrange()

    def update(self) -> Screen | None:
        stage = self._stage
        self._arrange()
        lit = self.picker.update(self.buttons)
        chosen = lit if stage.gaze.pressed("choose") else None
        if stage.gaze.pressed("click"):
            chosen = next((b for b in self.buttons if b.rect and b.rect.collidepoint(pygame.mouse.get_pos())), None)
        if chosen is None:
            return None
        stage.play("choose")
        screen: Screen | None = chosen.action()
        return screen

    def draw(self, surface: pygame.Surface) -> None:
        px = self._stage.layout.px
        for button in self.buttons:
            rect = pygame.Rect(button.rect or ())
            note = button.note()
            lit = button is self.picker.target
            surface.blit(panel(rect.size, GOLD if lit else EDGE, px(5 if lit else 2)), rect)
            room_px = 0.9 * rect.width
            label_y = rect.centery - (px(16) if note else 0)
            draw_text(surface, button.label, (rect.centerx, label_y), px(48), GOLD if lit else INK, room_px=room_px)
            draw_text(surface, note, (rect.centerx, rect.centery + px(24)), px(28), FAINT, room_px=room_px)

    def _arrange(self) -> None:
        layout = self._stage.layout
        (top, bottom) = self._span
        columns = self._columns[layout.upright]
        rows = -(-len(self.buttons) // columns)
        cell = layout.at(1 / columns - GAP, (bottom - top) / rows - GAP)
        size = (min(cell.x, layout.px(LARGEST[0])), min(cell.y, layout.px(LARGEST[1])))
        for index, button in enumerate(self.buttons):
            row, column = divmod(index, columns)
            centre = layout.at((column + 0.5) / columns, top + (bottom - top) * (row + 0.5) / rows)
            button.rect = pygame.Rect(centre - pygame.Vector2(size) / 2, size)
