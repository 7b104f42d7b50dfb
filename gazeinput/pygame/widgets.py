"""Drop-in widgets: why gaze is off, and which camera to use."""

from typing import TYPE_CHECKING

import pygame

from gazeinput.bus.commands import ListCameras, UseCamera
from gazeinput.pygame.devices import STAND_IN_HELP
from gazeinput.pygame.drawing import BAD, FAINT, GOOD, INK, PANEL, draw_head, draw_text

if TYPE_CHECKING:
    from gazeinput.pygame.adapter import GazeInput

REASONS = {"no_tracker": "starting", "no_camera": "no picture"}  # the others read well as they are


class StatusBadge:
    """At the bottom of the window while gaze is off: a schematic head, the reason, and what to do."""

    def __init__(self, gaze: "GazeInput") -> None:
        self._gaze = gaze

    def draw(self, surface: pygame.Surface) -> None:
        gaze = self._gaze
        (width, height) = surface.get_size()
        unit = max(min(width, height) // 26, 16)
        if not gaze.sample.active:
            reason = gaze.sample.reason or ""
            words = "no picture" if gaze.has_no_camera else REASONS.get(reason) or reason.replace("_", " ")
            box = pygame.Rect(0, 0, min(max(14, 5 + 0.3 * len(gaze.advice)) * unit, width), 3.4 * unit)
            box.midbottom = (width // 2, height - unit)
            pygame.draw.rect(surface, PANEL, box, border_radius=unit // 2)
            pygame.draw.rect(surface, BAD, box, 2, border_radius=unit // 2)
            draw_head(surface, gaze.sample, (box.left + 1.8 * unit, box.centery), 1.2 * unit)
            left = box.left + 3.4 * unit
            draw_text(surface, f"Gaze off: {words}", (left, box.top + 1.15 * unit), unit, BAD, "midleft")
            room_px = box.right - left - unit / 2
            draw_text(surface, gaze.advice, (left, box.top + 2.3 * unit), int(0.85 * unit), INK, "midleft", room_px)
        elif gaze.by_mouse:
            draw_text(surface, gaze.trouble, (width / 2, height - 1.6 * unit), int(0.85 * unit), BAD)
            draw_text(surface, STAND_IN_HELP, (width / 2, height - 0.7 * unit), int(0.85 * unit), INK)
        elif gaze.needs_calibration:
            note = "Gaze is not calibrated yet, so it is only rough"
            draw_text(surface, note, (width / 2, height - 0.7 * unit), int(0.85 * unit), INK)


class CameraPicker:
    """A list of the cameras. Click one, or press its number."""

    def __init__(self, gaze: "GazeInput") -> None:
        self._gaze = gaze
        self._rows: dict[int, pygame.Rect] = {}
        gaze.send(ListCameras())

    def handle(self, event: pygame.event.Event) -> bool:
        """Returns whether this event chose a camera."""
        for number, (index, row) in enumerate(self._rows.items()):
            clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and row.collidepoint(event.pos)
            if clicked or (event.type == pygame.KEYDOWN and event.key == pygame.K_1 + number):
                self._gaze.send(UseCamera(index))
                return True
        return False

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill(PANEL)
        status = self._gaze.status
        (width, height) = surface.get_size()
        unit = min(width, height) // 20
        draw_text(
            surface, "Choose a camera" if status.cameras else "No camera found", (width / 2, 2.5 * unit), 2 * unit
        )
        self._rows = {}
        for number, (index, name) in enumerate(status.cameras.items()):
            row = self._rows[index] = pygame.Rect(width / 5, (5 + 2.4 * number) * unit, 3 * width / 5, 2 * unit)
            pygame.draw.rect(surface, GOOD if name == status.source else FAINT, row, 2, border_radius=unit // 3)
            draw_text(surface, f"{number + 1}   {name}", row.center, unit)
