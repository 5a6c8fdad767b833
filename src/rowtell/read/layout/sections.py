"""Headings inside a table: rows of one cell that name the rows under them. In doubt, such a row is data."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise

from rowtell.read.grid import Grid, put_cell
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, filled, is_blank, is_comment, texts
from rowtell.read.notes import listed
from rowtell.read.words import is_field, is_listed, share

_PLURAL = re.compile(r"[^\W\d]{2}[^\W\dsui]s\b")
_LOOK = 200


def find_sections(grid: Grid, header: range, body: list[int]) -> dict[int, str]:
    """The heading of each row of data, by its index. Empty where the table has no headings."""
    asked, top = grid.options.sections, header.start - 1
    head = max(grid.at(reversed(header)), key=lambda row: len(filled(row)), default=[])
    used = grid.used(body)[0]
    if asked is False or len(filled(head)) < 2 or not used:
        return {}
    headings = {top, *(before for before, index in pairwise(used) if grid.rows[index] == head)}
    if header.start and len(headings) > 1 and all(_label(grid, index) for index in headings):
        used = [top, *used]  # each section has a header of its own, so the first heading is above
    else:
        lone = [index for index in used if _label(grid, index)] if asked or _label(grid, used[0]) else []
        last = max(set(used).difference(lone), default=0) if lone else 0
        lone = [index for index in lone if index < last]
        headings = set(lone if asked else _headings(grid, head, used, lone))
    if not headings:
        return {}
    sections, column = _split(grid, used, headings), filled(grid.rows[min(headings)])[0]
    if not asked:
        names = listed(list(dict.fromkeys(sections.values())), 4)
        grid.note(f"Read {names} as section headings. To read them as rows, use --no-sections.")
    for index in headings:
        grid.rows[index] = []
    if any(cell_at(row, column) for row in grid.at(used)):
        return sections
    for index, name in sections.items():  # the headings have a column of their own
        put_cell(grid.rows[index], column, name)
    return dict.fromkeys(sections, "")


def _label(grid: Grid, index: int) -> str:
    """The text of a row that has only one."""
    return cells[0] if len(cells := texts(grid.rows[index])) == 1 and not is_comment(grid.rows[index]) else ""


def _headings(grid: Grid, head: Row, used: list[int], lone: list[int]) -> list[int]:
    """Those of the rows of one cell that something marks out from the rows of data."""
    if len(lone) < 2:
        return []
    column = filled(grid.rows[lone[0]])[0]
    lone = [index for index in lone if cell_at(grid.rows[index], column)]
    items = [index for index in used[:_LOOK] if not _label(grid, index)]

    def text(index: int) -> str:
        return cell_at(grid.rows[index], column)

    marks: list[Callable[[int], object]] = [
        lambda index: any(merge.right > merge.left == column for merge in grid.merges.get(index, ())),
        lambda index: text(index).isupper() and len(text(index)) > 3,
        lambda index: text(index).endswith((":", "--", "==", "**")),
        lambda index: is_field(last := text(index).rpartition(" ")[2]) and text(lone[0]).endswith(f" {last}"),
        lambda index: cell_kind(text(index)) == cell_kind(text(lone[0])),
        lambda index: any(map(str.isdigit, text(index))) == any(map(str.isdigit, text(lone[0]))) and len(items) > 3,
        lambda index: index == lone[0] or is_blank(grid.rows[index - 1]),
    ]
    for mark in marks:
        marked = list(filter(mark, lone))
        if len(marked) > 1 and marked[0] == lone[0] and not any(map(mark, items)):
            return marked

    names, others = [text(index) for index in lone], [text(index) for index in items]
    sizes = [len(list(run)) for is_lone, run in groupby(used, set(lone).__contains__) if not is_lone]
    is_full = len(filled(head)) > 2 and all(len(filled(grid.rows[index])) >= len(filled(head)) for index in items)
    if len(sizes) < 2 or sum(sizes) < 1.3 * len(lone):
        return []
    named = share(names, _names_a_group)
    is_named = (named == 1 or (is_full and named > 0.5)) and share(others, _names_a_group) <= 0.5
    is_terse = share(names, lambda name: " " in name) == 0 and share(others, lambda name: " " in name) > 0.8
    is_regular = len(sizes) > 2 and min(sizes) > 1 and not is_listed(cell_at(head, column), "people")
    if len(sizes) == len(lone) and (is_named or (is_full and (is_terse or is_regular))):
        return lone
    grid.note(f"Kept {listed(names, 4)} as rows, with one cell each. If they are headings, use --sections.")
    return []


def _names_a_group(text: str) -> bool:
    return is_listed(text, "groups") or is_listed(text.partition(" ")[0], "groups") or bool(_PLURAL.search(text))


def _split(grid: Grid, used: list[int], headings: set[int]) -> dict[int, str]:
    """Headings that follow one another are levels: "Food" over "Soups" gives "Food / Soups"."""
    path, sections = list[str](), dict[int, str]()
    for are_headings, run in groupby(used, headings.__contains__):
        if are_headings:
            names = [_label(grid, index).rstrip(":").strip("-=* ") or _label(grid, index) for index in run]
            path = path[: -len(names)] + names
        else:
            sections |= dict.fromkeys(run, " / ".join(path))
    return sections
