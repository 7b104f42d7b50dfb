"""The eye network: Chen and Shi's dilated convolutions, at a size that a game can afford."""

import torch
from torch import Tensor, nn

from models.augment import MAP

DEGREES = 20.0  # angles are divided by this inside the network
POINTS, SPOTS = 5, 8  # heat maps: the labelled points, then places of the network's own choosing
CHANNELS, WIDTH = 32, 96
CELLS = MAP.width_px * MAP.height_px
LEAST_VARIANCE = 4.0  # of a patch's levels: keeps a blank patch blank


def _block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """SiLU, because ReLU's kinks alias on so coarse a grid: gaze would shake as the patch slips by a pixel."""
    padding = dilation * ((kernel - 1) // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.SiLU())


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.SiLU())


def _standardised(patches: Tensor) -> Tensor:
    """Each patch at zero mean and unit spread."""
    image = nn.functional.layer_norm(patches.float(), [int(n) for n in patches.shape[1:]], eps=LEAST_VARIANCE)
    return image[:, None].contiguous(memory_format=torch.channels_last)


class EyeNetwork(nn.Module):
    """Reads each eye alone, apart from openness. `pooled` and `face` build the variants that the paper compares."""

    def __init__(self, pooled: bool = False, face: bool = False) -> None:
        super().__init__()
        self.stem = nn.Sequential(_block(1, 16, 5, 2), nn.AvgPool2d(2, 1, 1), _block(16, CHANNELS, stride=2))
        self.stem[2][0].padding = 0, 0  # type: ignore[index]  # the blur has padded already
        self.body = nn.ModuleList(_block(CHANNELS, CHANNELS, dilation=1 if pooled else rate) for rate in (1, 2, 3))
        self.body.append(_block(CHANNELS, CHANNELS, 1))
        self.pooled = pooled
        self.heat, self.masks = nn.Conv2d(CHANNELS, SPOTS, 1), nn.Conv2d(CHANNELS, 2, 1)
        self.face = nn.Sequential(*map(_block, (1, 16, 32), (16, 32, 32), (5, 3, 3), (2, 2, 2))) if face else None
        self.features = _dense(SPOTS * CHANNELS, 64)
        self.head = nn.Sequential(_dense(64 + 2 * SPOTS + 2 + (800 if face else 0), WIDTH), _dense(WIDTH, WIDTH))
        self.outputs = nn.Linear(WIDTH, 7)
        # In a poor picture, a squeezed eye and a narrowed one are told apart by comparing them.
        self.comparison = nn.Sequential(_dense(2 * WIDTH, 48), nn.Linear(48, 1))
        rows, columns = (torch.arange(n) - (n - 1) / 2 for n in (MAP.height_px, MAP.width_px))
        self.grid_cm: Tensor
        self.register_buffer("grid_cm", torch.cartesian_prod(rows, columns).flip(1) / MAP.px_per_cm)
        self.from_corners: Tensor  # takes the middle of the first two spots from each
        self.register_buffer("from_corners", torch.eye(SPOTS) - (torch.arange(SPOTS) < 2) / 2)

    def forward(self, patches: Tensor, head_deg: Tensor, faces: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Left and right eyes in turn. Gives the readings of `gazeinput.vision.eyes`, and masks for training alone."""
        x = self._convolved(patches)
        heat, masks = self.heat(x), self.masks(x)
        context = [self.face(_standardised(faces)).flatten(1).float()] if self.face and faces is not None else []
        with torch.autocast(patches.device.type, enabled=False):  # 16 bits are too coarse for a tenth of a pixel
            # Only where the spots lie against the corners, and what is seen at each: a shifted patch reads the same.
            shares = heat.float().reshape(-1, SPOTS, CELLS).softmax(2)
            spots = shares @ self.grid_cm
            seen = shares @ x.float().reshape(-1, CHANNELS, CELLS).transpose(1, 2)
            context += [self.features(seen.flatten(1)), 2 * (self.from_corners @ spots).flatten(1), head_deg / DEGREES]
            eye = self.head(torch.cat(context, 1))
            gaze, log_spread, openness, gap, visible = self.outputs(eye).split([2, 2, 1, 1, 1], 1)
            openness = openness + self.comparison(eye.view(-1, 2, WIDTH)[:, [0, 1, 1, 0]].view(-1, 2 * WIDTH))
            points = spots[:, :POINTS].flatten(1)
            return torch.cat([DEGREES * gaze, 4 * log_spread.exp(), openness, gap, visible.sigmoid(), points], 1), masks

    def _convolved(self, patches: Tensor) -> Tensor:
        x = self.stem(_standardised(patches))
        for index, block in enumerate(self.body):
            if self.pooled and index == 1:
                x = nn.functional.max_pool2d(x, 2, ceil_mode=True)
            x = x + block(x)
        return nn.functional.interpolate(x, (MAP.height_px, MAP.width_px)) if self.pooled else x
