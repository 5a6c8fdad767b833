"""AlignNet (Liu, Wei and Wang 2019): Base, with a row's attributes replaced by those of an aligned training row."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from rowtell.papers.base_model import BaseModel, BaseSettings
from rowtell.papers.network_model import Encoded
from rowtell.papers.nn.alignment import Alignment, best_alignment
from rowtell.papers.nn.batch import RowBatch, collate
from rowtell.papers.tokens import InputColumn
from rowtell.papers.traced import TracedSentence
from rowtell.papers.vectors import WordVectors


@dataclass(frozen=True)
class AlignNetSettings(BaseSettings):
    support_size: int = 50
    """At most half of the training rows, which gives the paper's 25 of 50."""
    alignment_weight: float = 0.01
    """λ"""

    @property
    def remembers(self) -> bool:
        return True


class AlignNetModel(BaseModel):
    settings: AlignNetSettings
    settings_class = AlignNetSettings

    def __init__(self, settings: AlignNetSettings, learned: dict[str, Any], vectors: WordVectors) -> None:
        super().__init__(settings, learned, vectors)
        self._columns = [self._own_columns(self.columns(example)) for example in self.remembered]
        self._widths = np.array([len(columns) for columns in self._columns])
        every_column = self.embedded([column for columns in self._columns for column in columns])
        self._support = {name: torch.from_numpy(array) for name, array in every_column.items()}
        self._places = np.full((len(self._widths), self._widths.max()), -1)
        self._places[np.arange(self._widths.max()) < self._widths[:, None]] = np.arange(self._widths.sum())

    def learn(self, rows: Sequence[Encoded]) -> Tensor:
        batch, scores, _ = self._aligned(rows)
        # Equation 5: L = NLL + λ r NLL.
        loss = (self.network.losses(batch) * (1 + self.settings.alignment_weight * scores)).mean()
        loss.backward()
        return loss.detach()

    def batch_of(self, rows: Sequence[Encoded]) -> RowBatch:
        return self._aligned(rows)[0]

    def traced(self, rows: Sequence[Encoded]) -> list[TracedSentence]:
        return [
            replace(sentence, alignment=self._shown(row, alignment))
            for sentence, row, alignment in zip(super().traced(rows), rows, self._aligned(rows)[2], strict=True)
        ]

    def _aligned(self, rows: Sequence[Encoded]) -> tuple[RowBatch, Tensor, list[Alignment]]:
        """The batch with its attributes replaced, and each row's score r, which has a gradient."""
        batch = collate(rows, self.device)
        attributes, cells = batch.inputs["attributes"], batch.inputs["cells"]
        support = self._support = {name: tensor.to(self.device) for name, tensor in self._support.items()}
        pairs = self.network.pairs(attributes, cells)
        alignments = self._alignments(rows, pairs.detach(), support)
        places = [
            (r, i, int(self._places[found.support, j])) for r, found in enumerate(alignments) for i, j in found.pairs
        ]
        row, own, partner = torch.tensor(places, dtype=torch.long, device=self.device).view(-1, 3).unbind(1)
        new = support["attributes"][partner]
        similarities = cosine_similarity(pairs[row, own], self.network.pairs(new, support["cells"][partner]))
        scores = pairs.new_zeros(len(rows)).index_add(0, row, similarities)
        return (
            replace(batch, inputs={**batch.inputs, "attributes": attributes.index_put((row, own), new)}),
            scores,
            alignments,
        )

    @torch.no_grad()
    def _alignments(self, rows: Sequence[Encoded], pairs: Tensor, support: dict[str, Tensor]) -> list[Alignment]:
        known = normalize(self.network.pairs(support["attributes"], support["cells"]), dim=1)
        # The last vector is zeros, which the places past a support row's width point at.
        everything = torch.cat([known, known.new_zeros(1, known.size(1))]).cpu().numpy()
        alignments = []
        for row, vectors in zip(rows, normalize(pairs, dim=2).cpu().numpy(), strict=True):
            drawn = self._support_set(row)
            caption = sum(column.header is None for column in self.columns(row.example))
            places = self._places[drawn, : self._widths[drawn].max()]
            similarities = everything[places.ravel()] @ vectors[caption : len(row.copyable[0])].T
            found = best_alignment(
                similarities.reshape(*places.shape, similarities.shape[1]).swapaxes(1, 2), self._widths[drawn].tolist()
            )
            alignments.append(Alignment(drawn[found.support], found.score, [(i + caption, j) for i, j in found.pairs]))
        return alignments

    def _support_set(self, row: Encoded) -> list[int]:
        """Drawn afresh in training, without the row itself. Otherwise the row seeds it, so its sentence is stable."""
        count = len(self.remembered)
        size = max(1, min(self.settings.support_size, count // 2))
        if row.position is None:
            return random.Random(repr(row.example.pairs)).sample(range(count), size)
        return [index for index in torch.randperm(count)[: size + 1].tolist() if index != row.position][:size] or [0]

    def _shown(self, row: Encoded, alignment: Alignment) -> dict[str, Any]:
        partners = {i: self._columns[alignment.support][j].header for i, j in alignment.pairs}
        return {
            "score": alignment.score,
            "sentence": self.remembered[alignment.support].sentence,
            "columns": [
                {"column": header.text, "aligned_to": partner.text if (partner := partners.get(i)) else None}
                for i, header in enumerate(row.sources[1])
                if header
            ],
        }

    @staticmethod
    def _own_columns(columns: list[InputColumn]) -> list[InputColumn]:
        """The caption is the same attribute in every table, so it takes no part in an alignment."""
        return [column for column in columns if column.header] or columns
