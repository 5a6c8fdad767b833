"""A copy of an xlsx file with one more column.

Only that sheet's XML is edited. Loading and saving through a library would lose the formulas' stored results, and
whatever else the library does not know, such as charts.
"""

import io
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from rowtell.errors import OutputError
from rowtell.table import SheetPlace
from rowtell.write.sheet_cells import column_letters, text_cell

DESCRIPTION_WIDTH = 100

_LAST_COLUMN = 16_384
_DATA = re.compile(r"<((?:[\w.-]+:)?)sheetData[\s>]")
_ROW = re.compile(r"<((?:[\w.-]+:)?)row(\s[^>]*?)?(?:/>|>(.*?)</\1row\s*>)", re.DOTALL)
_CELL = re.compile(r"<(?:[\w.-]+:)?c(?:\s[^>]*)?/?>")
_COLUMN = re.compile(r"<(?:[\w.-]+:)?col\s[^>]*>(?:</(?:[\w.-]+:)?col>)?")
_COLUMNS = re.compile(r"<((?:[\w.-]+:)?)cols(?:\s*/>|>.*?</\1cols>)", re.DOTALL)
_MACRO_TYPE = re.compile(rb"application/vnd\.ms-excel\.\w+\.macroEnabled\.main\+xml|[\w/.-]+\.template\.main\+xml")
_PLAIN_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACRO_LINK = re.compile(rb"<(?:Relationship|Override)\s[^>]*vbaProject[^>]*/>")


def write_copy(place: SheetPlace, heading: str, texts: Mapping[int | None, str], file: BinaryIO) -> None:
    """`texts` holds each description by its row's line."""
    if place.last_column >= _LAST_COLUMN:
        raise OutputError("The sheet has no free column for the descriptions. Write CSV instead.")
    original = io.BytesIO(place.workbook) if isinstance(place.workbook, bytes) else place.workbook
    try:
        with ZipFile(original) as source, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as copy:
            for name in dict.fromkeys(source.namelist()):
                if "vbaProject" in name:  # an xlsx file may hold no macros
                    continue
                with copy.open(name, "w") as part:
                    if name == place.part:
                        for piece in _edited(source.read(name).decode(), place, heading, texts):
                            part.write(piece.encode())
                    elif name == "[Content_Types].xml" or name.endswith("workbook.xml.rels"):
                        part.write(_MACRO_LINK.sub(b"", _MACRO_TYPE.sub(_PLAIN_TYPE, source.read(name))))
                    else:
                        shutil.copyfileobj(source.open(name), part)
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise OutputError("The input workbook cannot be copied. Open it and save it again, or write CSV.") from error


def _edited(xml: str, place: SheetPlace, heading: str, texts: Mapping[int | None, str]) -> Iterator[str]:
    data = _DATA.search(xml)
    if data is None:
        raise ValueError("no rows")
    column, prefix = place.last_column + 1, data[1]
    yield _with_column(xml[: data.start()], column, prefix)
    done, line, pieces = data.start(), 0, []
    for row in _ROW.finditer(xml, done):
        attributes = row[2] or ""
        line = int(float(_attribute(attributes, "r") or line + 1))
        if line in texts or line == place.header_line:
            cells = _with_cell(row[3] or "", line, column, texts.get(line, heading), line not in texts, prefix)
            attributes = re.sub(r"""\sspans=["'][^"']*["']""", "", attributes)
            pieces += [xml[done : row.start()], f"<{prefix}row{attributes}>{cells}</{prefix}row>"]
            done = row.end()
        if len(pieces) > 2000:
            yield "".join(pieces)
            pieces = []
    yield "".join(pieces) + xml[done:]


def _with_cell(cells: str, line: int, column: int, text: str, is_header: bool, prefix: str) -> str:
    """Cells must stay in order, and empty ones that hold only a style may stand at the column or after it."""
    start = stop = len(cells)
    number, style = 0, 0
    for cell in _CELL.finditer(cells):
        letters = _attribute(cell[0], "r").rstrip("0123456789")
        number = sum((ord(one) - 64) * 26**at for at, one in enumerate(reversed(letters))) or number + 1
        if number >= column:
            start = min(start, cell.start())
        if number > column:
            stop = cell.start()
            break
        if is_header and number < column:
            style = int(_attribute(cell[0], "s") or 0)
    return cells[:start] + text_cell(line, column, text, style, prefix) + cells[stop:]


def _with_column(top: str, column: int, prefix: str) -> str:
    """The XML above the rows, with the new column wide, shown, and within the sheet's stated size."""
    top = re.sub(r'(dimension ref="[A-Z]+\d+:)([A-Z]+)', lambda match: match[1] + _later(match[2], column), top)
    spans = [(column, f'<{prefix}col min="{column}" max="{column}" width="{DESCRIPTION_WIDTH}" customWidth="1"/>')]
    for old in _COLUMN.findall(top):
        low, high = int(_attribute(old, "min")), int(_attribute(old, "max"))
        for first, last in ((low, min(high, column - 1)), (max(low, column + 1), high)):
            if first <= last:
                spans.append((first, _with_attribute(_with_attribute(old, "min", first), "max", last)))
    columns = f"<{prefix}cols>{''.join(xml for _, xml in sorted(spans))}</{prefix}cols>"
    return _COLUMNS.sub("", top) + columns


def _later(letters: str, column: int) -> str:
    return max(letters, column_letters(column), key=lambda name: (len(name), name))


def _attribute(tag: str, name: str) -> str:
    match = re.search(rf"""\s{name}=["']([^"']*)""", tag)
    return match[1] if match else ""


def _with_attribute(tag: str, name: str, value: int) -> str:
    return re.sub(rf"""(\s{name}=["'])[^"']*""", rf"\g<1>{value}", tag)
