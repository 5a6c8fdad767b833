"""The training loss of a Flan-T5 with LoRA, on tokens packed end to end.

It equals the loss that transformers computes from the same modules. On a CPU it is quicker, because only attention sees
any padding, and dropout and GELU take fewer passes.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, gelu, linear

from rowtell.train.dropout import Dropout
from rowtell.train.masks import blocked

_START = 0


def packed_loss(network: Any, pairs: Sequence[tuple[list[int], list[int]]], dropout: float) -> Tensor:
    """The mean loss of the targets' tokens, for pairs of source and target ids."""
    sources = _Packed([source for source, _ in pairs], network.device)
    previous = _Packed([[_START, *target[:-1]] for _, target in pairs], network.device)
    drop = Dropout(dropout)
    encoded = _stack(network.encoder, sources, drop)
    decoded = _stack(network.decoder, previous, drop, (encoded, sources))
    labels = torch.tensor([token for _, target in pairs for token in target], device=network.device)
    return cross_entropy(network.lm_head(decoded), labels)


class _Packed:
    def __init__(self, sequences: Sequence[list[int]], device: torch.device) -> None:
        self.ids = torch.tensor([token for sequence in sequences for token in sequence], device=device)
        lengths = torch.tensor([len(sequence) for sequence in sequences], device=device)
        self.width = max(map(len, sequences))
        present = torch.arange(self.width, device=device) < lengths.unsqueeze(1)
        self.absent = blocked(present)[:, None, None]
        self._places = present.flatten().nonzero().flatten()

    def padded(self, values: Tensor, heads: int) -> Tensor:
        """From [tokens, heads × size] to [B, heads, width, size]."""
        whole = values.new_zeros(self.absent.numel(), values.size(1)).index_copy_(0, self._places, values)
        return whole.view(len(self.absent), self.width, heads, -1).transpose(1, 2)

    def packed(self, values: Tensor) -> Tensor:
        return values.transpose(1, 2).reshape(self.absent.numel(), -1).index_select(0, self._places)


def _stack(stack: Any, own: _Packed, drop: Dropout, encoded: tuple[Tensor, _Packed] | None = None) -> Tensor:
    def attend(attention: Any, queries: Tensor, values: Tensor, other: _Packed, bias: Tensor) -> Tensor:
        query = own.padded(_adapted(attention.q, queries), attention.n_heads)
        key, value = (other.padded(_adapted(layer, values), attention.n_heads) for layer in (attention.k, attention.v))
        return _adapted(attention.o, own.packed(drop((query @ key.mT + bias).softmax(3)) @ value))

    bias = stack.block[0].layer[0].SelfAttention.compute_bias(own.width, own.width)
    # Padding comes last, so a decoder that cannot look ahead never sees it.
    bias = bias + (blocked(torch.ones_like(bias, dtype=torch.bool).tril()) if encoded else own.absent)
    states = drop(stack.embed_tokens(own.ids))
    for block in stack.block:
        first, *middle, last = block.layer
        normal = first.layer_norm(states)
        states = states + drop(attend(first.SelfAttention, normal, normal, own, bias))
        if encoded:
            normal = middle[0].layer_norm(states)
            states = states + drop(attend(middle[0].EncDecAttention, normal, *encoded, encoded[1].absent))
        normal, dense = last.layer_norm(states), last.DenseReluDense
        gated = gelu(_adapted(dense.wi_0, normal), approximate="tanh") * _adapted(dense.wi_1, normal)
        states = states + drop(_adapted(dense.wo, drop(gated)))
    return drop(stack.final_layer_norm(states))


def _adapted(layer: Any, inputs: Tensor) -> Tensor:
    """A LoRA layer whose adapter takes no scale."""
    down, up = layer.lora_A["default"].weight, layer.lora_B["default"].weight
    outputs = linear(inputs, layer.base_layer.weight)
    return outputs.addmm_(linear(inputs, down), up.mT.to(outputs.dtype))
