"""Simple sounds, for pygame's mixer."""

import io
from collections.abc import Sequence

import pygame

from gazeinput.tones import wav_of


def tones(frequencies_hz: Sequence[float], note_s: float = 0.12, volume: float = 0.25) -> pygame.mixer.Sound | None:
    """Bell-like notes, one after another, at a volume from 0 to 1. None if the game has no mixer."""
    if not pygame.mixer.get_init():
        return None
    return pygame.mixer.Sound(file=io.BytesIO(wav_of(frequencies_hz, note_s, volume)))
