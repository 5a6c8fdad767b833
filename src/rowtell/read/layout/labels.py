"""Whether a row reads as column labels or as data, judged against the rows under it."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from rowtell.cells import bare_number
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import TYPED, Row, cell_at, cell_kind, column_cells, column_kind, filled, is_year
from rowtell.read.words import WORDS, is_field, share

_BELOW = 30
_COLUMNS_WEIGHED = 100
_BRACKETED = re.compile(r"\(.{1,24}\)|\[.{1,24}\]")


class Evidence(NamedTuple):
    labels: tuple[str, ...]
    """Cells that cannot be values of their columns, as a word over numbers."""
    values: int
    """Cells that are just like their columns' values, as a number over numbers."""
    is_data: bool
    is_labels: bool


def rows_below(grid: Grid, index: int) -> list[list[str]]:
    """Some rows to judge row `index` against."""
    rows = list(islice(filter(filled, grid.rows[index + 1 : index + 10 * _BELOW]), _BELOW))
    return [row for row in rows if len(filled(row)) > 1] or rows


def weigh_at(grid: Grid, index: int) -> Evidence:
    return weigh(grid.rows[index], rows_below(grid, index))


def weigh(row: Row, below: Sequence[Row]) -> Evidence:
    below = [other for other in below if other != row]
    cells = {at: cell_at(row, at) for at in filled(row)[:_COLUMNS_WEIGHED] if cell_kind(cell_at(row, at))}
    years = _year_labels(cells, below)
    labels, values, recurring = [], 0, []
    for at, cell in cells.items():
        kind, column = cell_kind(cell), column_kind(below, at)
        if at in years or (column in TYPED and kind != column and kind != "number"):
            if cell.lower() not in WORDS["placeholders"]:
                labels.append(cell)
        elif kind in TYPED and (kind == column or not below):
            values += 1
        elif column == "text":
            others = column_cells(below, at)
            values += sum(map(str.isdigit, cell)) > 2 and _has_shape_of(cell, others)
            recurring += [cell] * (cell in others and len(set(others)) > 1)
    # "In stock" may both head a column and stand in it, so the row's other cells decide.
    are_common = share([cell for cell in cells.values() if cell not in recurring], is_field) > 0.5
    if 3 * len(recurring) >= len(cells) and not are_common:
        values += len(recurring)
    return Evidence(tuple(labels), values, is_data=values > len(labels), is_labels=bool(labels) and not values)


def is_named(row: Row, others: Sequence[Row]) -> bool:
    """Whether most of the row's cells are common headers, as those of the other rows are not."""
    own, *rest = (share([cell_at(one, at) for at in filled(row)], is_field) for one in [row, *others[:5]])
    return own > 0.5 and own > 2 * sum(rest) / max(len(rest), 1)


def is_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row gives units. A dash stands for none, so a rule of dashes under the header counts too."""
    cells = {at: cell_at(row, at) for at in filled(row) if cell_at(row, at).strip("-")}
    if not cells:
        return True
    if not all(_is_unit(cell) and (cell[0] in "([" or column_kind(below, at) != "text") for at, cell in cells.items()):
        return False
    numeric = [at for at in cells if column_kind(below, at) == "number"]
    # Capitals alone may be sizes or grades, unless the row lacks the name that the others have.
    is_clear = any(len(cells[at]) > 1 or not cells[at].isupper() for at in numeric)
    return bool(numeric) and (is_clear or filled(below[0])[0] not in cells)


def _is_unit(cell: str) -> bool:
    if cell_kind(cell) in ("", "number") or cell.strip("()[]").lower() in WORDS["placeholders"]:
        return False
    return bool(_BRACKETED.fullmatch(cell)) or WORDS["units"].issuperset(cell.lower().removeprefix("in ").split("/"))


def is_series(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row's numbers rise evenly, as those of the header "Team, 1, 2, 3" do, and those below do not."""
    numbers = [at for at in filled(row) if cell_kind(cell_at(row, at)) == "number"]
    if len(numbers) < 3 or (numbers == filled(row) and cell_at(row, 0) != "0"):
        return False
    return _rises(row, numbers) and not any(_rises(other, numbers) for other in below[:2])


def _rises(row: Row, positions: list[int]) -> bool:
    steps = {right - left for left, right in pairwise(bare_number(cell_at(row, at)) or 0 for at in positions)}
    return len(steps) == 1 and min(steps) > 0


def _year_labels(cells: dict[int, str], below: Sequence[Row]) -> list[int]:
    """The positions of years that name their columns."""
    years = [at for at, cell in cells.items() if cell_kind(cell) == "number"]
    if not all(is_year(cells[at]) for at in years):
        return []
    near_years = [1500 < (bare_number(cell) or 0) < 2500 for at in years for cell in column_cells(below, at)]
    follow = {int(cells[right]) - int(cells[left]) for left, right in pairwise(years)} in ({1}, {-1})
    if follow and (len(years) > 2 or not all(near_years)):
        return years
    return years if sum(near_years) <= (0.3 * len(near_years) if len(years) > 1 else 0) else []


def _has_shape_of(cell: str, others: list[str]) -> bool:
    """Whether the cell is a code like the others, as AB-102 is beside CD-977."""
    shape, *shapes = (re.sub(r"\d", "9", re.sub(r"[^\W\d]", "a", one[:60])) for one in (cell, *others))
    return len(others) > 1 and shapes.count(shape) / len(others) >= 0.8
