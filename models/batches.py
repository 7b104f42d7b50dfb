"""Batches for the eye network: for each of several people, a few frames of one eye through one webcam."""

import numpy as np

from gazeinput.vision.patches import EYE_PATCH, PatchShape
from models.closed_lids import with_closed_lids
from models.covers import Cover, hiddenness
from models.scenes import LOOK_FRAMES
from models.webcam import Crops, Webcam, meshed_head_deg

MAP = PatchShape(EYE_PATCH.width_px // 4, EYE_PATCH.height_px // 4, EYE_PATCH.px_per_cm / 4)  # the network's finer grid
HEAD_SHAKE = 0.8
COVERED_SHARE = 0.16  # of the frames after the first two; about half of these covers miss the eye
LID_FRAMES = 3  # the last of a sitting


def filmed(records: np.ndarray, rng: np.random.Generator, covered_share: float = 0.0) -> dict[str, np.ndarray]:
    """Frames of one eye in one sitting, as the network gets them, and their labels."""
    webcam = Webcam.random(rng)
    crops = Crops.random(len(records), rng)
    light = with_closed_lids(records, rng)
    covered = np.zeros(len(records))
    light += (webcam.ghost * (records["closure"] > 0.5))[:, None, None] * (light[0] - light)
    covers = {
        frame: (Cover.random(float(light[frame].mean()), rng), rng.uniform(-2.2, 3))
        for frame in range(2, len(records))
        if rng.random() < covered_share
    }
    for frame, (cover, reach_cm) in covers.items():
        covered[frame] += cover.before_lens(light[frame], reach_cm)
    patches = crops.cut(webcam.record(light * webcam.shading(rng), rng))
    for frame, (cover, reach_cm) in covers.items():
        covered[frame] += cover.after_crop(patches[frame], reach_cm)
    head_deg = meshed_head_deg(records["head_deg"], rng, HEAD_SHAKE)
    head_deg[1] = head_deg[0] + records["head_deg"][1] - records["head_deg"][0]  # the first two share their error
    return {
        "patch": patches,
        "head_deg": crops.turned(head_deg),
        "gaze_deg": crops.turned(records["gaze_deg"]),
        "points_cm": crops.placed(records["points_cm"]),
        "masks": crops.cut(records["masks"], MAP) / 255,
        "gap_cm": records["gap_cm"] / crops.scales,
        "closure": records["closure"],
        "squint": records["squint"],
        "openness": records["openness"],
        "covered": np.maximum(covered, records["eyeless"]),
        "hidden": np.maximum(hiddenness(covered), records["eyeless"]),
    }


def random_batch(sittings: np.ndarray, people: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """People x frames. The first two frames are of one moment with an open eye; the last two may have any lids."""
    examples = []
    for person in rng.integers(len(sittings), size=people):
        looks = 1 + rng.permutation(LOOK_FRAMES - LID_FRAMES - 1)
        lids = LOOK_FRAMES - 1 - rng.permutation(LID_FRAMES)
        frames = [looks[0], *looks[:3], looks[3] if rng.random() < 0.6 else 0, *lids[:2]]
        examples.append(filmed(sittings[person, frames, rng.integers(2)], rng, COVERED_SHARE))
    return {name: np.array([example[name] for example in examples], "f4") for name in examples[0]}
