"""Column names: one for each column, from however many header rows, and no two alike."""

import re
from collections.abc import Iterable, Sequence

from rowtell.errors import TableError
from rowtell.read.cleaning import tidy
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import cell_at, filled
from rowtell.read.layout.labels import is_units, rows_below
from rowtell.read.limits import MAX_CELL, cell_too_long, check_width
from rowtell.read.notes import counted, listed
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
    """The source's own names, unless the user gave others."""
    if not own:
        raise TableError("The table has no columns. Give it at least one.")
    if options.names is not None and (count := len(options.names)) != len(own):
        raise TableError(f"Got {counted(count, 'name')} for {counted(len(own), 'column')}. Give --names one for each.")
    return unique_names(options.names or own)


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
    names = list(map(" ".join, parts))
    if len(header) > 1:
        grid.note(f"Read {grid.place(header)} as one header: {listed(names, 4)}. To change that, use --header-rows.")
    return names


def _labels(grid: Grid, header: range, index: int, positions: list[int], starts: set[int]) -> list[str]:
    """One header row's labels, each spread over the columns that it stands above. `starts` gathers where they begin."""
    row, lower = grid.rows[index], grid.rows[index + 1 : header.stop]
    own = {at: tidy(cell_at(row, at)) for at in positions}
    own |= {at: "" for at in positions if len(header) > 1 and _UNNAMED.fullmatch(own[at])}
    if positions and index == header.start:
        own[positions[0]] = re.sub(r"^# (?!of\b)(?=\w+$)", "", own[positions[0]])
    starts.update(at for at in positions if own[at])
    for _, left, _, right in grid.merges.get(index, ()):
        own |= {at: tidy(cell_at(row, left)) for at in positions if left <= at <= right}
    if lower and index not in grid.merges and not is_units(lower[0], rows_below(grid, index + 1)):
        split = {at for row in lower for at in filled(row)}
        for at in sorted(split - starts):
            if at in own and at - 1 in split:
                own[at] = own[at - 1]
    return list(own.values())
