"""xlsx output: a copy of the input workbook with one more column, or else a new workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from rowtell.errors import OutputError
from rowtell.references import cell_name
from rowtell.table import Batch, Table
from rowtell.write.sheet_cells import MAX_ROWS, text_cell
from rowtell.write.workbook_copy import DESCRIPTION_WIDTH, write_copy

Described = Iterable[tuple[Batch, Sequence[str]]]

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_MOST_DECIMALS = 12
_BOLD, _WHOLE = 1, 2
"""Styles. Those after _WHOLE show one more decimal each."""
_PLAIN_NUMBER = re.compile(rf"(?:-?[1-9]\d{{0,14}}|0|-0(?=\.0*[1-9]))(?:\.(\d{{1,{_MOST_DECIMALS}}}))?", re.ASCII)


def write_workbook(table: Table, heading: str, described: Described, file: BinaryIO) -> None:
    if table.place is not None:
        texts = {line: text for batch, some in described for line, text in zip(batch.lines, some, strict=True)}
        write_copy(table.place, heading, texts, file)
        return
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in _fixed_parts().items():
            archive.writestr(name, _XML + content)
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for piece in _sheet(table, heading, described):
                sheet.write(piece.encode())


def _sheet(table: Table, heading: str, described: Described) -> Iterator[str]:
    names = [*table.columns, heading]
    widths = [min(40, max(len(row[at]) for row in (names, *table.sample)) + 3) for at in range(len(table.columns))]
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
        for number, width in enumerate([*widths, DESCRIPTION_WIDTH], 1)
    )
    header = "".join(text_cell(1, number, name, _BOLD) for number, name in enumerate(names, 1))
    yield (
        f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols>{columns}</cols><sheetData><row r="1">{header}</row>'
    )
    line, size = 1, 0
    for batch, texts in described:
        rows = []
        for *cells, text in zip(*batch.shown, texts, strict=True):
            line += 1
            own = "".join(_cell(line, number, cell, table.decimal) for number, cell in enumerate(cells, 1) if cell)
            rows.append(f'<row r="{line}">{own}{text_cell(line, len(names), text)}</row>')
        size += sum(map(len, rows))
        if line > MAX_ROWS or size > 1 << 30:
            raise OutputError(f"A sheet holds at most {MAX_ROWS:,} rows and 1 GB. Write CSV, or choose some --rows.")
        yield "".join(rows)
    yield "</sheetData></worksheet>"


def _cell(line: int, column: int, cell: str, decimal: str) -> str:
    """A number where the sheet can show exactly the same text, so that 007 and long ids stay text."""
    number = _PLAIN_NUMBER.fullmatch(cell)
    if not number or len(cell.lstrip("-").replace(".", "")) > 15 or (number[1] and decimal != "."):
        return text_cell(line, column, cell)
    return f'<c r="{cell_name(line, column)}" s="{_WHOLE + len(number[1] or "")}"><v>{cell}</v></c>'


def _fixed_parts() -> dict[str, str]:
    codes = ["0", *("0." + "0" * places for places in range(1, _MOST_DECIMALS + 1))]
    formats = "".join(f'<numFmt numFmtId="{key}" formatCode="{code}"/>' for key, code in enumerate(codes, 164))
    styles = [(0, 0), (0, 1), *((key, 0) for key, _ in enumerate(codes, 164))]
    cell_styles = "".join(
        f'<xf numFmtId="{key}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>'
        for key, font in styles
    )
    font = '<sz val="11"/><name val="Calibri"/>'
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPES}.sheet.main+xml"/>'
            f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPES}.worksheet+xml"/>'
            f'<Override PartName="/xl/styles.xml" ContentType="{_TYPES}.styles+xml"/></Types>'
        ),
        "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _links(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
            '<sheets><sheet name="Descriptions" sheetId="1" r:id="rId1"/></sheets></workbook>'
        ),
        "xl/styles.xml": (
            f'<styleSheet xmlns="{_MAIN}"><numFmts count="{len(codes)}">{formats}</numFmts>'
            f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts><fills count="2">'
            '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
            '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
            '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
            f'<cellXfs count="{len(styles)}">{cell_styles}</cellXfs>'
            '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
        ),
    }


def _links(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
