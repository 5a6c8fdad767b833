"""From a whole grid of cells to a Table, and the choice of one sheet among several."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from rowtell.errors import TableError
from rowtell.read.assemble import table_in_memory
from rowtell.read.grid import CellBudget, Grid
from rowtell.read.layout.fitting import Layout, find_caption, fit_layout
from rowtell.read.layout.footer import data_end, next_table, report_below, report_total
from rowtell.read.layout.header import find_header, first_row
from rowtell.read.layout.kinds import Row, cell_at, filled, is_blank
from rowtell.read.layout.merges import fill_merges
from rowtell.read.layout.names import unique_names
from rowtell.read.layout.sections import find_sections
from rowtell.read.layout.side_by_side import choose_block
from rowtell.read.layout.totals import is_total_label
from rowtell.read.layout.transposed import looks_transposed, transposed_table
from rowtell.read.limits import check_width
from rowtell.read.notes import Tally, add_note, listed, quoted
from rowtell.read.options import ReadOptions
from rowtell.read.words import words
from rowtell.table import Table

_MOST_FIELDS = 200


class NoSuchSheet(TableError):
    def __init__(self, message: str, sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.sheets = tuple(sheets)


def table_from_grid(grid: Grid, options: ReadOptions, notes: list[str]) -> tuple[Table, range]:
    """The table, and the indices of its header's rows."""
    check_width(max(map(len, grid.rows), default=0))
    notes += grid.notes
    choose_block(grid, options, notes)
    first, tally = first_row(grid, options), Tally()
    if _is_transposed(grid, first, options, notes):
        return _transposed(grid, first, options, notes), range(0)
    header = find_header(grid, first, options)
    fill_merges(grid, header)
    body, below = _body(grid, header, options, tally, notes)
    sections = find_sections(grid, header, body, options, notes)
    data = [index for _, indices in sections for index in indices] or body
    layout = fit_layout(grid, header, [grid.rows[index] for index in data], options, notes)
    CellBudget().spend(len(data), layout.fields)
    rows, lines, headings = [], [], []
    for heading, indices in sections or [("", body)]:
        fitted, fitted_lines = layout.fit(*_rows(grid, indices), tally)
        rows += fitted
        lines += fitted_lines
        headings += [heading] * len(fitted)
    columns = layout.pick(list(zip(*rows, strict=True)) or [()] * layout.fields, lines)
    tally.report(notes)

    hidden = _hide_columns(grid, dict(zip(layout.positions, layout.names, strict=True)), below, options, notes)
    shown = [index for index, at in enumerate(layout.positions) if at not in hidden]
    names, columns = [layout.names[index] for index in shown], [columns[index] for index in shown]
    if any(headings):
        names, columns = [*names, "Section"], [*columns, headings]
    layout = replace(layout, names=unique_names(names), positions=tuple(layout.positions[index] for index in shown))
    layout.set_aside(*_rows(grid, below))
    return layout.finish(table_in_memory(layout.names, columns, lines, options, notes, layout.caption)), header


def find_layout(start: Grid, options: ReadOptions, notes: list[str]) -> Layout | None:
    """A long file's layout, from its first rows. None where it has a shape that takes the whole file to read."""
    check_width(max(map(len, start.rows), default=0))
    if choose_block(start, options, notes) or _is_transposed(start, first := first_row(start, options), options, notes):
        return None
    header = find_header(start, first, options)
    if options.sections or find_sections(start, header, list(range(header.stop, len(start.rows))), options, []):
        return None
    return fit_layout(start, header, start.rows[header.stop :], options, notes)


def table_of_document(grids: Sequence[Grid], options: ReadOptions, notes: list[str]) -> Table:
    """The table that was asked for, or else the largest: a page's first table is often its menu."""
    names = [grid.caption or f"Table {number}" for number, grid in enumerate(grids, 1)]
    if options.sheet is None:
        index = max(range(len(grids)), key=lambda at: sum(len(filled(row)) for row in grids[at].rows))
    else:
        index = named_sheet(names, options.sheet, "table")
    return with_sheet(table_from_grid(grids[index], options, notes)[0], names, index, "table", options)


def choose_sheet(
    names: Sequence[str], hidden: Collection[int], load: Callable[[int], Grid], options: ReadOptions
) -> tuple[int, Grid]:
    """The sheet that was asked for, or else the first that is not hidden, empty or a cover page."""
    if not names:
        raise TableError("The file has no sheet of cells. Check that it is a spreadsheet.")
    if options.sheet is not None:
        index = named_sheet(names, options.sheet, "sheet")
        return index, load(index)
    for index in sorted(range(len(names)), key=lambda at: (at in hidden, names[at].lower().strip() in words("covers"))):
        grid = load(index)
        if not all(map(is_blank, grid.rows)):
            break
    return index, grid


def named_sheet(names: Sequence[str], wanted: str, noun: str) -> int:
    """The index of the sheet that `--sheet` names, or numbers from 1."""
    wanted = str(wanted)
    for same in (str, lambda name: name.strip().lower()):
        if same(wanted) in (alike := [same(name) for name in names]):
            return alike.index(same(wanted))
    if wanted in (numbers := [str(number) for number in range(1, len(names) + 1)]):
        return numbers.index(wanted)
    raise NoSuchSheet(f"There is no {noun} {quoted(wanted)} among {listed(names)}. Give one of them to --sheet.", names)


def with_sheet(table: Table, names: Sequence[str], index: int, noun: str, options: ReadOptions) -> Table:
    """The table with its sheet's name, and a note of the others unless the user chose."""
    if len(names) > 1 and options.sheet is None:
        others = listed([*names[:index], *names[index + 1 :]])
        table.notes.insert(0, f"Read the {noun} {quoted(names[index])}. To read another, use --sheet: {others}.")
    return replace(table, sheet=names[index], sheets=tuple(names))


def _rows(grid: Grid, indices: Sequence[int]) -> tuple[list[list[str]], list[int]]:
    return [grid.rows[index] for index in indices], [grid.lines[index] for index in indices]


def _is_transposed(grid: Grid, first: int, options: ReadOptions, notes: list[str]) -> bool:
    if options.transpose is not None or (options.names, options.header_rows) != (None, None):
        return bool(options.transpose)
    return len(grid.rows) - first <= _MOST_FIELDS and looks_transposed(grid.rows[first:], notes)


def _transposed(grid: Grid, first: int, options: ReadOptions, notes: list[str]) -> Table:
    caption, tally = find_caption(grid, range(first, first + 1), notes), Tally()
    fill_merges(grid, range(first, first))
    body, below = _body(grid, range(first + 1, first + 1), replace(options, keep_totals=True), tally, notes)
    tally.report(notes)
    _hide_columns(grid, dict(enumerate(grid.rows[first])), [first, *body, *below], options, notes)
    rows: list[Row] = [row for row in _rows(grid, [first, *body])[0] if not is_blank(row)]
    check_width(len(rows))
    table = transposed_table(rows, options, notes, caption)
    for index in below:
        if text := ",".join(filter(None, grid.rows[index])).strip():
            table.aside[index + 1] = (text, *[""] * (len(table.columns) - 1))
    return table


def _hide_columns(
    grid: Grid, names: dict[int, str], rows: list[int], options: ReadOptions, notes: list[str]
) -> set[int]:
    """The positions of the hidden columns, whose cells are also blanked in the given rows."""
    hidden = set() if options.keep_hidden else grid.hidden_columns
    if hidden >= names.keys():
        raise TableError("Every column of the table is hidden. To read them, use --keep-hidden.")
    if left_out := [name for at, name in names.items() if at in hidden]:
        add_note(notes, f"Set aside hidden columns: {listed(left_out)}. To keep them, use --keep-hidden.")
    for index in rows:
        grid.rows[index] = ["" if at in hidden else cell for at, cell in enumerate(grid.rows[index])]
    return hidden


def _body(
    grid: Grid, header: range, options: ReadOptions, tally: Tally, notes: list[str]
) -> tuple[list[int], list[int]]:
    """The indices of the rows of data, and of the totals and notes that close the table."""
    body = []
    for index in range(header.stop, len(grid.rows)):
        if options.keep_hidden or index not in grid.hidden_rows:
            body.append(index)
        elif not is_blank(grid.rows[index]):
            tally.add("Set aside hidden rows: {}. To keep them, use --keep-hidden.", grid.lines[index])
    heads = [grid.rows[index] for index in header]
    width = len({at for row in [*heads, *grid.rows[header.stop : header.stop + 5]] for at in filled(row)})
    below = [index for index in body if index in grid.totals and filled(grid.rows[index]) and not options.keep_totals]
    if below:
        report_total(_rows(grid, below)[1], notes)
    if grid.end is not None and options.header_line is None and not options.keep_notes:
        after = [index for index in body if index >= grid.end and not is_blank(grid.rows[index])]
        rows, lines = _rows(grid, after)
        if all(2 * len(filled(row)) <= width and not is_total_label(cell_at(row, filled(row)[0])) for row in rows):
            report_below(rows, lines, notes)
            below += after
    body = sorted(set(body).difference(below)) if below else body
    if heads and width > 1 and not options.keep_notes:
        body = body[: next_table(*_rows(grid, body), heads[-1], notes)]
    end = data_end(*_rows(grid, body), width, options, notes)
    return body[:end], sorted(below + body[end:])
