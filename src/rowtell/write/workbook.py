"""A new xlsx workbook of one table. Text is always stored as text, so none can become a formula."""

import re
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import XlsxFileError

from rowtell.errors import OutputError
from rowtell.references import cell_name
from rowtell.table import Table

DESCRIPTION_WIDTH = 100

_MAX_ROWS = 1_048_576
_MAX_TEXT = 32_767
# Only where the sheet can show exactly the same text, so that 007 and long ids stay text.
_PLAIN_NUMBER = re.compile(r"(?!-?(?:\.?\d){16})(?:-?[1-9]\d*|0|-0(?=\.0*[1-9]))(\.\d+)?", re.ASCII)


def write_workbook(table: Table, frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    """The first row of the frames is the header."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "book.xlsx")
        _fill(book := Workbook(path, {"constant_memory": True, "tmpdir": folder}), table, frames)
        try:
            book.close()  # not in a `with`, which would pack the whole book even after an interrupt
        except XlsxFileError as error:
            raise OutputError(f"Cannot write the workbook: {error}. Check the disk, or write CSV.") from error
        with path.open("rb") as made:
            shutil.copyfileobj(made, file)


def checked_text(text: str, line: int, column: int) -> str:
    if len(text) > _MAX_TEXT:
        place = cell_name(line, column)
        raise OutputError(f"Cell {place} would have over {_MAX_TEXT:,} characters, which no workbook holds. Write CSV.")
    return text


def _fill(book: Workbook, table: Table, frames: Iterable[pl.DataFrame]) -> None:
    sheet = book.add_worksheet("Descriptions")
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, cell_format=book.add_format({"bold": True}))
    widths = [min(40, max(map(len, column)) + 3) for column in zip(table.columns, *table.sample, strict=True)]
    for column, width in enumerate([*widths, DESCRIPTION_WIDTH]):
        sheet.set_column(column, column, width)
    decimals = cache(lambda count: book.add_format({"num_format": f"{0:.{count}f}"}))
    for row, cells in enumerate(cells for frame in frames for cells in frame.iter_rows()):
        if row == _MAX_ROWS:
            raise OutputError(f"A sheet holds at most {_MAX_ROWS:,} rows. Write CSV, or choose some --rows.")
        for column, cell in enumerate(cells):
            number = cell and row and column < len(widths) and _PLAIN_NUMBER.fullmatch(cell)
            if number and not (number[1] and table.decimal != "."):
                sheet.write_number(row, column, float(cell), decimals(len(number[1] or ".") - 1))
            elif cell and checked_text(cell, row + 1, column + 1).startswith("<r>"):  # XlsxWriter would take it for XML
                sheet.write_rich_string(row, column, "<", "r", cell[2:])
            elif cell:
                sheet.write_string(row, column, cell)
