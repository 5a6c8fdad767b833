"""Which rows each word of the examples is true of.

A word suits every row if every example that could have it does. It suits one side of a condition if just the examples
on that side have it. Any other word may be a fact about one row.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, permutations

from rowtell.cells import CURRENCY_SIGNS, flag_value, is_number
from rowtell.english import singular
from rowtell.style.clauses import Condition, Piece, Pieces, Side, cells_in, clauses_of, pieces_of, sides_in
from rowtell.style.columns import borrowed
from rowtell.style.draft import sentences
from rowtell.style.row import Row
from rowtell.style.ties import echoes
from rowtell.style.twins import Settled
from rowtell.style.words import COMPARING, DETERMINERS, FRAMING, MEASURING, is_quantity

PERSONAL = ("he", "she", "him", "his", "her")
_SURE_ODDS = 20
"""A word surely goes with a condition if chance would split the examples that way less than once in so many times."""


@dataclass(frozen=True)
class ExampleSentence:
    pieces: Pieces
    row: Row
    example: int
    place: int
    """Among the sentences of its example."""
    alone_on: frozenset[Side]
    """The sides that no other example is on."""


class Claims:
    def __init__(self, examples: Sequence[Settled], sample: Sequence[Row], flags: Sequence[int], person: bool) -> None:
        """With `person`, "he" and "she" stand for the row, and so claim nothing."""
        self._unclear = [example.unclear for example in examples]
        self._rows, self._person = [example.row for example in examples], person
        self._sentences = [[pieces_of(part, e.row) for part in sentences(e.draft())] for e in examples]
        self._borrowed = [borrowed(example.draft(), example.row) for example in examples]
        self._labels = {c.lower() for row in sample for c in row.cells if flag_value(c) is None and not is_number(c)}
        self._users: dict[str, set[int]] = defaultdict(set)
        for number, own in enumerate(self._sentences):
            for piece in chain(*own):
                self._users[singular(piece.key)].add(number)
        self.stated = {column for own in self._sentences for column in cells_in(*own)}
        """The columns that the examples speak of. `sentences` adds those that they do not quote."""
        self._flags = [column for column in flags if column not in self.stated]
        self._comparisons = dict(self._compared())
        conditions = [
            *(Condition("yes", (column,)) for column in self._flags),
            *(Condition("filled", (column,)) for column in sorted(self.stated)),
            *self._comparisons.values(),
        ]
        self._on = {
            (condition, answer): {at for at, row in enumerate(self._rows) if condition.of(row) is answer}
            for condition in conditions
            for answer in (True, False)
        }

    def sentences(self) -> list[ExampleSentence]:
        found = []
        for number, own in enumerate(self._sentences):
            alone_on = frozenset(side for side, examples in self._on.items() if examples == {number})
            for place, pieces in enumerate(filter(None, own)):
                found.append(ExampleSentence(self._judged(pieces, number), self._rows[number], number, place, alone_on))
        self.stated |= {column for one in found for side in sides_in(one.pieces) for column in side[0].columns}
        return found

    def _compared(self) -> Iterator[tuple[str, Condition]]:
        """For a word like "down", the two numbers that always stand in one order in its sentences."""
        for word in sorted(COMPARING):
            uses = [
                (self._rows[number], cells_in([piece for piece in pieces if piece.is_figure]))
                for number in sorted(self._users.get(singular(word), ()))
                for pieces in self._sentences[number]
                if any(piece.key == word for piece in pieces)
            ]
            if uses and not any(echoes([word], uses[0][0].headers[column]) for column in uses[0][1]):
                pairs = sorted(permutations(uses[0][1], 2), key=lambda pair: abs(pair[0] - pair[1]))
                conditions = (Condition("less", pair) for pair in pairs)
                if found := next((one for one in conditions if all(one.of(row) for row, _ in uses)), None):
                    yield word, found

    def _judged(self, pieces: Pieces, example: int) -> Pieces:
        named = [self._named_side(piece, example) for piece in pieces]
        judged = list[Piece]()
        for clause in clauses_of(pieces):
            for at, piece in enumerate(clause):
                if piece.column in self._unclear[example]:
                    piece = replace(piece, support="none")
                elif side := named[len(judged)]:
                    piece = replace(piece, side=side)
                elif self._is_claim(clause, at, example):
                    piece = self._with_support(piece, clause, example, [side for side in named if side])
                judged.append(piece)
        return tuple(judged)

    def _named_side(self, piece: Piece, example: int) -> Side | None:
        """The side that a word names by its meaning, whatever the other examples say."""
        row = self._rows[example]
        if piece.key in self._comparisons:
            return self._comparisons[piece.key], True
        for column in self._flags:
            answer = flag_value(row.cells[column])
            if piece.is_word and answer is not None and echoes([piece.key], row.headers[column]):
                return Condition("yes", (column,)), answer
        return None

    def _is_claim(self, clause: Pieces, at: int, example: int) -> bool:
        piece, headers = clause[at], [self._rows[example].headers[column] for column in cells_in(clause)]
        if not piece.is_word:
            return piece.key in (*CURRENCY_SIGNS, "%") or (piece.key in PERSONAL and not self._person)
        near = [other for other in clause[max(0, at - 2) : at + 4] if other.is_figure]
        is_frame = (headers and piece.key in FRAMING) or (near and piece.key in MEASURING)
        return not is_frame and not any(echoes([piece.key], header) for header in headers)

    def _with_support(self, piece: Piece, clause: Pieces, example: int, named: Sequence[Side]) -> Piece:
        users, cells = self._users[singular(piece.key)], cells_in(clause)
        # "Rock" beside the cell "Hard rock" is that row's value, unless rows with no such cell are given it too.
        if piece.key in self._borrowed[example] and all(piece.key in self._borrowed[user] for user in users):
            self.stated.add(self._borrowed[example][piece.key])
            return replace(piece, support="none")
        if piece.key in self._labels and len(users) < max(3, len(self._rows)):
            return replace(piece, support="none")
        able = {at for at, row in enumerate(self._rows) if all(row.cells[column] for column in cells)}
        if able <= users and (len(users) > 1 or len(self._rows) == 1):
            return piece
        if len(users) == 1:
            is_value = is_quantity(piece.key) or (piece.space and not piece.text.islower())
            # No other example has this cell. "Lives in {Town}" words it, but "a fine mug from {Town}" says more.
            words_its_cell = able == users and DETERMINERS.isdisjoint(other.key for other in clause)
            return replace(piece, support="none" if is_value else "likely" if words_its_cell else "lone")
        fitting = [side for side, examples in self._on.items() if examples == users]
        sides = [side for side in fitting if side in named] or fitting
        if len(sides) != 1:
            return replace(piece, support="none")
        is_sure = math.comb(len(self._rows), len(users)) >= _SURE_ODDS
        return replace(piece, side=sides[0], support="sure" if is_sure else "likely")
