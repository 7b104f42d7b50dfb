"""The eye network: Chen and Shi's dilated convolutions, at a size that a game can afford."""

import torch
from torch import Tensor, nn

from models.augment import MAP

DEGREES = 20.0  # angles are divided by this inside the network
POINTS = 5


def _block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = dilation * (kernel - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def _standardised(patches: Tensor) -> Tensor:
    """Each patch at zero mean and unit spread; the floor keeps a blank patch blank."""
    image = patches.float()[:, None]
    image = image - image.mean((2, 3), keepdim=True)
    return image / ((image * image).mean((2, 3), keepdim=True) + 4).sqrt()


class EyeNetwork(nn.Module):
    """Reads one eye. `pooled` and `face` build the variants that the paper compares."""

    def __init__(self, pooled: bool = False, face: bool = False) -> None:
        super().__init__()
        self.stem = nn.Sequential(_block(1, 16, 5, 2), _block(16, 32, stride=2))
        self.body = nn.ModuleList(_block(32, 32, dilation=1 if pooled else rate) for rate in (1, 2, 3, 1))
        self.pooled = pooled
        self.maps = nn.Conv2d(32, 16, 1)  # a heat map for each point, the two masks, and free features
        self.face = nn.Sequential(*map(_block, (1, 16, 32), (16, 32, 32), (5, 3, 3), (2, 2, 2))) if face else None
        self.features = nn.Linear(16 * MAP.width_px * MAP.height_px, 64)
        self.head = nn.Sequential(
            nn.Linear(64 + 2 * POINTS + 2 + (800 if face else 0), 96), nn.ReLU(), nn.Linear(96, 96), nn.ReLU()
        )
        self.outputs = nn.Linear(96, 7)
        # Stride-2 convolutions put a cell's centre on its first pixel; the heat maps learn that offset.
        rows, columns = (torch.arange(n) - (n - 1) / 2 for n in (MAP.height_px, MAP.width_px))
        self.grid_cm: Tensor
        self.register_buffer("grid_cm", torch.cartesian_prod(rows, columns).flip(1) / MAP.px_per_cm)

    def forward(self, patches: Tensor, head_deg: Tensor, faces: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The readings, in the order of `gazeinput.vision.eyes`, and the masks that only training uses."""
        x = self.stem(_standardised(patches).contiguous(memory_format=torch.channels_last))
        size = x.shape[2:]
        for index, block in enumerate(self.body):
            if self.pooled and index == 1:
                x = nn.functional.max_pool2d(x, 2, ceil_mode=True)
            x = x + block(x)
        maps = self.maps(nn.functional.interpolate(x, size) if self.pooled else x)
        context = [self.features(maps.relu().flatten(1)).relu().float()]
        if self.face is not None and faces is not None:
            context.append(self.face(_standardised(faces)).flatten(1).float())
        with torch.autocast(patches.device.type, enabled=False):  # 16 bits are too coarse for a tenth of a pixel
            maps = maps.float()
            points = (maps[:, :POINTS].flatten(2).softmax(2) @ self.grid_cm).flatten(1)
            out = self.outputs(self.head(torch.cat([*context, 2 * points, head_deg / DEGREES], 1)))
            gaze, log_spread, lids, visible = out.split([2, 2, 2, 1], 1)
            readings = torch.cat([DEGREES * gaze, 4 * log_spread.exp(), lids, visible.sigmoid(), points], 1)
        return readings, maps[:, POINTS : POINTS + 2]
