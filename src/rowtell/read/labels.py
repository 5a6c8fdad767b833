"""Whether a row reads as column labels or as data, judged against the rows under it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rowtell.read.kinds import Row, amount, cell_at, cell_kind, column_cells, column_kind, filled, is_typed, is_year
from rowtell.read.words import words

_COLUMNS_WEIGHED = 100
_BRACKETED = re.compile(r"\(.{1,24}\)|\[.{1,24}\]")


@dataclass(frozen=True)
class Evidence:
    labels: tuple[str, ...]
    """Cells that cannot be values of their columns, as a word over numbers."""
    values: int
    """Cells that are just like their columns' values, as a number over numbers."""

    @property
    def is_data(self) -> bool:
        return self.values > len(self.labels)

    @property
    def is_labels(self) -> bool:
        return bool(self.labels) and not self.values


def weigh(row: Row, below: Sequence[Row]) -> Evidence:
    below = [other for other in below if list(other) != list(row)]
    cells = {at: cell_at(row, at) for at in filled(row)[:_COLUMNS_WEIGHED] if cell_kind(cell_at(row, at))}
    series = _number_labels(cells, below)
    labels, values, recurring = [], 0, 0
    for at, cell in cells.items():
        kind, column = cell_kind(cell), column_kind(below, at)
        if at in series or (is_typed(column) and kind != column and kind != "number"):
            if cell.lower() not in words("placeholders"):
                labels.append(cell)
        elif is_typed(kind) and (kind == column or not below):
            values += 1
        elif column == "text":
            others = column_cells(below, at)
            values += _has_shape_of(cell, others)
            recurring += cell in others and len(set(others)) > 1
    return Evidence(tuple(labels), values + (recurring if 3 * recurring >= len(cells) else 0))


def is_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row gives units. A dash stands for none, so a rule of dashes under the header counts too."""
    cells = {at: cell_at(row, at) for at in filled(row) if cell_at(row, at).strip("-")}
    if not cells:
        return True
    return (
        any(column_kind(below, at) == "number" for at in cells)
        and not any(cell_kind(cell) == "number" for cell in cells.values())
        and all(_is_unit(cell) for cell in cells.values())
    )


def _is_unit(cell: str) -> bool:
    if cell_kind(cell) == "" or cell.strip("()[]").lower() in words("placeholders"):
        return False
    return bool(_BRACKETED.fullmatch(cell)) or words("units").issuperset(cell.lower().removeprefix("in ").split("/"))


def _number_labels(cells: dict[int, str], below: Sequence[Row]) -> set[int]:
    """The positions of numbers that name their columns: years, or an even series such as 0, 1, 2."""
    numbers = {at: value for at, cell in cells.items() if (value := amount(cell)) is not None}
    years = {at for at in numbers if is_year(cells[at])}
    near_years = [1500 < (amount(cell) or 0) < 2500 for at in years for cell in column_cells(below, at)]
    steps = {round(right - left, 9) for left, right in pairwise(numbers.values())}
    if years and years == set(numbers):
        if len(years) > 1 and steps in ({1}, {-1}) and not (near_years and all(near_years) and len(years) == 2):
            return years
        if sum(near_years) <= (0.3 * len(near_years) if len(years) > 1 else 0):
            return years
    if len(steps) == 1 and min(steps) > 0 and _is_even_series(numbers, cells, below):
        return set(numbers)
    return set()


def _is_even_series(numbers: dict[int, float], cells: dict[int, str], below: Sequence[Row]) -> bool:
    if list(cells.values()) == [str(index) for index in range(len(cells))] and len(cells) > 2:
        return True
    if len(numbers) < 3 or len(numbers) == len(cells):
        return False
    for row in below[:2]:
        values = [amount(cell_at(row, at)) or 0 for at in numbers]
        if len({round(right - left, 9) for left, right in pairwise(values)}) == 1 and values[0] < values[1]:
            return False
    return True


def _has_shape_of(cell: str, others: list[str]) -> bool:
    """Whether the cell is a code like the others, as AB-102 is beside CD-977."""
    if sum(map(str.isdigit, cell)) < 3 or len(others) < 2:
        return False
    return Counter(map(_shape, others))[_shape(cell)] >= 0.8 * len(others)


def _shape(cell: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[^\W\d]", "a", cell[:60]))
