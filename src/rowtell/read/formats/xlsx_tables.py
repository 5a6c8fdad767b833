"""The tables that an xlsx sheet declares ("Format as Table"), whose headers, totals and edges need no guessing."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rowtell.read.formats.xlsx_sheet import unescaped
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import filled
from rowtell.read.notes import quoted
from rowtell.references import Range, column_letters, parse_range


class Declared(NamedTuple):
    cells: Range
    name: str
    part: str
    has_header: bool
    total_rows: int

    @staticmethod
    def of(part: str, attributes: Mapping[str, str]) -> "Declared":
        name, totals = unescaped(attributes.get("displayName", "")), int(attributes.get("totalsRowCount", 0))
        return Declared(parse_range(attributes["ref"]), name, part, attributes.get("headerRowCount") != "0", totals)

    def is_named(self, name: str | None) -> bool:
        return name is not None and self.name.lower() == str(name).strip().lower()


def mark_declared(grid: Grid, tables: Sequence[Declared]) -> Declared | None:
    """Choose a table, mark its header, totals and end in the grid, and take out the sheet's other tables."""
    options = grid.options
    if not (reaching := [table for table in tables if table.cells.bottom >= (options.header_line or 0)]):
        return None
    own = min(reaching, key=lambda table: (not table.is_named(options.sheet), table))
    top, _, bottom, _ = own.cells
    first, totals, stop = (bisect_left(grid.lines, line) for line in (top, bottom + 1 - own.total_rows, bottom + 1))
    grid.totals = range(max(first + 1, totals), stop)
    if own.has_header and first < len(grid.rows):
        grid.header, grid.end = range(first, first + 1), stop
    used = {at + 1 for row in grid.rows[first:stop] for at in filled(row)} if len(tables) > 1 else set()
    for other in sorted(tables):
        if other is own or (options.keep_notes and other.cells.top > bottom):
            continue
        (high, left, low, right), place, name = other.cells, str(other.cells), quoted(other.name)
        rows = grid.rows[bisect_left(grid.lines, high) : bisect_left(grid.lines, low + 1)]
        if high <= bottom and top <= low:
            (left, right), rows = _side(other.cells, own.cells, used), grid.rows
            place = f"columns {column_letters(left)}-{column_letters(right)}"
        for row in rows:
            row[left - 1 : right] = [""] * len(row[left - 1 : right])
            while row and not row[-1]:
                row.pop()
        grid.notes.append(f"Set aside {place}, where the table {name} stands. To read it, use --sheet {name}.")
    return own


def _side(other: Range, own: Range, used: set[int]) -> tuple[int, int]:
    """The first and last column of a table beside our own, with any that were typed beside it."""
    if other.left > own.right:
        gaps = set(range(own.right + 1, other.left)) - used
        return max(gaps, default=other.left - 1) + 1, max([other.right, *used])
    gaps = set(range(other.right + 1, own.left)) - used
    return min([other.left, *used]), min(gaps, default=other.right + 1) - 1
