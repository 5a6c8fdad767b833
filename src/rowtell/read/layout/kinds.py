"""The rough kinds of cells and columns, by which a header, a note or a total is told from a row of data."""

import re
from collections.abc import Sequence
from functools import lru_cache
from statistics import mode

from rowtell.cells import is_number, moment_kind
from rowtell.read.words import WORDS

Row = Sequence[str]

TYPED = ("number", "moment", "flag", "address")
_BLANKS = " \t\n\x00\x1a\xa0"
_YEAR = re.compile(r"(?:1[89]|20)\d\d|2100")
_ADDRESS = re.compile(r"https?://\S+|[^\s@]+@[^\s@.]+\.[^\s@]+")
_COMMENT = re.compile(r"#+(?: |$)|//|```")
_LONGEST_TYPED = 80


def is_blank(row: Row) -> bool:
    return not "".join(row).strip(_BLANKS)


def filled(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row) if cell.strip(_BLANKS)]


def cell_at(row: Row, position: int) -> str:
    return row[position].strip(_BLANKS) if position < len(row) else ""


def texts(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip(_BLANKS))]


def is_comment(row: Row) -> bool:
    return bool(row) and row[0] != "#" and _COMMENT.match(row[0]) is not None


def is_prose(row: Row) -> bool:
    """Whether the row is one text, which unquoted commas may have split."""
    return all(row[at].startswith(" ") for at in filled(row)[1:])


def is_year(cell: str) -> bool:
    return _YEAR.fullmatch(cell) is not None


def cell_kind(cell: str) -> str:
    """One of `TYPED`, or "text", or "" for a cell that says nothing."""
    return _short_kind(cell) if len(cell) <= _LONGEST_TYPED else "text"


@lru_cache(maxsize=4096)
def _short_kind(cell: str) -> str:
    if not cell or cell in WORDS["missing"] or cell in WORDS["missing_among_numbers"]:
        return ""
    if is_number(cell):
        return "number"
    if cell.lower() in ("true", "false"):
        return "flag"
    return "moment" if moment_kind(cell) else "address" if _ADDRESS.fullmatch(cell) else "text"


def column_cells(rows: Sequence[Row], position: int) -> list[str]:
    """The cells of one column that say something."""
    return [cell for row in rows if cell_kind(cell := cell_at(row, position))]


def column_kind(rows: Sequence[Row], position: int) -> str:
    kinds = list(map(cell_kind, column_cells(rows, position)))
    return kind if kinds.count(kind := mode(kinds or [""])) >= 0.7 * len(kinds) else "text"
