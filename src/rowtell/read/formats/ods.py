"""An OpenDocument spreadsheet. It stores each cell's text as shown, so no format needs working out."""

from rowtell.errors import TableError
from rowtell.read.formats.archive import Attributes, Text, opened, unprefixed, walk
from rowtell.read.formats.content import Content
from rowtell.read.grid import CellBudget, Grid, Merge, put_cell
from rowtell.read.layout.sheets import choose_sheet, table_from_grid, with_sheet
from rowtell.read.limits import MAX_COLUMNS, check_width
from rowtell.read.notes import counted
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_VALUES = ("string-value", "date-value", "time-value", "boolean-value", "value")
_ASIDES = ("annotation", "frame", "shapes", "custom-shape", "dde-links")


def read(content: Content, options: ReadOptions) -> Table:
    book = _Spreadsheet()
    with opened(content) as archive:
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b"encryption-data" in archive.open(manifest).read(1 << 16):
            raise TableError("The workbook is protected by a password. Save a copy without one.")
        walk(archive, "content.xml", book.start, book.end, book.text.add)
    index, grid = choose_sheet(book.names, book.hidden, book.grids.__getitem__, options)
    grid.lines = range(1, len(grid.rows) + 1)
    notes = []
    if lacking := book.uncomputed[index]:
        notes.append(
            f"No result is stored for {counted(lacking, 'formula')}, so those cells are blank. "
            "Open the workbook in a spreadsheet program and save it."
        )
    return with_sheet(table_from_grid(grid, options, notes)[0], book.names, index, "sheet", options)


class _Spreadsheet:
    """Rows and cells may each be repeated, blank ones often a million times, so only filled ones are laid out."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.grids: list[Grid] = []
        self.hidden: set[int] = set()
        self.uncomputed: list[int] = []
        self.text = Text()
        self._budget = CellBudget()
        self._hidden_styles: set[str] = set()
        self._style = ""
        self._asides = self._line = self._column = self._declared_columns = 0
        self._row: list[str] = []
        self._row_attributes: Attributes = {}
        self._cell: Attributes = {}

    def start(self, name: str, prefixed: Attributes) -> None:
        self._asides += name in _ASIDES
        if self._asides:
            self.text.wanted = False
            return
        attributes = unprefixed(prefixed)
        if name in ("table-cell", "covered-table-cell"):
            self._cell, self.text.value = attributes, ""
        elif name in ("p", "h"):
            self.text.wanted = bool(self.grids)
            self.text.add("\n" if self.text.value else "")
        elif name in ("s", "tab", "line-break"):
            self.text.add(" ")
        elif name == "table-row":
            self._row_attributes, self._row, self._column = attributes, [], 0
        elif name == "table-column":
            first, self._declared_columns = (
                self._declared_columns,
                self._declared_columns + _count(attributes, "columns-repeated"),
            )
            if _is_hidden(attributes):
                self.grids[-1].hidden_columns.update(range(first, min(self._declared_columns, MAX_COLUMNS)))
        elif name == "table":
            self._start_sheet(attributes)
        elif name == "style":
            self._style = attributes.get("name", "")
        elif name == "table-properties" and attributes.get("display") == "false":
            self._hidden_styles.add(self._style)

    def end(self, name: str) -> None:
        if self._asides:
            self._asides -= name in _ASIDES
        elif name in ("p", "h"):
            self.text.wanted = False
        elif name in ("table-cell", "covered-table-cell"):
            self._end_cell(covered=name != "table-cell")
        elif name == "table-row":
            self._end_row()

    def _start_sheet(self, attributes: Attributes) -> None:
        if attributes.get("style-name") in self._hidden_styles:
            self.hidden.add(len(self.names))
        self._budget.spend(100, 1)
        self.names.append(attributes.get("name") or f"Sheet{len(self.names) + 1}")
        self.grids.append(Grid([], [], is_sheet=True))
        self.uncomputed.append(0)
        self._line = self._declared_columns = 0

    def _end_cell(self, covered: bool) -> None:
        cell, repeats = self._cell, _count(self._cell, "columns-repeated")
        text = "" if covered else self.text.value or next((cell[key] for key in _VALUES if key in cell), None)
        self.uncomputed[-1] += text is None and "formula" in cell and "value-type" not in cell
        if text:
            check_width(self._column + repeats)
            for position in range(self._column, self._column + repeats):
                put_cell(self._row, position, text)
            down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if down > 1 or across > 1:
                self.grids[-1].merges.append(
                    Merge(self._line, self._column, self._line + down - 1, self._column + across - 1)
                )
        self._column += repeats

    def _end_row(self) -> None:
        grid, repeats = self.grids[-1], _count(self._row_attributes, "rows-repeated")
        if self._row:
            self._budget.spend(self._line - len(grid.rows), 0)
            self._budget.spend(repeats, len(self._row))
            grid.rows.extend([] for _ in range(self._line - len(grid.rows)))
            grid.rows.extend(list(self._row) for _ in range(repeats))
            if _is_hidden(self._row_attributes):
                grid.hidden_rows.update(range(self._line, self._line + repeats))
        self._line += repeats


def _count(attributes: Attributes, what: str) -> int:
    return max(1, int(attributes.get(f"number-{what}", 1)))


def _is_hidden(attributes: Attributes) -> bool:
    return attributes.get("visibility") in ("collapse", "filter")
