"""Turn the examples' sentences into templates, which differ by a condition or a blank where the examples do."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, groupby

from rowtell.plans.template import Cell, Choice, Optional, Part, Parts, Word
from rowtell.style.claims import PERSONAL, ExampleSentence
from rowtell.style.clauses import (
    Condition,
    Piece,
    Pieces,
    Side,
    cells_in,
    clauses_of,
    sides_in,
    supported,
    without_modifiers,
)
from rowtell.style.optional_parts import optional_spans
from rowtell.style.row import Row


@dataclass
class Pattern:
    """One wording of a sentence, and the examples that have it."""

    pieces: Pieces
    is_opening: bool
    places: dict[int, int] = field(default_factory=dict)
    """The sentence's place in each of those examples."""
    choices: "list[_Fork]" = field(default_factory=list)

    @property
    def sides(self) -> set[Side]:
        """The sides that it has words for."""
        own = {fork.side for fork in self.choices}
        return own | {(fork.side[0], not fork.side[1]) for fork in self.choices if fork.is_taught}

    @property
    def columns(self) -> list[int]:
        return list(
            dict.fromkeys([*cells_in(self.pieces), *(c for side, _ in sorted(self.sides) for c in side.columns)])
        )


@dataclass(frozen=True)
class _Fork:
    """`pieces[start:stop]` suit one side, and `other` the other side."""

    start: int
    stop: int
    side: Side
    other: Pieces
    is_taught: bool
    """Whether an example on the other side gave those words."""
    is_passed_over: bool
    """Whether there are examples on the other side, and they say nothing of it."""


class Templater:
    def __init__(self, examples: Sequence[ExampleSentence], sample: Sequence[Row], person: bool) -> None:
        self._examples, self._person, self._headers = examples, person, examples[0].row.headers
        self._blanks = {column for row in sample for column, cell in enumerate(row.cells) if not cell}
        self._wordings_of = cache(self._wordings)

    def patterns(self) -> list[Pattern]:
        found: dict[object, Pattern] = {}
        # "1 gear" would be frozen, where the engine can make it from "gears". So a count of 1 comes last.
        for example in sorted(self._examples, key=_has_count_of_one):
            if pieces := supported(example.pieces, example.alone_on):
                key = (example.place == 0, *((piece.key.removesuffix("s"), piece.side) for piece in pieces))
                found.setdefault(key, Pattern(pieces, example.place == 0)).places[example.example] = example.place
        for pattern in found.values():
            pattern.choices = self._forks(pattern)
        return [pattern for pattern in found.values() if sides_in(pattern.pieces) <= pattern.sides]

    def template(self, pattern: Pattern, name_of: Callable[[Condition], str]) -> Parts:
        """`name_of` gives the column, perhaps a computed one, that answers a condition."""
        # The engine makes an article agree with what follows it.
        pairs = zip(pattern.pieces, (*pattern.pieces[1:], Piece("")), strict=True)
        pieces = tuple(
            replace(piece, text=piece.text[0]) if piece.key == "a" and (after.side or not after.text) else piece
            for piece, after in pairs
        )
        wrapped: dict[int, tuple[int, Part]] = {}
        for fork in pattern.choices:
            own, other = self._parts(pieces[fork.start : fork.stop]), self._parts(fork.other)
            yes, no = (own, other) if fork.side[1] else (other, own)
            wrapped[fork.start] = fork.stop, Choice(name_of(fork.side[0]), yes, no)
        taken = {at for fork in pattern.choices for at in range(fork.start, fork.stop)}
        wordings = [(example.row, supported(example.pieces, example.alone_on)) for example in self._examples]
        for start, stop in optional_spans(pieces, self._blanks, wordings, taken):
            wrapped[start] = stop, Optional(self._parts(pieces[start:stop]))
        parts, done = list[Part](), 0
        for start, (stop, part) in sorted(wrapped.items()):
            parts, done = [*parts, *self._parts(pieces[done:start]), part], stop
        return _with_spaces_outside([*parts, *self._parts(pieces[done:])])

    def _parts(self, pieces: Pieces) -> Parts:
        parts: list[Part] = []
        for piece, following in zip(pieces, (*pieces[1:], Piece("", ".")), strict=False):
            parts.append(piece.space)
            if piece.column is not None:
                parts.append(Cell(self._headers[piece.column]))
            elif self._person and piece.key in PERSONAL:
                is_owner = piece.key in ("his", "her") and (following.is_word or following.column is not None)
                parts.append(Word("its" if is_owner else "it" if piece.key in ("he", "she") else "name"))
            else:
                parts.append(piece.text)
        runs = groupby(filter(None, parts), lambda part: isinstance(part, str))
        return tuple(chain.from_iterable(["".join(map(str, run))] if is_text else run for is_text, run in runs))

    def _forks(self, pattern: Pattern) -> list[_Fork]:
        clauses, forks = clauses_of(pattern.pieces)[:-1], []
        for side, first, last in _runs(clauses):
            start, own = sum(map(len, clauses[:first])), tuple(chain(*clauses[first:last]))
            other = self._counterpart(pattern, clauses, first, last, side)
            is_taught, opposite = other is not None, (side[0], not side[1])
            theirs = [example.pieces for example in self._examples if side[0].of(example.row) is opposite[1]]
            is_passed_over = bool(theirs) and opposite not in sides_in(*theirs)
            if other is None:
                other = without_modifiers(own, [bool(piece.side) for piece in own])
                other = () if sides_in(other) else other
            if not other and first == 0:  # the rest cannot stand without it
                return (
                    [_Fork(0, len(pattern.pieces), side, (), False, is_passed_over)]
                    if len(sides_in(*clauses)) == 1
                    else []
                )
            head, tail = _shared_ends(own, other)
            forks.append(
                _Fork(
                    start + head,
                    start + len(own) - tail,
                    side,
                    other[head : len(other) - tail],
                    is_taught,
                    is_passed_over,
                )
            )
        return forks

    def _counterpart(self, pattern: Pattern, clauses: list[Pieces], first: int, last: int, side: Side) -> Pieces | None:
        """What the examples on the other side say in the place of `clauses[first:last]`."""
        opposite, cells = (side[0], not side[1]), set(cells_in(*clauses[first:last]))
        found: Counter[tuple[tuple[bool, ...], Pieces]] = Counter()
        for (place, pieces), count in self._wordings_of(opposite).items():
            theirs = clauses_of(pieces)[:-1]
            spans = [(start, stop) for own, start, stop in _runs(theirs) if own == opposite]
            if cells and (stop := len(theirs) - len(clauses) + last) > first:
                spans.append((first, stop))
            for start, stop in spans:
                other = tuple(chain(*theirs[start:stop]))
                has_the_cells = set(cells_in(other)) ^ cells <= set(side[0].columns) and sides_in(other) <= {opposite}
                is_in_place = (start == 0) == (first == 0) and (first > 0 or (place == 0) == pattern.is_opening)
                is_same_sentence = place in pattern.places.values() or bool(cells_in(other))
                is_telling = bool(cells_in(other)) or any(piece.support == "sure" and piece.side for piece in other)
                is_beside = [_keys(c) for c in theirs[:start][-1:]] == [_keys(c) for c in clauses[:first][-1:]]
                if has_the_cells and is_in_place and (is_telling or is_same_sentence):
                    found[(bool(sides_in(other)), is_beside, other[0].key == clauses[first][0].key), other] += count
        best = max(found, key=lambda item: (item[0], found[item]), default=None)
        return best[1] if best else None

    def _wordings(self, side: Side) -> Counter[tuple[int, Pieces]]:
        on_side = (example for example in self._examples if side[0].of(example.row) is side[1])
        wordings = ((example.place, supported(example.pieces, example.alone_on, side)) for example in on_side)
        return Counter(wording for wording in wordings if wording[1])


def _has_count_of_one(example: ExampleSentence) -> bool:
    return any(example.row.cells[column] == "1" for column in cells_in(example.pieces))


def _runs(clauses: Sequence[Pieces]) -> Iterator[tuple[Side, int, int]]:
    """Neighbouring clauses that suit the same side."""
    for sides, run in groupby(range(len(clauses)), lambda at: sides_in(clauses[at])):
        if sides:
            places = list(run)
            yield min(sides), places[0], places[-1] + 1


def _keys(pieces: Pieces) -> list[str]:
    return [piece.key for piece in pieces]


def _shared_ends(one: Pieces, other: Pieces) -> tuple[int, int]:
    """How many pieces at the start, and then at the end, can stand outside a choice between the two."""

    def shared(left: Pieces, right: Pieces) -> int:
        pairs = zip(left, right, strict=False)
        alike = ((a.space, a.key) == (b.space, b.key) and not (a.side or b.side) for a, b in pairs)
        return [*alike, False].index(False)

    head = shared(one, other)
    return head, shared(one[head:][::-1], other[head:][::-1])


def _with_spaces_outside(parts: Sequence[Part]) -> Parts:
    """Write "is {Open?open|shut}", and not "is{Open? open| shut}"."""
    moved: list[Part] = []
    for part in parts:
        if isinstance(part, Choice):
            sides = [
                (first[1:], *rest)
                for first, *rest in filter(None, (part.yes, part.no))
                if isinstance(first, str) and first[0] == " "
            ]
            if len(sides) == 2:
                moved.append(" ")
                part = Choice(part.column, *(tuple(filter(None, side)) for side in sides))  # type: ignore[arg-type]
        moved.append(part)
    return tuple(moved)
