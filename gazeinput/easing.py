"""Smoothing that is the same at any frame rate."""

import math


def eased_share(elapsed_s: float, time_constant_s: float) -> float:
    """How much of the way to its goal a value goes in `elapsed_s`: 63% in one time constant."""
    return 1 - math.exp(-elapsed_s / time_constant_s)
