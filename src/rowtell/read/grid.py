"""Cells as a file lays them out, before anything is taken for a title, a header or a note."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rowtell.errors import TableError
from rowtell.read.layout.kinds import is_blank
from rowtell.read.limits import MAX_SHEET_CELLS, check_width
from rowtell.read.notes import add_note
from rowtell.read.options import ReadOptions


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
    options: ReadOptions
    notes: list[str]
    is_sheet: bool = False
    """Whether each cell has a fixed place. Where it has not, a row that is too long is a fault."""
    merges: dict[int, list[Merge]] = field(default_factory=dict)
    """By the row in which they start."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    header: range | None = None
    """The header's rows: at first only where the file itself marks them, and then as they were found."""
    has_row_names: bool = False
    """Whether the file marks the first cell of each row as its name, and no row as a header."""
    end: int | None = None
    """The index just past the last row of data, where the file marks it."""
    totals: range = range(0)
    """The rows that the file itself declares to be totals."""
    caption: str | None = None

    def at(self, indices: Iterable[int]) -> list[list[str]]:
        return [self.rows[index] for index in indices]

    def used(self, indices: Sequence[int]) -> tuple[list[int], list[int]]:
        """Those of the rows that are not blank, and the places among them that follow a blank row."""
        places = [place for place, index in enumerate(indices) if not is_blank(self.rows[index])]
        gaps = [at for at in range(1, len(places)) if places[at] > places[at - 1] + 1]
        return [indices[place] for place in places], gaps

    def place(self, indices: Sequence[int]) -> str:
        first, last = self.lines[indices[0]], self.lines[indices[-1]]
        return f"line {first}" if first == last else f"lines {first}-{last}"

    def note(self, note: str) -> None:
        add_note(self.notes, note)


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
