"""MAML's inner step for many rows at once: each row gets its own copy of a network's weights."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call

from rowtell.nn.batch import RowBatch
from rowtell.nn.lstm import LSTM
from rowtell.nn.network import Network, Output, Tensors


class Adapted(Network):
    """A network after one gradient step on each row's own support rows.

    The step is first-order: a loss of this network gives the shared weights the gradient at the adapted ones.
    """

    drops_rows = False

    def __init__(self, network: Network, support: RowBatch, rows: int, rate: float) -> None:
        """`support` holds the support rows of each of the `rows` in turn, equally many for each."""
        super().__init__()
        self.shared, self.rows = _Caller(network), rows
        for module in network.modules():
            if isinstance(module, LSTM):
                module.unrolled = True
        copies = {name: tensor.expand(rows, *tensor.shape) for name, tensor in self.shared.named_parameters()}
        with torch.enable_grad():
            self.weights = {name: copy.detach().requires_grad_() for name, copy in copies.items()}
            loss = self.losses(support).view(rows, -1).mean(1).sum()
            gradients = torch.autograd.grad(loss, list(self.weights.values()))
        self.weights = {
            name: torch.add(copy, gradient, alpha=-rate)
            for (name, copy), gradient in zip(copies.items(), gradients, strict=True)
        }

    def start(self, batch: RowBatch) -> tuple[Tensors, Tensors]:
        return self._each(lambda net, *parts: net.start(RowBatch(*parts)), batch.inputs, batch.copyable, batch.target)

    def steps(self, previous: Tensor, memory: Tensors, state: Tensors) -> tuple[Output, Tensors]:
        return self._each(lambda net, *parts: net.steps(*parts), previous, memory, state)

    def _each(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call the network with each row's weights, on that row's share of the tensors."""

        def call(weights: dict[str, Tensor], shares: tuple[Any, ...]) -> Any:
            return functional_call(self.shared, weights, (function, *shares), tie_weights=False)

        shares = _mapped(lambda tensor: tensor.unflatten(0, (self.rows, -1)), arguments)
        return _mapped(
            lambda tensor: tensor.flatten(0, 1), torch.vmap(call, randomness="different")(self.weights, shares)
        )


class _Caller(nn.Module):
    """`functional_call` runs only `forward`, so this `forward` runs any function of the network."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(self.network, *arguments)


def _mapped(change: Callable[[Tensor], Tensor], nested: Any) -> Any:
    if isinstance(nested, Tensor):
        return change(nested)
    if isinstance(nested, dict):
        return {name: _mapped(change, item) for name, item in nested.items()}
    items = [_mapped(change, item) for item in nested]
    return Output(*items) if isinstance(nested, Output) else tuple(items)
