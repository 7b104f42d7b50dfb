"""The state network: from both eyes' descriptions over time, against their usual ones, to what each eye is doing."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from gazeinput.eyes.reader import MEMORY_SIZE
from gazeinput.eyes.state import KINDS
from gazeinput.observation import DESCRIPTION_SIZE
from models.network import dense

OWN = 64  # features of an eye itself
OTHER = 24  # those of them that its fellow gets to see


class States(NamedTuple):
    kind_logits: Tensor
    gap_share: Tensor
    trusted_logit: Tensor
    blinked_logit: Tensor  # one for both eyes


class StateNetwork(nn.Module):
    """Both eyes share its weights."""

    def __init__(self) -> None:
        super().__init__()
        self.eye = nn.Sequential(dense(2 * DESCRIPTION_SIZE + 2, OWN), dense(OWN, OWN))
        self.memory = nn.GRU(OWN + OTHER, MEMORY_SIZE)
        self.outputs = nn.Sequential(dense(OWN + OTHER + MEMORY_SIZE, 48), nn.Linear(48, len(KINDS) + 3))

    def forward(self, descriptions: Tensor, usual: Tensor, step_s: Tensor, memory: Tensor) -> tuple[States, Tensor]:
        """The first three are frames x films x eyes x numbers; `memory` is 1 x all eyes x MEMORY_SIZE."""
        usual, known = usual.split([DESCRIPTION_SIZE, 1], 3)
        own = self.eye(torch.cat([descriptions, 2 * known * (descriptions - usual), known, (20 * step_s).log()], 3))
        both = torch.cat([own, own[:, :, [1, 0], :OTHER]], 3)
        past, memory = self.memory(both.flatten(1, 2), memory)
        outputs = self.outputs(torch.cat([both, past.reshape(*both.shape[:3], MEMORY_SIZE)], 3))
        kinds, gap_share, trusted, blinked = outputs.split([len(KINDS), 1, 1, 1], 3)
        return States(3 * kinds, gap_share[..., 0], 3 * trusted[..., 0], 3 * blinked[..., 0].mean(2)), memory


class Step(nn.Module):
    """One frame of one player, with a row of answers for each eye: see `gazeinput.eyes.reader`."""

    def __init__(self, network: StateNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, descriptions: Tensor, usual: Tensor, step_s: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        states, memory = self.network(descriptions[None, None], usual[None, None], step_s[None, None], memory)
        numbers = [states.gap_share, states.trusted_logit.sigmoid(), states.blinked_logit.sigmoid().expand(1, 1, 2)]
        return torch.cat([states.kind_logits.softmax(3), torch.stack(numbers, 3)], 3)[0, 0], memory
