"""The animals and their cover, as flat shapes in a 100 x 100 box with the feet at the bottom."""

from functools import lru_cache

import pygame

Colour = tuple[int, int, int]
Shape = tuple[str, Colour, tuple[float, ...]]
CREAM = (244, 232, 214)
DARK = (34, 28, 44)
AMBER = (255, 208, 92)
RUST = (226, 116, 60)
EMBER = (176, 78, 48)
BARK = (104, 78, 70)
TAWNY = (158, 120, 94)
FAWN = (196, 146, 100)
WALNUT = (146, 102, 74)
ASH = (186, 190, 212)
SMOKE = (140, 144, 174)
PINK = (232, 168, 178)
SHADE = (12, 28, 42)
LEAF = (20, 52, 62)
LIT_LEAF = (32, 74, 78)
OVERSAMPLING = 4

# "oval": centre and radii. "shape": corners. "line": a width, then points.
SHAPES: dict[str, list[Shape]] = {
    "bush": [
        *(("oval", LIT_LEAF, (x, y - 2, r, r)) for x, y, r in ((20, 84, 16), (42, 74, 21), (66, 77, 19), (84, 87, 13))),
        *(("oval", LEAF, (x - 1, y, r, r)) for x, y, r in ((20, 84, 16), (42, 74, 21), (66, 77, 19), (84, 87, 13))),
        ("oval", SHADE, (50, 95, 48, 6)),
    ],
    "thicket": [
        *(
            ("oval", LIT_LEAF, (x, y - 1.5, r, r))
            for x, y, r in ((20, 78, 19), (36, 52, 22), (62, 46, 24), (80, 76, 19))
        ),
        *(("oval", LEAF, (x - 1, y, r, r)) for x, y, r in ((20, 78, 19), (36, 52, 22), (62, 46, 24), (80, 76, 19))),
        ("oval", LEAF, (50, 82, 42, 18)),
        ("oval", SHADE, (50, 76, 17, 24)),
    ],
    "fox": [
        ("oval", EMBER, (72, 86, 25, 12)),
        ("shape", CREAM, (86, 76, 100, 68, 97, 86, 88, 95, 90, 85)),
        ("oval", RUST, (44, 76, 22, 23)),
        ("shape", RUST, (26, 44, 54, 44, 62, 70, 24, 76)),
        ("shape", CREAM, (28, 50, 52, 50, 47, 70, 40, 80, 32, 68)),
        ("line", DARK, (5, 33, 82, 33, 97)),
        ("line", DARK, (5, 46, 82, 46, 97)),
        ("shape", RUST, (20, 32, 18, 4, 38, 20)),
        ("shape", RUST, (60, 32, 62, 4, 42, 20)),
        ("shape", DARK, (23, 24, 21, 11, 31, 19)),
        ("shape", DARK, (57, 24, 59, 11, 49, 19)),
        ("oval", RUST, (40, 34, 21, 17)),
        ("shape", CREAM, (14, 39, 30, 38, 40, 48, 50, 38, 66, 39, 52, 51, 40, 56, 28, 51)),
        ("oval", DARK, (40, 49, 3.2, 2.6)),
        ("oval", DARK, (31, 34, 2.4, 2.8)),
        ("oval", DARK, (49, 34, 2.4, 2.8)),
    ],
    "owl": [
        ("line", DARK, (16, 50, 92, 50, 100)),
        ("oval", BARK, (50, 58, 27, 33)),
        ("oval", TAWNY, (50, 64, 17, 24)),
        ("shape", BARK, (27, 26, 23, 5, 44, 16)),
        ("shape", BARK, (73, 26, 77, 5, 56, 16)),
        ("oval", BARK, (50, 33, 27, 21)),
        *(
            ("oval", colour, (x, 33, radius, radius))
            for colour, radius in ((CREAM, 12), (AMBER, 7.5), (DARK, 4.2))
            for x in (39, 61)
        ),
        ("shape", AMBER, (46, 40, 54, 40, 50, 50)),
        *(
            ("line", CREAM, (1.4, x - 3, y, x, y + 3, x + 3, y))
            for x, y in ((44, 60), (56, 60), (50, 68), (44, 76), (56, 76))
        ),
        ("oval", AMBER, (44, 90, 4, 2.5)),
        ("oval", AMBER, (56, 90, 4, 2.5)),
    ],
    "hare": [
        ("oval", CREAM, (82, 86, 8, 8)),
        ("oval", ASH, (56, 77, 26, 21)),
        ("oval", SMOKE, (63, 84, 16, 14)),
        ("oval", CREAM, (54, 96, 14, 3.5)),
        ("line", ASH, (7, 35, 74, 33, 96)),
        ("oval", SMOKE, (43, 25, 5.5, 21)),
        ("oval", ASH, (33, 23, 6, 22)),
        ("oval", PINK, (33, 24, 2.8, 16)),
        ("oval", ASH, (33, 54, 17, 14)),
        ("oval", CREAM, (23, 59, 8, 6)),
        ("oval", PINK, (17, 55, 2.4, 2)),
        ("oval", DARK, (29, 50, 2.6, 3)),
    ],
    "stag": [
        ("line", WALNUT, (3.5, 46, 68, 47, 98)),
        ("line", WALNUT, (3.5, 70, 66, 72, 84, 69, 98)),
        ("line", FAWN, (4, 39, 66, 38, 98)),
        ("line", FAWN, (4.5, 76, 64, 81, 82, 79, 98)),
        ("oval", CREAM, (83, 54, 4, 6)),
        ("oval", FAWN, (58, 62, 25, 12)),
        ("shape", FAWN, (25, 34, 37, 32, 46, 54, 35, 67)),
        ("shape", CREAM, (27, 42, 33, 44, 37, 62, 34, 63)),
        *(("line", CREAM, (1.8, 30 + 3 * s, 27, 30 + 12 * s, 17, 30 + 14 * s, 2)) for s in (-1, 1)),
        *(("line", CREAM, (1.5, 30 + 21 * s, 10, 30 + 12 * s, 17)) for s in (-1, 1)),
        *(("line", CREAM, (1.5, 30 + 8 * s, 21, 30 + 5 * s, 9)) for s in (-1, 1)),
        *(("oval", WALNUT, (30 + 11 * s, 28, 5.5, 2.6)) for s in (-1, 1)),
        ("oval", FAWN, (30, 32, 8, 7.5)),
        ("shape", FAWN, (23, 34, 37, 34, 33, 44, 27, 44)),
        ("oval", DARK, (30, 43, 2.8, 2)),
        *(("oval", DARK, (30 + 4 * s, 33, 1.3, 1.5)) for s in (-1, 1)),
        *(("oval", CREAM, (x, y, 1.3, 1.1)) for x, y in ((54, 56), (62, 55), (70, 57), (58, 60), (66, 61))),
    ],
}


@lru_cache(maxsize=64)
def sprite(kind: str, size_px: int, flipped: bool = False) -> pygame.Surface:
    scale = size_px * OVERSAMPLING / 100
    canvas = pygame.Surface((size_px * OVERSAMPLING,) * 2, pygame.SRCALPHA)
    for form, colour, numbers in SHAPES[kind]:
        values = [scale * number for number in numbers]
        if form == "oval":
            x, y, across, up = values
            pygame.draw.ellipse(canvas, colour, (x - across, y - up, 2 * across, 2 * up))
        elif form == "shape":
            pygame.draw.polygon(canvas, colour, list(zip(values[::2], values[1::2], strict=True)))
        else:
            pygame.draw.lines(
                canvas, colour, False, list(zip(values[1::2], values[2::2], strict=True)), round(values[0])
            )
    return pygame.transform.flip(pygame.transform.smoothscale(canvas, (size_px, size_px)), flipped, False)
