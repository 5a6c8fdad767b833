"""The two baselines with no network: the commonest template of the row's schema, and every cell in order."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from rowtell.errors import OptionError
from rowtell.models.folder import ModelFolder
from rowtell.papers.tokens import InputColumn, columns_of, cut_sentence
from rowtell.papers.traced import TracedSentence, TracedToken, TracingModel, learn_spellings
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.row_model import Progress, TrainOptions

_FILE = "templates.json"

Template = Sequence[tuple[bool, str]]
"""For each token: whether it is a slot, and its attribute or its word."""


@dataclass
class Templates(TracingModel):
    ranked: list[tuple[list[str], Template]]
    """Each schema's commonest template, the commonest first. With none, every cell is copied."""
    spellings: dict[str, str]
    config: dict[str, Any] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)

    def write(self, examples: Sequence[Example]) -> list[TracedSentence]:
        templates = {frozenset(schema): template for schema, template in self.ranked}
        fillable = [(frozenset(text for slot, text in template if slot), template) for _, template in self.ranked]
        sentences = []
        for example in examples:
            by_attribute = _by_attribute(example)
            schema = frozenset(by_attribute)
            if schema not in templates:
                # A schema that training never saw takes the template with the most slots that it can fill.
                fitting = (item for item in fillable if item[0] and item[0] <= schema)
                templates[schema] = max(fitting, key=lambda item: len(item[0]), default=(schema, ()))[1]
            tokens = [_copy(by_attribute[text]) if slot else TracedToken(text) for slot, text in templates[schema]]
            sentences.append(TracedSentence(tokens or [_copy(column) for column in by_attribute.values()]))
        return sentences

    def save(self, folder: Path) -> None:
        stored = {"ranked": self.ranked, "spellings": self.spellings}
        (folder / _FILE).write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def trained(cls, dataset: Dataset, options: TrainOptions, progress: Progress | None, learns: bool = True) -> Self:
        if options.settings or options.epochs or options.vectors:
            raise OptionError("This baseline has nothing to set. Leave out --set, --epochs and --vectors.")
        if not learns:
            return cls([], {})
        counts: Counter[tuple[frozenset[str], Template]] = Counter()
        for example in dataset.train:
            by_attribute = _by_attribute(example)
            slots = {column.token: attribute for attribute, column in reversed(by_attribute.items())}
            template = tuple((token in slots, slots.get(token, token)) for token in cut_sentence(example, slots))
            counts[frozenset(by_attribute), template] += 1
        best: dict[frozenset[str], Template] = {}
        # Most templates occur once. Among equals, one with more slots keeps less of its own row in its words.
        for schema, found in sorted(counts, key=lambda key: (-counts[key], -sum(slot for slot, _ in key[1]))):
            best.setdefault(schema, found)
        return cls([(sorted(schema), found) for schema, found in best.items()], learn_spellings(dataset.train))

    @classmethod
    def loaded(cls, folder: ModelFolder) -> Self:
        stored = json.loads(folder.file(_FILE).read_bytes())
        return cls(stored["ranked"], stored["spellings"])


def _by_attribute(example: Example) -> dict[str, InputColumn]:
    """The columns that have a cell. A repeated attribute gets a mark, so that each has a slot of its own."""
    columns: dict[str, InputColumn] = {}
    for column in columns_of(example):
        attribute = column.attribute
        while attribute in columns:
            attribute += " <again>"
        if column.source.text:
            columns[attribute] = column
    return columns


def _copy(column: InputColumn) -> TracedToken:
    return TracedToken(column.token, column.source)
