"""The part of an example sentence that can drop with a blank cell, and leave a sentence."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from rowtell.english import PREPOSITIONS
from rowtell.style.clauses import Pieces, cells_in, clauses_of, is_relative
from rowtell.style.row import Row
from rowtell.style.ties import echoes
from rowtell.style.words import CONNECTORS, DETERMINERS

_CONTEXT = 2

Stretch = tuple[int, int]


def optional_spans(
    pieces: Pieces, blanks: Collection[int], wordings: Sequence[tuple[Row, Pieces]], taken: set[int]
) -> Iterator[Stretch]:
    """A stretch for each cell of the columns in `blanks` that has one. None overlaps another, or a `taken` piece."""
    taken, headers = set(taken), wordings[0][0].headers
    for at, piece in enumerate(pieces):
        if piece.column is None or piece.column not in blanks or at in taken:
            continue
        without = {other for row, other in wordings if other and not row.cells[piece.column]}
        if found := _as_examples_drop(pieces, at, without) or _by_grammar(pieces, at):
            start, stop = found
            while start in taken and pieces[start].key == ",":  # two parts can share a comma
                start += 1
            # "In the {Area} area" says nothing without its cell.
            leaves_its_noun = echoes([after.key for after in pieces[stop : stop + 1]], headers[piece.column])
            if taken.isdisjoint(range(start, stop)) and not leaves_its_noun:
                taken.update(range(start, stop))
                yield start, stop


def _as_examples_drop(pieces: Pieces, at: int, without: Collection[Pieces]) -> Stretch | None:
    """The stretch whose neighbours on both sides meet in the sentences of rows that lack the cell."""
    keys = ["^", *(piece.key for piece in pieces), "$"]
    cells = [place for place, piece in enumerate(pieces) if piece.column is not None and place != at]
    first, last = (
        max((c + 1 for c in cells if c < at), default=0),
        min((c for c in cells if c > at), default=len(pieces)),
    )
    votes: Counter[Stretch] = Counter()
    for other in without:
        text = f" {' '.join(['^', *(piece.key for piece in other), '$'])} "
        for start in range(first, at + 1):
            for stop in range(at + 1, last + 1):
                context = [*keys[: start + 1][-_CONTEXT:], *keys[stop + 1 :][:_CONTEXT]]
                votes[start, stop] += f" {' '.join(context)} " in text
    best = max(votes, key=lambda stretch: (votes[stretch], stretch[0] - stretch[1]), default=None)
    return best if best and votes[best] else None


def _by_grammar(pieces: Pieces, at: int) -> Stretch | None:
    """With no example to go by: a cell that colours a noun, a last "from {Town}", or a later clause of its own."""

    def ends_clause(place: int) -> bool:
        return place >= len(pieces) or pieces[place].key in (*CONNECTORS, ".", "!", "?")

    def is_text_cell(place: int) -> bool:
        return 0 <= place < len(pieces) and pieces[place].column is not None and not pieces[place].is_figure

    before = next((piece.key for piece in reversed(pieces[:at]) if piece.column is None), "")
    if is_text_cell(at) and before in DETERMINERS and not ends_clause(at + 1) and pieces[at + 1].space:
        return (at, at + 1) if is_text_cell(at + 1) or (pieces[at + 1].is_word and ends_clause(at + 2)) else None
    if is_text_cell(at - 2) and pieces[at - 1].key in PREPOSITIONS - CONNECTORS and ends_clause(at + 1):
        return at - 1, at + 1
    *clauses, _ = clauses_of(pieces)
    start = 0
    for clause, following in zip(clauses, [*clauses[1:], ()], strict=True):
        if 0 < start <= at < start + len(clause) and len(cells_in(clause)) == 1:
            is_free = not following or (clause[0].key in (",", "and") and not is_relative(following) and start > 1)
            return (start, start + len(clause)) if is_free else None
        start += len(clause)
    return None
