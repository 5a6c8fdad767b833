"""An xlsx workbook: its sheets and their cells, shared texts, styles and declared tables."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from rowtell.read.formats.archive import Element, attributes, elements, local, opened
from rowtell.read.formats.content import Content
from rowtell.read.formats.number_formats import BUILT_IN, general_text, number_format
from rowtell.read.grid import FAR, NO_RESULT, Cell, Grid, Sheet
from rowtell.read.layout.kinds import filled
from rowtell.read.layout.sheets import table_of_workbook
from rowtell.read.limits import MAX_COLUMNS, MAX_SHEET_CELLS
from rowtell.read.notes import quoted
from rowtell.read.options import ReadOptions
from rowtell.references import Range, column_letters, column_number, parse_range, part_name
from rowtell.table import SheetPlace, Table

Style = tuple[Callable[[float], str], str]
"""How a cell shows a number, and its font's mark."""
Text = str | list[tuple[str, str | None]]
"""A run with no mark of its own takes that of its cell."""

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"[,)]')


class Declared(NamedTuple):
    """A table made by "Format as Table", whose header, totals and edges need no guessing."""

    cells: Range
    name: str
    part: str
    has_header: bool
    total_rows: int


def read(content: Content, options: ReadOptions) -> Table:
    with opened(content) as archive:
        book = _Workbook(archive, options)
        table = table_of_workbook(book.names, book.hidden, book.load, book.with_real_sheet())
    if table.transposed:  # its rows have no lines in the workbook to take descriptions
        return table
    index, grid, free, own = book.loaded
    file, line = content.path or content.whole(), grid.lines[grid.header[-1]] if grid.header else None
    place = SheetPlace(file, book.parts[index], line, free + 1, book.indices[index], own.part if own else None)
    return replace(table, place=place)


class _Workbook:
    loaded: tuple[int, Grid, int, Declared | None]
    """The last sheet's index and grid, the index of its column for descriptions, and its table."""

    def __init__(self, archive: ZipFile, options: ReadOptions) -> None:
        self._archive, self._options = archive, options
        self._main = next(iter(self._related("", "officeDocument").values()), "xl/workbook.xml")
        settings = elements(archive, self._main, "sheet", "workbookPr", "calcPr")
        found = [(name, attributes(one)) for name, one in settings]
        every, parts = [one for name, one in found if name == "sheet"], self._related(self._main, "worksheet")
        self.indices = [index for index, sheet in enumerate(every) if sheet.get("id") in parts]
        """Each sheet's place among all, those of charts included."""
        sheets = [every[index] for index in self.indices]
        self.names = [_unescaped(sheet["name"]) for sheet in sheets]
        self.parts = [parts[sheet["id"]] for sheet in sheets]
        self.hidden = {index for index, sheet in enumerate(sheets) if sheet.get("state", "visible") != "visible"}
        self._flags = {key for _, one in found for key, value in one.items() if _is_set(value)}
        self._strings = [_stored_text(item) for _, item in self._shared("sharedStrings", "si")]
        self._styles = self._read_styles()

    def load(self, index: int) -> Grid:
        sheet, part = _Worksheet(self._options, self._strings, self._styles), self.parts[index]
        grid = sheet.read(self._archive, part, self._links(part, "hyperlink"), "fullCalcOnLoad" in self._flags)
        # The descriptions go after all that the sheet uses, unless other tables would then stand before them.
        free, tables = sheet.free_column(), list(self._declared(index))
        if own := _mark_declared(grid, tables):
            beside = max([own.cells.right, *map(len, grid.rows)])
            free = beside if len(tables) > 1 and beside not in sheet.used_columns else free
        self.loaded = index, grid, free, own
        return grid

    def _declared(self, index: int) -> Iterator[Declared]:
        for part in dict.fromkeys(self._related(self.parts[index], "table").values()):
            for _, one in elements(self._archive, part, "table"):
                name, totals = _unescaped(one.get("displayName", "")), int(one.get("totalsRowCount", 0))
                yield Declared(parse_range(one.attrib["ref"]), name, part, one.get("headerRowCount") != "0", totals)

    def with_real_sheet(self) -> ReadOptions:
        """`--sheet` may name a declared table, which stands for its sheet where no sheet has that name."""
        wanted = str(self._options.sheet or "").strip().lower()
        for index, name in enumerate(self.names if wanted and wanted not in map(str.lower, self.names) else ()):
            if any(table.name.lower() == wanted for table in self._declared(index)):
                return replace(self._options, sheet=name)
        return self._options

    def _links(self, part: str, kind: str) -> dict[str, str]:
        """The targets of one kind that a part refers to, by their ids."""
        listing = posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")
        found = elements(self._archive, listing, "Relationship") if listing in self._archive.NameToInfo else ()
        return {one.attrib["Id"]: one.attrib["Target"] for _, one in found if one.get("Type", "").endswith(f"/{kind}")}

    def _related(self, part: str, kind: str) -> dict[str, str]:
        parts = {
            key: posixpath.normpath(posixpath.join("/", part, "..", part_name(unquote(target)))).lstrip("/")
            for key, target in self._links(part, kind).items()
        }
        return {key: name for key, name in parts.items() if name in self._archive.NameToInfo}

    def _shared(self, kind: str, *names: str) -> Iterator[tuple[str, Element]]:
        for part in self._related(self._main, kind).values():
            yield from islice(elements(self._archive, part, *names), MAX_SHEET_CELLS)

    def _read_styles(self) -> dict[str, Style]:
        codes, fonts, styles = dict(BUILT_IN), list[str](), list[Style]()
        for name, one in self._shared("styles", "numFmt", "font", "xf"):
            if name == "numFmt" and local(one.getparent().tag) == "numFmts":
                codes[int(one.attrib["numFmtId"])] = one.get("formatCode", "")
            elif name == "font":
                fonts.append(_font_mark(one))
            elif local(one.getparent().tag) == "cellXfs":
                show = number_format(codes.get(int(one.get("numFmtId", 0)), ""), "date1904" in self._flags)
                styles.append((show, fonts[font] if (font := int(one.get("fontId", 0))) < len(fonts) else ""))
        return {str(key): style for key, style in enumerate(styles)}


def _mark_declared(grid: Grid, tables: Sequence[Declared]) -> Declared | None:
    """Choose a table, mark its header, totals and end in the grid, and take out the sheet's other tables."""
    options = grid.options
    if not (reaching := [table for table in tables if table.cells.bottom >= (options.header_line or 0)]):
        return None
    own = min(reaching, key=lambda table: (table.name.lower() != str(options.sheet or "").strip().lower(), table))
    top, _, bottom, _ = own.cells
    first, totals, stop = (bisect_left(grid.lines, line) for line in (top, bottom + 1 - own.total_rows, bottom + 1))
    grid.totals = range(max(first + 1, totals), stop)
    if own.has_header and first < len(grid.rows):
        grid.header, grid.end = range(first, first + 1), stop
    used = {at + 1 for row in grid.rows[first:stop] for at in filled(row)} if len(tables) > 1 else set()
    for other in sorted(tables):
        if other is own or (options.keep_notes and other.cells.top > bottom):
            continue
        (high, left, low, right), place, name = other.cells, str(other.cells), quoted(other.name)
        rows = grid.rows[bisect_left(grid.lines, high) : bisect_left(grid.lines, low + 1)]
        if high <= bottom and top <= low:
            (left, right), rows = _side(other.cells, own.cells, used), grid.rows
            place = f"columns {column_letters(left)}-{column_letters(right)}"
        for row in rows:
            row[left - 1 : right] = [""] * len(row[left - 1 : right])
            while row and not row[-1]:
                row.pop()
        grid.notes.append(f"Set aside {place}, where the table {name} stands. To read it, use --sheet {name}.")
    return own


def _side(other: Range, own: Range, used: set[int]) -> tuple[int, int]:
    """The first and last column of a table beside our own, with any that were typed beside it."""
    if other.left > own.right:
        gaps = set(range(own.right + 1, other.left)) - used
        return max(gaps, default=other.left - 1) + 1, max([other.right, *used])
    gaps = set(range(other.right + 1, own.left)) - used
    return min([other.left, *used]), min(gaps, default=other.right + 1) - 1


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _is_set(flag: str | None) -> bool:
    return flag in ("1", "true")


def _font_mark(font: Element) -> str:
    own = {local(one.tag): one.get("val", "1") for one in font}
    shift = {"superscript": "raised", "subscript": "lowered"}.get(own.get("vertAlign", ""), "")
    return "struck" if _is_set(own.get("strike")) else shift


def _stored_text(item: Element) -> Text:
    if len(item) == 1 and local(item[0].tag) == "t":
        return _unescaped(item[0].text or "")
    texts = [text for text in item.iter("{*}t") if local(text.getparent().tag) != "rPh"]  # not the reading aids
    fonts = [text.getparent().find("{*}rPr") for text in texts]
    return [(_unescaped(t.text or ""), None if f is None else _font_mark(f)) for t, f in zip(texts, fonts, strict=True)]


class _Worksheet(Sheet):
    """One sheet, streamed from its XML."""

    def __init__(self, options: ReadOptions, strings: Sequence[Text], styles: Mapping[str, Style]) -> None:
        super().__init__(options)
        self.used_columns: set[int] = set()
        """The indices of the columns that hold a value, a formula or the end of a merged cell."""
        self._strings, self._styles = strings, styles
        self._results: dict[tuple[int, int], str] = {}  # of the formulas, by row and column

    def read(self, archive: ZipFile, part: str, addresses: Mapping[str, str], asks_recount: bool) -> Grid:
        row = -1
        for name, one in elements(archive, part, "row", "col", "mergeCell", "hyperlink", "control"):
            self.budget.spend(name != "row" or _is_set(one.get("hidden")), 0)  # these are kept in memory
            if name == "row" and local(one.getparent().tag) == "sheetData":
                row = int(float(one.get("r") or row + 2)) - 1
                self.add(row, self._cells(one, row))
                self.hidden_rows.update([row] * _is_set(one.get("hidden")))
            elif name == "col" and _is_set(one.get("hidden")):
                columns = range(max(int(one.attrib["min"]), 1) - 1, min(int(one.attrib["max"]), MAX_COLUMNS))
                self.budget.spend(1, len(columns))
                self.hidden_columns.update(columns)
            elif name == "mergeCell":
                self.merges.append(Range(*(number - 1 for number in parse_range(one.attrib["ref"]))))
                self.used_columns.add(self.merges[-1].right)
            elif name == "hyperlink" and (address := addresses.get(attributes(one).get("id", ""))):
                cells = parse_range(one.attrib["ref"])
                self.links[cells.left - 1][cells.top - 1] = address
            elif name == "control":
                top = int(one.findtext(".//{*}from/{*}row") or 0)
                self.noted["Left out check boxes or other controls that float over the cells: {}."].add(top)
        are_stand_ins = asks_recount and set(self._results.values()) <= {"", "0"}  # some libraries store 0 for each
        for (row, column), result in self._results.items():
            if are_stand_ins or not result:
                self.noted[NO_RESULT].add(row)
                if result and column < len(self.rows.get(row, [])):
                    self.rows[row][column] = ""
        return self.grid()

    def free_column(self) -> int:
        last = max((column for column in self.used_columns if column < self.width + FAR), default=-1)
        return next(column for column in count(last + 1) if column not in self.used_columns)

    def _cells(self, element: Element, row: int) -> dict[int, Cell]:
        cells: dict[int, Cell] = {}
        column = -1
        for cell in element:
            reference = cell.get("r")
            column = column_number(reference.rstrip("0123456789")) - 1 if reference else column + 1
            if not (parts := {local(part.tag): part for part in cell}):
                continue
            kind, value = cell.get("t", "n"), (parts["v"].text or "") if "v" in parts else ""
            if "f" in parts:
                if link := _LINK_FORMULA.match(parts["f"].text or ""):
                    self.links[column][row] = link[1]
                self._results[row, column] = value if kind == "n" else "text"
            show, mark = self._styles.get(cell.get("s", "0")) or (general_text, "")
            is_inline = "is" in parts and (kind == "inlineStr" or not value)
            text = _stored_text(parts["is"]) if is_inline else self._shown(value, kind, show)
            if isinstance(text, str):
                cells[column] = [(text, mark)] if mark else text
            else:
                cells[column] = [(piece, mark if own is None else own) for piece, own in text]
        self.used_columns.update(cells)
        return cells

    def _shown(self, value: str, kind: str, show: Callable[[float], str]) -> Text:
        if not value or (kind == "n" and show is general_text and value.isdigit()):  # all the digits of a long id
            return value
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if _is_set(value) else "FALSE"
        if kind == "d":
            return value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00")
        try:
            return show(float(value)) if kind == "n" else _unescaped(value)
        except ValueError:
            return value
