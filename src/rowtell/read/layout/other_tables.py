"""Other tables below or beside the first. A blank row or column may be mere spacing, so it takes more to part them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode

from rowtell.errors import TableError
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, column_cells, column_kind, filled, is_year, texts
from rowtell.read.layout.labels import is_named, weigh
from rowtell.read.limits import check_width
from rowtell.read.notes import counted, listed
from rowtell.read.words import is_field, is_listed, is_summary_label

_LOOK, _NEAR, _MOST_GAPS = 200, 30, 60


def next_table(grid: Grid, body: list[int], header: Row) -> int | None:
    """The place in the body at which a second table starts, with its title."""
    used, gaps = grid.used(body)
    rows = grid.at(used)
    # With no blank row above it, a row must be all common headers, and stand over rows of numbers or dates.
    heads = [at for at in range(2, min(len(rows) - 2, _LOOK)) if all(map(is_field, texts(rows[at])))]
    heads = [at for at in heads if weigh(rows[at], rows[at + 1 : at + _NEAR]).is_labels]
    for at in sorted({*gaps[:_MOST_GAPS], *heads} - {len(rows) - 1}):
        head = at + (len(filled(rows[at])) == 1)
        row, above, below = rows[head], rows[max(0, at - _NEAR) : at], rows[head + 1 : head + _NEAR]
        if not below or len(filled(row)) < 2 or row == header or weigh(row, above).values or weigh(row, below).values:
            continue
        labels, upper, lower, line = weigh(row, below).labels, _looks(above), _looks(below), grid.lines[used[head]]
        # Names are written alike, cover the columns under them, and stand out from those by kind or by capitals.
        cases = {cell[0].isupper() for cell in texts(row) if not is_year(cell)}
        odd = len(set(labels)) + (cases == {True} and len(below) > 1) * list(lower.values()).count("a")
        is_head = len(cases) == 1 and set(filled(row)) >= set(list(lower)[1:])
        is_other = odd > (upper.keys() == lower.keys()) and upper != lower
        is_alike = labels and any(cell_at(row, at) == cell_at(header, at) for at in filled(row))
        if is_named(row, [*above[-2:], *below[:3]]) or is_alike or (is_head and is_other):
            place = grid.place(used[at:])
            grid.note(f"Set aside {place}, which hold another table. To read it, use --header-line {line}.")
            return body.index(used[at])
        if odd:
            grid.note(f"Kept line {line} as a row. If it heads another table, use --header-line {line}.")
    return None


def _looks(rows: Sequence[Row]) -> dict[int, str]:
    """How each filled column's cells mostly begin: "A", "a", or the shape of a number, such as "99.9"."""

    def look(cell: str) -> str:
        return re.sub(r"\d", "9", cell) if cell_kind(cell) == "number" else "a" if cell[0].islower() else "A"

    positions = sorted({at for row in rows for at in filled(row)})[:_LOOK]
    return {at: mode([look(cell) for row in rows if (cell := cell_at(row, at))]) for at in positions}


def choose_block(grid: Grid) -> bool:
    """Blank all but one of the tables, and say whether there were others."""
    check_width(max(map(len, grid.rows), default=0))
    if (wanted := grid.options.block) == 0 or (wanted is None and grid.end is not None):
        return False
    blocks = _blocks([row for row in grid.rows[:_LOOK] if len(filled(row)) > 1])
    if (wanted or 1) > max(len(blocks), 1):
        raise TableError(f"Empty columns part the cells into {counted(len(blocks), 'table')}. Check --block.")
    if len(blocks) < 2:
        return False
    if wanted is None:
        if not (left := _rows(grid, blocks[0])) or not (right := _rows(grid, blocks[1])):
            return False
        names = listed(texts(right[min(right)]), 4)
        if not _are_apart(left, right):
            joined = f"Joined {names} to the columns on their left, past an empty one."
            grid.note(f"{joined} If they are another table, use --block 1 or --block 2.")
            return False
        grid.note(f"Set aside another table on the right: {names}. To read it, use --block 2, or 0 to join them.")
    own = blocks[(wanted or 1) - 1]
    for row in grid.rows:
        row[:] = [cell if at in own else "" for at, cell in enumerate(row)]
    return True


def _blocks(rows: list[list[str]]) -> list[range]:
    """The runs of two or more columns between empty ones. A single column goes with the run before it."""
    used = {at for row in rows for at in filled(row)}
    starts = [at for at in sorted(used) if at - 1 not in used and at + 1 in used]
    return [range(*ends) for ends in pairwise([0, *starts[1:], max(map(len, rows))])] if starts else []


def _rows(grid: Grid, block: range) -> dict[int, Row]:
    """The block's rows by their indices, without titles, notes and totals."""
    rows = {index: row[block.start : block.stop] for index, row in enumerate(grid.rows)}
    rows = {index: row for index, row in rows.items() if len(row) - row.count("") > 1}
    totals = [index for index in list(rows)[-3:] if is_summary_label(cell_at(rows[index], 0))]
    return {index: row for index, row in rows.items() if index not in totals}


def _are_apart(left: dict[int, Row], right: dict[int, Row]) -> bool:
    head, *body = list(right.values())[:_LOOK]
    if texts(left[min(left)]) == texts(head):
        return True
    keys = column_cells(body, 0)
    is_keyed = (column_kind(body, 0) == "text" or is_field(head[0])) and len(set(keys)) == len(keys)
    if not is_keyed or len(right) <= max(right) - min(right):
        return False
    if min(right) != min(left):
        return weigh(head, body).is_labels or is_named(head, body)
    names_things = is_listed(head[0], "things", "people")
    longer = max(right) - max(left)
    return (longer > 0 and len(left) > max(left) - min(left)) or longer < (0 if names_things else -1)
