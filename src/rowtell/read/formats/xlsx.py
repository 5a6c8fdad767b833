"""An xlsx workbook: its sheets, shared texts, number formats and declared tables."""

import posixpath
from dataclasses import replace
from functools import cached_property
from zipfile import ZipFile

from rowtell.read.formats.archive import Attributes, Text, elements, opened, walk
from rowtell.read.formats.content import Content
from rowtell.read.formats.format_codes import BUILT_IN
from rowtell.read.formats.xlsx_sheet import SheetReader, is_set, unescaped
from rowtell.read.formats.xlsx_tables import Declared, choose_declared, mark_declared
from rowtell.read.grid import Grid
from rowtell.read.layout.sheets import choose_sheet, table_from_grid, with_sheet
from rowtell.read.limits import MAX_SHEET_CELLS
from rowtell.read.notes import counted
from rowtell.read.options import ReadOptions
from rowtell.references import cell_name
from rowtell.table import SheetPlace, Table


def read(content: Content, options: ReadOptions) -> Table:
    with opened(content) as archive:
        book = _Workbook(archive)
        index, grid = choose_sheet(book.names, book.hidden, book.load, book.with_real_sheet(options))
        tables = book.declared(index)
    notes: list[str] = []
    if own := choose_declared(tables, options):
        mark_declared(grid, own, tables, options, notes)
    if lacking := book.sheet.uncomputed:
        first = cell_name(lacking[0][0] + 1, lacking[0][1] + 1)
        notes.append(
            f"No result is stored for {counted(len(lacking), 'formula')} (the first in {first}), so "
            "those cells are blank. Open the workbook in a spreadsheet program and save it."
        )
    table, header = table_from_grid(grid, options, notes)
    line = grid.lines[header[-1]] if header else None
    column = _free_column(grid, book.sheet.used_columns, own, len(tables) > 1)
    place = SheetPlace(
        content.path or content.whole(), book.parts[index], line, column, book.indices[index], own.part if own else None
    )
    return replace(with_sheet(table, book.names, index, "sheet", options), place=place)


def _free_column(grid: Grid, used: set[int], own: Declared | None, has_others: bool) -> int:
    """The one after all that the sheet uses, unless other tables would then stand between it and its rows."""
    if own and has_others:
        last = max(own.cells.right, *map(len, grid.rows))
        if last not in used:
            return last + 1
    return max(used, default=-1) + 2


class _Workbook:
    sheet: SheetReader
    """The reader of the sheet that was loaded last."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        main = next(iter(self._related("", "officeDocument").values()), "xl/workbook.xml")
        self._main, parts = main, self._related(main, "worksheet")
        found = elements(archive, main)
        every = [one.attributes for one in found if one.name == "sheet"]
        self.indices = [index for index, sheet in enumerate(every) if sheet.get("id") in parts]
        """Each sheet's place among all, those of charts included."""
        sheets = [every[index] for index in self.indices]
        self.names = [unescaped(sheet["name"]) for sheet in sheets]
        self.parts = [parts[sheet["id"]] for sheet in sheets]
        self.hidden = {index for index, sheet in enumerate(sheets) if sheet.get("state", "visible") != "visible"}
        settings = {
            key: value for one in found if one.name in ("workbookPr", "calcPr") for key, value in one.attributes.items()
        }
        self._from_1904 = is_set(settings.get("date1904"))
        self._never_computed = is_set(settings.get("fullCalcOnLoad"))

    def load(self, index: int) -> Grid:
        self.sheet = SheetReader(self._strings, self._format_codes, self._from_1904)
        walk(self._archive, self.parts[index], self.sheet.start, self.sheet.end, self.sheet.text.add)
        return self.sheet.grid(self._never_computed)

    def declared(self, index: int) -> list[Declared]:
        parts = dict.fromkeys(self._related(self.parts[index], "table").values())
        return [Declared.of(part, elements(self._archive, part)[0].attributes) for part in parts]

    def with_real_sheet(self, options: ReadOptions) -> ReadOptions:
        """`--sheet` may name a declared table, which stands for its sheet where no sheet has that name."""
        if options.sheet is not None and str(options.sheet).strip().lower() not in map(str.lower, self.names):
            for index, name in enumerate(self.names):
                if any(table.is_named(options.sheet) for table in self.declared(index)):
                    return replace(options, sheet=name)
        return options

    def _related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part refers to, by their ids."""
        folder, name = posixpath.split(part)
        listing = self._members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        links = [one.attributes for one in elements(self._archive, listing)] if listing else []
        targets = {
            link["Id"]: posixpath.normpath(posixpath.join("/", folder, link["Target"])).lstrip("/").lower()
            for link in links
            if link.get("Type", "").endswith(f"/{kind}")
        }
        return {key: self._members[target] for key, target in targets.items() if target in self._members}

    @cached_property
    def _strings(self) -> list[str]:
        strings: list[str] = []
        text, phonetic = Text(), False

        def start(name: str, _: Attributes) -> None:
            nonlocal phonetic
            phonetic = phonetic or name == "rPh"
            text.wanted = name == "t" and not phonetic

        def end(name: str) -> None:
            nonlocal phonetic
            phonetic, text.wanted = phonetic and name != "rPh", False
            if name == "si":
                if len(strings) == MAX_SHEET_CELLS:
                    raise ValueError("more texts than cells")
                strings.append(unescaped(text.value))
                text.value = ""

        for part in self._related(self._main, "sharedStrings").values():
            walk(self._archive, part, start, end, text.add)
        return strings

    @cached_property
    def _format_codes(self) -> list[str]:
        """The number format of each cell style."""
        found = [one for part in self._related(self._main, "styles").values() for one in elements(self._archive, part)]
        own = {
            int(one.attributes["numFmtId"]): one.attributes.get("formatCode", "")
            for one in found
            if one.parent == "numFmts"
        }
        codes = BUILT_IN | own
        return [codes.get(int(one.attributes.get("numFmtId", 0)), "") for one in found if one.parent == "cellXfs"]
