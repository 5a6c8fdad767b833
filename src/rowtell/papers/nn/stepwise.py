"""A linear layer inside a loop over steps.

Autograd would make a gradient of the whole weight at every step, and add them up. This makes it once, in one product.
"""

from typing import Any

import torch
from torch import Tensor


class Stepwise:
    def __init__(self, weight: Tensor, offsets: Tensor) -> None:
        """`offsets` is [T, B, out]: what to add at each step. Call this exactly T times."""
        self._weight = weight.detach().mT
        self._inputs: list[Tensor] = []
        self._offsets = _WeightGradient.apply(weight, offsets, self._inputs).unbind(0)

    def __call__(self, inputs: Tensor) -> Tensor:
        offset = self._offsets[len(self._inputs)]
        self._inputs.append(inputs.detach())
        return torch.addmm(offset, inputs, self._weight)


class _WeightGradient(torch.autograd.Function):
    """Passes the offsets through. Their gradient is that of every step's output, which is all that the weight needs."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, offsets: Tensor, inputs: list[Tensor]) -> Tensor:
        ctx.inputs = inputs
        return offsets.view_as(offsets)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        return gradient.flatten(0, 1).mT @ torch.cat(ctx.inputs), gradient, None
