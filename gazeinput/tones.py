"""Simple sounds, made in code."""

import io
import wave
from collections.abc import Sequence

import numpy as np

RATE_HZ = 44100


def wav_of(frequencies_hz: Sequence[float], note_s: float = 0.12, volume: float = 0.25) -> bytes:
    """Bell-like notes, one after another, as a WAV file."""
    time_s = np.arange(int(3 * note_s * RATE_HZ)) / RATE_HZ
    envelope = np.minimum(time_s / 0.004, 1) * np.exp(-2 * time_s / note_s)
    samples = np.zeros(int((len(frequencies_hz) + 3) * note_s * RATE_HZ))
    for index, frequency in enumerate(frequencies_hz):
        phase = 2 * np.pi * frequency * time_s
        start = int(index * note_s * RATE_HZ)
        samples[start : start + len(time_s)] += envelope * (np.sin(phase) + 0.25 * np.sin(2 * phase))
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        writer.writeframes((np.clip(samples * volume, -1, 1) * 32767).astype("i2").tobytes())
    return file.getvalue()
