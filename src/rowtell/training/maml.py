"""Base+MAML: before it learns from a row or writes about one, Base takes a step on the five most similar rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from rowtell.nn.batch import collate
from rowtell.nn.search import Search
from rowtell.training.base_model import BaseModel, BaseSettings
from rowtell.training.network_model import Encoded
from rowtell.training.sentences import Sentence


@dataclass(frozen=True)
class MamlSettings(BaseSettings):
    neighbours: int = 5
    inner_rate: float = 0.02

    @property
    def remembers(self) -> bool:
        return True


class MamlModel(BaseModel):
    settings: MamlSettings

    def learn(self, rows: Sequence[Encoded]) -> Tensor:
        """First-order MAML: the gradient at the adapted weights stands for the gradient at the shared ones."""
        total = torch.zeros((), device=self.device)
        for task in self._tasks(rows):
            loss = self.network.losses(collate([rows[index] for index in task], self.device)).sum() / len(rows)
            loss.backward()
            total += loss.detach()
        return total

    def decode(self, rows: Sequence[Encoded], search: Search, trace: bool) -> list[Sentence]:
        sentences: dict[int, Sentence] = {}
        for task in self._tasks(rows):
            sentences |= zip(task, super().decode([rows[index] for index in task], search, trace), strict=True)
        return [sentences[index] for index in range(len(rows))]

    def _tasks(self, rows: Sequence[Encoded]) -> Iterator[list[int]]:
        """Group the rows that share their neighbours. While a group is in hand, the network is adapted to it."""
        tasks: dict[tuple[int, ...], list[int]] = {}
        for index, row in enumerate(rows):
            neighbours = self.nearest(row.example, self.settings.neighbours, row.position)
            tasks.setdefault(tuple(sorted(neighbours)), []).append(index)
        shared = [parameter.detach().clone() for parameter in self.network.parameters()]
        for support, task in tasks.items():
            with self._adapted(support, shared):
                yield task

    @contextmanager
    def _adapted(self, support: Sequence[int], shared: list[Tensor]) -> Iterator[None]:
        parameters = list(self.network.parameters())
        # Dropout must follow the network's mode, but cuDNN gives an LSTM a gradient only in training mode.
        with torch.enable_grad(), torch.backends.cudnn.flags(enabled=False):
            loss = self.network.losses(collate([self._encoded[index] for index in support], self.device)).mean()
            gradients = torch.autograd.grad(loss, parameters)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.data.sub_(gradient, alpha=self.settings.inner_rate)
        try:
            yield
        finally:
            for parameter, value in zip(parameters, shared, strict=True):
                parameter.data.copy_(value)

    @cached_property
    def _encoded(self) -> list[Encoded]:
        return [self.encode(example, position) for position, example in enumerate(self.remembered)]
