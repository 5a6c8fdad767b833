"""An xlsx workbook: its sheets, shared texts, styles and declared tables."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from urllib.parse import unquote
from zipfile import ZipFile

from rowtell.read.formats.archive import Element, attributes, elements, local, opened
from rowtell.read.formats.content import Content
from rowtell.read.formats.number_formats import BUILT_IN, number_format
from rowtell.read.formats.xlsx_sheet import SheetReader, Style, font_mark, is_set, stored_text, unescaped
from rowtell.read.formats.xlsx_tables import Declared, mark_declared
from rowtell.read.grid import Grid
from rowtell.read.layout.sheets import table_of_workbook
from rowtell.read.limits import MAX_SHEET_CELLS
from rowtell.read.options import ReadOptions
from rowtell.references import part_name
from rowtell.table import SheetPlace, Table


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
        self.names = [unescaped(sheet["name"]) for sheet in sheets]
        self.parts = [parts[sheet["id"]] for sheet in sheets]
        self.hidden = {index for index, sheet in enumerate(sheets) if sheet.get("state", "visible") != "visible"}
        self._flags = {key for _, one in found for key, value in one.items() if is_set(value)}
        self._strings = [stored_text(item) for _, item in self._shared("sharedStrings", "si")]
        self._styles = self._read_styles()

    def load(self, index: int) -> Grid:
        reader, part = SheetReader(self._options, self._strings, self._styles), self.parts[index]
        grid = reader.read(self._archive, part, self._links(part, "hyperlink"), "fullCalcOnLoad" in self._flags)
        # The descriptions go after all that the sheet uses, unless other tables would then stand before them.
        free, tables = reader.free_column(), self.declared(index)
        if own := mark_declared(grid, tables):
            beside = max([own.cells.right, *map(len, grid.rows)])
            free = beside if len(tables) > 1 and beside not in reader.used_columns else free
        self.loaded = index, grid, free, own
        return grid

    def declared(self, index: int) -> list[Declared]:
        parts = dict.fromkeys(self._related(self.parts[index], "table").values())
        return [Declared.of(part, one.attrib) for part in parts for _, one in elements(self._archive, part, "table")]

    def with_real_sheet(self) -> ReadOptions:
        """`--sheet` may name a declared table, which stands for its sheet where no sheet has that name."""
        wanted = self._options.sheet
        if wanted is not None and str(wanted).strip().lower() not in map(str.lower, self.names):
            for index, name in enumerate(self.names):
                if any(table.is_named(wanted) for table in self.declared(index)):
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
                fonts.append(font_mark(one))
            elif local(one.getparent().tag) == "cellXfs":
                show = number_format(codes.get(int(one.get("numFmtId", 0)), ""), "date1904" in self._flags)
                styles.append((show, fonts[font] if (font := int(one.get("fontId", 0))) < len(fonts) else ""))
        return {str(key): style for key, style in enumerate(styles)}
