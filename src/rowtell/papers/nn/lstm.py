"""LSTMs over padded input that can also run step by step, so that MAML can see and change their linear layers."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from rowtell.papers.nn.stepwise import Stepwise


class Tap(nn.Module):
    """Stands for a linear layer with a bias, whose weights another module holds, so that hooks can reach it."""

    def forward(self, inputs: Tensor, outputs: Tensor) -> Tensor:
        return outputs


class LSTM(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.layer = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.from_inputs, self.from_hidden = Tap(), Tap()
        self.unrolled = False
        """Whether to compute step by step, in place of the fused kernel."""

    def forward(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The [B, L, H] states, and the last [B, H] hidden and cell state."""
        layer: Any = self.layer
        if not self.unrolled:
            states, (hidden, cell) = layer(inputs, (hidden.unsqueeze(0), cell.unsqueeze(0)))
            return states, hidden.squeeze(0), cell.squeeze(0)
        steps, size = [], layer.hidden_size
        from_hidden = Stepwise(layer.weight_hh_l0, layer.bias_hh_l0.expand(inputs.size(1), len(inputs), -1))
        for gates in self.from_inputs(inputs, linear(inputs, layer.weight_ih_l0, layer.bias_ih_l0)).unbind(1):
            gates = gates + self.from_hidden(hidden, from_hidden(hidden))
            admit, keep, _, show = gates.sigmoid().chunk(4, 1)
            cell = keep * cell + admit * gates[:, 2 * size : 3 * size].tanh()
            hidden = show * cell.tanh()
            steps.append(hidden)
        return torch.stack(steps, 1), hidden, cell


class BiLSTM(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.ahead = LSTM(input_size, hidden_size)
        self.back = LSTM(input_size, hidden_size)

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The [B, L, 2H] states, and the [B, 2H] last state of each direction."""
        last = (lengths - 1).view(-1, 1, 1)
        mirrored = (last - torch.arange(inputs.size(1), device=inputs.device).unsqueeze(1)).clamp(min=0)
        zeros = inputs.new_zeros(len(inputs), self.ahead.layer.hidden_size)
        ahead = self.ahead(inputs, zeros, zeros)[0]
        back = _at(self.back(_at(inputs, mirrored), zeros, zeros)[0], mirrored)
        return torch.cat([ahead, back], 2), torch.cat([_at(ahead, last).squeeze(1), back[:, 0]], 1)


def _at(sequences: Tensor, places: Tensor) -> Tensor:
    return sequences.gather(1, places.expand(-1, -1, sequences.size(2)))
