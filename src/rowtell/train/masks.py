"""Keep a softmax off some places."""

import torch
from torch import Tensor

IMPOSSIBLE = -1e9
"""The log of zero, kept finite so that gradients stay numbers."""


def blocked(allowed: Tensor) -> Tensor:
    """What to add to scores so that a softmax ignores the places that are not allowed."""
    return torch.where(allowed, 0.0, IMPOSSIBLE)
