"""What training asks of the network. A batch holds frames in twos: left, right, then left and right again."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from gazeinput.events import SHUT
from gazeinput.vision.eyes import GAP, GAZE, OPENNESS, POINTS, SPREAD, VISIBILITY
from models.augment import MAP

GAZE_FROM_OPENNESS = 0.35  # below this the iris is too hidden to teach gaze
LEAST_SHOWN_CM2 = 0.25  # an open eye that shows less of itself, behind a brow or a nose, teaches nothing
SHUT_WEIGHT = 2.0  # where a shut eye and a slit look alike, real eyes are more often shut than rendered ones
SHUT_MARGIN = 0.1  # of openness
HEAD_SHARE = 0.6  # of the head's turn, which the network passes on to gaze without reading the eye


def losses(readings: Tensor, masks: Tensor, batch: dict[str, Tensor], bias_deg: Tensor) -> dict[str, Tensor]:
    seen, rendered = batch["visible"], batch["gap_cm"].isfinite()  # real frames are labelled with gaze alone
    openness, gap_cm, points_cm = (batch[name].nan_to_num(1) for name in ("openness", "gap_cm", "points_cm"))
    is_open = openness > GAZE_FROM_OPENNESS
    shown = ~rendered | (batch["masks"][..., 0].sum((1, 2)) > LEAST_SHOWN_CM2 * MAP.px_per_cm**2)
    looking, drawn = seen * (is_open & shown), seen * rendered
    has_lids = drawn * (shown | ~is_open) * torch.where(openness < SHUT, SHUT_WEIGHT, 1)

    miss = batch["gaze_deg"] - readings[:, GAZE] - bias_deg
    point_miss = drawn[:, None, None] * (readings[:, POINTS].view(-1, 5, 2) - points_cm)
    point_error = point_miss.abs().sum(2) * torch.stack([seen, seen, looking, seen, seen], 1)
    lids = readings[:, [OPENNESS, GAP]]
    lid_error = (lids - torch.stack([openness, gap_cm], 1)).abs().sum(1)
    shut_error = binary_cross_entropy_with_logits(
        (SHUT - lids[:, 0]) / SHUT_MARGIN, (openness < SHUT).float(), reduction="none"
    )
    mask_error = binary_cross_entropy_with_logits(masks.float(), batch["masks"].movedim(3, 1), reduction="none")
    # Two frames of one moment should agree, or the point shakes. Answering timidly must not count as agreeing.
    gain = _gain(readings[:, GAZE], batch, looking)
    steady = [0.22 * looking[:, None] * miss * gain.detach() / gain, seen[:, None] * lids, point_miss[:, :2].flatten(1)]
    first, second = torch.cat(steady, 1).unflatten(0, (-1, 2, 2)).unbind(1)
    return {
        "gaze": 0.2 * (looking * miss.abs().sum(1)).mean(),
        "agreement": (first - second).abs().sum(2).mean(),
        # The likelihood of a Laplace distribution: the spread learns to be the error to expect.
        "spread": 0.15 * (miss.detach().abs() / readings[:, SPREAD] + readings[:, SPREAD].log()).sum(1).mean(),
        "lids": (has_lids * (3 * lid_error + 0.5 * shut_error)).mean(),
        "visible": binary_cross_entropy(readings[:, VISIBILITY], seen),
        "points": 0.8 * point_error.sum(1).mean(),
        "masks": 6 * (drawn * mask_error.mean((1, 2, 3))).mean(),
    }


def _gain(gaze_deg: Tensor, batch: dict[str, Tensor], looking: Tensor) -> Tensor:
    """Degrees answered for each degree that the eye turned, in yaw and pitch, over the batch."""
    passed_on = HEAD_SHARE * batch["head_deg"]
    turned = batch["gaze_deg"] - passed_on
    turned = (turned - turned.mean(0)) * looking[:, None]
    return (((gaze_deg - passed_on) * turned).sum(0) / (turned.square().sum(0) + 1)).clamp(min=0.2)
