"""A table's layout: its caption, its columns and their names, and how each row below the header is fitted to them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rowtell.errors import TableError
from rowtell.read.cleaning import tidy
from rowtell.read.grid import Grid
from rowtell.read.layout.filling import fill_variants
from rowtell.read.layout.footer import data_end
from rowtell.read.layout.header import is_comment, rows_below
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, column_kind, filled, is_blank, is_typed, is_year
from rowtell.read.layout.labels import weigh
from rowtell.read.layout.names import check_names, header_names, unique_names
from rowtell.read.limits import check_width
from rowtell.read.notes import Tally, add_note, counted, line_range, listed, quoted
from rowtell.read.options import ReadOptions
from rowtell.read.words import words
from rowtell.table import Table

_LONGEST_CAPTION = 200
_START_ROWS, _START_COLUMNS = 300, 60


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    positions: tuple[int, ...]
    """Where each column stands in a row. Spacer columns are not among them."""
    width: int
    """How many cells a row may fill."""
    fields: int
    """How many cells a row usually has, which a trailing separator makes one more."""
    header: tuple[str, ...]
    """The header's last row, to know it when it comes again."""
    typed: tuple[int, ...]
    is_sheet: bool
    first: int
    """The index in the grid of the first row under the header."""
    start: Sequence[Row]
    """The first rows of data."""
    caption: str | None
    options: ReadOptions
    notes: list[str]
    aside: dict[int, tuple[str, ...]] = field(default_factory=dict)

    def close(self, rows: Sequence[Row], lines: Sequence[int]) -> int:
        """Set aside the totals and notes among a long file's last rows, and give the index just past the data."""
        end = data_end(rows, lines, len(self.names), self.options, self.notes)
        self.set_aside(rows[end:], lines[end:])
        return end

    def set_aside(self, rows: Sequence[Row], lines: Sequence[int]) -> None:
        """A cell outside the columns, as of a note that commas split, joins the one on its left."""
        key = 0
        for row, line in zip(rows, lines, strict=True):
            cells: list[list[str]] = [[] for _ in self.names]
            for at in filled(row):
                cells[max(bisect_right(self.positions, at) - 1, 0)].append(row[at])
            if any(cells):
                key = max(line, key + 1)  # a page may have all its rows on one line
                self.aside[key] = tuple(tidy(",".join(parts)) for parts in cells)

    def finish(self, table: Table) -> Table:
        table = replace(table, aside=self.aside)
        rows = [[cell_at(row, at) for at in self.positions[:_START_COLUMNS]] for row in self.start]
        return table if self.options.fill_down is not None else fill_variants(table, list(filter(any, rows)))

    def fit(self, rows: Sequence[list[str]], lines: Sequence[int], tally: Tally) -> tuple[list[list[str]], list[int]]:
        """The rows of data, each of `fields` cells, and their lines."""
        kept, kept_lines = [], []
        header = list(self.header) if len(self.names) > 1 else None
        for row, line in zip(rows, lines, strict=True):
            if not (row and row[0][:1].isalnum()) and is_blank(row):
                tally.add("Passed over blank rows: {}.", line)
            elif row == header:
                tally.add("Passed over repeats of the header: {}.", line)
            elif len(row) == self.fields == self.width or self._fits(row, line, tally):
                kept.append(row if len(row) == self.fields else (row + [""] * self.fields)[: self.fields])
                kept_lines.append(line)
        return kept, kept_lines

    def pick(self, columns: Sequence[Sequence[str]], lines: Sequence[int]) -> Sequence[Sequence[str]]:
        """The table's columns out of all the file's. The others must be empty."""
        if len(columns) == len(self.positions):
            return columns
        for position in sorted(set(range(len(columns))) - set(self.positions)):
            if not is_blank(columns[position]):
                raise TableError(
                    f"Line {lines[filled(columns[position])[0]]} has a value in column {position + 1}, which has no "
                    "header and was empty until then. Give it a header, or name every column with --names."
                )
        return [columns[position] for position in self.positions]

    def _fits(self, row: list[str], line: int, tally: Tally) -> bool:
        if self.is_sheet:
            return True
        if len(row) == 1 and self.width > 1 and is_comment(row):
            tally.add("Passed over comments: {}.", line)
            return False
        if len(row) <= self.positions[-1]:
            tally.add("Took the missing last cells of short rows as blank: {}.", line)
        if len(row) <= self.width or (is_blank(row[self.width :]) and (len(row) == self.fields or self._aligns(row))):
            return True
        if not self.options.skip_bad_rows:
            raise TableError(
                f"Line {line} has {len(row)} cells, but the table has {counted(len(self.names), 'column')}. "
                "Put quotes around any cell that holds the separator. To leave such rows out, use --skip-bad-rows."
            )
        tally.add("Skipped rows with too many cells: {}.", line)
        return False

    def _aligns(self, row: list[str]) -> bool:
        """Whether a row with spare blank cells has merely a trailing separator, and no cell split in two."""
        if not row[0].startswith(" ") and 0 < sum(cell[:1] == " " for cell in row[1 : self.width]) < self.width - 1:
            return False
        spacers = set(range(self.width)) - set(self.positions)
        return all(cell_kind(cell_at(row, at)) != "text" for at in self.typed) and is_blank([row[at] for at in spacers])


def fit_layout(grid: Grid, header: range, body: Sequence[Row], options: ReadOptions, notes: list[str]) -> Layout:
    """`body` holds the rows of data: all of them, or the first of a long file."""
    caption = find_caption(grid, header, notes)
    _name_row_labels(grid, header, notes)
    heads = [grid.rows[index] for index in header]
    lengths = Counter(len(row) for row in body[:_START_ROWS] if not is_blank(row))
    usual = lengths.most_common(1)[0][0] if lengths else 0
    if grid.is_sheet:
        width = max(map(len, [*heads, *body]), default=0)
    elif options.names is not None:
        width = max(len(options.names), max((len(row) for row in heads), default=usual))
    else:
        width = max(map(len, heads), default=usual)
    check_width(width)
    fields = usual if usual > width and all(is_blank(row[width:]) for row in body if len(row) == usual) else width

    headed = {at for row in heads for at in filled(row)}
    positions = [at for at in range(width) if at in headed or any(cell_at(row, at) for row in body)]
    if options.names is not None:
        if len(options.names) != len(positions):
            reach = max(positions, default=-1) + 1
            check_names(options.names, len(options.names) if reach <= len(options.names) <= width else len(positions))
            positions = list(range(len(options.names)))
        names = list(options.names)
    else:
        names = header_names(grid, header, positions)
    if not positions:
        raise TableError("The table is empty. Check that the file was saved or exported in full.")
    if len(header) > 1:
        place = line_range(grid.lines[header[0]], grid.lines[header[-1]])
        add_note(notes, f"Read {place} as one header: {listed(names, 4)}. To change that, use --header-rows.")
    below = rows_below(grid, header.stop - 1)
    if (
        len(header) == 1
        and grid.header is None
        and (options.header_line, options.header_rows, options.names) == (None,) * 3
    ):
        _report_doubts(heads[0], grid.lines[header.start], below, notes)
    typed = tuple(at for at in positions[:100] if is_typed(column_kind(below, at)))
    last = tuple(heads[-1]) if heads else ()
    start = [row for row in body[:_START_ROWS] if tuple(row) != last and not is_comment(row)]
    shape = (unique_names(names), tuple(positions), width, fields, last, typed, grid.is_sheet)
    return Layout(*shape, header.stop, start, caption, options, notes)


def _report_doubts(head: Row, line: int, below: list[Row], notes: list[str]) -> None:
    numbers = [cell for cell in map(str.strip, head) if cell_kind(cell) == "number"]
    if numbers and not (len(numbers) > 1 and all(map(is_year, numbers))):
        add_note(notes, f"Took line {line} as the header, though it holds numbers. If it is data, use --names.")
    if len(below) > 2 and (under := weigh(below[0], below[1:])).is_labels and len(set(under.labels)) > 1:
        add_note(
            notes, "The first row has words where the others have numbers. If it is a header, use --header-rows 2."
        )


def _name_row_labels(grid: Grid, header: range, notes: list[str]) -> None:
    """R leaves its row numbers out of the header, which is then one cell short on the left."""
    below = rows_below(grid, header.stop - 1)
    if grid.is_sheet or len(header) != 1 or len(below) < 2:
        return
    head = grid.rows[header.start]
    counts_up = all(len(row) == len(head) + 1 and row[0] == str(number) for number, row in enumerate(below, 1))
    is_named = not words("row_numbers").isdisjoint(head[0].lower().replace("_", " ").split())
    if counts_up and not is_named and any(row[-1].strip() for row in below):
        head.insert(0, "")
        add_note(notes, "The header is one cell short, so the first column was taken for row numbers.")


def find_caption(grid: Grid, header: range, notes: list[str]) -> str | None:
    """The title above the header, if there is one. Whatever else stands there is reported."""
    above = [index for index in range(header.start) if not is_blank(grid.rows[index])]
    titles = {index: title for index in above if (title := _title(grid, index))}
    chosen = None if any(_is_scribble(grid.rows[index]) for index in above) else next(iter(titles), None)
    if chosen is not None:
        add_note(notes, f"Took line {grid.lines[chosen]} as the title: {quoted(titles[chosen])}.")
    if others := [index for index in above if index != chosen]:
        text = tidy(" ".join(grid.rows[others[0]]))
        place = line_range(grid.lines[others[0]], grid.lines[others[-1]])
        add_note(notes, f"Set aside {place} above the header: {quoted(text)}. To change that, use --header-line.")
    return grid.caption or (None if chosen is None else titles[chosen])


def _title(grid: Grid, index: int) -> str | None:
    row = grid.rows[index]
    cells = [row[at] for at in filled(row)]
    if is_comment(row) or (len(cells) > 1 and (grid.is_sheet or not all(cell[0] == " " for cell in cells[1:]))):
        return None
    title = tidy(",".join(cells))
    opening = title.partition(" ")[0].lower().rstrip(":")
    is_detail = opening in words("notes") | words("stamps") and (":" in title or any(map(str.isdigit, title)))
    return title if cell_kind(title) == "text" and len(title) <= _LONGEST_CAPTION and not is_detail else None


def _is_scribble(row: Row) -> bool:
    """Whether bits of a sentence are strewn over the row. Then the lines above the header are remarks, not a title."""
    positions = filled(row)
    is_strewn = positions[-1] - positions[0] >= len(positions)
    return is_strewn and all(cell_at(row, at)[0].islower() for at in positions)
