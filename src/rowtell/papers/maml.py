"""Base+MAML: before it learns from a row or writes about one, Base takes a step on the five most similar rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch

from rowtell.papers.base_model import BaseModel, BaseSettings
from rowtell.papers.network_model import Encoded
from rowtell.papers.nn.adapted import Adapted
from rowtell.papers.nn.batch import collate
from rowtell.papers.nn.network import Network

_STEP_COST = 12
"""A step of a batch costs as much as this many rows, before it has any."""


@dataclass(frozen=True)
class MamlSettings(BaseSettings):
    neighbours: int = 5
    inner_rate: float = 0.02

    @property
    def remembers(self) -> bool:
        return True


class MamlModel(BaseModel):
    settings: MamlSettings
    settings_class = MamlSettings
    most_rows = (100, 400)

    def network_for(self, rows: Sequence[Encoded]) -> Network:
        count = max(1, min(self.settings.neighbours, len(self.remembered) - 1))
        nearest = [self.nearest(row.example, count, row.position) for row in rows]
        distinct = sorted({index for own in nearest for index in own}, key=lambda i: (len(self._encoded[i].target), i))
        chosen = torch.tensor([[distinct.index(index) for index in own] for own in nearest], device=self.device)
        support = [collate(group, self.device) for group in _short_and_long([self._encoded[i] for i in distinct])]
        return Adapted(self.network, support, chosen, self.settings.inner_rate)

    @cached_property
    def _encoded(self) -> list[Encoded]:
        return [self.encode(example, position) for position, example in enumerate(self.remembered)]


def _short_and_long(rows: list[Encoded]) -> list[list[Encoded]]:
    """Rows sorted by length, cut in two if that saves work on padding."""

    def parts(cut: int) -> list[list[Encoded]]:
        return [part for part in (rows[:cut], rows[cut:]) if part]

    return min(
        map(parts, range(len(rows))),
        key=lambda found: sum((len(part) + _STEP_COST) * len(part[-1].target) for part in found),
    )
