"""From raw cell texts to a Batch: white space, missing cells and the limit on length."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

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


class Piece(NamedTuple):
    """Some rows as columns of text, before they are cleaned."""

    shown: "pl.DataFrame"
    lines: "pl.Series | None" = None
    tidy: "pl.DataFrame | None" = None
    """The same rows `tidied`, where that is already done. Then `shown` has no empty text either."""


def tidy(cell: str) -> str:
    """One text trimmed, with inner white space collapsed."""
    return _SURROGATE.sub("\ufffd", _SPACE.sub(" ", _COLOUR.sub("", cell))).strip(_INVISIBLE)


def text_series(cells: Sequence[str | None]) -> "pl.Series":
    import polars as pl

    try:
        return pl.Series(values=cells, dtype=pl.String)
    except UnicodeEncodeError:  # half of a surrogate pair, which JSON and Python allow
        return pl.Series(values=[cell and _SURROGATE.sub("\ufffd", cell) for cell in cells], dtype=pl.String)


def numbered(columns: Iterable["pl.Series"]) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame({str(at): column for at, column in enumerate(columns)})


def frame_of_texts(columns: Iterable[Sequence[str | None]]) -> "pl.DataFrame":
    return numbered(map(text_series, columns))


def without_empty(texts: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    empty = [
        name for name, least in texts.select(pl.all().str.len_bytes().min()).row(0, named=True).items() if least == 0
    ]
    return texts.with_columns(pl.when(pl.col(empty) != "").then(pl.col(empty))) if empty else texts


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
    return without_empty(texts.with_columns(cells))


@dataclass(frozen=True)
class Cleaner:
    """Makes one table's batches. It is small and can be pickled."""

    markers: tuple[frozenset[str], ...]
    """For each column, the texts that mean a missing cell."""

    def __call__(self, piece: Piece, first_row: int = 1) -> Batch:
        import polars as pl

        shown, lines, cells = piece
        rows = pl.int_range(first_row, first_row + shown.height)
        places = pl.select(row=rows, line=pl.lit(lines).cast(pl.Int64))
        if max(shown.select(pl.all().str.len_bytes().max().fill_null(0)).row(0)) > MAX_CELL:
            too_long = shown.select(pl.any_horizontal(pl.all().str.len_chars() > MAX_CELL)).to_series()
            for row, line in places.filter(too_long).iter_rows():
                raise cell_too_long(f"Line {line}" if line else f"Row {row}")
        if cells is None:
            cells = tidied(shown := without_empty(shown))
        return Batch(self.without_markers(cells), shown, places)

    def without_markers(self, cells: "pl.DataFrame") -> "pl.DataFrame":
        import polars as pl

        alike: dict[frozenset[str], list[str]] = {}
        for name, markers in zip(cells.columns, self.markers, strict=True):
            alike.setdefault(markers, []).append(name)
        return cells.with_columns(
            pl.when(~pl.col(names).is_in(list(markers))).then(pl.col(names)) for markers, names in alike.items()
        )
