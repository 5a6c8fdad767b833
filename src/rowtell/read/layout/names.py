"""Column names: one for each column, from however many header rows, and no two alike."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rowtell.errors import TableError
from rowtell.read.cleaning import tidy
from rowtell.read.grid import Grid
from rowtell.read.layout.header import rows_below
from rowtell.read.layout.kinds import cell_at
from rowtell.read.layout.labels import is_units
from rowtell.read.limits import MAX_CELL, cell_too_long, check_width
from rowtell.read.notes import counted
from rowtell.read.options import ReadOptions

_UNNAMED = re.compile(r"Unnamed: \d+(?:_level_\d+)?")


def unique_names(names: Iterable[str]) -> tuple[str, ...]:
    """Tidy names, where an empty one becomes "Column 4" and a repeated one "Score 2"."""
    wanted = [tidy(name) or f"Column {number}" for number, name in enumerate(names, 1)]
    check_width(len(wanted))
    if any(len(name) > MAX_CELL for name in wanted):
        raise cell_too_long("The header")
    taken, copies, unique = set(wanted), dict.fromkeys(wanted, 0), []
    for name in wanted:
        copies[name] += 1
        while copies[name] > 1 and f"{name} {copies[name]}" in taken:
            copies[name] += 1
        unique.append(name if copies[name] == 1 else f"{name} {copies[name]}")
        taken.add(unique[-1])
    return tuple(unique)


def chosen_names(own: Sequence[str], options: ReadOptions) -> tuple[str, ...]:
    """The names for a source that has its own, unless the user gave others."""
    if not own:
        raise TableError("The table has no columns. Give it at least one.")
    if options.names is not None:
        check_names(options.names, len(own))
    return unique_names(options.names or own)


def check_names(names: tuple[str, ...], width: int) -> None:
    if len(names) != width:
        raise TableError(
            f"Got {counted(len(names), 'name')} for {counted(width, 'column')}. Give --names one for each."
        )


def header_names(grid: Grid, header: range, positions: list[int]) -> list[str]:
    """Each column's labels from the top down, joined: "Rate" over "Summer" gives "Rate Summer"."""
    parts: list[list[str]] = [[] for _ in positions]
    starts: set[int] = set()
    for index in header:
        labels = _labels(grid, header, index, positions, starts)
        units = index > header.start and is_units(grid.rows[index], rows_below(grid, index))
        for column, label in zip(parts, labels, strict=True):
            if label and label not in column and not (units and not label.strip("-")):
                column.append(f"({label})" if units and column and label[0] not in "([" else label)
    return [" ".join(column) for column in parts]


def _labels(grid: Grid, header: range, index: int, positions: list[int], starts: set[int]) -> list[str]:
    """One header row's labels, each spread over the columns that it stands above. `starts` gathers where they begin."""
    row = grid.rows[index]
    own = {
        at: "" if _UNNAMED.fullmatch(label := tidy(cell_at(row, at))) and len(header) > 1 else label for at in positions
    }
    if positions and index == header.start:
        own[positions[0]] = re.sub(r"^# (?!of\b)(?=\w+$)", "", own[positions[0]])
    starts.update(at for at in positions if own[at])
    if merges := grid.merges_in(index):
        for merge in merges:
            own.update({at: tidy(cell_at(row, merge.left)) for at in positions if merge.left <= at <= merge.right})
    elif index < header[-1] and not is_units(grid.rows[index + 1], rows_below(grid, index + 1)):
        for left, at in pairwise(positions):
            if at == left + 1 and at not in starts and all(_is_split(grid, header, index, one) for one in (left, at)):
                own[at] = own[left]
    return list(own.values())


def _is_split(grid: Grid, header: range, index: int, position: int) -> bool:
    return any(cell_at(grid.rows[lower], position) for lower in range(index + 1, header.stop))
