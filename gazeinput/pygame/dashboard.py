"""The picture of `gazeinput monitor`."""

from collections.abc import Iterable

import pygame

from gazeinput.pygame.adapter import GazeInput
from gazeinput.pygame.drawing import BAD, FAINT, GOOD, INK, PANEL, TRACK, draw_head, draw_text
from gazeinput.pygame.widgets import StatusBadge

SCREEN = pygame.Rect(40, 70, 400, 240)


def draw_dashboard(surface: pygame.Surface, gaze: GazeInput, recent_gestures: Iterable[str]) -> None:
    sample = gaze.sample
    status = gaze.status
    surface.fill(PANEL)
    who = f"{status.profile}, {'' if status.calibrated else 'not '}calibrated" if status.profile else ""
    timing = f"{status.fps:.0f} fps, {status.cost_ms:.1f} ms a frame" if status.fps else ""
    draw_text(
        surface, "    ".join(filter(None, (status.source, status.state, timing, who))), (40, 32), 26, INK, "midleft"
    )

    pygame.draw.rect(surface, FAINT, SCREEN, 2, border_radius=6)
    caption = "no point"
    if point := sample.point:
        dot = pygame.Vector2(SCREEN.topleft) + (min(max(point.x, 0), 1) * SCREEN.w, min(max(point.y, 0), 1) * SCREEN.h)
        pygame.draw.circle(surface, GOOD if sample.movement == "fixation" else BAD, dot, 9)
        caption = f"x {point.x:.2f}   y {point.y:.2f}   {sample.movement}   {sample.presence}"
    draw_text(surface, caption, (SCREEN.left, 328), 22, FAINT, "midleft")

    draw_head(surface, sample, (580, 170), 90)
    if head := sample.head:
        draw_text(
            surface,
            f"yaw {head.yaw_deg:.0f}°   pitch {head.pitch_deg:.0f}°   roll {head.roll_deg:.0f}°",
            (580, 300),
            22,
            FAINT,
        )
        draw_text(surface, f"x {head.x_cm:.0f}   y {head.y_cm:.0f}   z {head.z_cm:.0f} cm", (580, 328), 22, FAINT)

    left, right = sample.openness
    levels = {"reliability": sample.reliability, "left eye": left, "right eye": right, "mouth": sample.mouth_open}
    for row, (name, level) in enumerate(levels.items()):
        y = 366 + 24 * row
        draw_text(surface, name, (40, y), 22, INK, "midleft")
        pygame.draw.rect(surface, TRACK, (140, y - 6, 300, 12), border_radius=6)
        pygame.draw.rect(surface, GOOD, (140, y - 6, 300 * (level or 0), 12), border_radius=6)

    draw_text(surface, f"held: {', '.join(sample.held) or 'nothing'}", (720, 80), 22, GOOD, "midleft")
    for row, line in enumerate(recent_gestures):
        draw_text(surface, line, (720, 114 + 26 * row), 22, INK, "midleft")
    StatusBadge(gaze).draw(surface)
