"""From raw cell texts to a Batch: white space and missing cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rowtell.errors import TableError
from rowtell.read.formats.values import column_texts
from rowtell.read.limits import MAX_CELL, cell_too_long
from rowtell.table import Batch

# Control characters count as white space: none can be shown, and some would drive a terminal.
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_INVISIBLE = " \ufeff\u200b\u200e\u200f\u2060"
_SURROGATE = re.compile("[\ud800-\udfff]")
_ASCII_CONTROLS = bytes([*range(32), 127])


def tidy(cell: str) -> str:
    """The cell trimmed, with inner white space collapsed."""
    if cell.isprintable():
        return " ".join(cell.split())
    return _SURROGATE.sub("\ufffd", _SPACE.sub(" ", _COLOUR.sub("", cell))).strip(_INVISIBLE)


def _is_tidy(joined: str) -> bool:
    """Whether cells that were joined by "|" are all tidy. A "|" inside a cell costs time, never truth."""
    if " " in joined and ("  " in joined or " |" in joined or "| " in joined or " " in (joined[0], joined[-1])):
        return False
    if joined.isascii():
        return len(joined.encode().translate(None, _ASCII_CONTROLS)) == len(joined)
    return joined.isprintable()


def _may_hold(joined: str, markers: frozenset[str]) -> bool:
    """Whether some cell starts as a marker does, which is quicker to rule out than to look up every cell."""
    return any(first in joined and (joined[0] == first or f"|{first}" in joined) for first in _initials(markers))


@lru_cache(maxsize=64)
def _initials(markers: frozenset[str]) -> frozenset[str]:
    return frozenset(marker[0] for marker in markers if marker)


@dataclass(frozen=True)
class Cleaner:
    """Makes one table's batches. It is small and can be pickled."""

    markers: tuple[frozenset[str], ...]
    """For each column, the texts that mean a missing cell."""

    def __call__(self, rows: Sequence[Sequence[Any]], first_row: int = 1) -> Batch:
        """A batch from one or more rows of any Python values."""
        check_row_widths(rows, len(self.markers), first_row)
        columns = [column_texts(column) for column in zip(*rows, strict=True)]
        return self.batch(columns, first_row, [None] * len(rows))

    def batch(self, columns: Sequence[Sequence[str]], first_row: int, lines: Sequence[int | None]) -> Batch:
        cells, shown = [], []
        for column, markers in zip(columns, self.markers, strict=True):
            joined = "|".join(column)
            if len(joined) > MAX_CELL:
                _check_lengths(column, first_row, lines)
            if not _is_tidy(joined):
                column = list(map(tidy, column))
                joined = "|".join(column)
            shown.append(column)
            if _may_hold(joined, markers) and not markers.isdisjoint(column):
                column = ["" if cell in markers else cell for cell in column]
            cells.append(column)
        return Batch.of_lists(first_row, lines, cells, shown)

    def rows(self, rows: Iterable[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
        """Tidy rows, with their missing cells made blank."""
        return tuple(
            tuple("" if cell in markers else cell for cell, markers in zip(row, self.markers, strict=True))
            for row in rows
        )


def check_row_widths(rows: Sequence[Sequence[Any]], width: int, first_row: int) -> None:
    for number, row in enumerate(rows, first_row):
        if len(row) != width:
            raise TableError(f"Row {number} has {len(row)} cells for {width} columns. Give one cell for each column.")


def _check_lengths(column: Sequence[str], first_row: int, lines: Sequence[int | None]) -> None:
    for index, cell in enumerate(column):
        if len(cell) > MAX_CELL:
            raise cell_too_long(f"Line {lines[index]}" if lines[index] else f"Row {first_row + index}")
