"""A row with its sentences, and a set of them in three splits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rowtell.errors import OptionError

CAPTION_ATTRIBUTES = ("<title>", "<subtitle>")
SPLITS = ("train", "dev", "test")

WORD = re.compile(r"<unk>|\d+(?:[.,:/]\d+)+\w*|['’][sS]\b|\w+(?:-\w+)*|\S")
"""A word of ordinary text: punctuation stands alone, except inside a number, a hyphenated word or <unk>."""


@dataclass(frozen=True, slots=True)
class Example:
    """One row. Every text is as its source has it, and a missing cell is ""."""

    attributes: tuple[str, ...]
    cells: tuple[str, ...]
    references: tuple[str, ...] = ()
    """The sentences that people wrote for the row. Training uses the first."""
    caption: tuple[str, ...] = ()
    """Nothing, the table's title, or its title and subtitle."""
    tokenised: bool = False
    """Whether the source has already put spaces around its punctuation."""

    @property
    def sentence(self) -> str:
        return self.references[0]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each attribute that has a cell, with the caption first as virtual columns."""
        caption = zip(CAPTION_ATTRIBUTES, self.caption, strict=False)
        return [pair for pair in (*caption, *zip(self.attributes, self.cells, strict=True)) if pair[1]]

    def words(self, text: str) -> list[str]:
        """A text about this row as the papers score it: in lower case, with punctuation split off."""
        return [word.lower() for word in (text.split() if self.tokenised else WORD.findall(text))]


def for_split(split: str, examples: Iterable[Example]) -> list[Example]:
    """Training takes each reference as an example of its own. A row with none is left out."""
    if split == "train":
        return [replace(example, references=(text,)) for example in examples for text in example.references]
    return [example for example in examples if example.references]


@dataclass(frozen=True)
class Dataset:
    name: str
    train: Sequence[Example]
    dev: Sequence[Example]
    test: Sequence[Example]
    word_per_cell: bool = False
    """Whether the papers' networks should cut each cell into one cell for each word."""

    def split(self, name: str) -> Sequence[Example]:
        if name not in SPLITS:
            raise OptionError(f"There is no split {name!r}. Choose train, dev or test.")
        return getattr(self, name)
