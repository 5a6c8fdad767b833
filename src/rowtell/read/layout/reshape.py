"""What the user asks for that applies to a table of any format."""

from dataclasses import replace

from rowtell.read.cleaning import tidy
from rowtell.read.layout.filling import fill_down
from rowtell.read.layout.transposed import transposed_table
from rowtell.read.limits import check_width
from rowtell.read.options import ReadOptions
from rowtell.table import Table


def captioned(table: Table, options: ReadOptions) -> Table:
    return table if options.caption is None else replace(table, caption=tidy(options.caption) or None)


def reshaped(table: Table, options: ReadOptions) -> Table:
    if options.transpose and not table.transposed:
        rows = [table.columns]
        for batch in table.source.batches():
            check_width(len(rows) + len(batch))
            rows += batch.shown_frame.fill_null("").rows()
        turned = transposed_table(list(zip(*rows, strict=True)), options, table.notes)
        table = replace(turned, path=table.path, sheet=table.sheet, sheets=table.sheets)
    if options.fill_down and (options.fill_down != ("none",) or "none" in table.columns):
        table = fill_down(table, [table.position(name) for name in dict.fromkeys(options.fill_down)])
    return table
