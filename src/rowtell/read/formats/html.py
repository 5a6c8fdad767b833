"""The tables of a web page, or of a spreadsheet that was saved as one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from rowtell.errors import TableError
from rowtell.markup.html_text import Element, Styles, parse
from rowtell.markup.rich_text import plain_text
from rowtell.read.cleaning import tidy
from rowtell.read.formats.text import Text
from rowtell.read.grid import CellBudget, Grid, Sheet
from rowtell.read.layout.kinds import filled
from rowtell.read.layout.sheets import table_of_document
from rowtell.read.limits import check_width
from rowtell.read.options import ReadOptions
from rowtell.references import Range
from rowtell.table import Table

# Pages that say Latin-1 mean cp1252, as the guess does.
_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?(?!iso-8859-1\b|latin1)([\w-]++)", re.IGNORECASE)
_ROW = re.compile(r"<tr(?=[\s>]|$)", re.IGNORECASE)


class _Row(NamedTuple):
    section: tuple[str, int]
    """Its section's tag and number."""
    line: int
    mark: str
    cells: list[tuple[Element, str]]
    """Each with its mark."""


def read(source: Text, options: ReadOptions) -> Table:
    if source.notes and (declared := _CHARSET.search(source.content.start[:4096])):  # the page's own word beats a guess
        with suppress(LookupError, ValueError):
            source.content.start.decode(name := declared[1].decode())
            source = Text(source.content, name, [])
    text = source.whole()
    # lxml counts no more than 65,535 lines, so each row carries its own.
    root = parse("\n".join(_ROW.sub(f"<tr line={at} ", line) for at, line in enumerate(text.split("\n"), 1)))
    for head in root.iter("thead"):
        etree.strip_elements(head, "input", "select", with_tail=False)  # they filter the table, and name nothing
    styles = Styles("".join(style.text or "" for style in root.iter("style") if style.get("media") != "print"))
    grids, title, budget = [], None, CellBudget()
    for element in root.iter("table", "h1", "h2", "h3", "h4", "h5", "h6"):
        if element.tag != "table":
            title = element if next(element.iterancestors("table"), None) is None else title
            continue
        budget.spend(100, 1)
        grid = _grid(element, styles, Sheet(options, budget))
        title = next(element.iterfind("caption"), title)
        grid.caption, title = None if title is None else tidy(plain_text(styles.runs(title))) or None, None
        grids += [grid] * any(grid.rows)
    if not grids:
        raise TableError("The file has no <table> with cells in it. Save the table as CSV, or check --input-format.")
    return table_of_document(grids, options, source.notes)


def add_cells(sheet: Sheet, row: int, cells: Mapping[int, tuple[Element, str]], styles: Styles) -> None:
    """`cells` has each column's element and mark."""
    sheet.add(row, {column: styles.runs(cell, mark) for column, (cell, mark) in cells.items()})
    for column, (cell, _) in cells.items():
        for link in cell.iter("a") if len(cell) else ():
            if not (address := link.get("href", "#")).startswith(("#", "javascript:")):
                sheet.links[column].setdefault(row, address)


def _grid(table: Element, styles: Styles, sheet: Sheet) -> Grid:
    rows = sorted(_rows(table, styles), key=lambda row: row.section[0] == "tfoot")  # HTML 4 puts <tfoot> first
    ways = [rows]
    if any(mark == "hidden" for row in rows for _, mark in row.cells):
        # A hidden cell may belong to a column, or be an extra that takes no place. The more even layout tells which.
        ways.append([row._replace(cells=[one for one in row.cells if one[1] != "hidden"]) for row in rows])
    rows, (places, _) = min(((way, _placed(way, sheet.budget)) for way in ways), key=lambda way: len(way[1][1]))
    placed = [list(zip(row.cells, areas, strict=True)) for row, areas in zip(rows, places, strict=True)]
    narrow = {(area.left, mark == "hidden") for row in placed for (_, mark), area in row if area.left == area.right}
    sheet.hidden_columns = hidden = {column for column, _ in narrow if (column, False) not in narrow}
    sheet.hidden_rows = {index for index, row in enumerate(rows) if row.mark == "hidden"}
    sheet.merges = [area for areas in places for area in areas if area[:2] != area[2:]]
    for at, row in enumerate(placed):
        cells = {area.left: (cell, mark * (area.left not in hidden)) for (cell, mark), area in row}
        add_cells(sheet, at, cells, styles)
    grid = sheet.grid(list(accumulate((row.line for row in rows), max)))
    grid.header = _header(grid, rows, places)
    grid.has_row_names = all([cell.tag for cell, _ in row.cells[:2]] == ["th", "td"] for row in rows)
    return grid


def _rows(table: Element, styles: Styles) -> Iterator[_Row]:
    """By the order of the tags, since a tag that is left open makes lxml put one cell inside another."""
    section, outer, row = ("", 0), "", None
    walk = etree.iterwalk(table, events=("start", "end"), tag=("table", "thead", "tbody", "tfoot", "tr", "td", "th"))
    for event, one in walk:
        if one.tag in ("thead", "tbody", "tfoot"):
            section = one.tag if event == "start" else "", section[1] + 1
            outer, row = styles.mark(one) if event == "start" else "", None
        elif event == "end":
            row = None if one.tag == "tr" else row
        elif one.tag == "table":
            if one is not table:
                walk.skip_subtree()
        else:
            if row is None or one.tag == "tr":
                line = int(one.get("line", 0)) if one.tag == "tr" else one.sourceline or 1
                yield (row := _Row(section, line, styles.mark(one, outer) if one.tag == "tr" else outer, []))
            if one.tag != "tr":
                row.cells.append((one, styles.mark(one, "struck" * (row.mark == "struck"))))


def _placed(rows: Sequence[_Row], budget: CellBudget) -> tuple[list[list[Range]], set[int]]:
    """The area of each cell, and the widths that the rows come to. No cell reaches past its section."""
    ends = {row.section: index for index, row in enumerate(rows)}
    covered: dict[int, int] = {}
    places, widths = [], set()
    for index, row in enumerate(rows):
        covered = {at: bottom for at, bottom in covered.items() if bottom >= index}
        column, areas = 0, []
        for cell, _ in row.cells:
            while column in covered:
                column += 1
            bottom = min(index + (_span(cell, "rowspan") or len(rows)) - 1, ends[row.section])
            areas.append(Range(index, column, bottom, column + min(_span(cell, "colspan") or 1, 1000) - 1))
            column = areas[-1].right + 1
            check_width(column)
            if bottom > index:
                covered |= dict.fromkeys(range(areas[-1].left, column), bottom)
        budget.spend(bool(covered), len(covered))
        places.append(areas)
        widths.add(max(column, max(covered, default=0) + 1))
    return places, widths


def _header(grid: Grid, rows: Sequence[_Row], places: Sequence[Sequence[Range]]) -> range | None:
    """The rows of <thead>, or else the first rows of <th>: not titles, nor row headers, which reach into the data."""
    marked = [row.section[0] == "thead" for row in rows]
    labels = ([cell.tag == "th" and "row" not in cell.get("scope", "") for cell, _ in row.cells] for row in rows)
    is_head = marked if any(marked) else list(map(all, labels))
    stop, is_wide = [*is_head, False].index(False), any(len(filled(row)) > 1 for row in grid.rows)
    named = [index for index in range(stop) if grid.rows[index] and any(area.bottom < stop for area in places[index])]
    named = [index for index in named if rows[index].mark != "hidden"]
    full = [index for index in named if not (is_wide and len(places[index]) == 1 and not places[index][0].left)]
    return range(full[0], full[-1] + 1) if full else None


def _span(cell: Element, name: str) -> int:
    match = re.match(r"\s*(\d{1,6})", cell.get(name, ""), re.ASCII)
    return int(match[1]) if match else 1
