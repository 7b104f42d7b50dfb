"""Training by gaze decomposition: gaze = network(image) + bias(person)."""

import math
import os
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from gazeinput.vision.patches import EYE_PATCH
from models.augment import augment
from models.network import EyeNetwork

BATCH = 64  # eyes, each cut twice
PEAK_RATE, BIAS_RATE_DEG = 3e-3, 0.08
ZERO_MEAN_WEIGHT = 0.1
BIAS_PRIOR_WEIGHT = 0.002  # holds a person with few frames near zero
GAZE_FROM_OPENNESS = 0.35  # below this the iris is too hidden to teach gaze
CHECKPOINT_STEPS = 1000


@dataclass(frozen=True)
class Recipe:
    steps: int
    seed: int = 0
    decomposed: bool = True
    pooled: bool = False
    face: bool = False


def batch_of(records: list[np.void], rng: np.random.Generator, crops: int = 1, hide: bool = False) -> dict[str, Tensor]:
    examples = [example for record in records for example in augment(record, rng, crops, hide)]
    arrays = {name: np.array([example[name] for example in examples], "f4") for name in examples[0]}
    arrays["face"] = np.array([record["face"] for record in records]).repeat(crops, axis=0)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def losses(readings: Tensor, masks: Tensor, batch: dict[str, Tensor], bias_deg: Tensor) -> dict[str, Tensor]:
    gaze, spread, openness, gap, visible, points = readings.split([2, 2, 1, 1, 1, 10], 1)
    seen = batch["visible"]
    rendered = seen * batch["gap_cm"].isfinite()  # real frames are labelled with gaze alone
    looking = seen * (batch["openness"].nan_to_num(1) > GAZE_FROM_OPENNESS)
    miss = batch["gaze_deg"] - gaze - bias_deg
    error = miss.abs()
    # Two crops of one frame should agree, or the point shakes with every slip of the landmarks.
    corner_miss = rendered[:, None] * (points[:, :4] - batch["points_cm"][:, :2].flatten(1).nan_to_num())
    outputs = torch.cat([looking[:, None] * miss * 0.15, seen[:, None] * torch.cat([openness, gap, corner_miss], 1)], 1)
    point_error = (points.view(-1, 5, 2) - batch["points_cm"].nan_to_num()).abs().sum(2)
    point_error = point_error * torch.stack([seen, seen, looking, seen, seen], 1)
    mask_error = nn.functional.binary_cross_entropy_with_logits(masks, batch["masks"].movedim(3, 1), reduction="none")
    lid_error = (openness[:, 0] - batch["openness"].nan_to_num()).abs() + (
        gap[:, 0] - batch["gap_cm"].nan_to_num()
    ).abs()
    return {
        "gaze": 0.2 * (looking * error.sum(1)).mean(),
        "agreement": (outputs[::2] - outputs[1::2]).abs().sum(1).mean(),
        # The likelihood of a Laplace distribution: the spread learns to be the error to expect.
        "spread": 0.15 * (error.detach() / spread + spread.log()).sum(1).mean(),
        "lids": 3 * (rendered * lid_error).mean(),
        "visible": nn.functional.binary_cross_entropy(visible[:, 0], seen),
        "points": 0.8 * (rendered * point_error.sum(1)).mean(),
        "masks": 6 * (rendered * mask_error.mean((1, 2, 3))).mean(),
    }


def train(records: np.ndarray, recipe: Recipe, checkpoint: Path) -> EyeNetwork:
    """Train to the recipe's last step, going on from the checkpoint if there is one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(recipe.seed)
    network = EyeNetwork(recipe.pooled, recipe.face).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    people, person_of = np.unique(records["person"], return_inverse=True)
    biases = nn.Embedding(len(people), 2, sparse=True, device=device)
    nn.init.zeros_(biases.weight)
    optimisers = [
        torch.optim.AdamW(network.parameters(), PEAK_RATE, weight_decay=0.05, fused=True),
        torch.optim.SparseAdam(biases.parameters(), BIAS_RATE_DEG),
    ]
    stateful, start = [network, biases, *optimisers], 0
    if checkpoint.exists():
        start, *states = torch.load(checkpoint, map_location=device)
        for part, state in zip(stateful, states, strict=True):
            part.load_state_dict(state)
    began, totals = time.monotonic(), dict[str, float]()
    for step in range(start, recipe.steps):
        rate = min((step + 1) / 200, 1, 0.01 + (1 - step / recipe.steps) / 0.6)
        for optimiser, peak in zip(optimisers, (PEAK_RATE, BIAS_RATE_DEG), strict=True):
            optimiser.param_groups[0]["lr"] = peak * rate
        rng = np.random.default_rng([recipe.seed, step])  # a resumed run sees the same batches
        chosen = rng.integers(len(records), size=BATCH)
        batch = {
            name: value.to(device)
            for name, value in batch_of([records[i] for i in chosen], rng, crops=2, hide=True).items()
        }
        with torch.autocast(device.type, torch.bfloat16):
            readings, masks = network(batch["patch"], batch["head_deg"], batch["face"])
        bias = biases(torch.from_numpy(person_of[chosen].repeat(2)).to(device)) * recipe.decomposed
        terms = losses(readings, masks, batch, bias)
        # The mean over all people sets the size; the batch's people carry the gradient.
        drift = biases.weight.detach().mean(0)
        terms["bias"] = (
            ZERO_MEAN_WEIGHT * (drift.sign() * bias.mean(0)).sum() + BIAS_PRIOR_WEIGHT * bias.square().mean()
        )
        torch.stack(list(terms.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        totals = {name: totals.get(name, 0) + term.item() for name, term in terms.items()}
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == recipe.steps:
            torch.save([step + 1, *(part.state_dict() for part in stateful)], checkpoint.with_suffix(".part"))
            os.replace(checkpoint.with_suffix(".part"), checkpoint)
            means = " ".join(f"{name} {total / (step % CHECKPOINT_STEPS + 1):.3f}" for name, total in totals.items())
            print(f"step {step + 1} of {recipe.steps}, {math.ceil(time.monotonic() - began)} s: {means}", flush=True)
            totals = {}
    return network.cpu().eval()


class _Readings(nn.Module):
    def __init__(self, network: EyeNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, patches: Tensor, head_deg: Tensor) -> Tensor:
        return self.network(patches, head_deg)[0]


def export(network: EyeNetwork, path: Path) -> None:
    """As ONNX, for any number of eyes at once."""
    example = (torch.zeros(2, EYE_PATCH.height_px, EYE_PATCH.width_px, dtype=torch.uint8), torch.zeros(2, 2))
    names = ["patches", "head_deg"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Readings(network).eval(),
            example,
            path,
            input_names=names,
            output_names=["readings"],
            dynamic_axes={name: {0: "eyes"} for name in names},
            opset_version=17,
            dynamo=False,
        )
