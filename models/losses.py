"""What training asks of the eye network. Every tensor is people x frames, as `batches.random_batch` lays them out."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from models.batches import MAP
from models.network import EyeNetwork, Outputs
from models.scenes import SHUT_CLOSURE

READABLE_CLOSURE, READABLE_COVER = 0.45, 0.15  # beyond these the iris is too hidden to teach gaze
PLAIN_GAP_CM = 0.6  # a narrower eye counts for less
MIN_SHOWN_CM2 = 0.2  # an open eye that shows less of itself, behind a brow or a nose, teaches nothing
SHUT_WEIGHT = 2.0  # where a shut eye and a slit look alike, real eyes are more often shut than rendered ones
NEARLY_SHUT = 0.55  # lids only pass through this on their way
USUAL_SPREAD_DEG = 2.5
LID_PULL_WEIGHT = 0.008
GAIN_REACH_DEG = 8.0  # a person whose frames span less than this says little of their gain


def losses(network: EyeNetwork, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    shape = batch["gap_cm"].shape
    flat = network(batch["patch"].flatten(0, 1), batch["head_deg"].flatten(0, 1))
    read = Outputs(*(output.unflatten(0, shape) for output in flat))
    rendered = batch["gap_cm"].isfinite()  # real frames are labelled with gaze alone
    batch = {name: value.nan_to_num(PLAIN_GAP_CM) for name, value in batch.items()}
    shown = ~rendered | (batch["masks"][..., 0].sum((2, 3)) > MIN_SHOWN_CM2 * MAP.px_per_cm**2)
    clear = batch["covered"] < READABLE_COVER
    looking = (shown & clear & (batch["closure"] < READABLE_CLOSURE)) * (batch["gap_cm"] / PLAIN_GAP_CM).clamp(max=1)
    return (
        _gaze_losses(read, batch, looking[..., None])
        | _lid_losses(network, read, batch, rendered * (1 - batch["hidden"]))
        | _place_losses(read, batch, (rendered & clear).float(), looking)
    )


def _gaze_losses(read: Outputs, batch: dict[str, Tensor], looking: Tensor) -> dict[str, Tensor]:
    """Gaze decomposition: a person's mean miss is their bias, which calibration takes away."""

    def mean(values: Tensor) -> Tensor:
        return (looking * values).sum(1, keepdim=True) / (looking.sum(1, keepdim=True) + 1e-3)

    miss = read.gaze_deg - batch["gaze_deg"]
    bias = mean(miss)
    rest = miss - bias
    # Where it is unsure, a network does best by answering timidly. A player then cannot reach the screen's edges.
    turned = batch["gaze_deg"] - mean(batch["gaze_deg"])
    gain_error = mean(rest * turned) / (mean(turned.square()) + GAIN_REACH_DEG**2)
    # Lids are easier to read than the iris, and go along with it. But then a smile would move the point.
    widened = batch["openness"][..., None] - mean(batch["openness"][..., None])
    lid_error_deg = (looking * rest[..., 1:] * widened).sum() / ((looking * widened.square()).sum() + 1e-6)
    # Pictures too poor to read would drown out what good ones teach.
    clarity = (USUAL_SPREAD_DEG / read.spread_deg.detach().mean(1, keepdim=True)).clamp(0.3, 2).sqrt()
    return {
        "gaze": 0.35 * (looking * clarity * rest.abs()).sum(2).mean(),
        "bias": 0.06 * bias.abs().sum(2).mean(),
        "gain": 1.2 * gain_error.abs().sum(2).mean() + 0.6 * gain_error.mean(0).abs().sum(),
        "lid_pull": LID_PULL_WEIGHT * lid_error_deg.abs(),
        "agreement": 0.35 * (looking[:, 0] * clarity[:, 0] * (miss[:, 0] - miss[:, 1]).abs()).sum(1).mean(),
        # The likelihood of a Laplace distribution: the spread learns to be the error to expect.
        "spread": 0.15
        * ((looking > 0) * (rest.detach().abs() / read.spread_deg + read.spread_deg.log())).sum(2).mean(),
    }


def _lid_losses(network: EyeNetwork, read: Outputs, batch: dict[str, Tensor], seen: Tensor) -> dict[str, Tensor]:
    shut = (batch["closure"] > SHUT_CLOSURE).float()
    seen = seen * torch.where(shut > 0, SHUT_WEIGHT, (batch["gap_cm"] / PLAIN_GAP_CM).clamp(0.5, 1) ** 2)
    seen = seen * torch.where((shut == 0) & (batch["closure"] > NEARLY_SHUT), 0.3, 1)
    usual_code = read.lid_code[:, :1]
    usual_gap_cm = batch["gap_cm"][:, :1]
    usual_squint = batch["squint"][:, :1]
    compared = network.comparison(torch.cat([read.lid_code, read.lid_code - usual_code], 2))
    wanted = torch.stack([batch["gap_cm"] - usual_gap_cm, batch["closure"], (batch["squint"] - usual_squint) / 2], 2)
    alone = (read.gap_cm - batch["gap_cm"]).abs() + 2 * (read.closure - batch["closure"]).square()
    return {
        "lids": 2 * (seen * (alone + (compared[..., :3] - wanted).abs().sum(2) / 2)).mean(),
        "shut": 1.5 * (seen * (_log_loss(read.shut_logit, shut) + _log_loss(4 * compared[..., 3], shut))).mean(),
        "hidden": 2 * _log_loss(read.hidden_logit, batch["hidden"]).mean(),
        "code": 0.01 * read.lid_code.square().mean(),
    }


def _place_losses(read: Outputs, batch: dict[str, Tensor], drawn: Tensor, looking: Tensor) -> dict[str, Tensor]:
    point_error = (read.points_cm - batch["points_cm"]).abs().sum(3)
    weights = torch.stack([drawn, drawn, drawn * looking, drawn, drawn], 2)
    mask_error = _log_loss(read.mask_logits, batch["masks"].movedim(4, 2)).mean((2, 3, 4))
    return {"points": 0.8 * (weights * point_error).sum(2).mean(), "masks": 6 * (drawn * mask_error).mean()}


def _log_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, wanted, reduction="none")
