"""Table2Seq as a row model, with the two baselines that share its network."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from torch import Tensor

from rowtell.errors import OptionError
from rowtell.papers.network_model import Encoded, NetworkModel, NetworkSettings, survey, things_of
from rowtell.papers.nn.batch import UNKNOWN
from rowtell.papers.nn.table2seq import Table2Seq, Table2SeqConfig
from rowtell.papers.tokens import UNKNOWN_WORD, Vocabulary, columns_of
from rowtell.papers.traced import TracedSentence, TracedToken
from rowtell.train.datasets.example import Dataset, Example

_MIN_ATTRIBUTE_COUNT = 2
"""Attributes seen once stand in for the unseen ones, so that <unk_a> is trained as a column too."""


@dataclass(frozen=True)
class Table2SeqSettings(Table2SeqConfig, NetworkSettings):
    batch_size: int = 128
    learning_rate: float = 1.5e-3
    epochs: int = 8
    halve_after: int = 2
    average: float = 0.99
    fill_unknown: bool = False
    """Random-Copying: put a random cell in the place of each <unk>."""

    def suited_to(self, rows: int) -> Self:
        if rows >= 64 * self.batch_size:
            return self
        # Fewer rows need smaller batches and more epochs to take enough steps.
        return replace(self, batch_size=max(8, rows // 64), learning_rate=1e-3, epochs=24, halve_after=6)


class Table2SeqModel(NetworkModel):
    settings: Table2SeqSettings
    settings_class = Table2SeqSettings

    def __init__(self, settings: Table2SeqSettings, learned: dict[str, Any]) -> None:
        super().__init__(settings, learned)
        self.copies = settings.copying
        self.cells, self.attributes = Vocabulary(learned["cells"]), Vocabulary(learned["attributes"])
        self.network = Table2Seq(settings, len(self.words), len(self.cells), len(self.attributes))
        if not settings.copying:
            # Most cells are then <unk>, and barring it would only put a wrong name in its place.
            self.search = replace(self.search, write_unknown=True)

    @classmethod
    def untrained(cls, settings: Table2SeqSettings, dataset: Dataset, vectors: Path | None) -> Self:
        if vectors:
            raise OptionError("This architecture learns its own word vectors. Leave out --vectors.")
        if settings.copying and not settings.attention:
            raise OptionError("TC-NLM has no attention, so it cannot copy. Use --arch table2seq.")
        learned, cells, attributes = survey(dataset, settings, settings.copy_attributes)
        learned["cells"] = Vocabulary.of(cells, settings.min_count).tokens
        learned["attributes"] = Vocabulary.of(attributes, _MIN_ATTRIBUTE_COUNT).tokens
        return cls(settings, learned)

    def encode(self, example: Example, position: int | None = None) -> Encoded:
        columns = columns_of(example, self.learned["word_per_cell"])
        inputs = {
            "cells": np.array([self.cells.ids.get(column.token, UNKNOWN) for column in columns]),
            "attributes": np.array([self.attributes.ids.get(column.attribute, UNKNOWN) for column in columns]),
        }
        things = things_of(example, columns, self.settings.copy_attributes)
        return self.row(example, inputs, things, position)

    def sentence(self, row: Encoded, ids: list[int], attention: Tensor | None) -> TracedSentence:
        sentence = super().sentence(row, ids, attention)
        if not self.settings.fill_unknown:
            return sentence
        columns = columns_of(row.example, self.learned["word_per_cell"])
        cells, chooser = (
            [TracedToken(column.token, column.source) for column in columns],
            random.Random(repr(row.example.pairs)),
        )
        tokens = [chooser.choice(cells) if token == TracedToken(UNKNOWN_WORD) else token for token in sentence.tokens]
        return replace(sentence, tokens=tokens)
