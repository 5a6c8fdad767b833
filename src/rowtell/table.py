"""A table: its columns, a sample to plan from, and its rows as a stream of batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Protocol

from rowtell.errors import TableError


@dataclass(frozen=True)
class Batch:
    """Consecutive rows, stored by column. Never empty."""

    first_row: int
    lines: Sequence[int | None]
    cells: Sequence[Sequence[str]]
    """`cells[column][row]`: trimmed, with inner white space collapsed, and "" where the cell is missing."""
    shown: Sequence[Sequence[str]]
    """The same cells as the file has them ("NA" stays), for outputs that repeat the input."""

    def __len__(self) -> int:
        return len(self.lines)

    def cut(self, start: int, stop: int) -> "Batch":
        return Batch(
            self.first_row + start,
            self.lines[start:stop],
            [column[start:stop] for column in self.cells],
            [column[start:stop] for column in self.shown],
        )


class Source(Protocol):
    """Where a table's rows come from."""

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        """Every `parts`-th batch from the `part`-th on, so that processes can share one file."""

    @property
    def large_file(self) -> bool:
        """Whether the source can be pickled and read again elsewhere, and is big enough to repay that."""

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
    path: Path | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    """The names of all the sheets, or tables, of a file that can hold several."""
    place: SheetPlace | None = field(default=None, repr=False)
    to_batch: Callable[[Sequence[Sequence[Any]], int], Batch] | None = field(default=None, repr=False)
    """Turns more rows of Python values, and the first one's number, into a batch like this table's. Picklable."""

    def __iter__(self) -> Iterator[tuple[str | None, ...]]:
        for batch in self.source.batches():
            for row in zip(*batch.cells, strict=True):
                yield tuple(cell or None for cell in row)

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
