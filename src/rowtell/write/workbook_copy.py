"""A copy of an xlsx file with one more column.

Only the XML of that sheet, its table and its filter is edited. Loading and saving through a workbook library would
lose the formulas' stored results, and whatever else the library does not know, such as charts.
"""

import io
import re
import shutil
import zlib
from collections.abc import Mapping
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from rowtell.errors import OutputError
from rowtell.references import cell_name, column_number, parse_range, part_name
from rowtell.table import SheetPlace
from rowtell.write.workbook import DESCRIPTION_WIDTH, checked_text
from rowtell.write.workbook_ranges import NewColumn, child

_LAST_COLUMN = 16_384
_ROWS_AT_ONCE = 500
_PLAIN_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
# XML cannot hold these characters, so a workbook spells them _x0001_, and marks a real "_x0001_" the same way.
_SPELLED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_copy(place: SheetPlace, heading: str, texts: Mapping[int | None, str], file: BinaryIO) -> None:
    """`texts` holds each description by its row's line."""
    if place.free_column > _LAST_COLUMN:
        raise OutputError("The sheet has no free column for the descriptions. Write CSV instead.")
    original = io.BytesIO(place.workbook) if isinstance(place.workbook, bytes) else place.workbook
    lines = [line for line in (place.header_line, *texts) if line is not None]
    new = NewColumn(place.free_column, range(min(lines, default=0), max(lines, default=-1) + 1))
    try:
        with ZipFile(original) as source, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as target:
            names, edited = {part_name(name): name for name in source.namelist()}, {}
            for part, name in names.items():
                if (
                    part.endswith(("[content_types].xml", "workbook.xml.rels", "workbook.xml"))
                    or part == place.table_part
                ):
                    edited[part] = root = etree.fromstring(source.read(name), etree.XMLParser(resolve_entities=False))
                    _remove_macros(root)
                    new.join_filter_name(root, place.sheet_index)
                    for view in root.iter("{*}workbookView"):
                        view.set("activeTab", str(place.sheet_index))
                        view.set("firstSheet", str(min(int(view.get("firstSheet", 0)), place.sheet_index)))
            if place.table_part:
                heading = new.join_table(edited[place.table_part], place.header_line, heading)
            for part, name in names.items():
                if "vbaproject" in part:  # an xlsx file may hold no macros
                    continue
                with source.open(name) as old, target.open(name.replace("\\", "/"), "w") as written:
                    if part == place.part:
                        _copy_sheet(old, written, new, {place.header_line: heading, **texts}, place.header_line)
                    elif part in edited:
                        written.write(_xml(edited[part]))
                    else:
                        written.write(_unselected(old.read(1 << 16)) if "sheets/" in part else b"")
                        shutil.copyfileobj(old, written)
    except (BadZipFile, zlib.error, etree.LxmlError, EOFError, LookupError, ValueError, RuntimeError) as error:
        raise OutputError("The input workbook cannot be copied. Open it and save it again, or write CSV.") from error


def _xml(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", standalone=True)


def _unselected(start: bytes) -> bytes:
    """The start of another sheet. Were it left selected, what is typed in ours would go into it too."""
    views, end, rest = start.partition(b"sheetData")
    return views.replace(b' tabSelected="1"', b"").replace(b' tabSelected="true"', b"") + end + rest


def _remove_macros(root: Element) -> None:
    for one in list(root.iter("{*}Override", "{*}Relationship")):
        if any("vbaProject" in value for value in one.values()):
            root.remove(one)
        elif one.get("ContentType", "").endswith(("macroEnabled.main+xml", "template.main+xml")):
            one.set("ContentType", _PLAIN_TYPE)


def _copy_sheet(
    old: IO[bytes], file: IO[bytes], new: NewColumn, texts: Mapping[int | None, str], header: int | None
) -> None:
    """Finished rows wait on disk, so that the sheet is never in memory whole."""
    rows, line, done = etree.iterparse(old, tag="{*}row", resolve_entities=False), 0, list[Element]()
    with TemporaryFile() as waiting:
        for _, row in rows:
            if not row.getparent().tag.endswith("sheetData"):
                continue
            if len(done) == _ROWS_AT_ONCE:
                holder = etree.Element("rows", nsmap=row.getparent().nsmap)
                holder.extend(done)
                waiting.write(etree.tostring(holder, encoding="UTF-8").partition(b">")[2].rpartition(b"<")[0])
                done = []
            if text := texts.get(line := int(float(row.get("r") or line + 1))):
                _add_cell(row, line, new.number, text, line == header)
            done.append(row)
        done[0].addprevious(etree.Comment("waiting rows"))
        _add_column(rows.root, new.number)
        new.join_filters(rows.root)
        for view in rows.root.iter("{*}sheetView"):
            view.set("tabSelected", "1")
        top, _, rest = _xml(rows.root).partition(b"<!--waiting rows-->")
        file.write(top)
        waiting.seek(0)
        shutil.copyfileobj(waiting, file)
        file.write(rest)


def _add_cell(row: Element, line: int, column: int, text: str, is_header: bool) -> None:
    """Cells must stay in order, and empty ones that hold only a style may stand at the column or after it."""
    number, before = 0, []
    for cell in row.findall("{*}c"):
        number = column_number(cell.get("r").rstrip("0123456789")) if cell.get("r") else number + 1
        if number < column:
            before.append(cell)
        elif number == column:
            row.remove(cell)
    style = before[-1].get("s", "0") if is_header and before else "0"
    row.insert(len(before), cell := child(row, "c", r=cell_name(line, column), s=style, t="inlineStr"))
    row.attrib.pop("spans", None)
    spelled = _SPELLED.sub(lambda match: f"_x{ord(match[0]):04X}_", checked_text(text, line, column))
    child(child(cell, "is"), "t").text = spelled


def _add_column(sheet: Element, column: int) -> None:
    """Make the new column wide, shown, and within the sheet's stated size."""
    for size in sheet.iterfind("{*}dimension[@ref]"):
        cells = parse_range(size.get("ref"))
        size.set("ref", str(cells._replace(right=max(cells.right, column))))
    old = sheet.findall("{*}cols/{*}col")
    etree.strip_elements(sheet, "{*}cols")
    sheet.find("{*}sheetData").addprevious(columns := child(sheet, "cols"))
    child(columns, "col", min=str(column), max=str(column), width=str(DESCRIPTION_WIDTH), customWidth="1")
    for one in old:
        low, high = int(one.attrib["min"]), int(one.attrib["max"])
        for first, last in ((low, min(high, column - 1)), (max(low, column + 1), high)):
            if first <= last:
                child(columns, "col", **{**one.attrib, "min": str(first), "max": str(last)})
    columns[:] = sorted(columns, key=lambda one: int(one.get("min")))
