"""The shapes that the user asks for, which apply to a table of any format."""

from dataclasses import replace

from rowtell.read.layout.filling import fill_down
from rowtell.read.layout.transposed import transposed_table
from rowtell.read.limits import check_width
from rowtell.read.options import ReadOptions
from rowtell.table import Table


def reshaped(table: Table, options: ReadOptions) -> Table:
    if options.transpose and not table.transposed:
        rows = [table.columns]
        for batch in table.source.batches():
            check_width(len(rows) + len(batch))
            rows += batch.shown_frame.fill_null("").rows()
        turned = transposed_table(rows, options, table.notes, table.caption)
        table = replace(turned, path=table.path, sheet=table.sheet, sheets=table.sheets)
    if table.transposed:  # its rows have no lines in the workbook to take descriptions
        table = replace(table, place=None)
    if options.fill_down and (options.fill_down != ("none",) or "none" in table.columns):
        table = fill_down(table, [table.position(name) for name in dict.fromkeys(options.fill_down)])
    return table
