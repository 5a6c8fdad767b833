"""Find each column's entry in roles.toml."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from rowtell.planner.builtin.cell_tests import cells_are
from rowtell.planner.builtin.headers import keys_of, spellings
from rowtell.planner.builtin.rows import Row
from rowtell.planner.column import Column
from rowtell.planner.vocabulary import data_file


@dataclass(frozen=True)
class Role:
    entry: dict[str, Any]
    topic: str
    order: int
    key: str = ""
    """The header as it was looked up."""
    star: str = ""

    @property
    def name(self) -> str | None:
        return self.entry.get("role")


def topics() -> list[str]:
    return list(data_file("roles"))


def roles_of(columns: Sequence[Column], row: Row) -> dict[Column, Role]:
    """Two columns never get the same words, so a phrase that leaves the header out goes to the first."""
    found: dict[Column, Role] = {}
    taken: set[object] = set()
    for column in columns:
        for role in sorted(_listed(column, row.noun), key=lambda role: role.order):
            mark = role.name or (role.order, "<" in role.entry.get("say", "<").replace("<on>", "") and role.key)
            if mark not in taken and _fits(role, column, row):
                found[column] = role
                taken.add(mark)
                break
    kept = {column: role for column, role in found.items() if role.entry.get("with") in (None, *taken)}
    return {column: role for column, role in kept.items() if role.entry.get("unless") not in taken}


def _fits(role: Role, column: Column, row: Row) -> bool:
    entry = role.entry
    if not (row.suits(entry) and cells_are(entry["takes"], column, row.noun)):
        return False
    least, most = entry.get("within", (None, None))
    is_within = least is None or all(least <= number <= most for number in column.numbers)
    return is_within and role.star != row.noun and bool(re.fullmatch(entry.get("stars", ".*"), role.star))


def _listed(column: Column, noun: str) -> Iterator[Role]:
    for key in keys_of(column, noun):
        words = key.split()
        cuts = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, min(len(words), 8))]
        starred = [(f"* {end}", start) for start, end in cuts] + [(f"{start} *", end) for start, end in cuts]
        for header, star in ((key, ""), *starred):
            yield from (Role(role.entry, role.topic, role.order, key, star) for role in _index().get(header, ()))


@cache
def _index() -> dict[str, list[Role]]:
    index: dict[str, list[Role]] = {}
    entries = ((topic, entry) for topic, entries in data_file("roles").items() for entry in entries)
    for order, (topic, entry) in enumerate(entries):
        for header in spellings(entry["headers"]):
            index.setdefault(header, []).append(Role(entry, topic, order))
    return index
