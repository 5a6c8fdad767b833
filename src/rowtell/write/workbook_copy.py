"""A copy of an xlsx file with one more column.

Only the XML of that sheet, its table and its filter is edited. Loading and saving through a library would lose the
formulas' stored results, and whatever else the library does not know, such as charts.
"""

import io
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from rowtell.errors import OutputError
from rowtell.references import column_letters, column_number
from rowtell.table import SheetPlace
from rowtell.write.sheet_cells import text_cell
from rowtell.write.workbook_ranges import unused_heading, with_table_column, with_wider_filter_name, with_wider_filters
from rowtell.write.xml_edits import attribute, with_attribute

DESCRIPTION_WIDTH = 100

_LAST_COLUMN = 16_384
_DATA = re.compile(r"<((?:[\w.-]+:)?)sheetData[\s>]")
_ROW = re.compile(r"<((?:[\w.-]+:)?)row(\s[^>]*?)?(?:/>|>(.*?)</\1row\s*>)", re.DOTALL)
_CELL = re.compile(r"<(?:[\w.-]+:)?c(?:\s[^>]*)?/?>")
_COLUMN = re.compile(r"<(?:[\w.-]+:)?col\s[^>]*>(?:</(?:[\w.-]+:)?col>)?")
_COLUMNS = re.compile(r"<((?:[\w.-]+:)?)cols(?:\s*/>|>.*?</\1cols>)", re.DOTALL)
_DIMENSION = re.compile(r'(dimension ref="[A-Z]+\d+:)([A-Z]+)')
_MACRO_TYPE = re.compile(rb"application/vnd\.ms-excel\.\w+\.macroEnabled\.main\+xml|[\w/.-]+\.template\.main\+xml")
_PLAIN_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACRO_LINK = re.compile(rb"<(?:Relationship|Override)\s[^>]*vbaProject[^>]*/>")


def write_copy(place: SheetPlace, heading: str, texts: Mapping[int | None, str], file: BinaryIO) -> None:
    """`texts` holds each description by its row's line."""
    if place.free_column > _LAST_COLUMN:
        raise OutputError("The sheet has no free column for the descriptions. Write CSV instead.")
    original = io.BytesIO(place.workbook) if isinstance(place.workbook, bytes) else place.workbook
    column, lines = place.free_column, _lines(place, texts)
    try:
        with ZipFile(original) as source, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as copy:
            table = source.read(place.table_part).decode() if place.table_part else ""
            heading = unused_heading(table, heading)
            for name in dict.fromkeys(source.namelist()):
                if "vbaProject" in name:  # an xlsx file may hold no macros
                    continue
                with copy.open(name, "w") as part:
                    if name == place.part:
                        for piece in _edited(source.read(name).decode(), place, heading, texts):
                            part.write(piece.encode())
                    elif name == place.table_part:
                        part.write(with_table_column(table, column, lines, place.header_line, heading).encode())
                    elif name.endswith("/workbook.xml") and b"_FilterDatabase" in (book := source.read(name)):
                        part.write(with_wider_filter_name(book.decode(), place.sheet_index, column, lines).encode())
                    elif name == "[Content_Types].xml" or name.endswith("workbook.xml.rels"):
                        part.write(_MACRO_LINK.sub(b"", _MACRO_TYPE.sub(_PLAIN_TYPE, source.read(name))))
                    else:
                        shutil.copyfileobj(source.open(name), part)
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise OutputError("The input workbook cannot be copied. Open it and save it again, or write CSV.") from error


def _lines(place: SheetPlace, texts: Mapping[int | None, str]) -> range:
    """From the first line that gains a cell to the last."""
    lines = [line for line in (place.header_line, *texts) if line is not None]
    return range(min(lines, default=0), max(lines, default=-1) + 1)


def _edited(xml: str, place: SheetPlace, heading: str, texts: Mapping[int | None, str]) -> Iterator[str]:
    data = _DATA.search(xml)
    if data is None:
        raise ValueError("no rows")
    column, prefix = place.free_column, data[1]
    yield _with_column(xml[: data.start()], column, prefix)
    done, line, pieces = data.start(), 0, []
    for row in _ROW.finditer(xml, done):
        attributes = row[2] or ""
        line = int(float(attribute(attributes, "r") or line + 1))
        if line in texts or line == place.header_line:
            cells = _with_cell(row[3] or "", line, column, texts.get(line, heading), line not in texts, prefix)
            attributes = re.sub(r"""\sspans=["'][^"']*["']""", "", attributes)
            pieces += [xml[done : row.start()], f"<{prefix}row{attributes}>{cells}</{prefix}row>"]
            done = row.end()
        if len(pieces) > 2000:
            yield "".join(pieces)
            pieces = []
    yield "".join(pieces) + with_wider_filters(xml[done:], column, _lines(place, texts))


def _with_cell(cells: str, line: int, column: int, text: str, is_header: bool, prefix: str) -> str:
    """Cells must stay in order, and empty ones that hold only a style may stand at the column or after it."""
    start = stop = len(cells)
    number, style = 0, 0
    for cell in _CELL.finditer(cells):
        letters = attribute(cell[0], "r").rstrip("0123456789")
        number = column_number(letters) if letters else number + 1
        if number >= column:
            start = min(start, cell.start())
        if number > column:
            stop = cell.start()
            break
        if is_header and number < column:
            style = int(attribute(cell[0], "s") or 0)
    return cells[:start] + text_cell(line, column, text, style, prefix) + cells[stop:]


def _with_column(top: str, column: int, prefix: str) -> str:
    """The XML above the rows, with the new column wide, shown, and within the sheet's stated size."""
    top = _DIMENSION.sub(lambda match: match[1] + column_letters(max(column_number(match[2]), column)), top)
    spans = [(column, f'<{prefix}col min="{column}" max="{column}" width="{DESCRIPTION_WIDTH}" customWidth="1"/>')]
    for old in _COLUMN.findall(top):
        low, high = int(attribute(old, "min")), int(attribute(old, "max"))
        for first, last in ((low, min(high, column - 1)), (max(low, column + 1), high)):
            if first <= last:
                spans.append((first, with_attribute(with_attribute(old, "min", first), "max", last)))
    columns = f"<{prefix}cols>{''.join(xml for _, xml in sorted(spans))}</{prefix}cols>"
    return _COLUMNS.sub("", top) + columns
