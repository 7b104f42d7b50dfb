"""Training by gaze decomposition: gaze = network(image) + bias(person)."""

import math
import os
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from gazeinput.vision.patches import EYE_PATCH
from models.augment import augment
from models.losses import losses
from models.network import EyeNetwork

BATCH = 32  # pairs of eyes, each filmed twice
PEAK_RATE, BIAS_RATE_DEG, WEIGHT_DECAY = 3.5e-3, 0.08, 0.05
LEAST_MATRIX = 1000  # layers with fewer weights, the first and the last ones, suit Adam better than Muon
ZERO_MEAN_WEIGHT = 0.1
BIAS_PRIOR_WEIGHT = 0.002  # holds a person with few frames near zero
CHECKPOINT_STEPS = 1000


@dataclass(frozen=True)
class Recipe:
    steps: int
    seed: int = 0
    decomposed: bool = True
    pooled: bool = False
    face: bool = False


def batch_of(pairs: np.ndarray, rng: np.random.Generator, frames: int = 1, hide: bool = False) -> dict[str, Tensor]:
    examples = [example for pair in pairs for example in augment(pair, rng, frames, hide)]
    arrays = {name: np.array([example[name] for example in examples], "f4") for name in examples[0]}
    arrays |= {name: np.concatenate(pairs[name].repeat(frames, axis=0)) for name in ("face", "person")}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class Muon(torch.optim.Muon):
    """For convolutions too: it steps each kernel, in channels-last order, as a matrix with a row for each filter."""

    def __init__(self, weights: list[nn.Parameter]) -> None:
        self._weights = weights
        super().__init__([_rows(w.data) for w in weights], PEAK_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw")

    def step(self, closure: None = None) -> None:
        for rows, weight in zip(self.param_groups[0]["params"], self._weights, strict=True):
            rows.grad, weight.grad = _rows(cast(Tensor, weight.grad)), None
        super().step()


def _rows(weight: Tensor) -> Tensor:
    return weight.movedim(1, -1).view(len(weight), -1)


def train(records: np.ndarray, recipe: Recipe, checkpoint: Path) -> EyeNetwork:
    """Train to the recipe's last step, going on from the checkpoint if there is one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(recipe.seed)
    network = EyeNetwork(recipe.pooled, recipe.face).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    pairs, people = records.reshape(-1, 2), torch.from_numpy(np.unique(records["person"])).to(device)
    biases = nn.Embedding(len(people), 2, sparse=True, device=device)
    nn.init.zeros_(biases.weight)
    optimisers = [
        Muon([w for w in network.parameters() if w.numel() >= LEAST_MATRIX]),
        torch.optim.AdamW([w for w in network.parameters() if w.numel() < LEAST_MATRIX], PEAK_RATE, fused=True),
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
        for optimiser, peak in zip(optimisers, (PEAK_RATE, PEAK_RATE, BIAS_RATE_DEG), strict=True):
            optimiser.param_groups[0]["lr"] = peak * rate
        rng = np.random.default_rng([recipe.seed, step])  # a resumed run sees the same batches
        chosen = pairs[rng.integers(len(pairs), size=BATCH)]
        batch = {name: value.to(device) for name, value in batch_of(chosen, rng, frames=2, hide=True).items()}
        with torch.autocast(device.type, torch.bfloat16):
            readings, masks = network(batch["patch"], batch["head_deg"], batch["face"])
        bias = biases(torch.searchsorted(people, batch["person"])) * recipe.decomposed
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
    """As ONNX, for any number of pairs of eyes at once."""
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
