"""The tables of a web page, or of a spreadsheet that was saved as one."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from rowtell.errors import TableError
from rowtell.read.cleaning import tidy
from rowtell.read.formats.content import Content
from rowtell.read.formats.encoding import Encoding
from rowtell.read.grid import CellBudget, Grid, Merge, put_cell
from rowtell.read.layout.kinds import filled
from rowtell.read.layout.sheets import table_of_document
from rowtell.read.limits import check_width
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_BREAKS = ("br", "p", "div", "li", "hr", "dd", "dt")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_VOID = ("br", "hr", "img", "input", "meta", "link", "col", "wbr", "source")
_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
_HIDING = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read(content: Content, encoding: Encoding, options: ReadOptions, notes: list[str]) -> Table:
    if notes and (declared := _declared_encoding(content.start)):  # the page's own word beats a guess
        encoding, notes = declared, []
    text = encoding.text(content.whole(), notes)
    if "urn:schemas-microsoft-com:office:spreadsheet" in text[:2000] and "<Workbook" in text[:2000]:
        raise TableError("The file is an Excel 2003 XML workbook, which Rowtell cannot read. Save it as xlsx.")
    page = _Page()
    try:
        page.feed(text)
        page.close()
    except (AssertionError, ValueError) as error:
        raise TableError("The file is not sound HTML. Save the table as CSV.") from error
    grids = [table.finished() for table in page.tables if any(map(filled, table.grid.rows))]
    if not grids:
        raise TableError("The file has no <table> with cells in it. Save the table as CSV, or check --input-format.")
    return table_of_document(grids, options, notes)


def _declared_encoding(start: bytes) -> Encoding | None:
    match = _CHARSET.search(start[:4096])
    name = match[1].decode().lower() if match else ""
    name = "cp1252" if name in ("iso-8859-1", "latin1") else name  # as browsers read it
    try:
        start.decode(name)
    except (LookupError, ValueError):
        return None
    return Encoding(name)


@dataclass
class _OpenTable:
    grid: Grid
    lines: list[int] = field(default_factory=list)
    is_head: list[bool] = field(default_factory=list)
    """For each row, whether it is in <thead> or has only <th> cells."""
    covered: dict[int, int] = field(default_factory=dict)
    """For each column, the last row that a cell from above covers."""
    section: str = ""
    column: int = 0
    in_row: bool = False
    cell: list[str] | None = None
    cell_column: int = 0
    feet: list[int] = field(default_factory=list)

    def close_cell(self) -> None:
        if self.cell is not None:
            put_cell(self.grid.rows[-1], self.cell_column, "".join(self.cell).strip())
        self.cell = None

    def finished(self) -> Grid:
        grid = self.grid
        self.close_cell()
        grid.lines = self.lines
        heads = next((index for index, is_head in enumerate(self.is_head) if not is_head), 0)
        widest = max(len(filled(row)) for row in grid.rows)
        named = [index for index in range(heads) if filled(grid.rows[index])]
        while len(named) > 1 and widest > 1 and _spans_all(grid, named[0]):
            named.pop(0)
        if named and not (widest > 1 and _spans_all(grid, named[0])):
            grid.header = range(named[0], named[-1] + 1)
        if self.feet and not grid.merges and self.feet[-1] + 1 < len(grid.rows):  # HTML 4 puts <tfoot> first
            order = sorted(range(len(grid.rows)), key=self.feet.__contains__)
            grid.rows, grid.lines = [grid.rows[at] for at in order], [self.lines[at] for at in order]
            grid.hidden_rows = {new for new, old in enumerate(order) if old in grid.hidden_rows}
        return grid


def _spans_all(grid: Grid, index: int) -> bool:
    return filled(grid.rows[index]) == [0] and (len(grid.rows[index]) == 1 or bool(grid.merges_in(index)))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_OpenTable] = []
        self._open: list[_OpenTable] = []
        self._budget = CellBudget()
        self._unseen: list[str] = []
        """The open tags of an element that a browser would not show."""
        self._title: list[str] = []
        self._in_title = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        hidden = "hidden" in attributes or bool(_HIDING.search(attributes.get("style", "")))
        if tag in ("tr", "td", "th", "table") and "template" not in self._unseen[:1]:
            self._unseen.clear()
        is_footnote = tag == "sup" and "reference" in attributes.get("class", "")
        in_cell = bool(self._open) and self._open[-1].cell is not None and tag not in ("tr", "td", "th", "table")
        if self._unseen or tag in ("script", "style", "template") or (in_cell and (hidden or is_footnote)):
            if tag not in _VOID and (not self._unseen or tag == self._unseen[0]):
                self._unseen.append(tag)
        elif tag == "table":
            self._budget.spend(100, 1)
            self._open.append(_OpenTable(Grid([], [], is_sheet=True, caption=tidy("".join(self._title)) or None)))
            self.tables.append(self._open[-1])
            self._title, self._in_title = [], False
        elif tag == "caption" or (tag in _HEADINGS and not self._open):
            self._title, self._in_title = [], True
        elif self._open:
            self._start_in_table(self._open[-1], tag, attributes, hidden)

    def handle_endtag(self, tag: str) -> None:
        if self._unseen and tag == self._unseen[0]:
            self._unseen.pop()
        elif tag == "caption" and self._open:
            self._open[-1].grid.caption = tidy("".join(self._title)) or None
            self._title, self._in_title = [], False
        elif tag in _HEADINGS:
            self._in_title = False
        elif self._open and tag in ("td", "th", "tr", "thead", "tfoot", "table"):
            table = self._open.pop() if tag == "table" else self._open[-1]
            table.close_cell()
            table.in_row = table.in_row and tag in ("td", "th")
            table.section = "" if tag == table.section else table.section
        elif tag in _BREAKS:
            self.handle_data(" ")

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        if self._in_title:
            self._title.append(data)
        elif self._open and (cell := self._open[-1].cell) is not None:
            cell.append(data)

    def _start_in_table(self, table: _OpenTable, tag: str, attributes: dict[str, str], hidden: bool) -> None:
        if tag in ("thead", "tbody", "tfoot"):
            table.section = tag
        elif tag == "tr":
            self._start_row(table, hidden)
        elif tag in ("td", "th"):
            if not table.in_row:
                self._start_row(table, hidden=False)
            self._start_cell(table, tag, attributes)
        elif tag in _BREAKS:
            self.handle_data(" ")

    def _start_row(self, table: _OpenTable, hidden: bool) -> None:
        table.close_cell()
        self._budget.spend(1, max(len(table.covered), table.column))
        self._in_title = False
        if hidden:
            table.grid.hidden_rows.add(len(table.lines))
        if table.section == "tfoot":
            table.feet.append(len(table.lines))
        table.grid.rows.append([])
        table.lines.append(self.getpos()[0])
        table.is_head.append(True)
        table.column, table.in_row = 0, True

    def _start_cell(self, table: _OpenTable, tag: str, attributes: dict[str, str]) -> None:
        table.close_cell()
        row = len(table.lines) - 1
        while table.covered.get(table.column, -1) >= row:
            table.column += 1
        down, across = _span(attributes, "rowspan"), min(_span(attributes, "colspan"), 1000)
        check_width(table.column + across)
        if down > 1 or across > 1:
            table.grid.merges.append(Merge(row, table.column, row + down - 1, table.column + across - 1))
        if down > 1:
            table.covered.update(dict.fromkeys(range(table.column, table.column + across), row + down - 1))
        table.is_head[-1] &= tag == "th" or table.section == "thead"
        table.cell, table.cell_column = [], table.column
        table.column += across


def _span(attributes: dict[str, str], name: str) -> int:
    match = re.match(r"\s*(\d{1,6})", attributes.get(name, ""), re.ASCII)
    return max(1, int(match[1])) if match else 1
