"""From a grid of cells to a Table: the steps of laying it out, in their order."""

from dataclasses import replace

from rowtell.read.assemble import table_in_memory
from rowtell.read.grid import CellBudget, Grid
from rowtell.read.layout.fitting import Layout
from rowtell.read.layout.footer import without_footer
from rowtell.read.layout.header import find_header, first_row
from rowtell.read.layout.kinds import cell_at, is_blank, texts
from rowtell.read.layout.merges import fill_merges
from rowtell.read.layout.names import unique_names
from rowtell.read.layout.other_tables import choose_block
from rowtell.read.layout.sections import find_sections
from rowtell.read.layout.transposed import is_transposed, transposed_table
from rowtell.read.notes import Tally
from rowtell.table import Table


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
