"""An Excel 97-2003 workbook."""

import io
from typing import Any

import xlrd

from rowtell.errors import RowtellError, TableError
from rowtell.read.formats.content import Content
from rowtell.read.formats.format_codes import BUILT_IN
from rowtell.read.formats.number_formats import number_format
from rowtell.read.grid import CellBudget, Grid, Merge
from rowtell.read.layout.sheets import choose_sheet, table_from_grid, with_sheet
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_LOCALE_DATES = (14, 22)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read(content: Content, options: ReadOptions) -> Table:
    data = content.whole()
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        names = book.sheet_names()
        hidden = {index for index, sheet in enumerate(book.sheets()) if sheet.visibility}
        index, grid = choose_sheet(names, hidden, lambda index: _grid(book, book.sheet_by_index(index)), options)
    except RowtellError:
        raise
    except Exception as error:  # xlrd has no one error for a damaged file
        if _ENCRYPTED in data or "encrypted" in str(error):
            raise TableError("The workbook is protected by a password. Save a copy without one.") from error
        raise TableError("The file is not a whole Excel workbook. Open it and save it as xlsx.") from error
    return with_sheet(table_from_grid(grid, options, [])[0], names, index, "sheet", options)


def _grid(book: Any, sheet: Any) -> Grid:
    codes = BUILT_IN | {
        key: one.format_str for key, one in book.format_map.items() if one.format_str and key not in _LOCALE_DATES
    }
    formats = [number_format(codes.get(style.format_key, ""), bool(book.datemode)) for style in book.xf_list]

    def shown(cell: Any) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return formats[cell.xf_index](float(cell.value))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        return xlrd.error_text_from_code[cell.value] if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    CellBudget().spend(sheet.nrows, sheet.ncols)
    return Grid(
        [[shown(cell) for cell in sheet.row(index)] for index in range(sheet.nrows)],
        range(1, sheet.nrows + 1),
        is_sheet=True,
        merges=[Merge(top, left, bottom - 1, right - 1) for top, bottom, left, right in sheet.merged_cells],
        hidden_rows={index for index, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={index for index, column in sheet.colinfo_map.items() if column.hidden},
    )
