"""CSV output, in which no cell can become a formula."""

import re
from collections.abc import Sequence

_FORMULA_START = re.compile(r"\x1e[\s\ufeff]*+[-=+@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-(?:[$€£¥]?\d[\d,.]*|[.,]\d+)(?:[eE][-+]?\d+)?%?|-+", re.ASCII)
_NEEDS_QUOTES = re.compile(r'[,"\n\r;\t]')


def csv_header(names: Sequence[str]) -> str:
    return csv_rows([[name] for name in names])


def csv_rows(columns: Sequence[Sequence[str]]) -> str:
    return "\n".join(map(",".join, zip(*map(_fields, columns), strict=True))) + "\n"


def _fields(column: Sequence[str]) -> Sequence[str]:
    """Most columns need no change, which one look at the joined column shows."""
    joined = "\x1e" + "\x1e".join(column)
    if _FORMULA_START.search(joined):
        column = [_as_text(cell) for cell in column]
    if any(mark in joined for mark in ',"\n\r;\t'):
        column = ['"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell for cell in column]
    return column


def _as_text(cell: str) -> str:
    """A leading apostrophe makes a spreadsheet take the cell for text."""
    is_formula = _FORMULA_START.match("\x1e" + cell) and not _NEGATIVE_NUMBER.fullmatch(cell.strip())
    return "'" + cell if is_formula else cell
