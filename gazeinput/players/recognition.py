"""Choose among stored players by face. A convenience, not authentication."""

from collections.abc import Mapping, Sequence

import numpy as np

MIN_LIKENESS = 0.8  # cosine; strangers rarely reach it
MIN_LEAD = 0.1  # over the next best player
FRONTAL_DEG = 20.0  # signatures of faces turned further say little


def recognise(signature: Sequence[float], players: Mapping[str, Sequence[float]]) -> str | None:
    """The player with this face, or None unless it is clear."""
    ranked = sorted(
        (float(np.dot(signature, face)), name) for name, face in players.items() if len(face) == len(signature)
    )
    if not ranked or ranked[-1][0] < MIN_LIKENESS or (len(ranked) > 1 and ranked[-1][0] - ranked[-2][0] < MIN_LEAD):
        return None
    return ranked[-1][1]


def mean_signature(signatures: Sequence[Sequence[float]]) -> tuple[float, ...]:
    mean = np.mean(signatures, axis=0)
    return tuple((mean / np.linalg.norm(mean)).round(4).tolist())
