"""The choice of one sheet, table or list among a file's several."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from rowtell.errors import TableError
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import filled, is_blank
from rowtell.read.layout.tables import table_from_grid
from rowtell.read.notes import listed, quoted
from rowtell.read.options import ReadOptions
from rowtell.read.words import WORDS
from rowtell.table import Table


class SheetError(TableError):
    """One sheet cannot be read, though the file's others may be."""

    sheets: Sequence[str] = ()


def chosen_table(
    names: Sequence[str], noun: str, best: Iterable[int], read: Callable[[int], Table], options: ReadOptions
) -> Table:
    """The one that `--sheet` names, or else the first of `best`, with a note of the others."""
    try:
        table = read(index := next(iter(best), 0) if options.sheet is None else _named(names, str(options.sheet), noun))
    except TableError as cause:
        (error := SheetError(str(cause))).sheets = tuple(names)
        raise error from cause
    if len(names) > 1 and options.sheet is None:
        others = listed([*names[:index], *names[index + 1 :]])
        table.notes.insert(0, f"Read the {noun} {quoted(names[index])}. To read another, use --sheet: {others}.")
    return replace(table, sheet=names[index], sheets=tuple(names))


def table_of_document(grids: Sequence[Grid], options: ReadOptions, notes: list[str]) -> Table:
    """The largest is best: a page's first table is often its menu."""
    names = [grid.caption or f"Table {number}" for number, grid in enumerate(grids, 1)]
    best = sorted(range(len(grids)), key=lambda at: -sum(len(filled(row)) for row in grids[at].rows))
    table = chosen_table(names, "table", best, lambda at: table_from_grid(grids[at]), options)
    table.notes.extend(notes)
    return table


def table_of_workbook(
    names: Sequence[str], hidden: Collection[int], load: Callable[[int], Grid], options: ReadOptions
) -> Table:
    """The best is the first that is not hidden, empty or a cover page."""
    if not names:
        raise TableError("The file has no sheet of cells. Check that it is a spreadsheet.")
    grid = lru_cache(1)(load)
    order = sorted(range(len(names)), key=lambda at: (at in hidden, names[at].lower().strip() in WORDS["covers"]))
    best = (at for at in order if not all(map(is_blank, grid(at).rows)))
    return chosen_table(names, "sheet", best, lambda at: table_from_grid(grid(at)), options)


def _named(names: Sequence[str], wanted: str, noun: str) -> int:
    """By its exact name, by its name in any case, or by its number from 1."""
    loose, numbers = [name.strip().lower() for name in names], [str(at + 1) for at in range(len(names))]
    for keys, key in ((names, wanted), (loose, wanted.strip().lower()), (numbers, wanted)):
        if key in keys:
            return keys.index(key)
    raise TableError(f"There is no {noun} {quoted(wanted)} among {listed(names)}. Give one of them to --sheet.")
