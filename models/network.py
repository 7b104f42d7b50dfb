"""The eye network: one eye's patch in, its gaze and a description of its lids out."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.batches import MAP

DEGREES = 20.0  # angles are divided by this inside the network
POINTS = 5  # heat maps of the labelled points
SPOTS = 8  # of all heat maps: the rest are places of the network's own choosing
FINE = 32  # channels on the fine grid
COARSE = 48  # and on the coarse one
WIDTH = 96  # of the dense layers
LID_CODE_SIZE = 16
CELLS = MAP.width_px * MAP.height_px
MIN_VARIANCE = 4.0  # of a patch's levels: keeps a blank patch blank


class Outputs(NamedTuple):
    gaze_deg: Tensor
    spread_deg: Tensor
    points_cm: Tensor
    gap_cm: Tensor
    closure: Tensor
    shut_logit: Tensor
    hidden_logit: Tensor
    lid_code: Tensor
    mask_logits: Tensor


def _block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, groups: int = 1) -> nn.Sequential:
    """SiLU, because ReLU's kinks alias on so coarse a grid: gaze would shake as the patch slips by a pixel."""
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.SiLU())


def dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.SiLU())


def _standardised(patches: Tensor) -> Tensor:
    """Each patch at zero mean and unit spread."""
    image = nn.functional.layer_norm(patches.float(), [int(n) for n in patches.shape[1:]], eps=MIN_VARIANCE)
    return image[:, None].contiguous(memory_format=torch.channels_last)


class EyeNetwork(nn.Module):
    """A fine grid places things below one pixel. A coarse one sees the whole eye, and tells it what is what."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_block(1, 16, 5, 2), nn.AvgPool2d(2, 1, 1), _block(16, FINE, stride=2))
        self.stem[2][0].padding = 0, 0  # type: ignore[index]  # the blur has padded already
        self.fine = _block(FINE, FINE)
        self.down = _block(FINE, COARSE, 3, stride=2)
        self.coarse = _block(COARSE, COARSE)
        self.up = nn.Sequential(nn.Conv2d(COARSE, FINE, 1), nn.Upsample(scale_factor=2))
        self.merge = nn.Sequential(nn.Conv2d(FINE, FINE, 3, 1, 1, groups=FINE), _block(FINE, FINE, 1))
        self.heat = nn.Conv2d(FINE, SPOTS, 1)
        self.masks = nn.Conv2d(FINE, 2, 1)
        self.features = dense(SPOTS * FINE + COARSE, 80)
        self.trunk = dense(80 + 2 * SPOTS + 2, WIDTH)
        self.gaze = nn.Sequential(dense(WIDTH, 64), nn.Linear(64, 4))
        self.code = nn.Sequential(dense(WIDTH, 48), nn.Linear(48, LID_CODE_SIZE))
        self.lids = nn.Linear(LID_CODE_SIZE, 4)
        # For training alone: it makes the code one that shows how an eye differs from the same eye open.
        self.comparison = nn.Sequential(dense(2 * LID_CODE_SIZE, 48), nn.Linear(48, 4))
        rows, columns = (torch.arange(n) - (n - 1) / 2 for n in (MAP.height_px, MAP.width_px))
        self.grid_cm: Tensor
        self.register_buffer("grid_cm", torch.cartesian_prod(rows, columns).flip(1) / MAP.px_per_cm)
        self.from_corners: Tensor  # takes the middle of the first two spots from each
        self.register_buffer("from_corners", torch.eye(SPOTS) - (torch.arange(SPOTS) < 2) / 2)

    def forward(self, patches: Tensor, head_deg: Tensor) -> Outputs:
        fine = self.stem(_standardised(patches))
        fine = fine + self.fine(fine)
        coarse = self.down(fine)
        coarse = coarse + self.coarse(coarse)
        fine = fine + self.up(coarse)
        fine = fine + self.merge(fine)
        # Only where the spots lie against the corners, and what is seen at each: a shifted patch reads the same.
        shares = self.heat(fine).reshape(-1, SPOTS, CELLS).softmax(2)
        spots = shares @ self.grid_cm
        seen = shares @ fine.reshape(-1, FINE, CELLS).transpose(1, 2)
        features = self.features(torch.cat([seen.flatten(1), coarse.mean((2, 3))], 1))
        eye = self.trunk(torch.cat([features, 2 * (self.from_corners @ spots).flatten(1), head_deg / DEGREES], 1))
        gaze, log_spread = self.gaze(eye).split(2, 1)
        code = self.code(eye)
        gap_cm, closure, shut, hidden = self.lids(code).unbind(1)
        points_cm = spots[:, :POINTS]
        masks = self.masks(fine)
        return Outputs(
            DEGREES * gaze, 3 * log_spread.exp(), points_cm, gap_cm, closure, 4 * shut, 4 * hidden, code, masks
        )


class Readings(nn.Module):
    """The outputs that the product uses, as one row for each eye: see `gazeinput.vision.eyes`.

    The description holds only what has a meaning. Given the lid code, the state network learns the renders' quirks.
    """

    def __init__(self, network: EyeNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, patches: Tensor, head_deg: Tensor) -> Tensor:
        read = self.network(patches, head_deg)
        centre_cm = read.points_cm[:, :2].mean(1)
        visibility = (-read.hidden_logit).sigmoid()
        doubt = read.spread_deg.mean(1).log() - 1
        pitches = [read.gaze_deg[:, 1] / DEGREES, head_deg[:, 1] / DEGREES]
        verdicts = [read.closure, (read.shut_logit / 4).clamp(-2, 2), (read.hidden_logit / 4).clamp(-1, 2)]
        description = torch.stack([visibility, read.gap_cm, *pitches, doubt, *verdicts], 1)
        return torch.cat([read.gaze_deg, read.spread_deg, centre_cm, description], 1)
