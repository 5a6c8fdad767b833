"""From raw cell texts to a Batch: white space, missing cells and the limit on length."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from rowtell.read.limits import MAX_CELL, cell_too_long
from rowtell.table import Batch

if TYPE_CHECKING:
    import polars as pl

Texts: TypeAlias = "Sequence[str | None] | pl.Series"

# Control characters count as white space: none can be shown, and some would drive a terminal.
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]{2,}|[^\S ]|[\x00-\x1f\x7f-\x9f]")  # but for a single plain space
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_INVISIBLE = " \ufeff\u200b\u200e\u200f\u2060"
_SURROGATE = re.compile("[\ud800-\udfff]")
_ODD_CHARACTER = r"[\x7f-\xa0\u1680\u2000-\u200f\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]"


class Piece(NamedTuple):
    """Some rows as columns of text, before they are cleaned."""

    shown: "pl.DataFrame"
    lines: "pl.Series | None" = None
    tidy: "pl.DataFrame | None" = None
    """The same rows `tidied`, where that is already done. Then `shown` has no empty text either."""


def tidy(cell: str) -> str:
    """One text trimmed, with inner white space collapsed."""
    return _SURROGATE.sub("\ufffd", _SPACE.sub(" ", _COLOUR.sub("", cell))).strip(_INVISIBLE)


def text_series(cells: Texts) -> "pl.Series":
    import polars as pl

    try:
        return cells if isinstance(cells, pl.Series) else pl.Series(values=cells, dtype=pl.String)
    except UnicodeEncodeError:  # half of a surrogate pair, which JSON and Python allow
        return pl.Series(values=[cell and _SURROGATE.sub("\ufffd", cell) for cell in cells], dtype=pl.String)


def numbered(columns: Iterable[Texts]) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame({str(at): text_series(column) for at, column in enumerate(columns)})


def without_empty(texts: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    empty = [
        name for name, least in texts.select(pl.all().str.len_bytes().min()).row(0, named=True).items() if least == 0
    ]
    return texts.with_columns(pl.when(pl.col(empty) != "").then(pl.col(empty))) if empty else texts


def may_be_untidy(joined: "pl.Series", edges: str) -> "pl.Series":
    """For texts of many cells with one of `edges` between them, whether `tidy` could change a cell."""
    import polars as pl

    # Comparing bytes as numbers is several times quicker than any pattern.
    codes, code = joined.cast(pl.Binary).cast(pl.List(pl.UInt8)), pl.element()
    is_control = pl.all_horizontal(code < 32, *(code != ord(edge) for edge in edges if edge < " "))
    found = codes.list.eval(is_control).list.any()
    if (codes.list.max() >= 127).any():
        found |= joined.str.contains(_ODD_CHARACTER)
    edge = "".join(rf"\x{ord(mark):02x}" for mark in edges)
    return (
        found | joined.str.contains(f" [ {edge}]|[{edge}] ") | joined.str.starts_with(" ") | joined.str.ends_with(" ")
    )


def tidied(texts: "pl.DataFrame") -> "pl.DataFrame":
    """`tidy` by column, with null for an empty cell."""
    import polars as pl

    joined = pl.concat(texts.select(pl.all().drop_nulls().str.join("|")).get_columns())
    if untidy := pl.Series(texts.columns).filter(may_be_untidy(joined, "|")).to_list():
        cells = pl.col(untidy).str.replace_all(_COLOUR.pattern, "").str.replace_all(_SPACE.pattern, " ")
        texts = texts.with_columns(cells.str.strip_chars(_INVISIBLE))
    return without_empty(texts)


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
