"""An OpenDocument spreadsheet. It stores each cell's text as shown, so few formats need working out."""

import re
from collections.abc import Iterator

from rowtell.cells import is_number
from rowtell.errors import TableError
from rowtell.markup.rich_text import Run
from rowtell.read.formats.archive import Element, attributes, elements, local, locked, opened
from rowtell.read.formats.content import Content
from rowtell.read.formats.number_formats import unscaled
from rowtell.read.grid import NO_RESULT, Cell, CellBudget, Sheet
from rowtell.read.layout.sheets import table_of_workbook
from rowtell.read.limits import MAX_COLUMNS
from rowtell.read.options import ReadOptions
from rowtell.references import Range
from rowtell.table import Table

Properties = dict[str, str]

_VALUES = ("string-value", "date-value", "time-value", "boolean-value", "value")
_MOST_COPIES = 250_000
_STYLES = ("style", "number-style", "currency-style")
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}


def read(content: Content, options: ReadOptions) -> Table:
    book = _Spreadsheet(options)
    with opened(content) as archive:
        parts, manifest = archive.namelist(), "META-INF/manifest.xml"
        if manifest in parts and b"encryption-data" in archive.open(manifest).read(1 << 16):
            raise locked()
        for part in ("styles.xml", "content.xml")["styles.xml" not in parts :]:
            for name, element in elements(archive, part, *_STYLES, "table-column", "table-row"):
                book.take(name, element)
    return table_of_workbook(book.names, book.hidden, lambda at: book.sheets[at].grid(), options)


class _Spreadsheet:
    """Rows and cells may each be repeated, blank ones often a million times, so only filled ones are laid out."""

    def __init__(self, options: ReadOptions) -> None:
        self.names: list[str] = []
        self.sheets: list[Sheet] = []
        self.hidden: set[int] = set()
        self._options, self._budget, self._table = options, CellBudget(), None
        self._styles: dict[str | None, Properties] = {}
        self._column_styles: list[str | None] = []
        self._row = self._copies = 0

    def take(self, name: str, element: Element) -> None:
        own = attributes(element)
        if name in _STYLES:
            inner = {key: value for one in element.iter() for key, value in attributes(one).items()}
            if line := inner.get("text-line-through-type") or inner.get("text-line-through-style"):
                inner["line-through"] = line
            inherited = self._styles.get(inner.get("parent-style-name") or inner.get("apply-style-name"), {})
            self._styles[own.get("name", "")] = inherited | inner
            return
        table = next(element.iterancestors("{*}table"), None)
        if table is None or next(table.iterancestors("{*}table", "{*}dde-link"), None) is not None:
            return
        if table is not self._table:
            self._start_sheet(table)
        sheet, is_hidden = self.sheets[-1], own.get("visibility") in ("collapse", "filter")
        if name == "table-column":
            first = len(self._column_styles)
            columns = range(first, min(first + _count(own, "columns-repeated"), MAX_COLUMNS))
            self._column_styles += [own.get("default-cell-style-name")] * len(columns)
            sheet.hidden_columns.update(columns if is_hidden else ())
            return
        rows = range(self._row, self._row + _count(own, "rows-repeated"))
        if cells := self._cells(element, sheet, own.get("default-cell-style-name")):
            self._copies += (rows.stop - rows.start - 1) * max(4, max(cells) + 1)
            if self._copies > _MOST_COPIES:
                raise TableError(f"Copies of rows fill over {_MOST_COPIES:,} cells, which is the limit. Save as CSV.")
            for row in rows:
                sheet.add(row, cells)
            sheet.hidden_rows.update(rows if is_hidden else ())
        self._row = rows.stop

    def _start_sheet(self, table: Element) -> None:
        own = attributes(table)
        if self._styles.get(own.get("style-name"), {}).get("display") == "false":
            self.hidden.add(len(self.names))
        self._budget.spend(1, MAX_COLUMNS)
        self.names.append(own.get("name") or f"Sheet{len(self.names) + 1}")
        self.sheets.append(Sheet(self._options, self._budget))
        self._table, self._row, self._column_styles = table, 0, []

    def _cells(self, row: Element, sheet: Sheet, row_style: str | None) -> dict[int, Cell]:
        cells: dict[int, Cell] = {}
        stop = 0
        for cell in row:
            own = attributes(cell)
            column, stop = stop, stop + _count(own, "columns-repeated")
            if local(cell.tag) != "table-cell":
                continue
            name = own.get("style-name") or row_style or next(iter(self._column_styles[column : column + 1]), None)
            if runs := self._shown(cell, own, self._styles.get(name, {})):
                self._budget.spend(stop - column > 1, stop - column)
                cells |= dict.fromkeys(range(column, stop), runs)
                down, across = _count(own, "rows-spanned"), _count(own, "columns-spanned")
                if down > 1 or across > 1:
                    sheet.merges.append(Range(self._row, column, self._row + down - 1, column + across - 1))
                for link in cell.iter("{*}a"):
                    sheet.links[column][self._row] = attributes(link).get("href", "")
            elif "formula" in own and "value-type" not in own:
                sheet.noted[NO_RESULT].add(self._row)
        return cells

    def _shown(self, cell: Element, own: Properties, style: Properties) -> Cell:
        lines = [line for line in cell if local(line.tag) in ("p", "h")]
        runs = [run for line in lines for run in (*self._runs(line, style), ("\n", ""))]
        text = "".join(piece for piece, _ in runs).strip()
        if not lines:
            text = next((own[key] for key in _VALUES if key in own), "")
        elif "value" not in own:
            return runs if text and any(mark for _, mark in runs) else text
        elif float(self._styles.get(style.get("data-style-name"), {}).get("display-factor", 1)) != 1:
            text = unscaled(text, float(own["value"]), "")  # its separators are of no known locale
        elif float(own["value"]) == 0 and text and not re.search(r"\w", text):  # accounts show zero as a dash
            text = "0"
        elif float(own["value"]) < 0 and is_number(text) and re.search("[1-9]", text) and not re.search("[-−(]", text):
            text = f"-{text}"  # marked by colour alone
        return [(text, _mark(style))] if text and _mark(style) else text

    def _runs(self, element: Element, outer: Properties) -> Iterator[Run]:
        style = outer | self._styles.get(attributes(element).get("style-name"), {})
        yield _SPACES.get(local(element.tag)) or element.text or "", _mark(style)
        for child in element:
            if local(child.tag) not in ("annotation", "frame", "ruby-text"):
                yield from self._runs(child, style)
            yield child.tail or "", _mark(style)


def _mark(style: Properties) -> str:
    if style.get("line-through", "none") != "none":
        return "struck"
    position = style.get("text-position", "0%")
    return "lowered" if position.startswith(("sub", "-")) else "" if position.startswith(("0%", "0 ")) else "raised"


def _count(own: Properties, what: str) -> int:
    return max(1, int(own.get(f"number-{what}", 1)))
