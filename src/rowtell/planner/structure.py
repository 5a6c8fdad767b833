"""How a table's columns stand to each other: its keys and its time."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from rowtell.planner.column import Column
from rowtell.planner.vocabulary import word_list

_MOST_KEY_COLUMNS = 10
_PARTS_OF_A_UNIT: dict[tuple[str | None, str | None], int] = {
    ("hours", "minutes"): 60,
    ("minutes", "seconds"): 60,
    ("feet", "inches"): 12,
    ("lb", "ounces"): 16,
}


def keys(columns: Sequence[Column]) -> list[tuple[str, ...]]:
    labels = [column for column in columns if column.can_name and column.blanks < 0.1]
    if any(column.is_unique for column in labels):
        return [(column.name,) for column in labels if column.is_unique]
    varied = [column for column in labels if not column.is_constant][:_MOST_KEY_COLUMNS]
    for size in (2, 3):
        for group in combinations(varied, size):
            if tell_apart(group):
                return [tuple(column.name for column in group)]
    return []


def tell_apart(columns: Sequence[Column]) -> bool:
    """Whether no two rows agree in all of these."""
    return len(set(zip(*(column.cells for column in columns), strict=True))) == len(columns[0].cells)


def settles(columns: Sequence[Column], other: Column) -> bool:
    """Whether rows that agree in all of these agree in `other`."""
    seen: dict[tuple[str, ...], str] = {}
    rows = zip(other.cells, *(column.cells for column in columns), strict=True)
    return all(seen.setdefault(row[1:], row[0]) == row[0] for row in rows if all(row))


def in_two_units(columns: Sequence[Column]) -> dict[Column, Column]:
    """Each column that gives only part of a measure, with its rest: the hours of a length, and its minutes."""
    pairs = ((one, other) for one, other in pairwise(columns) if one.label == other.label and one.is_measure)
    return {
        one: other
        for one, other in pairs
        if max([0, *other.numbers]) < _PARTS_OF_A_UNIT.get((one.unit, other.unit), 0)
        and all(number.is_integer() for number in one.numbers)
    }


def time_column(columns: Sequence[Column]) -> str | None:
    moments = [column for column in columns if column.is_moment and column.kind != "time" and column.blanks < 0.2]
    plain = [column for column in moments if word_list("time_of_row").issuperset(column.header.lower_words)]
    others = [column for column in moments if not column.header.has("of_a_life")]
    by_precision = sorted(plain, key=lambda column: column.kind == "year")
    return next((column.name for column in (*by_precision, *others)), None)
