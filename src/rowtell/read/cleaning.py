"""From raw cell texts to a Batch: white space, missing cells and the limit on length."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rowtell.read.limits import MAX_CELL, cell_too_long
from rowtell.table import Batch

if TYPE_CHECKING:
    import polars as pl

# Control characters count as white space: none can be shown, and some would drive a terminal.
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_INVISIBLE = " \ufeff\u200b\u200e\u200f\u2060"
_SURROGATE = re.compile("[\ud800-\udfff]")
_WIDE_SPACES = "".join(map(chr, [*range(0x80, 0xA1), *range(0x2000, 0x200B)])) + "\u1680\u2028\u2029\u202f\u205f\u3000"


def tidy(cell: str) -> str:
    """One text trimmed, with inner white space collapsed."""
    return _SURROGATE.sub("\ufffd", _SPACE.sub(" ", _COLOUR.sub("", cell))).strip(_INVISIBLE)


def text_series(cells: Sequence[str | None]) -> "pl.Series":
    import polars as pl

    try:
        return pl.Series(values=cells, dtype=pl.String)
    except UnicodeEncodeError:  # half of a surrogate pair, which JSON and Python allow
        return pl.Series(values=[cell and tidy(cell) for cell in cells], dtype=pl.String)


def numbered(columns: Iterable["pl.Series"]) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame({str(at): column for at, column in enumerate(columns)})


def may_be_untidy(joined: "pl.Series", edges: str, is_ascii: bool = False) -> "pl.Series":
    """For texts of many cells with one of `edges` between them, whether `tidy` could change a cell."""
    odd = ["".join(chr(code) for code in [*range(32), 127] if chr(code) not in edges)]
    odd += [] if is_ascii else [_WIDE_SPACES + _INVISIBLE.strip(" ")]
    # A few literals in groups are searched for many bytes at a time. One class or one pattern for all is not.
    patterns = ["|".join(f"({mark})" for mark in marks) for marks in odd]
    edge = "".join(rf"\x{{{ord(mark):x}}}" for mark in edges)
    found = joined.str.contains(f" [ {edge}]|[{edge}] ") | joined.str.starts_with(" ") | joined.str.ends_with(" ")
    for pattern in patterns:
        found |= joined.str.contains(pattern)
    return found


def tidied(texts: "pl.DataFrame") -> "pl.DataFrame":
    """`tidy` by column, with null for an empty cell."""
    import polars as pl

    untidy = may_be_untidy(pl.concat([column.str.join("|") for column in texts]), "|")
    cells = pl.col(pl.Series(texts.columns).filter(untidy).to_list())
    cells = cells.str.replace_all(_COLOUR.pattern, "").str.replace_all(_SPACE.pattern, " ").str.strip_chars(_INVISIBLE)
    return texts.with_columns(cells).select(pl.when(pl.all() != "").then(pl.all()))


@dataclass(frozen=True)
class Cleaner:
    """Makes one table's batches out of tidied frames. It is small and can be pickled."""

    markers: tuple[frozenset[str], ...]
    """For each column, the texts that mean a missing cell."""

    def __call__(self, shown: "pl.DataFrame", first_row: int = 1, lines: "pl.Series | None" = None) -> Batch:
        import polars as pl

        rows = pl.int_range(first_row, first_row + shown.height)
        places = pl.select(row=rows, line=pl.lit(lines).cast(pl.Int64))
        if max(shown.select(pl.all().str.len_bytes().max().fill_null(0)).row(0)) > MAX_CELL:
            too_long = shown.select(pl.any_horizontal(pl.all().str.len_chars() > MAX_CELL)).to_series()
            for row, line in places.filter(too_long).iter_rows():
                raise cell_too_long(f"Line {line}" if line else f"Row {row}")
        return Batch(self.without_markers(shown), shown, places)

    def without_markers(self, shown: "pl.DataFrame") -> "pl.DataFrame":
        import polars as pl

        alike: dict[frozenset[str], list[str]] = {}
        for name, markers in zip(shown.columns, self.markers, strict=True):
            alike.setdefault(markers, []).append(name)
        return shown.with_columns(
            pl.when(~pl.col(names).is_in(list(markers))).then(pl.col(names)) for markers, names in alike.items()
        )
