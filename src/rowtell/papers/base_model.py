"""The AlignNet paper's Base as a row model, and Base+targ-copy, which also reads the nearest training sentence."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from rowtell.models.folder import ModelFolder
from rowtell.papers.network_model import Encoded, NetworkModel, NetworkSettings, survey, things_of
from rowtell.papers.nn.alignnet import Base, BaseConfig
from rowtell.papers.tokens import InputColumn, columns_of, cut_sentence
from rowtell.papers.traced import TracedToken
from rowtell.papers.vectors import WordVectors, hub_vectors, read_vectors, stored_vectors
from rowtell.train.datasets.example import CAPTION_ATTRIBUTES, Dataset, Example

_CAPTION_WORDS = dict(zip(CAPTION_ATTRIBUTES, ("caption", "section"), strict=True))
_MOST_REMEMBERED = 2000


@dataclass(frozen=True)
class BaseSettings(BaseConfig, NetworkSettings):
    min_count: int = 11
    optimiser: str = "adadelta"
    learning_rate: float = 1.0
    batch_size: int = 32
    epochs: int = 20
    halve_after: int = 0
    dev_rows: int = 300

    def suited_to(self, rows: int) -> Self:
        # The paper gives no batch size. This takes a dozen steps an epoch, or more.
        return replace(self, batch_size=min(self.batch_size, max(4, rows // 12)))

    @property
    def remembers(self) -> bool:
        """Whether the model needs its training rows when it writes."""
        return self.copy_retrieved


class BaseModel(NetworkModel):
    settings: BaseSettings
    settings_class: ClassVar[type[Any]] = BaseSettings
    network: Base

    def __init__(self, settings: BaseSettings, learned: dict[str, Any], vectors: WordVectors) -> None:
        super().__init__(settings, learned)
        self.vectors = vectors
        self.network = Base(settings, len(self.words), vectors.size)
        self.remembered = [
            Example(tuple(attributes), tuple(cells), tuple(references), tuple(caption), tokenised)
            for attributes, cells, references, caption, tokenised in learned["remembered"]
        ]
        self._bags = np.array([self._bag(example) for example in self.remembered])

    @classmethod
    def untrained(cls, settings: BaseSettings, dataset: Dataset, vectors: Path | None) -> Self:
        learned = survey(dataset, settings, headers=True)[0]
        learned["remembered"] = [astuple(e) for e in dataset.train[: _MOST_REMEMBERED * settings.remembers]]
        return cls(settings, learned, read_vectors(vectors) if vectors else hub_vectors())

    @classmethod
    def loaded(cls, folder: ModelFolder, **parts: Any) -> Self:
        return super().loaded(folder, vectors=stored_vectors(folder))

    def encode(self, example: Example, position: int | None = None) -> Encoded:
        columns = self.columns(example)
        inputs, things = self.embedded(columns), things_of(example, columns, headers=True)
        if self.settings.copy_retrieved:
            inputs["retrieved"], words = self._retrieved(self.remembered[self.nearest(example, 1, position)[0]])
            things.append(list(map(TracedToken, words)))
        return self.row(example, inputs, things, position)

    def columns(self, example: Example) -> list[InputColumn]:
        return columns_of(example, self.learned["word_per_cell"])

    def embedded(self, columns: Sequence[InputColumn]) -> dict[str, NDArray]:
        return {
            "attributes": np.array([self._attribute(column.attribute) for column in columns]),
            "cells": np.array([self.vectors.of(column.token) for column in columns]),
        }

    def nearest(self, example: Example, count: int, position: int | None) -> list[int]:
        """The remembered rows whose attributes are most like the example's, never the example itself."""
        order = np.argsort(-(self._bags @ self._bag(example)).round(5), kind="stable")[: count + 1].tolist()
        return [index for index in order if index != position][:count] or [0]

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.vectors.save(folder)

    def _attribute(self, attribute: str) -> NDArray[np.float32]:
        return self.vectors.of(_CAPTION_WORDS.get(attribute, attribute))

    def _bag(self, example: Example) -> NDArray[np.float32]:
        vectors = [self._attribute(column.attribute) for column in columns_of(example) if column.header]
        total = sum(vectors, np.zeros(self.vectors.size, np.float32))
        return total / max(float(np.linalg.norm(total)), 1e-6)

    def _retrieved(self, other: Example) -> tuple[NDArray[np.float32], list[str]]:
        """Another row's sentence. Each token comes with the attribute that it states there, if any."""
        attributes = {column.token: column.attribute for column in self.columns(other)}
        words = cut_sentence(other, attributes) or ["."]
        pairs = [np.concatenate([self._attribute(attributes.get(word, "")), self.vectors.of(word)]) for word in words]
        return np.array(pairs), words
