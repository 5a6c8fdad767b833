"""What the networks have in common: a word is generated or copied, and both routes add up."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from rowtell.papers.nn.batch import PAD, START, RowBatch
from rowtell.train.masks import IMPOSSIBLE

Tensors = tuple[Tensor, ...]


class Output(NamedTuple):
    generate: Tensor
    """[B, T, V] log-probabilities. With `copy` they sum to 1."""
    copy: Tensor
    """[B, T, S] log-probabilities."""
    attention: Tensor
    """[B, T, S]: how the step weighs each thing that it could copy."""


class Network(nn.Module):
    def start(self, batch: RowBatch) -> tuple[Tensors, Tensors]:
        """The memory, which decoding only reads, and the first state. Every tensor has B first."""
        raise NotImplementedError

    def steps(self, previous: Tensor, memory: Tensors, state: Tensors) -> tuple[Output, Tensors]:
        """Go on for T steps, given the [B, T] ids that come before each."""
        raise NotImplementedError

    def forward(self, batch: RowBatch) -> Output:
        previous = nn.functional.pad(batch.target[:, :-1], (1, 0), value=START)
        return self.steps(previous, *self.start(batch))[0]

    def losses(self, batch: RowBatch) -> Tensor:
        """[B]: the negative log-likelihood of each target."""
        output, target = self(batch), batch.target.unsqueeze(2)
        words = output.generate.size(2)
        generated = output.generate.gather(2, target.clamp(max=words - 1)).masked_fill(target >= words, IMPOSSIBLE)
        copied = output.copy.masked_fill(batch.copy_ids.unsqueeze(1) != target, IMPOSSIBLE)
        return -torch.cat([generated, copied], 2).logsumexp(2).masked_fill(batch.target == PAD, 0).sum(1)


def probabilities(output: Output, copy_ids: Tensor) -> Tensor:
    """[B, T, V + S]: the probability of each id, by either route."""
    total = nn.functional.pad(output.generate.exp(), (0, copy_ids.size(1)))
    return total.scatter_add_(2, copy_ids.unsqueeze(1).expand_as(output.copy), output.copy.exp())


def sources_of(previous: Tensor, copy_ids: Tensor) -> Tensor:
    """[B, T, S]: equal shares for the things that are each word, and all zeros for a word that is not in the row."""
    same = (previous.unsqueeze(2) == copy_ids.unsqueeze(1)).float()
    return same / same.sum(2, keepdim=True).clamp(min=1)
