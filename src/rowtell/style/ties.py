"""Wording that states a cell without quoting it, such as "needs no batteries" for a No, and suits no other row."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rowtell.cells import bare_number, flag_value
from rowtell.style.draft import DraftToken, draft_tokens
from rowtell.style.finding import Written
from rowtell.style.row import Row, spaced
from rowtell.style.words import is_content, tokens

_CHANCE = 0.002
# A yes or no can be stated only by wording, so less proof is asked of it.
_CHANCE_FOR_AN_ANSWER = 0.02
_STEM = 5


@dataclass(frozen=True)
class Tie:
    """A condition on one column. With no values and no range, it asks only that the cell is not missing."""

    column: int
    values: tuple[str, ...] = ()
    lowest: float | None = None
    highest: float | None = None

    @property
    def is_answer(self) -> bool:
        """Whether wording with this condition states a yes or a no."""
        return self.values in (("yes",), ("no",))

    def holds(self, row: Row) -> bool:
        cell = row.cells[self.column]
        if self.values:
            return value_key(cell) in self.values
        if self.lowest is None and self.highest is None:
            return bool(cell)
        if (number := bare_number(cell)) is None:
            return False
        return (self.lowest is None or float(number) >= self.lowest) and (
            self.highest is None or float(number) <= self.highest
        )


def value_key(cell: str) -> str:
    """Yes, yes and TRUE are one value."""
    return {True: "yes", False: "no", None: cell.lower()}[flag_value(cell)]


def phrases(found: Iterable[DraftToken]) -> set[str]:
    """Each content word, alone and with the word on either side: "is family" and "not family" differ in just that."""
    words = [token.text if token.text.isalnum() else "" for token in found]
    pairs = [pair for pair in pairwise(words) if all(pair) and any(map(is_content, pair))]
    return {*(word for word in words if word and is_content(word)), *map(" ".join, pairs)}


def find_ties(examples: Sequence[Written]) -> dict[str, Tie]:
    users: dict[str, list[Row]] = defaultdict(list)
    for example in examples:
        for phrase in phrases(draft_tokens(example.draft())):
            users[phrase].append(example.row)
    rows = [example.row for example in examples]
    flags = flag_columns(rows)
    ties = {
        phrase: _tie(own, rows) or _flag_tie(phrase, own, flags)
        for phrase, own in sorted(users.items())
        if len(own) > 1
    }
    return {phrase: tie for phrase, tie in ties.items() if tie}


def stray_values(examples: Sequence[Written], habit_share: float) -> dict[str, Tie]:
    """Wording that is another row's cell, like a "cheap" that a few examples let slip, suits only rows with that cell.

    What the writer says by habit, like "restaurant" for every kind of place, is a plain word. If the habit is only to
    say it where that cell is blank, it suits those rows too, but none whose cell says otherwise.
    """
    columns = {cell.lower(): column for e in examples for column, cell in enumerate(e.row.cells) if _is_label(cell)}
    cells_beside: dict[str, list[str]] = defaultdict(list)
    for example in examples:
        for phrase in phrases(draft_tokens(example.draft())) & columns.keys():
            if not (example.row.cell_words | example.row.header_words).issuperset(phrase.split()):
                cells_beside[phrase].append(example.row.cells[columns[phrase]])
    habit = len(examples) * habit_share
    return {
        phrase: Tie(columns[phrase], (phrase,) if len(cells) < habit else (phrase, ""))
        for phrase, cells in sorted(cells_beside.items())
        if len(cells) > 1 and sum(map(bool, cells)) < habit
    }


def _is_label(cell: str) -> bool:
    return flag_value(cell) is None and bare_number(cell) is None


def flag_columns(rows: Sequence[Row]) -> list[int]:
    """The columns that hold only yes and no."""
    columns = zip(*(row.cells for row in rows), strict=True)
    return [
        c for c, cells in enumerate(columns) if set(map(value_key, cells)) - {""} in ({"yes"}, {"no"}, {"yes", "no"})
    ]


def echoes(words: Iterable[str], header: str) -> bool:
    """Whether one of the words is a word of the header, or starts like one."""
    stems = {word[:_STEM] for word in tokens(spaced(header))}
    return any(is_content(word) and word[:_STEM] in stems for word in words)


def _flag_tie(phrase: str, users: Sequence[Row], flags: Sequence[int]) -> Tie | None:
    """Wording that echoes a flag's header, and came with one answer only, needs no more proof than that."""
    for column in flags:
        answers = {value_key(row.cells[column]) for row in users}
        if len(answers) == 1 and echoes(phrase.split(), users[0].headers[column]):
            return Tie(column, tuple(answers))
    return None


def _tie(users: Sequence[Row], rows: Sequence[Row]) -> Tie | None:
    """The condition that best sets the rows which use some wording apart from all rows, unless chance could."""
    luck = {}
    for column in range(len(rows[0].cells)):
        for tie, alternatives in _conditions(column, users, rows):
            luck[tie] = (
                alternatives * math.comb(sum(map(tie.holds, rows)), len(users)) / math.comb(len(rows), len(users))
            )
    best = min(luck, key=luck.__getitem__, default=None)
    return best if best and luck[best] <= (_CHANCE_FOR_AN_ANSWER if best.is_answer else _CHANCE) else None


def _conditions(column: int, users: Sequence[Row], rows: Sequence[Row]) -> Iterator[tuple[Tie, int]]:
    """The conditions that all the users meet, each with the number of others like it that could have fitted instead."""
    cells, filled = [row.cells[column] for row in users], [row for row in rows if row.cells[column]]
    if all(cells):
        yield Tie(column), 1
    counts = Counter(map(value_key, cells))
    distinct = len({value_key(row.cells[column]) for row in rows})
    # A value met just once, or a long list of them, suggests that there are more to come.
    if len(counts) == 1 or (min(counts.values()) > 1 and len(counts) <= min(3, distinct / 2)):
        yield Tie(column, tuple(sorted(counts))), math.comb(distinct - 1, len(counts) - 1) * len(counts)
    numbers = [float(number) for cell in cells if (number := bare_number(cell)) is not None]
    if len(numbers) == len(cells) and len(counts) > 1:
        for tie in (Tie(column, lowest=min(numbers)), Tie(column, highest=max(numbers))):
            if sum(map(tie.holds, filled)) <= len(filled) * 2 / 3:
                yield tie, len(users)
