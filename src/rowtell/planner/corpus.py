"""The phrase corpus: invented tables, with a phrase for each column. corpus/README.md gives its format."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rowtell.errors import TableError
from rowtell.planner.column import Column, read_columns, with_kind
from rowtell.planner.context import context_of
from rowtell.plans.template import phrase_fault

_HELD_OUT_ONE_IN = 10


@dataclass(frozen=True)
class CorpusTable:
    caption: str | None
    noun: str
    subject: tuple[str, ...]
    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    phrases: dict[str, str]

    @cached_property
    def columns(self) -> list[Column]:
        """Read as planning reads them, but two rows cannot tell a flag from a count, so the phrase does."""
        columns = read_columns(self.names, self.rows)
        context = context_of([column.header for column in columns])
        for position, column in enumerate(columns):
            phrase = self.phrases.get(column.name)
            if phrase and ("{}" not in phrase) != (column.kind == "flag"):
                other = "number" if "".join(column.values).isdigit() else "text"
                columns[position] = with_kind(column, other if "{}" in phrase else "flag", context)
        return columns

    @property
    def worded(self) -> list[tuple[Column, str]]:
        return [(column, self.phrases[column.name]) for column in self.columns if column.name in self.phrases]

    @property
    def is_held_out(self) -> bool:
        """A fixed tenth of the tables, on which choices are measured."""
        return zlib.crc32("|".join(self.names).encode()) % _HELD_OUT_ONE_IN == 0


def read_corpus(folder: Path) -> list[CorpusTable]:
    """Every table, or an error that names the first line with a fault."""
    tables = []
    for path in sorted(folder.glob("*.jsonl")):
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            try:
                table = _table(json.loads(line))
                fault = next(_faults(table), None)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                fault = f"it is not a table ({type(error).__name__}: {error})"
            if fault:
                raise TableError(f"{path}, line {number}: {fault}. See the corpus's README.")
            tables.append(table)
    if not tables:
        raise TableError(f"{folder} holds no tables in .jsonl files. Name the corpus folder.")
    return tables


def _table(record: dict[str, Any]) -> CorpusTable:
    subject = record["subject"] or []
    return CorpusTable(
        record["caption"],
        record["noun"].strip(),
        (subject,) if isinstance(subject, str) else tuple(subject),
        tuple(name.strip() for name in record["columns"]),
        tuple(tuple((cell or "").strip() for cell in row) for row in record["rows"]),
        {name.strip(): phrase for name, phrase in record["phrases"].items()},
    )


def _faults(table: CorpusTable) -> Iterator[str]:
    if not table.noun or not table.rows or not all(table.names):
        yield "it needs a noun, a row, and a header for each column"
    if len(set(table.names)) < len(table.names):
        yield "it repeats a header"
    if any(len(row) != len(table.names) for row in table.rows):
        yield "a row does not have one cell for each column"
    yield from (f"{name!r} is no column" for name in (*table.subject, *table.phrases) if name not in table.names)
    for name, phrase in table.phrases.items():
        if fault := phrase_fault(phrase):
            yield f"the phrase of {name!r} {fault}"
        if not phrase[0].islower():
            yield f"the phrase of {name!r} does not start with a verb"
    if len(set(table.phrases.values())) < len(table.phrases):
        yield "two columns have the same phrase"
