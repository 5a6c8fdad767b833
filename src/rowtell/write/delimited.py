"""Lines of text, and CSV in which no cell can run as a formula. No row becomes a Python object."""

import io
from collections.abc import Iterator

import polars as pl

_SIGNED = r"^[\s\x{feff}]*[-=+@＝＋－＠]"
_AMOUNT = r"[-+] ?\p{Sc}? ?[.,]?\d[\d.,'’ ]*([eE][-+]?\d+)?"
_WORDS = r"[^-=+*/^&|!(<>@]*| \pL[^=|!(]*"
_PHONE = r"\+\d+ ?(\(\d+\)| \d)[\d ().-]*"
_HARMLESS = rf"^\s*([-+]+|=|{_AMOUNT}({_WORDS})|{_PHONE})\s*$"
# Excel splits at semicolons or tabs in some locales, which would start a new cell in the middle of this one.
_NEEDS_QUOTES = r'[,"\n\r;\t]'
_GUARDED = "Put an apostrophe before cells that a spreadsheet would run as formulas. To keep them bare, write xlsx."
_PIECE_BYTES = 2 << 20


def lines(frame: pl.DataFrame) -> Iterator[bytes]:
    """A small piece reuses the last one's memory. A large one gets new pages, which costs more than filling them."""
    for rows in frame.iter_slices(1 + frame.height * _PIECE_BYTES // (1 + int(frame.estimated_size()))):
        file = io.BytesIO()
        rows.write_csv(file, include_header=False, quote_style="never")
        yield file.getvalue()


def csv_lines(frame: pl.DataFrame, notes: list[str]) -> Iterator[bytes]:
    """Most columns need no change, which one look at each shows."""
    signed = pl.col(_holding(frame, _SIGNED))
    is_formula = signed.str.contains(_SIGNED) & ~signed.str.contains(_HARMLESS)
    if any(column.any() for column in frame.select(is_formula)):
        frame = frame.with_columns(pl.when(is_formula).then("'" + signed).otherwise(signed).name.keep())
        notes += [_GUARDED] * (_GUARDED not in notes)
    split = pl.col(_holding(frame, _NEEDS_QUOTES))
    quoted = '"' + split.str.replace_all('"', '""', literal=True) + '"'
    return lines(
        frame.with_columns(pl.when(split.str.contains(_NEEDS_QUOTES)).then(quoted).otherwise(split).name.keep())
    )


def _holding(frame: pl.DataFrame, pattern: str) -> list[str]:
    return [column.name for column in frame.select(pl.all().str.contains(pattern).any()) if column.item()]
