"""Headings inside a table: rows of one cell that name the rows under them. In doubt, such a row is data."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from rowtell.read.grid import Grid, put_cell
from rowtell.read.layout.header import is_comment
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, filled, is_blank
from rowtell.read.notes import add_note, listed
from rowtell.read.options import ReadOptions
from rowtell.read.words import is_listed, share

_PLURAL = re.compile(r"[^\W\d]{2}[^\W\dsui]s\b")
_LOOK = 200

Sections = list[tuple[str, list[int]]]
"""Each section's heading, and the indices of its rows."""


def find_sections(grid: Grid, header: range, body: list[int], options: ReadOptions, notes: list[str]) -> Sections:
    """Empty where the table has no headings."""
    head = max((grid.rows[index] for index in reversed(header)), key=lambda row: len(filled(row)), default=[])
    if options.sections is False or len(filled(head)) < 2:
        return []
    first = next((index for index in body if not is_blank(grid.rows[index])), header.start)
    if not (options.sections or _label(grid, first) or (header.start and _label(grid, header.start - 1))):
        return []
    used = [index for index in body if not is_blank(grid.rows[index])]
    repeats = {before for before, index in pairwise(used) if grid.rows[index] == head}
    if repeats and header.start and all(_label(grid, index) for index in [header.start - 1, *repeats]):
        headings = repeats | {header.start - 1}  # each section has a header of its own, so the first heading is above
        body = [header.start - 1, *body]
    elif options.sections or _label(grid, first):
        last = max((index for index in used if not _label(grid, index)), default=0)
        lone = [index for index in used if index < last and _label(grid, index)]
        headings = set(lone if options.sections else _headings(grid, head, used, lone, notes))
    else:
        return []
    if not headings:
        return []
    sections, column = list(_split(grid, body, headings)), filled(grid.rows[min(headings)])[0]
    if not options.sections:
        names = listed([name for name, _ in sections], 4)
        add_note(notes, f"Read {names} as section headings. To read them as rows, use --no-sections.")
    for index in headings:
        grid.rows[index] = []
    if any(cell_at(grid.rows[index], column) for index in body):
        return sections
    for name, rows in sections:  # the headings have a column of their own
        for index in rows:
            put_cell(grid.rows[index], column, name)
    return [("", rows) for _, rows in sections]


def _label(grid: Grid, index: int) -> str:
    """The text of a row that has only one."""
    positions = filled(row := grid.rows[index])
    return cell_at(row, positions[0]) if len(positions) == 1 and not is_comment(row) else ""


def _headings(grid: Grid, head: Row, used: list[int], lone: list[int], notes: list[str]) -> list[int]:
    """Those of the rows of one cell that something marks out from the rows of data."""
    if len(lone) < 2:
        return []
    column = filled(grid.rows[lone[0]])[0]
    lone = [index for index in lone if cell_at(grid.rows[index], column)]
    items = [index for index in used[:_LOOK] if not _label(grid, index)]

    def text(index: int) -> str:
        return cell_at(grid.rows[index], column)

    marks: list[Callable[[int], object]] = [
        lambda index: any(merge.right > merge.left == column for merge in grid.merges_in(index)),
        lambda index: text(index).isupper() and len(text(index)) > 3,
        lambda index: text(index).endswith((":", "--", "==", "**")),
        lambda index: cell_kind(text(index)) == cell_kind(text(lone[0])),
        lambda index: any(map(str.isdigit, text(index))) == any(map(str.isdigit, text(lone[0]))) and len(items) > 3,
        lambda index: index == lone[0] or is_blank(grid.rows[index - 1]),
    ]
    for mark in marks:
        marked = list(filter(mark, lone))
        if len(marked) > 1 and marked[0] == lone[0] and not any(map(mark, items)):
            return marked

    names, others = [text(index) for index in lone], [text(index) for index in items]
    sizes = [len(rows) for _, rows in _split(grid, used, set(lone))]
    is_full = len(filled(head)) > 2 and all(len(filled(grid.rows[index])) >= len(filled(head)) for index in items)
    if len(sizes) < 2 or sum(sizes) < 1.3 * len(lone):
        return []
    named = share(names, _names_a_group)
    is_named = (named == 1 or (is_full and named > 0.5)) and share(others, _names_a_group) <= 0.5
    is_terse = share(names, lambda name: " " in name) == 0 and share(others, lambda name: " " in name) > 0.8
    is_regular = len(sizes) > 2 and min(sizes) > 1 and not is_listed(cell_at(head, column), "people")
    if len(sizes) == len(lone) and (is_named or (is_full and (is_terse or is_regular))):
        return lone
    add_note(notes, f"Kept {listed(names, 4)} as rows, with one cell each. If they are headings, use --sections.")
    return []


def _names_a_group(text: str) -> bool:
    return is_listed(text, "groups") or is_listed(text.partition(" ")[0], "groups") or bool(_PLURAL.search(text))


def _split(grid: Grid, body: list[int], headings: set[int]) -> Iterator[tuple[str, list[int]]]:
    """Headings that follow one another are levels: "Food" over "Soups" gives "Food / Soups"."""
    path: list[str] = []
    run: list[str] = []
    rows: list[int] = []
    for index in body:
        if index in headings:
            run.append(_label(grid, index).rstrip(":").strip("-=* ") or _label(grid, index))
        elif not is_blank(grid.rows[index]):
            if run and rows:
                yield " / ".join(path), rows
            if run:
                path, run, rows = path[: -len(run)] + run, [], []
            rows.append(index)
    yield " / ".join(path), rows
