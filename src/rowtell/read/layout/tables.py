"""From a grid of cells to a Table: the steps of laying it out, and how each row is fitted to the columns."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from rowtell.errors import TableError
from rowtell.read.assemble import table_in_memory
from rowtell.read.cleaning import tidy
from rowtell.read.grid import CellBudget, Grid
from rowtell.read.layout.filling import fill_merges, fill_variants
from rowtell.read.layout.footer import closing_rows, without_footer
from rowtell.read.layout.header import find_caption, find_header, first_row
from rowtell.read.layout.kinds import TYPED, Row, cell_at, cell_kind, column_kind, filled, is_blank, is_comment, texts
from rowtell.read.layout.names import chosen_names, header_names, unique_names
from rowtell.read.layout.other_tables import choose_block
from rowtell.read.layout.sections import find_sections
from rowtell.read.layout.transposed import is_transposed, transposed_table
from rowtell.read.notes import Tally, counted, listed
from rowtell.table import Table

_START_ROWS, _START_COLUMNS = 300, 60


class Layout:
    def __init__(self, grid: Grid, header: range, body: Sequence[Row]) -> None:
        """`body` holds the rows of data: all of them, or the first of a long file."""
        self._grid, self.notes, self.first, self.caption = grid, grid.notes, header.stop, find_caption(grid, header)
        heads, given = grid.at(header), grid.options.names or ()
        usual = mode([len(row) for row in body[:_START_ROWS] if not is_blank(row)] or [0])
        width = max(map(len, [*heads, *body] if grid.is_sheet else heads), default=usual)
        self._width = width = width if grid.is_sheet else max(width, len(given))
        """How many cells a row may fill."""
        is_trailed = usual > width and all(is_blank(row[width:]) for row in body if len(row) == usual)
        self.fields = usual if is_trailed else width
        """How many cells a row usually has, which a trailing separator makes one more."""

        used = [at for at in range(width) if any(cell_at(row, at) for rows in (heads, body) for row in rows)]
        if max(used, default=0) < len(given) <= width:  # names for the empty columns too
            used = list(range(len(given)))
        own = header_names(grid, header[:0] if given else header, used)
        names = dict(zip(used, chosen_names(own, grid.options), strict=True))
        if hidden := [name for at, name in names.items() if at in grid.hidden_columns]:
            if len(hidden) == len(used):
                raise TableError("Every column of the table is hidden. To read them, use --keep-hidden.")
            grid.note(f"Set aside hidden columns: {listed(hidden)}. To keep them, use --keep-hidden.")
        self.positions = [at for at in used if at not in grid.hidden_columns]
        """Where each column stands in a row."""
        self.names, self._spacers = tuple(map(names.__getitem__, self.positions)), set(range(width)) - set(used)
        self.header = heads[-1] if heads and len(used) > 1 else []
        """The header's last row, to know it when it comes again."""
        self._start = [row for row in body[:_START_ROWS] if row != self.header and not is_comment(row)]
        self._typed = [at for at in self.positions[:100] if column_kind(self._start[:30], at) in TYPED]
        self._aside: dict[int, tuple[str, ...]] = {}

    def close(self, rows: list[list[str]], lines: Sequence[int]) -> int:
        """Set aside the totals and notes among a long file's last rows, and give the index just past the data."""
        last = replace(self._grid, rows=rows, lines=lines)
        self.set_aside(last, below := closing_rows(last, range(len(rows)), len(self.names)))
        return max(last.used(range(min(below, default=len(rows))))[0], default=-1) + 1

    def set_aside(self, grid: Grid, indices: Sequence[int]) -> None:
        """A cell outside the columns, as of a note that commas split, joins the one on its left."""
        key = 0
        for index in indices:
            cells: list[list[str]] = [[] for _ in self.names]
            for at in sorted(set(filled(grid.rows[index])) - grid.hidden_columns):
                cells[max(bisect_right(self.positions, at) - 1, 0)].append(grid.rows[index][at])
            if any(cells):
                key = max(grid.lines[index], key + 1)  # a page may have all its rows on one line
                self._aside[key] = tuple(tidy(",".join(parts)) for parts in cells)

    def finish(self, table: Table) -> Table:
        table = replace(table, caption=self.caption, aside=self._aside)
        rows = [[cell_at(row, at) for at in self.positions[:_START_COLUMNS]] for row in self._start]
        return fill_variants(table, list(filter(any, rows))) if self._grid.options.fill_down is None else table

    def fit(self, rows: Sequence[list[str]], lines: Sequence[int], tally: Tally) -> tuple[list[Row], list[int]]:
        """The columns of the rows of data, and those rows' indices."""
        kept, width = [], self._width
        for index, row in enumerate(rows):
            if not (row and row[0][:1].isalnum()) and is_blank(row):
                tally.add("Passed over blank rows: {}.", lines[index])
            elif row == self.header:
                tally.add("Passed over repeats of the header: {}.", lines[index])
            elif len(row) == width or self._grid.is_sheet or self._fits(row, lines[index], tally):
                kept.append(index)
        whole = (row if len(row := rows[index]) == width else (row + [""] * width)[:width] for index in kept)
        columns: list[Row] = list(zip(*whole, strict=True)) or [()] * width
        for at in sorted(self._spacers):
            if not is_blank(columns[at]):
                raise TableError(
                    f"Line {lines[kept[filled(columns[at])[0]]]} has a value in column {at + 1}, which has no "
                    "header and was empty until then. Give it a header, or name every column with --names."
                )
        return [columns[at] for at in self.positions], kept

    def _fits(self, row: list[str], line: int, tally: Tally) -> bool:
        if len(row) == 1 and is_comment(row):
            tally.add("Passed over comments: {}.", line)
            return False
        if len(row) <= self.positions[-1]:
            tally.add("Took the missing last cells of short rows as blank: {}.", line)
        if len(row) < self._width or (is_blank(row[self._width :]) and (len(row) == self.fields or self._aligns(row))):
            return True
        if not self._grid.options.skip_bad_rows:
            raise TableError(
                f"Line {line} has {len(row)} cells, but the table has {counted(len(self.names), 'column')}. "
                "Put quotes around any cell that holds the separator. To leave such rows out, use --skip-bad-rows."
            )
        tally.add("Skipped rows with too many cells: {}.", line)
        return False

    def _aligns(self, row: list[str]) -> bool:
        """Whether a row with spare blank cells has merely a trailing separator, and no cell split in two."""
        if not row[0].startswith(" ") and 0 < sum(cell[:1] == " " for cell in row[1 : self._width]) < self._width - 1:
            return False
        return is_blank([row[at] for at in self._spacers]) and all(cell_kind(row[at]) != "text" for at in self._typed)


def table_from_grid(grid: Grid) -> Table:
    choose_block(grid)
    first, tally = first_row(grid), Tally()
    if turned := is_transposed(grid, first):  # its first row stands in for a header, and each row is a field
        grid.is_sheet, grid.options = True, replace(grid.options, header_rows=None, keep_totals=True, sections=False)
    grid.header = header = range(first, first + 1) if turned else find_header(grid, first)
    fill_merges(grid, header[:0] if turned else header)
    for index in sorted(grid.hidden_rows):
        if index >= header.stop and not is_blank(grid.rows[index]):
            tally.add("Set aside hidden rows: {}. To keep them, use --keep-hidden.", grid.lines[index])
    shown = [index for index in range(header.stop, len(grid.rows)) if index not in grid.hidden_rows]
    body, below = without_footer(grid, header, shown, may_hold_another=not turned)
    sections = find_sections(grid, header, body)
    body = list(sections) or body
    layout = Layout(grid, header, grid.at(body))
    CellBudget().spend(len(body), layout.fields)
    columns, kept = layout.fit(grid.at(body), lines := [grid.lines[index] for index in body], tally)
    tally.report(grid.notes)
    if turned:
        rows = [(cell_at(grid.rows[first], at), *cells) for at, cells in zip(layout.positions, columns, strict=True)]
        table, gaps = transposed_table(rows, grid.options, grid.notes), ("",) * len(kept)
        aside = {at + 1: (",".join(texts(grid.rows[at])), *gaps)[: len(table.columns)] for at in below}
        return replace(table, caption=layout.caption, aside=aside)
    if any(headings := [sections.get(body[at], "") for at in kept] if sections else []):
        layout.names, columns = unique_names([*layout.names, "Section"]), [*columns, headings]
    layout.set_aside(grid, below)
    return layout.finish(table_in_memory(layout.names, columns, grid.options, grid.notes, [lines[at] for at in kept]))


def find_layout(start: Grid) -> Layout | None:
    """A long file's layout, from its first rows. None where it has a shape that takes the whole file to read."""
    if choose_block(start) or is_transposed(start, first := first_row(start)) or start.options.sections:
        return None
    header = find_header(start, first)
    if find_sections(replace(start, notes=[]), header, list(range(header.stop, len(start.rows)))):
        return None
    return Layout(start, header, start.rows[header.stop :])
