"""An Excel 97-2003 workbook."""

import io
from itertools import pairwise
from typing import Any

import xlrd

from rowtell.errors import RowtellError, TableError
from rowtell.read.formats.archive import locked
from rowtell.read.formats.content import Content, foreign
from rowtell.read.formats.number_formats import BUILT_IN, number_format
from rowtell.read.grid import Cell, Grid, Sheet
from rowtell.read.layout.sheets import table_of_workbook
from rowtell.read.options import ReadOptions
from rowtell.references import Range
from rowtell.table import Table

_LOCALE_DATES = (14, 22)
_SHIFTS = {1: "raised", 2: "lowered"}
_FOREIGN = {"WordDocument": "a Word document", "PowerPoint Document": "a PowerPoint presentation"}


def read(content: Content, options: ReadOptions) -> Table:
    data = content.whole()
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        hidden = {index for index, sheet in enumerate(book.sheets()) if sheet.visibility}
        return table_of_workbook(book.sheet_names(), hidden, lambda at: _grid(book, book[at], options), options)
    except RowtellError:
        raise
    except Exception as error:  # xlrd has no one error for a damaged file
        if "EncryptedPackage".encode("utf-16-le") in data or "encrypted" in str(error):
            raise locked() from error
        if what := next((what for stream, what in _FOREIGN.items() if stream.encode("utf-16-le") in data), None):
            raise foreign(what) from error
        raise TableError("The file is not a whole Excel workbook. Open it and save it as xlsx.") from error


def _grid(book: Any, source: Any, options: ReadOptions) -> Grid:
    own = {key: one.format_str for key, one in book.format_map.items() if one.format_str and key not in _LOCALE_DATES}
    formats = [number_format((BUILT_IN | own).get(one.format_key, ""), bool(book.datemode)) for one in book.xf_list]
    marks = ["struck" if font.struck_out else _SHIFTS.get(font.escapement, "") for font in book.font_list]

    def shown(cell: Any, place: tuple[int, int]) -> Cell:
        text = xlrd.error_text_from_code[cell.value] if cell.ctype == xlrd.XL_CELL_ERROR else cell.value
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            text = formats[cell.xf_index](float(cell.value))
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            text = "TRUE" if cell.value else "FALSE"
        fonts = [(0, book.xf_list[cell.xf_index].font_index), *source.rich_text_runlist_map.get(place, ()), (None, 0)]
        runs = [(text[start:stop], marks[font]) for (start, font), (stop, _) in pairwise(fonts)]
        return runs if any(mark for _, mark in runs) else text

    sheet = Sheet(options)
    for row in range(source.nrows):
        sheet.add(row, {at: shown(cell, (row, at)) for at, cell in enumerate(source.row(row)) if cell.value != ""})
    for link in source.hyperlink_list:
        if link.type == "url":
            sheet.links[link.fcolx][link.frowx] = link.url_or_path
    sheet.merges = [Range(top, left, bottom - 1, right - 1) for top, bottom, left, right in source.merged_cells]
    sheet.hidden_rows = {index for index, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {index for index, column in source.colinfo_map.items() if column.hidden}
    return sheet.grid()
