"""From a whole grid of cells to a Table, and the choice of one sheet among several."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from rowtell.errors import TableError
from rowtell.read.assemble import table_in_memory
from rowtell.read.grid import CellBudget, Grid, Merge, put_cell
from rowtell.read.layout.fitting import find_caption, find_layout, name_row_labels
from rowtell.read.layout.footer import data_end, next_table, report_below
from rowtell.read.layout.header import find_header
from rowtell.read.layout.kinds import cell_at, filled, is_blank
from rowtell.read.layout.totals import is_total_label
from rowtell.read.limits import check_width
from rowtell.read.notes import Tally, add_note, listed, quoted
from rowtell.read.options import ReadOptions
from rowtell.read.words import words
from rowtell.table import Table


def table_from_grid(grid: Grid, options: ReadOptions, notes: list[str]) -> tuple[Table, range]:
    """The table, and the indices of its header's rows."""
    check_width(max(map(len, grid.rows), default=0))
    header = find_header(grid, options)
    caption = find_caption(grid, header, notes)
    name_row_labels(grid, header, notes)
    tally = Tally()
    merges = _body_merges(grid, header.stop)
    _fill_down(grid, merges)
    body = _body(grid, header, options, tally, notes)
    rows, lines = [grid.rows[index] for index in body], [grid.lines[index] for index in body]
    layout = find_layout(grid, header, rows, options, notes)
    _fill_across(grid, merges, layout.positions)
    CellBudget().spend(len(rows), layout.fields)
    rows, lines = layout.fit(rows, lines, tally)
    columns = layout.pick(list(zip(*rows, strict=True)) or [()] * layout.fields, lines)
    tally.report(notes)

    hidden = set() if options.keep_hidden else grid.hidden_columns
    shown = [index for index, at in enumerate(layout.positions) if at not in hidden]
    if not shown:
        raise TableError("Every column of the table is hidden. To read them, use --keep-hidden.")
    if left_out := [name for name, at in zip(layout.names, layout.positions, strict=True) if at in hidden]:
        add_note(notes, f"Set aside hidden columns: {listed(left_out)}. To keep them, use --keep-hidden.")
    names = tuple(layout.names[index] for index in shown)
    return table_in_memory(names, [columns[index] for index in shown], lines, options, notes, caption), header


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
    raise TableError(f"There is no {noun} {quoted(wanted)}. For --sheet, choose from {listed(names)}.")


def with_sheet(table: Table, names: Sequence[str], index: int, noun: str, options: ReadOptions) -> Table:
    """The table with its sheet's name, and a note of the others unless the user chose."""
    if len(names) > 1 and options.sheet is None:
        others = listed([*names[:index], *names[index + 1 :]])
        table.notes.insert(0, f"Read the {noun} {quoted(names[index])}. To read another, use --sheet: {others}.")
    return replace(table, sheet=names[index], sheets=tuple(names))


def _body(grid: Grid, header: range, options: ReadOptions, tally: Tally, notes: list[str]) -> list[int]:
    """The indices of the rows between the header and whatever closes the table."""
    body = []
    for index in range(header.stop, len(grid.rows)):
        if options.keep_hidden or index not in grid.hidden_rows:
            body.append(index)
        elif not is_blank(grid.rows[index]):
            tally.add("Set aside hidden rows: {}. To keep them, use --keep-hidden.", grid.lines[index])
    heads = [grid.rows[index] for index in header]
    width = len({at for row in [*heads, *grid.rows[header.stop : header.stop + 5]] for at in filled(row)})
    if grid.end is not None and options.header_line is None and not options.keep_notes:
        after = [index for index in body if index >= grid.end and not is_blank(grid.rows[index])]
        texts = [grid.rows[index] for index in after]
        if after and all(2 * len(filled(row)) <= width for row in texts) and not _has_total(texts):
            report_below([grid.lines[index] for index in after], " ".join(texts[0]).strip(), notes)
            body = [index for index in body if index < grid.end]
    rows, lines = [grid.rows[index] for index in body], [grid.lines[index] for index in body]
    if heads and width > 1 and not options.keep_notes:
        rows = rows[: next_table(rows, lines, heads[-1], notes)]
    return body[: data_end(rows, lines, width, options, notes)]


def _has_total(rows: list[list[str]]) -> bool:
    return any(is_total_label(cell_at(row, filled(row)[0])) for row in rows)


def _body_merges(grid: Grid, first: int) -> list[Merge]:
    width, budget, merges = max(map(len, grid.rows)), CellBudget(), []
    for top, left, bottom, right in grid.merges:
        if first <= top < len(grid.rows) and cell_at(grid.rows[top], left):
            merges.append(Merge(top, left, min(bottom, len(grid.rows) - 1), min(right, width - 1)))
            budget.spend(merges[-1].bottom - top + 1, merges[-1].right - left + 1)
    return merges


def _fill_down(grid: Grid, merges: list[Merge]) -> None:
    for merge in merges:
        for row in grid.rows[merge.top + 1 : merge.bottom + 1]:
            if not is_blank(row):
                put_cell(row, merge.left, grid.rows[merge.top][merge.left])


def _fill_across(grid: Grid, merges: list[Merge], positions: Sequence[int]) -> None:
    """A value merged across columns holds for each. One that starts the row is a heading, and holds for no other."""
    columns = set(positions)
    for merge in merges:
        if merge.left > positions[0]:
            for row in grid.rows[merge.top : merge.bottom + 1]:
                for position in columns.intersection(range(merge.left + 1, merge.right + 1)):
                    put_cell(row, position, cell_at(row, merge.left))
