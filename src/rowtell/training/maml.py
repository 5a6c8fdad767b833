"""Base+MAML: before it learns from a row or writes about one, Base takes a step on the five most similar rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rowtell.nn.adapted import Adapted
from rowtell.nn.batch import collate
from rowtell.nn.network import Network
from rowtell.training.base_model import BaseModel, BaseSettings
from rowtell.training.network_model import Encoded


@dataclass(frozen=True)
class MamlSettings(BaseSettings):
    neighbours: int = 5
    inner_rate: float = 0.02

    @property
    def remembers(self) -> bool:
        return True


class MamlModel(BaseModel):
    settings: MamlSettings
    most_rows = (16, 400)

    def network_for(self, rows: Sequence[Encoded]) -> Network:
        count = max(1, min(self.settings.neighbours, len(self.remembered) - 1))
        support = [self._encoded[index] for row in rows for index in self.nearest(row.example, count, row.position)]
        return Adapted(self.network, collate(support, self.device), len(rows), self.settings.inner_rate)

    @cached_property
    def _encoded(self) -> list[Encoded]:
        return [self.encode(example, position) for position, example in enumerate(self.remembered)]
