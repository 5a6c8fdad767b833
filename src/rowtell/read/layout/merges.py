"""Merged cells below the header. A label holds for all that it covers, but a figure may be one amount for them all."""

import re

from rowtell.cells import is_number
from rowtell.read.grid import CellBudget, Grid, put_cell
from rowtell.read.layout.kinds import cell_at, filled, is_year

_MEASURE = re.compile(r"\d[\d,.]* [^\W\d]{1,5}")
_CODE_NAME = re.compile(r"(?:(?:\b|_)(?:id|no\.?|number|code|zip)|#)$", re.IGNORECASE)


def fill_merges(grid: Grid, header: range) -> None:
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
