"""The training loop that both networks share, and their export."""

import math
import os
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

PEAK_RATE = 3e-3
WEIGHT_DECAY = 0.05
WARM_UP_STEPS = 200
MIN_MATRIX = 1000  # layers with fewer weights, the first and the last ones, suit Adam better than Muon
CHECKPOINT_STEPS = 500
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Losses = Callable[[np.random.Generator], dict[str, Tensor]]  # of a new batch


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal for each layer. PyTorch's own takes no kernels, and needs fast bfloat16."""

    def __init__(self, weights: Iterable[nn.Parameter]) -> None:
        super().__init__(weights, {"lr": PEAK_RATE})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.05)
            rows = weight.grad.lerp(momentum, 0.95).reshape(len(weight), -1)
            change = 0.2 * max(rows.shape) ** 0.5 * _orthogonal(rows)  # as large as Adam's would be
            weight.mul_(1 - group["lr"] * WEIGHT_DECAY).sub_(change.view(weight.shape), alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """By five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


def tensors(arrays: dict[str, np.ndarray]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(DEVICE) for name, array in arrays.items()}


def train(network: nn.Module, losses: Losses, steps: int, seed: int, checkpoint: Path) -> None:
    """Train to the last step, going on from the checkpoint if there is one."""
    network.to(DEVICE, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    matrices = [w for w in network.parameters() if w.numel() >= MIN_MATRIX]
    others = [w for w in network.parameters() if w.numel() < MIN_MATRIX]
    optimisers = [Muon(matrices), torch.optim.AdamW(others, PEAK_RATE, fused=True)]
    stateful: list[nn.Module | torch.optim.Optimizer] = [network, *optimisers]
    start = 0
    if checkpoint.exists():
        start, *states = torch.load(checkpoint, map_location=DEVICE)
        for part, state in zip(stateful, states, strict=True):
            part.load_state_dict(state)
    began = time.monotonic()
    totals = dict[str, float]()
    for step in range(start, steps):
        rate = PEAK_RATE * min((step + 1) / WARM_UP_STEPS, 1, 0.01 + (1 - step / steps) / 0.7)
        terms = losses(np.random.default_rng([seed, step]))  # a resumed run sees the same batches
        torch.stack(list(terms.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        totals = {name: totals.get(name, 0) + term.item() for name, term in terms.items()}
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
            torch.save([step + 1, *(part.state_dict() for part in stateful)], checkpoint.with_suffix(".part"))
            os.replace(checkpoint.with_suffix(".part"), checkpoint)
            means = " ".join(f"{name} {total / (step % CHECKPOINT_STEPS + 1):.3f}" for name, total in totals.items())
            print(f"step {step + 1} of {steps}, {math.ceil(time.monotonic() - began)} s: {means}", flush=True)
            totals = {}
    network.cpu().eval()


def export(network: nn.Module, example: dict[str, Tensor], outputs: list[str], path: Path, batched: bool) -> None:
    """As ONNX. If `batched`, the inputs may have any length."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            path,
            input_names=list(example),
            output_names=outputs,
            dynamic_axes={name: {0: "eyes"} for name in example} if batched else None,
            opset_version=17,
            dynamo=False,
        )
