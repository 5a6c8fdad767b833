"""Cut a row and its sentence into tokens. A cell is one token, however many words it has."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rowtell.train.datasets.example import CAPTION_ATTRIBUTES, WORD, Example

UNKNOWN_WORD = "<unk>"
_RESERVED = ("<pad>", UNKNOWN_WORD, "<s>", "<e>")
_MOST_TOKENS = 20_000
_LAST_POSITION = 10
_SPACED_WORD = re.compile(r"\S+")


class CopySource(NamedTuple):
    """A place in a row that a token can be copied from."""

    column: int
    """Counts the caption's parts first, then the columns."""
    kind: Literal["cell", "part", "header"]
    text: str
    start: int = 0


class InputColumn(NamedTuple):
    """A column as a network sees it."""

    attribute: str
    token: str
    source: CopySource
    header: CopySource | None
    """None for the caption, whose attribute is not text of the table."""


def token_of(text: str, example: Example) -> str:
    return " ".join(example.words(text))


def columns_of(example: Example, word_per_cell: bool = False) -> list[InputColumn]:
    """The caption and the cells that are not blank. A row with neither has one unknown column."""
    columns = []
    attributes = (*CAPTION_ATTRIBUTES[: len(example.caption)], *example.attributes)
    for index, (name, cell) in enumerate(zip(attributes, (*example.caption, *example.cells), strict=True)):
        header = CopySource(index, "header", name) if index >= len(example.caption) else None
        attribute = token_of(name, example) if header else name
        if word_per_cell:
            # Columns have no order, so a word's place in its cell goes into its attribute, as in WikiBio's files.
            for place, word in enumerate((_SPACED_WORD if example.tokenised else WORD).finditer(cell), 1):
                source = CopySource(index, "cell" if word[0] == cell else "part", word[0], word.start())
                columns.append(
                    InputColumn(f"{attribute} {min(place, _LAST_POSITION)}", word[0].lower(), source, header)
                )
        elif token := token_of(cell, example):
            columns.append(InputColumn(attribute, token, CopySource(index, "cell", cell), header))
    return columns or [InputColumn(UNKNOWN_WORD, UNKNOWN_WORD, CopySource(0, "cell", ""), None)]


def cut_sentence(example: Example, units: Iterable[str]) -> list[str]:
    """The example's sentence in words, with each of the units that it holds as one token. The longest wins."""
    starting: dict[str, list[list[str]]] = {}
    for unit in sorted((unit.split() for unit in units if " " in unit), key=len, reverse=True):
        starting.setdefault(unit[0], []).append(unit)
    words, tokens, place = example.words(example.sentence), [], 0
    while place < len(words):
        found = (unit for unit in starting.get(words[place], ()) if words[place : place + len(unit)] == unit)
        unit = next(found, words[place : place + 1])
        tokens.append(" ".join(unit))
        place += len(unit)
    return tokens


class Vocabulary:
    """Tokens by id. The first four are those of `nn.batch`."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        # A cell that reads "<e>" is text, so the reserved ids cannot be looked up.
        self.ids = {token: index for index, token in enumerate(tokens) if index >= len(_RESERVED)}

    @classmethod
    def of(cls, counts: Counter[str], min_count: int) -> "Vocabulary":
        common = [token for token, count in counts.most_common(_MOST_TOKENS) if count >= min_count]
        return cls([*_RESERVED, *common])

    def __len__(self) -> int:
        return len(self.tokens)
