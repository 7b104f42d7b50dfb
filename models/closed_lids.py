"""Real shut eyes are thicker, darker and more ragged than the renderer's.

A network that has seen only thin lash lines takes a thick one for a slit. With these painted on, it needs to see
the eye's white or the iris's edge before it calls an eye open.
"""

import numpy as np

from models.webcam import CLOUDS, DOWN_CM, RIGHT_CM, SPECKLE, tile

PAINTED_SHARE = 0.7  # of people


def with_closed_lids(records: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The patches of one eye in one sitting, as floats."""
    patches = records["patch"].astype("f4")
    uniform = rng.uniform
    if rng.random() > PAINTED_SHARE:
        return patches
    half_width_cm = uniform(0.1, 0.32)
    darkness = uniform(0.35, 0.9)
    thickest, length = rng.normal(0, 0.2), uniform(0.45, 1.2)  # in halves of the eye's width
    raggedness = 1 + uniform(0, 0.45) * tile(SPECKLE, rng) + uniform(0, 0.35) * tile(CLOUDS, rng)
    glints = 1.2 * rng.random() ** 3 * np.maximum(tile(SPECKLE, rng), 0)  # between the lashes
    sharpness = uniform(1.3, 3)
    lift_cm = rng.normal(-0.03, 0.07)
    shadow = uniform(0, 0.5)
    shadow_cm = uniform(0.3, 0.7)
    fold = uniform(-0.5, 0.7)
    fold_cm = uniform(0.3, 0.65)
    for frame in np.flatnonzero(records["closure"] > 0.5):
        inner, outer, _, upper, _ = records["points_cm"][frame]
        along = (2 * RIGHT_CM - inner[0] - outer[0]) / max(outer[0] - inner[0], 1)
        middle_cm = (inner[1] + outer[1]) / 2
        slope_cm = (outer[1] - inner[1]) / 2
        above_cm = middle_cm + slope_cm * along + (upper[1] - middle_cm) * (1 - along**2) - DOWN_CM
        bulge = np.exp(-(((along - thickest) / length) ** 2))
        on_eye = np.exp(-(along**6))
        reach = np.abs(above_cm - lift_cm) / (half_width_cm * (0.35 + 0.75 * bulge))
        dark = darkness * (0.5 + 0.5 * bulge) * raggedness * np.exp(-(reach**sharpness))
        # A squeezed eye sinks into the shadow of the brow, between folds.
        squeeze = min(max(records["squint"][frame], 0), 1)
        sunk = shadow * np.exp(-(((above_cm - 0.15) / shadow_cm) ** 2))
        folded = fold * np.exp(-(((above_cm - fold_cm) / 0.14) ** 2))
        share = on_eye * min((records["closure"][frame] - 0.5) / 0.3, 1) ** 2
        patches[frame] *= 1 - share * np.minimum(dark + squeeze * (sunk + folded), 0.9)
        patches[frame] += share * glints * np.exp(-(reach**2)) * 0.4 * patches[frame].mean()
    return patches
