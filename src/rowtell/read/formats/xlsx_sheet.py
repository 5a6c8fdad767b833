"""One sheet of an xlsx workbook, streamed from its XML into a grid of the texts that it shows."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from zipfile import ZipFile

from rowtell.read.formats.archive import Element, attributes, elements, local
from rowtell.read.formats.number_formats import general_text
from rowtell.read.formats.sheet import FAR, NO_RESULT, Cell, Sheet
from rowtell.read.grid import Grid, Merge
from rowtell.read.limits import MAX_COLUMNS
from rowtell.read.options import ReadOptions
from rowtell.references import column_number, parse_range

Style = tuple[Callable[[float], str], str]
"""How a cell shows a number, and its font's mark."""
Text = str | list[tuple[str, str | None]]
"""A run with no mark of its own takes that of its cell."""

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"[,)]')


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def is_set(flag: str | None) -> bool:
    return flag in ("1", "true")


def font_mark(font: Element) -> str:
    own = {local(one.tag): one.get("val", "1") for one in font}
    shift = {"superscript": "raised", "subscript": "lowered"}.get(own.get("vertAlign", ""), "")
    return "struck" if is_set(own.get("strike")) else shift


def stored_text(item: Element) -> Text:
    if len(item) == 1 and local(item[0].tag) == "t":
        return unescaped(item[0].text or "")
    texts = [text for text in item.iter("{*}t") if local(text.getparent().tag) != "rPh"]  # not the reading aids
    fonts = [text.getparent().find("{*}rPr") for text in texts]
    return [(unescaped(t.text or ""), None if f is None else font_mark(f)) for t, f in zip(texts, fonts, strict=True)]


class SheetReader:
    def __init__(self, options: ReadOptions, strings: Sequence[Text], styles: Mapping[str, Style]) -> None:
        self.used_columns: set[int] = set()
        """The indices of the columns that hold a value, a formula or the end of a merged cell."""
        self._sheet, self._strings, self._styles = Sheet(options), strings, styles
        self._zeros: list[tuple[int, int]] = []
        self._is_computed = False

    def read(self, archive: ZipFile, part: str, addresses: Mapping[str, str], asks_recount: bool) -> Grid:
        sheet, row = self._sheet, -1
        for name, one in elements(archive, part, "row", "col", "mergeCell", "hyperlink", "control"):
            sheet.budget.spend(name != "row" or is_set(one.get("hidden")), 0)  # these are kept in memory
            if name == "row" and local(one.getparent().tag) == "sheetData":
                row = int(float(one.get("r") or row + 2)) - 1
                sheet.add(row, self._cells(one, row))
                sheet.hidden_rows.update([row] * is_set(one.get("hidden")))
            elif name == "col" and is_set(one.get("hidden")):
                columns = range(max(int(one.attrib["min"]), 1) - 1, min(int(one.attrib["max"]), MAX_COLUMNS))
                sheet.budget.spend(1, len(columns))
                sheet.hidden_columns.update(columns)
            elif name == "mergeCell":
                sheet.merges.append(Merge(*(number - 1 for number in parse_range(one.attrib["ref"]))))
                self.used_columns.add(sheet.merges[-1].right)
            elif name == "hyperlink" and (address := addresses.get(attributes(one).get("id", ""))):
                cells = parse_range(one.attrib["ref"])
                sheet.links[cells.left - 1][cells.top - 1] = address
            elif name == "control":
                top = int(one.findtext(".//{*}from/{*}row") or 0)
                sheet.noted["Left out check boxes or other controls that float over the cells: {}."].add(top)
        if asks_recount and not self._is_computed:  # some libraries store 0 for every formula
            for row, column in self._zeros:
                sheet.noted[NO_RESULT].add(row)
                if column < len(sheet.rows.get(row, [])):
                    sheet.rows[row][column] = ""
        return sheet.grid()

    def free_column(self) -> int:
        last = max((column for column in self.used_columns if column < self._sheet.width + FAR), default=-1)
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
                self._note_formula(parts["f"].text or "", value if kind == "n" else "text", row, column)
            show, mark = self._styles.get(cell.get("s", "0")) or (general_text, "")
            is_inline = "is" in parts and (kind == "inlineStr" or not value)
            text = stored_text(parts["is"]) if is_inline else self._shown(value, kind, show)
            if isinstance(text, str):
                cells[column] = [(text, mark)] if mark else text
            else:
                cells[column] = [(piece, mark if own is None else own) for piece, own in text]
        self.used_columns.update(cells)
        return cells

    def _note_formula(self, formula: str, result: str, row: int, column: int) -> None:
        if link := _LINK_FORMULA.match(formula):
            self._sheet.links[column][row] = link[1]
        if not result:
            self._sheet.noted[NO_RESULT].add(row)
        elif result == "0":
            self._zeros.append((row, column))
        else:
            self._is_computed = True

    def _shown(self, value: str, kind: str, show: Callable[[float], str]) -> Text:
        if not value or (kind == "n" and show is general_text and value.isdigit()):  # all the digits of a long id
            return value
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if is_set(value) else "FALSE"
        if kind == "d":
            return value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00")
        try:
            return show(float(value)) if kind == "n" else unescaped(value)
        except ValueError:
            return value
