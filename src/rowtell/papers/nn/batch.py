"""Rows as a network reads them.

Shapes throughout `nn`: B rows, N columns, R retrieved words, S things to copy, T steps, V words in the vocabulary.
A thing to copy has its word's id, or an id from V up if the vocabulary lacks it. Equal things share an id.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

PAD, UNKNOWN, START, END = range(4)


@dataclass(frozen=True)
class NumberedRow:
    inputs: dict[str, NDArray]
    """The network's own inputs, by name. Each is padded along its first axis."""
    copyable: tuple[list[int], ...]
    """The ids of the cells, then those of each other kind of thing to copy. PAD where one cannot be copied."""
    target: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class RowBatch:
    inputs: dict[str, Tensor]
    copyable: tuple[Tensor, ...]
    target: Tensor
    """[B, T], ending in END."""

    @property
    def columns(self) -> Tensor:
        """[B, N]: true where there is a column."""
        return self.copyable[0] != PAD

    @property
    def copy_ids(self) -> Tensor:
        """[B, S]"""
        return torch.cat(self.copyable, 1)


def collate(rows: Sequence[NumberedRow], device: torch.device | str) -> RowBatch:
    def padded(items: Sequence[NDArray | list[int]]) -> Tensor:
        first = items[0] if isinstance(items[0], np.ndarray) else np.zeros(0, np.int64)
        array = np.zeros((len(items), max(map(len, items)), *first.shape[1:]), first.dtype)
        for index, item in enumerate(items):
            array[index, : len(item)] = item
        tensor = torch.from_numpy(array)
        # From pinned memory the copy does not wait for the GPU's earlier work.
        return (tensor.pin_memory() if torch.device(device).type == "cuda" else tensor).to(device, non_blocking=True)

    return RowBatch(
        {name: padded([row.inputs[name] for row in rows]) for name in rows[0].inputs},
        tuple(padded(kind) for kind in zip(*(row.copyable for row in rows), strict=True)),
        padded([row.target for row in rows]),
    )
