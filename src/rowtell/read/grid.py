"""Cells as a file lays them out, before anything is taken for a title, a header or a note."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rowtell.errors import TableError
from rowtell.read.limits import MAX_SHEET_CELLS, check_width


class Merge(NamedTuple):
    """A merged cell, by the indices of its first and last rows and columns."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    rows: list[list[str]]
    lines: Sequence[int]
    """Each row's line in the file or sheet. They never fall."""
    is_sheet: bool = False
    """Whether each cell has a fixed place. Where it has not, a row that is too long is a fault."""
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    header: range | None = None
    """The header's rows, where the file itself marks them."""
    end: int | None = None
    """The index just past the last row of data, where the file marks it."""
    totals: range = range(0)
    """The rows that the file itself declares to be totals."""
    caption: str | None = None
    notes: list[str] = field(default_factory=list)
    """What was left out of the cells while they were read."""

    def merges_in(self, row: int) -> list[Merge]:
        """The merged cells that start in this row."""
        return self._merges_by_top.get(row, [])

    @cached_property
    def _merges_by_top(self) -> dict[int, list[Merge]]:
        by_top: dict[int, list[Merge]] = {}
        for merge in self.merges:
            by_top.setdefault(merge.top, []).append(merge)
        return by_top


class CellBudget:
    """Stops a small file that claims a vast sheet, before the memory is spent."""

    def __init__(self) -> None:
        self._left = MAX_SHEET_CELLS

    def spend(self, rows: int, width: int) -> None:
        check_width(width)
        self._left -= rows * max(width, 4)
        if self._left < 0:
            raise TableError(f"The sheet has over {MAX_SHEET_CELLS:,} cells, which is the limit. Save it as CSV.")


def put_cell(row: list[str], position: int, text: str) -> None:
    if position >= len(row):
        check_width(position + 1)
        row.extend([""] * (position + 1 - len(row)))
    row[position] = text
