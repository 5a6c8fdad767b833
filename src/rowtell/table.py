"""A table: its columns, a sample to plan from, and its rows as a stream of batches."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from rowtell.errors import TableError

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows in file order, as Polars columns of text that are named "0", "1" and so on. Never empty."""

    frame: "pl.DataFrame"
    """Cells trimmed, with inner white space collapsed, and null where missing."""
    shown_frame: "pl.DataFrame"
    """The same cells as the file has them ("NA" stays), for outputs that repeat the input."""
    places: "pl.DataFrame"
    """Each row's `row`, from 1, and its `line` in the file, which may be null."""

    def __len__(self) -> int:
        return self.places.height

    @cached_property
    def rows(self) -> list[int]:
        return self.places["row"].to_list()

    @cached_property
    def lines(self) -> list[int | None]:
        return self.places["line"].to_list()

    @cached_property
    def cells(self) -> list[list[str]]:
        """`cells[column][row]`, with "" for a missing cell."""
        return [column.fill_null("").to_list() for column in self.frame]

    @cached_property
    def shown(self) -> list[list[str]]:
        return [column.fill_null("").to_list() for column in self.shown_frame]

    @property
    def first_row(self) -> int:
        return self.places["row"][0]

    def cut(self, start: int, stop: int) -> "Batch":
        return Batch(self.frame[start:stop], self.shown_frame[start:stop], self.places[start:stop])

    def filter(self, kept: "pl.Series") -> "Batch":
        return Batch(self.frame.filter(kept), self.shown_frame.filter(kept), self.places.filter(kept))

    def followed_by(self, other: "Batch") -> "Batch":
        return Batch(
            self.frame.vstack(other.frame), self.shown_frame.vstack(other.shown_frame), self.places.vstack(other.places)
        )


class Source(Protocol):
    """Where a table's rows come from."""

    def batches(self) -> Iterator[Batch]:
        """All the rows, in order."""

    @property
    def estimated_rows(self) -> int | None:
        """About how many rows there are, or None for a stream of unknown length."""


@dataclass(frozen=True)
class SheetPlace:
    """Where a table stands in an xlsx file, so that a copy of the file can take one more column."""

    workbook: Path | bytes = field(repr=False)
    part: str
    header_line: int | None
    free_column: int
    """The number, from 1, of the empty column that is to take the descriptions."""
    sheet_index: int
    table_part: str | None
    """The part that declares the table, if one does."""


@dataclass(frozen=True)
class Table:
    """What `read_table` returns. Iterating gives each row as a tuple of cell texts, with None for a missing cell."""

    columns: tuple[str, ...]
    caption: str | None
    source: Source = field(repr=False)
    sample: tuple[tuple[str, ...], ...] = field(repr=False)
    """A bounded number of rows in file order, cleaned like `Batch.cells`. All of them, if the table is small."""
    notes: list[str] = field(default_factory=list)
    """What the reader set aside or guessed. It can grow while the rows are read."""
    decimal: str = "."
    doubtful_marks: str = ""
    """The marks that may be decimal or may group, as in 1.234, where nothing settles it."""
    path: Path | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    """The names of all the sheets, or tables, of a file that can hold several."""
    place: SheetPlace | None = field(default=None, repr=False)
    to_batch: Callable[..., Batch] | None = field(default=None, repr=False)
    """The table's `Cleaner`, by which more rows get the same marks for a missing cell. Picklable."""
    to_column: Callable[["pl.Series", "pl.Series"], Any] | None = field(default=None, repr=False)
    """For a frame: from texts and their rows' numbers, a column of its own kind, with null in the other rows."""
    file_stat: os.stat_result | None = field(default=None, repr=False)
    """Which file the table is read from, even by way of standard input, so that no output replaces it."""
    aside: dict[int, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """The totals and notes under the last row, by line, with a cell for each column. It can grow during reading."""
    transposed: bool = False
    """Whether each row was a column of the file."""

    def __iter__(self) -> Iterator[tuple[str | None, ...]]:
        for batch in self.source.batches():
            for row in zip(*batch.cells, strict=True):
                yield tuple(cell or None for cell in row)

    def without(self, names: Collection[str | None]) -> "Table":
        """For planning alone: the columns and the sample lack these, but the rows do not."""
        kept = [at for at, name in enumerate(self.columns) if name not in names]
        sample = tuple(tuple(row[at] for at in kept) for row in self.sample)
        return replace(self, columns=tuple(self.columns[at] for at in kept), sample=sample)

    def position(self, column: str) -> int:
        if column not in self.columns:
            raise TableError(f"The table has no column {column!r}. {suggest_column(column, self.columns)}")
        return self.columns.index(column)


def suggest_column(wanted: str, columns: Sequence[str]) -> str:
    by_lower_case = {column.lower(): column for column in columns}
    if close := get_close_matches(wanted.lower(), by_lower_case, n=1):
        return f"Did you mean {by_lower_case[close[0]]!r}?"
    more = ", …" if len(columns) > 12 else ""
    return f"Its columns are {', '.join(map(repr, columns[:12]))}{more}."
