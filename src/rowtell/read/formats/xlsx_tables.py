"""The tables that an xlsx sheet declares ("Format as Table"), whose headers, totals and edges need no guessing."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowtell.read.formats.archive import Attributes
from rowtell.read.formats.xlsx_sheet import unescaped
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import filled, is_blank
from rowtell.read.notes import add_note, line_range, quoted
from rowtell.read.options import ReadOptions
from rowtell.references import Range, column_letters, parse_range


@dataclass(frozen=True, order=True)
class Declared:
    cells: Range
    name: str
    part: str
    has_header: bool
    total_rows: int

    @staticmethod
    def of(part: str, attributes: Attributes) -> "Declared":
        name, totals = unescaped(attributes.get("displayName", "")), int(attributes.get("totalsRowCount", 0))
        return Declared(parse_range(attributes["ref"]), name, part, attributes.get("headerRowCount") != "0", totals)

    def is_named(self, name: str | None) -> bool:
        return name is not None and self.name.lower() == str(name).strip().lower()


def choose_declared(tables: Sequence[Declared], options: ReadOptions) -> Declared | None:
    """The one that `--sheet` names, or else the first that does not end above `--header-line`."""
    reaching = [table for table in tables if table.cells.bottom >= (options.header_line or 0)]
    return min(reaching, key=lambda table: (not table.is_named(options.sheet), table), default=None)


def mark_declared(
    grid: Grid, own: Declared, tables: Sequence[Declared], options: ReadOptions, notes: list[str]
) -> None:
    """Mark the table's header and end in the grid, and take out its totals and the sheet's other tables."""
    top, _, bottom, _ = own.cells
    if own.has_header and top <= len(grid.rows):
        grid.header, grid.end = range(top - 1, top), bottom
    used = {at + 1 for row in grid.rows[top - 1 : bottom] for at in filled(row)} if len(tables) > 1 else set()
    for other in sorted(tables):
        if other is own or (options.keep_notes and other.cells.top > bottom):
            continue
        cells, place = other.cells, str(other.cells)
        if cells.top <= bottom and top <= cells.bottom:
            left, right = _side(cells, own.cells, used)
            cells = Range(1, left, len(grid.rows), right)
            place = f"columns {column_letters(left)}-{column_letters(right)}"
        _clear(grid, cells)
        name = quoted(other.name)
        add_note(notes, f"Set aside {place}, where the table {name} stands. To read it, use --sheet {name}.")
    first = max(top + 1, bottom - own.total_rows + 1)
    if not options.keep_totals and not all(map(is_blank, grid.rows[first - 1 : bottom])):
        grid.rows[first - 1 : bottom] = [[] for _ in grid.rows[first - 1 : bottom]]
        add_note(notes, f"Set aside the total row on {line_range(first, bottom)}. To keep it, use --keep-totals.")


def _side(other: Range, own: Range, used: set[int]) -> tuple[int, int]:
    """The first and last column of a table beside our own, with any that were typed beside it."""
    left, right = other.left, other.right
    if other.left > own.right:
        gaps = [column for column in range(own.right + 1, other.left) if column not in used]
        left, right = max(gaps, default=left - 1) + 1, max([right, *used])
    elif other.right < own.left:
        gaps = [column for column in range(other.right + 1, own.left) if column not in used]
        left, right = min([left, *used]), min(gaps, default=right + 1) - 1
    return left, right


def _clear(grid: Grid, cells: Range) -> None:
    for row in grid.rows[cells.top - 1 : cells.bottom]:
        row[cells.left - 1 : cells.right] = [""] * len(row[cells.left - 1 : cells.right])
        while row and not row[-1]:
            row.pop()
