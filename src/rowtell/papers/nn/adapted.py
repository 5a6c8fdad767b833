"""MAML's inner step for many rows at once.

Every weight is in a linear layer, whose gradient is its inputs times the gradients of its outputs. So one pass over the
support rows gives each row's change to each layer, and no row needs a copy of the network.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, one_hot

from rowtell.papers.nn.batch import RowBatch
from rowtell.papers.nn.lstm import LSTM, Tap
from rowtell.papers.nn.network import Network, Output, Tensors


class _Change(NamedTuple):
    """What the step adds to one layer, for each row."""

    factors: Tensors
    """The change to the weight is the product of these."""
    bias: Tensor | None

    def of(self, rows: Tensor) -> "_Change":
        return _Change(tuple(factor[rows] for factor in self.factors), None if self.bias is None else self.bias[rows])


class _Uses(NamedTuple):
    """Each time that a layer counted towards a support row's loss, row after row."""

    inputs: Tensor
    gradients: Tensor
    counts: Tensor
    """How many each support row has."""


class Adapted(Network):
    """A network after one gradient step on each row's own support rows.

    The step is first-order: a loss of this network gives the shared weights the gradient at the adapted ones.
    """

    def __init__(self, network: Network, support: Sequence[RowBatch], chosen: Tensor, rate: float) -> None:
        """`chosen` is [B, K]: the places of each row's support rows, counted through the batches of `support`."""
        super().__init__()
        self.shared = network
        self._layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear | nn.Embedding | Tap)]
        for module in network.modules():
            if isinstance(module, LSTM):
                module.unrolled = True
        traces = [self._traced(batch) for batch in support]
        self._changes = self._open_changes = {
            layer: _change(layer, [trace[layer] for trace in traces], chosen, rate) for layer in traces[0]
        }
        self._open_rows = len(chosen)

    def start(self, batch: RowBatch) -> tuple[Tensors, Tensors]:
        self._open_changes, self._open_rows = self._changes, len(batch.target)
        with self._watching(self._changed):
            memory, state = self.shared.start(batch)
        return (torch.arange(self._open_rows, device=batch.target.device), *memory), state

    def steps(self, previous: Tensor, memory: Tensors, state: Tensors) -> tuple[Output, Tensors]:
        # Search repeats each row for its beam, and drops those that are finished.
        if len(rows := memory[0].unique_consecutive()) != self._open_rows:
            self._open_changes = {layer: change.of(rows) for layer, change in self._changes.items()}
            self._open_rows = len(rows)
        with self._watching(self._changed):
            return self.shared.steps(previous, memory[1:], state)

    def _traced(self, support: RowBatch) -> dict[nn.Module, _Uses]:
        calls: list[tuple[nn.Module, Tensor, Tensor]] = []
        with torch.enable_grad(), self._watching(lambda *call: calls.append(call)):
            loss = self.shared.losses(support).sum()
        gradients = torch.autograd.grad(loss, [outputs for _, _, outputs in calls])
        by_layer = defaultdict(list)
        for (layer, inputs, _), gradient in zip(calls, gradients, strict=True):
            by_layer[layer].append([side.detach().reshape(len(side), -1, side.size(-1)) for side in (inputs, gradient)])
        uses = {}
        for layer, sides in by_layer.items():
            inputs, gradient = (torch.cat(side, 1) if side[1:] else side[0] for side in zip(*sides, strict=True))
            counted = torch.linalg.vector_norm(gradient, dim=2) > 0  # padding has no gradient
            places = counted.flatten().nonzero().flatten()
            uses[layer] = _Uses(
                _rows(inputs.flatten(0, 1), places), _rows(gradient.flatten(0, 1), places), counted.sum(1)
            )
        return uses

    def _changed(self, layer: nn.Module, inputs: Tensor, outputs: Tensor) -> Tensor:
        factors, bias = self._open_changes[layer]
        extra = reduce(torch.bmm, factors, inputs.reshape(self._open_rows, -1, inputs.size(-1)))
        return outputs + (extra if bias is None else extra + bias).view_as(outputs)

    @contextmanager
    def _watching(self, watch: Callable[[nn.Module, Tensor, Tensor], Tensor | None]) -> Iterator[None]:
        """Pass each layer's inputs and outputs to `watch`, which may replace the outputs."""

        def hook(layer: nn.Module, arguments: Tensors, outputs: Tensor) -> Tensor | None:
            if isinstance(layer, nn.Embedding):
                return watch(layer, one_hot(arguments[0], layer.num_embeddings).float(), outputs)
            return watch(layer, arguments[0], outputs)

        with ExitStack() as hooks:
            for layer in self._layers:
                hooks.enter_context(layer.register_forward_hook(hook))
            yield


def _change(layer: nn.Module, traces: Sequence[_Uses], chosen: Tensor, rate: float) -> _Change:
    # A last use of zeros pads the rows that have fewer.
    inputs, gradients = (
        torch.cat([*side, side[0].new_zeros(1, side[0].size(1))])
        for side in ([uses.inputs for uses in traces], [uses.gradients for uses in traces])
    )
    counts, padding = torch.cat([uses.counts for uses in traces]), len(inputs) - 1
    nth = torch.arange(int(counts.max()), device=counts.device)
    by_support = torch.where(nth < counts.unsqueeze(1), (counts.cumsum(0) - counts).unsqueeze(1) + nth, padding)
    places = by_support[chosen].flatten(1).sort().values[:, : int(counts[chosen].sum(1).max())]
    inputs, steps = _rows(inputs, places), _rows(gradients.mul_(-rate / chosen.size(1)), places)
    smaller_apart = inputs[0].numel() + steps[0].numel() < inputs.size(2) * steps.size(2)
    has_bias = isinstance(layer, Tap) or getattr(layer, "bias", None) is not None
    return _Change(
        (inputs.mT, steps) if smaller_apart else (inputs.mT @ steps,), steps.sum(1, keepdim=True) if has_bias else None
    )


def _rows(table: Tensor, places: Tensor) -> Tensor:
    """`table[places]`, but quicker."""
    return embedding(places, table)
