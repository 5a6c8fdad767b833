"""How a table's columns stand to each other: its keys, time and families of headers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from rowtell.planner.column import Column
from rowtell.planner.splitting import joined
from rowtell.planner.vocabulary import word_list

_MOST_KEY_COLUMNS = 10


@dataclass(frozen=True)
class Family:
    """Columns of one kind and unit whose labels differ in one stretch: "sales 2023" and "sales 2024"."""

    before: str
    after: str
    members: dict[str, str]
    """Each column, with the words that are its own."""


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


def settles(one: Column, other: Column) -> bool:
    """Whether rows that agree in `one` agree in `other`."""
    seen: dict[str, str] = {}
    return all(seen.setdefault(a, b) == b for a, b in zip(one.cells, other.cells, strict=True) if a and b)


def time_column(columns: Sequence[Column]) -> str | None:
    moments = [column for column in columns if column.is_moment and column.kind != "time" and column.blanks < 0.2]
    plain = [column for column in moments if word_list("time_of_row").issuperset(column.header.lower_words)]
    others = [column for column in moments if not column.header.has("of_a_life")]
    by_precision = sorted(plain, key=lambda column: column.kind == "year")
    return next((column.name for column in (*by_precision, *others)), None)


def families(columns: Sequence[Column]) -> list[Family]:
    groups: defaultdict[tuple[str, str, str, str | None], dict[str, str]] = defaultdict(dict)
    for column in columns:
        words = column.header.words
        for start, stop in combinations(range(len(words) + 1) if len(words) < 12 else (), 2):
            if stop - start < len(words) and stop - start <= 3:
                frame = (joined(words[:start]), joined(words[stop:]), column.kind, column.unit)
                groups[frame][column.name] = joined(words[start:stop])
    found, taken = [], set[str]()
    for frame, members in sorted(groups.items(), key=lambda item: (-len(item[1]), -len(f"{item[0][:2]}"))):
        members = {name: own for name, own in members.items() if name not in taken}
        if len(set(members.values())) == len(members) > 1:
            found.append(Family(frame[0], frame[1], members))
            taken.update(members)
    return found
