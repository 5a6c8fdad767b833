"""A form is a passage's words for one combination of cell states, with holes to fill from many rows at once."""

import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from operator import add, attrgetter, call, itemgetter
from typing import NamedTuple

from rowtell.render.pieces import FlagWords, Hole, Pieces

_WORDS, _ARRANGE = attrgetter("words"), attrgetter("arrange")
# With more forms than this in a batch, looking for what they share costs more than it saves.
_FEW_FORMS = 32


class Mark(NamedTuple):
    """A span that lacks only its place."""

    gap: int
    """The characters between the mark before and this one."""
    column: str
    source: str
    value: int | None
    """Which of the passage's columns fills it. None for a flag's words."""
    length: int


class Form:
    def __init__(self, pieces: Pieces, columns: Sequence[str], progress: int) -> None:
        self._pieces, self._columns = pieces, columns
        self.progress = progress
        words, holes = [""], []
        for piece in pieces:
            if isinstance(piece, Hole):
                holes.append(columns.index(piece.column))
                words.append("")
            else:
                words[-1] += piece if isinstance(piece, str) else piece.text
        self.holes = tuple(holes)
        self.words = tuple(map(sys.intern, words))  # thousands of forms share a few words
        """What stands before each hole, and after the last."""
        order = [place for at, hole in enumerate(holes, len(columns)) for place in (at, hole)]
        self.arrange = itemgetter(*order, -1)
        """Puts a row's values, followed by `words`, in the order of the text."""

    @cached_property
    def marks(self) -> tuple[tuple[Mark, ...], int]:
        """The marks, and the characters after the last."""
        marks, gap = [], 0
        for piece in self._pieces:
            if isinstance(piece, str):
                gap += len(piece)
                continue
            if isinstance(piece, FlagWords):
                marks.append(Mark(gap, piece.column, piece.source, None, len(piece.text)))
            else:
                marks.append(Mark(gap, piece.column, piece.source, self._columns.index(piece.column), 0))
            gap = 0
        return tuple(marks), gap

    @cached_property
    def said(self) -> frozenset[str]:
        return frozenset(mark.column for mark in self.marks[0])


def filled(forms: Sequence[Form], values: Sequence[Sequence[str]]) -> list[Iterable[str]]:
    """Streams with one item for each row. A row's text is its items, joined."""
    first, *others = distinct = set(forms)
    if len(distinct) > _FEW_FORMS or any(form.holes != first.holes for form in others):
        rows = map(add, zip(*values, strict=True), map(_WORDS, forms))
        return [map("".join, map(call, map(_ARRANGE, forms), rows))]
    streams: list[Iterable[str]] = []
    for at, words in enumerate(first.words):
        if any(form.words[at] != words for form in others):
            streams.append(map({form: form.words[at] for form in distinct}.__getitem__, forms))
        else:
            streams.append(repeat(words, len(forms)))
        streams += [values[hole] for hole in first.holes[at : at + 1]]
    return streams
