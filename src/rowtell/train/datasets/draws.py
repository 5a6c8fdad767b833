"""Other splits of a dataset: a few training rows, or tables that training never sees."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from rowtell.errors import OptionError
from rowtell.train.datasets.example import Dataset, Example

UNSEEN_SHARE = 0.8
_RESTARTS = 200
_MOST_BARRED = 10


def seen_attributes(examples: Iterable[Example]) -> set[str]:
    return {attribute.lower() for example in examples for attribute in example.attributes}


def unseen_count(example: Example, seen: set[str]) -> int:
    return sum(attribute.lower() not in seen for attribute in example.attributes)


def unseen_share(examples: Sequence[Example], seen: set[str]) -> float:
    """The share of attribute occurrences that are not among `seen`. The caption does not count."""
    return sum(unseen_count(example, seen) for example in examples) / sum(len(e.attributes) for e in examples)


def random_draw(dataset: Dataset, rows: int, seed: int) -> Dataset:
    _check_size(dataset, rows)
    return replace(
        dataset, train=[dataset.train[i] for i in random.Random(seed).sample(range(len(dataset.train)), rows)]
    )


def unseen_draw(dataset: Dataset, rows: int, seed: int) -> Dataset:
    """Draw training rows that leave over 80% of the attribute occurrences in dev and test unseen.

    Shuffled rows are taken while the share holds. Common attributes use it up early, so each restart after a stall
    bars one more of the commonest, and after ten starts over.
    """
    _check_size(dataset, rows)
    counts = Counter(name.lower() for split in (dataset.dev, dataset.test) for e in split for name in e.attributes)
    allowed = counts.total() * (1 - UNSEEN_SHARE)
    schemas = [frozenset(map(str.lower, example.attributes)) for example in dataset.train]
    shuffler = random.Random(seed)
    for restart in range(_RESTARTS):
        barred = {name for name, _ in counts.most_common(restart % _MOST_BARRED)}
        seen: set[str] = set()
        chosen, spent = [], 0
        for index in shuffler.sample(range(len(schemas)), len(schemas)):
            cost = sum(counts[name] for name in schemas[index] - seen)
            if spent + cost < allowed and barred.isdisjoint(schemas[index]):
                seen |= schemas[index]
                spent += cost
                chosen.append(index)
                if len(chosen) == rows:
                    return replace(dataset, train=[dataset.train[i] for i in chosen])
    raise OptionError(
        f"No {rows} rows of this data leave over 80% of its attributes unseen. Draw fewer, or use --sample."
    )


def split_by_table(dataset: Dataset) -> Dataset:
    """Deal all rows again, in splits of about the same sizes, so that no table is in two of them.

    A table is a caption. The dealing is the same for every seed, so that all models meet one test set.
    """
    tables: dict[tuple[str, ...], list[Example]] = {}
    for split in (dataset.train, dataset.dev, dataset.test):
        for example in split:
            tables.setdefault(example.caption, []).append(example)
    if len(tables) < 3:
        raise OptionError("This data has too few captions to tell its tables apart. Leave out --by-table.")
    captions = sorted(tables)
    random.Random(0).shuffle(captions)
    train: list[Example] = []
    dev: list[Example] = []
    test: list[Example] = []
    for caption in captions:
        dealt = test if len(test) < len(dataset.test) else dev if len(dev) < len(dataset.dev) else train
        dealt.extend(tables[caption])
    return replace(dataset, train=train, dev=dev, test=test)


def without_caption(dataset: Dataset) -> Dataset:
    train, dev, test = (_Mapped(split, drop_caption) for split in (dataset.train, dataset.dev, dataset.test))
    return replace(dataset, train=train, dev=dev, test=test)


def drop_caption(example: Example) -> Example:
    return Example(example.attributes, example.cells, example.references, (), example.tokenised)


class _Mapped(Sequence[Example]):
    """Changes examples as they are read, so that a split on disk stays there."""

    def __init__(self, examples: Sequence[Example], change: Callable[[Example], Example]) -> None:
        self._examples, self._change = examples, change

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: Any) -> Any:
        found = self._examples[index]
        return list(map(self._change, found)) if isinstance(index, slice) else self._change(found)


def _check_size(dataset: Dataset, rows: int) -> None:
    if not 0 < rows <= len(dataset.train):
        raise OptionError(f"Cannot draw {rows} rows. Choose a number from 1 to {len(dataset.train)}.")
