"""Cells that take their value from another: those under a merged cell, and blanks that stand for the cell above."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, takewhile

import polars as pl

from rowtell.cells import is_number
from rowtell.read.assemble import Batches
from rowtell.read.grid import CellBudget, Grid, put_cell
from rowtell.read.layout.kinds import Row, cell_at, column_kind, filled, is_year
from rowtell.read.notes import add_note, listed
from rowtell.read.words import is_listed
from rowtell.table import Batch, Source, Table

_MEASURE = re.compile(r"\d[\d,.]* [^\W\d]{1,5}")
_CODE_NAME = re.compile(r"(?:(?:\b|_)(?:id|no\.?|number|code|zip)|#)$", re.IGNORECASE)


def fill_down(table: Table, columns: Sequence[int], key: int | None = None) -> Table:
    """A row with a value in one of the columns starts afresh in those to its right, as does a new value of `key`."""
    again = partial(_filled, table.source, sorted(columns), key)
    started, taken = again(), list[Batch]()
    while sum(map(len, taken)) < len(table.sample) and (batch := next(started, None)):
        taken.append(batch)
    passes = [chain(taken, started)]  # the first goes on from the sample, as a stream has no other
    source = Batches(lambda: passes.pop() if passes else again(), table.source.estimated_rows)
    rows = (row for batch in taken for row in batch.frame.fill_null("").iter_rows())
    return replace(table, source=source, sample=tuple(islice(rows, len(table.sample))))


def fill_variants(table: Table, rows: Sequence[Row]) -> Table:
    """`rows` are the table's first, with their cells stripped."""
    if len(rows) < 3 or not rows[0][0]:
        return table
    key = 0 if all(row[0] for row in rows) else None
    first = int(key is not None)
    groups: list[list[Row]] = []
    for row in rows:
        if row[0] and (key is None or not groups or row[0] != groups[-1][0][0]):
            groups.append([])
        groups[-1].append(row)
    children, width = [row for group in groups for row in group[1:]], len(rows[0])
    blank = [at for at in range(width) if not any(row[at] for row in children)]
    shared = list(takewhile(blank.__contains__, range(first, width)))
    if not children or not shared or shared[-1] + 1 == width or not all(group[0][first] for group in groups):
        return table
    names = [table.columns[at] for at in shared]
    if key is None:
        is_sure = len(shared) > 1 and _are_variants(groups, table.columns[:width], len(shared))
    else:  # a figure that is given once, such as an order's total, must not be repeated
        shared = [at for at in shared if column_kind([group[0] for group in groups], at) != "number"]
        shared += [at for at in blank if at > first + len(names) and table.columns[at].lower().endswith("name")]
        is_sure = first in shared and is_listed(names[0], "things", "people")
        names = [table.columns[at] for at in shared]
    if is_sure:
        note = f"Filled the blanks of {listed(names, 6)} from the row above. To leave them, use --fill-down none."
        add_note(table.notes, note)
        return fill_down(table, shared, key)
    if names and column_kind(rows, shared[0]) != "number" and (len(names) > 1 or 4 * len(children) >= len(rows)):
        option = f"--fill-down {shlex.quote(','.join(names))}"
        add_note(table.notes, f"Left the blanks in {listed(names, 6)}. If they stand for the row above, use {option}.")
    return table


def _are_variants(groups: list[list[Row]], names: Sequence[str], own: int) -> bool:
    """Whether the rows under each parent are its variants, and not, say, the answers of people who gave no name."""
    families = [group for group in groups if len(group) > 1]
    differ = [at for at in range(own, len(names)) if all(len({row[at] for row in one}) > 1 for one in families)]
    whole = [at for at in differ if all(row[at] for one in families for row in one)]
    if any(is_listed(names[at], "variants") for at in whole):
        return True
    is_usual = len(families) > 1 and 2 * len(families) > len(groups) and column_kind(families[0], 0) != "number"
    return is_usual and own in whole and len(names) > own + 1 and not is_listed(names[0], "people")


def _filled(source: Source, columns: list[int], key: int | None) -> Iterator[Batch]:
    index = pl.int_range(pl.len())
    starts = index == 0
    if key is not None:
        starts |= pl.nth(key).ne_missing(pl.nth(key).shift())
    parents = []
    for at in columns:
        starts |= pl.nth(at).str.strip_chars().fill_null("") != ""
        parents.append(pl.when(starts).then(index).forward_fill().alias(str(at)))
    last = None
    for batch in source.batches():
        whole = last.followed_by(batch) if last else batch
        rows = whole.shown_frame.select(parents)
        # Outputs that repeat the input keep its blanks, so that a shop can import them again.
        whole = replace(whole, frame=whole.frame.with_columns(whole.frame[at.name].gather(at) for at in rows))
        last = whole.cut(len(whole) - 1, len(whole))
        yield whole.cut(len(whole) - len(batch), len(whole))


def fill_merges(grid: Grid, header: range) -> None:
    """A label holds for all that it covers, but a figure may be one amount for them all."""
    merges = [merge for top, starting in grid.merges.items() if top >= header.stop for merge in starting]
    used = sorted({at for row in grid.rows[header.start :] for at in filled(row)}) if merges else []
    budget, bare = CellBudget(), {top for top, *_ in merges if _holds_only_row_headers(grid, top)}
    for top, left, bottom, right in merges:
        if not (text := cell_at(grid.rows[top], left)):
            continue
        # One that starts the row is a heading, and holds for no other column.
        columns = [at for at in used if left <= at <= right] if left > used[0] else [left]
        rows = [row for row in grid.rows[top + (top in bare) : bottom + 1] if filled(row)]
        budget.spend(min(bottom, len(grid.rows)) + 1 - top, len(columns))
        ends = [cell_at(grid.rows[header[-1]], at) if header else "" for at in (left, columns[-1])]
        is_code = is_year(text) or re.match(r"0\d", text) or _CODE_NAME.search(ends[0])
        is_figure = (is_number(text) or _MEASURE.fullmatch(text)) and not is_code
        if left > used[0] and is_figure and len(rows) * len(columns) > 1:
            across = " to ".join(ends) if all(ends) else f"{len(columns)} columns"
            sharers = [across] * (len(columns) > 1) + [f"{len(rows)} rows"] * (len(rows) > 1)
            text, columns = f"{text} (shared by {' and '.join(sharers)})", [left]
        for row in rows:
            for at in columns:
                put_cell(row, at, text)
    for top in bare:
        grid.rows[top] = []


def _holds_only_row_headers(grid: Grid, index: int) -> bool:
    """Whether all that the row holds goes on into the next row, which has the data."""
    tall = {merge.left for merge in grid.merges[index] if merge.bottom > index}
    return tall.issuperset(filled(grid.rows[index])) and any(map(filled, grid.rows[index + 1 : index + 2]))
