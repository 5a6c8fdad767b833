"""An example sentence as words and cells, and what is left of it without the words that other rows cannot be given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, NamedTuple

from rowtell.cells import bare_number, flag_value, is_number
from rowtell.english import PREPOSITIONS, article, is_past
from rowtell.plans.template import CONTROL
from rowtell.style.draft import Draft
from rowtell.style.row import Row, Slot
from rowtell.style.words import BOUND, CONNECTORS, DETERMINERS, NEGATIONS, TOKEN, is_content

RELATIVES = ("that", "which", "who")


class Condition(NamedTuple):
    """Something that is true of some rows: a cell says yes, a cell is filled, or one number is less than another."""

    test: Literal["yes", "filled", "less"]
    columns: tuple[int, ...]

    def of(self, row: Row) -> bool | None:
        cells = [row.cells[column] for column in self.columns]
        if self.test != "less":
            return flag_value(cells[0]) if self.test == "yes" else bool(cells[0])
        first, second = (bare_number(cell.strip("$€£¥% ")) for cell in cells)
        return first is not None and second is not None and first < second


Side = tuple[Condition, bool]
"""The rows for which a condition has this answer."""


@dataclass(frozen=True)
class Piece:
    """A word, a sign or a cell."""

    space: str
    text: str = ""
    column: int | None = None
    is_figure: bool = False
    side: Side | None = None
    """The rows that it is true of, where that is not all."""
    support: Literal["sure", "likely", "lone", "none"] = "sure"
    """A "likely" word may go with its side by chance. A "lone" word is in one example only."""

    @property
    def key(self) -> str:
        return (
            f"{{{self.column}}}" if self.column is not None else "a" if self.text.lower() == "an" else self.text.lower()
        )

    @property
    def is_word(self) -> bool:
        return self.column is None and is_content(self.key)


Pieces = tuple[Piece, ...]


def pieces_of(sentence: Draft, row: Row) -> Pieces:
    pieces, space = list[Piece](), ""
    for part in sentence:
        if isinstance(part, Slot):
            pieces.append(Piece(space * bool(pieces), "", part.column, is_number(row.cells[part.column])))
            space = ""
            continue
        text, done = CONTROL.sub("", part), 0
        for found in TOKEN.finditer(text):
            pieces.append(Piece(text[done : found.start()] * bool(pieces), found[0]))
            done = found.end()
        space = text[done:]
    return tuple(pieces)


def clauses_of(pieces: Sequence[Piece]) -> list[Pieces]:
    """Each clause starts with its comma or conjunction. The last item is the sentence's full stop, and may be empty."""
    stop = len(pieces) - (pieces[-1].key in (".", "!", "?") if pieces else 0)
    clauses: list[list[Piece]] = [[]]
    for piece in pieces[:stop]:
        if piece.key in CONNECTORS and not all(other.key in CONNECTORS for other in clauses[-1]):
            clauses.append([])
        clauses[-1].append(piece)
    return [*map(tuple, clauses), tuple(pieces[stop:])]


def cells_in(*clauses: Sequence[Piece]) -> list[int]:
    return list(dict.fromkeys(piece.column for piece in chain(*clauses) if piece.column is not None))


def sides_in(*clauses: Sequence[Piece]) -> set[Side]:
    return {piece.side for piece in chain(*clauses) if piece.side}


def supported(pieces: Pieces, alone_on: frozenset[Side], wanted: Side | None = None) -> Pieces:
    """The sentence without its unsupported words, or the clauses that hold them. It may be empty.

    An example that is the only one on a side is all that there is to learn that side's words from. Its lone words stay
    in a clause that is known to speak of that side, or anywhere if words for the side are `wanted`.
    """
    *clauses, stop = clauses_of(without_modifiers(pieces, [piece.support != "sure" for piece in pieces]))
    kept: list[Pieces | None] = []
    for clause in clauses:
        side = next(iter(sides_in(clause)), wanted)
        if side in alone_on:
            clause = tuple(replace(p, side=side, support="likely") if p.support == "lone" else p for p in clause)
        is_sound = len(sides_in(clause)) <= 1 and all(piece.support in ("sure", "likely") for piece in clause)
        is_orphan = kept[-1:] == [None] and is_relative(clause)
        kept.append(clause if is_sound and not is_orphan else None)
    name = clauses[0][:1]
    if len(kept) > 1 and cells_in(name):
        following = next(filter(None, kept[1:]), ())
        # "Ash is lovely and costs £9", or "Ash, a lovely thing, costs £9"
        if (not kept[0] or (kept[0] == name and not kept[1])) and (rest := predicate(following)):
            kept = [name, rest, *kept[kept.index(following) + 1 :]]
    return (*chain(*filter(None, kept)), *stop) if kept[0] else ()


def is_relative(clause: Pieces) -> bool:
    return any(piece.key in RELATIVES for piece in clause[:2])


def predicate(clause: Pieces) -> Pieces:
    """The clause from its verb on, if only a conjunction or a pronoun stands before that."""
    for at, piece in enumerate(clause):
        if piece.key not in CONNECTORS - {"with"} | {"it"}:
            return clause[at:] if piece.text.islower() and piece.text.endswith("s") and piece.key != "its" else ()
    return ()


def without_modifiers(pieces: Pieces, doubted: Sequence[bool]) -> Pieces:
    """Take out the doubted words that only colour a noun, as "cosy" does in "a cosy {Type}"."""
    kept = list(pieces)
    for start, stop in reversed(list(_runs(pieces, doubted))):
        before = next((piece for piece in reversed(pieces[:start]) if piece.column is None), None)
        noun = pieces[stop] if stop < len(pieces) else None
        if not (before and before.key in DETERMINERS and noun and noun.space and pieces[start].space):
            continue
        is_noun = not noun.is_figure if noun.column is not None else noun.is_word and not is_past(noun.key)
        is_noun &= noun.key not in BOUND and noun.key not in PREPOSITIONS
        if is_noun and NEGATIONS.isdisjoint(piece.key for piece in pieces[start:stop]):
            del kept[start:stop]
            if kept[start - 1].key == "a" and noun.text:
                kept[start - 1] = replace(kept[start - 1], text=kept[start - 1].text[0] + article(noun.text)[1:])
    return tuple(kept)


def _runs(pieces: Pieces, doubted: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """Neighbouring doubted words, with what joins them: "cosy, hand-knitted and warm"."""
    start = stop = -1
    for at, piece in enumerate(pieces):
        if doubted[at]:
            start, stop = at if start < 0 else start, at + 1
        elif start >= 0 and piece.key not in (",", "-", "and"):
            yield start, stop
            start = -1
