"""Dropout that is quick on a CPU, where PyTorch draws a number for each unit and spends a tenth of a step on it."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.p or values.device.type != "cpu":
            return super().forward(values)
        # One 64-bit draw decides four units.
        draws = torch.empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        levels = draws.view(torch.int16)[: values.numel()].view(values.shape)
        lowest_kept = min(round(self.p * _LEVELS), _LEVELS - 1) - _LEVELS // 2
        return values * levels.ge_(lowest_kept).to(values.dtype).mul_(1 / (1 - self.p))
