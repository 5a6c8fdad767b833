"""From raw cell texts to a Batch: white space, missing cells and the limit on length."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

import polars as pl

from rowtell.cells import flag_value
from rowtell.read.layout.kinds import cell_kind
from rowtell.read.limits import MAX_CELL, cell_too_long
from rowtell.read.notes import add_note, listed
from rowtell.read.words import WORDS, is_listed
from rowtell.table import Batch

Texts = Sequence[str | None] | pl.Series

# Control characters count as white space: none can be shown, and some would drive a terminal.
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]{2,}|[^\S ]|[\x00-\x1f\x7f-\x9f]")  # but for a single plain space
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_INVISIBLE = " \ufeff\u200b\u200e\u200f\u2060"
_SURROGATE = re.compile("[\ud800-\udfff]")
_ODD_CHARACTER = r"[\x7f-\xa0\u1680\u2000-\u200f\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]"
_UNTIDY = rf"^ | $| [ |]|\| |[\x00-\x1f]|{_ODD_CHARACTER}"
_WORDLIKE = frozenset({"NA", "NAN", "na", "nan"})
_WORDLIKE_CODES = 5


class Piece(NamedTuple):
    """Some rows as columns of text, before they are cleaned."""

    shown: pl.DataFrame
    lines: pl.Series | None = None
    tidy: pl.DataFrame | None = None
    """The same rows `tidied`, where that is already done. Then `shown` has no empty text either."""


def tidy(cell: str) -> str:
    """One text trimmed, with inner white space collapsed."""
    return _SURROGATE.sub("\ufffd", _SPACE.sub(" ", _COLOUR.sub("", cell))).strip(_INVISIBLE)


def text_series(cells: Texts) -> pl.Series:
    try:
        return cells if isinstance(cells, pl.Series) else pl.Series(values=cells, dtype=pl.String)
    except UnicodeEncodeError:  # half of a surrogate pair, which JSON and Python allow
        return text_series([cell and _SURROGATE.sub("\ufffd", cell) for cell in cells])


def numbered(columns: Iterable[Texts]) -> pl.DataFrame:
    return pl.DataFrame([text_series(column).alias(str(at)) for at, column in enumerate(columns)])


def without_empty(texts: pl.DataFrame) -> pl.DataFrame:
    empty = pl.col(_where(texts.select((pl.all() == "").any())))
    return texts.with_columns(pl.when(empty != "").then(empty))


def may_be_untidy(data: bytes, edges: bytes) -> bool:
    """For UTF-8 text of many cells with one of `edges` between them, whether `tidy` could change a cell."""
    # Comparing bytes as numbers is several times quicker than any pattern.
    codes = (text := pl.Series([data])).cast(pl.List(pl.UInt8))[0]
    is_space, is_edge = codes == 32, reduce(or_, (codes == edge for edge in edges))
    is_spaced = (is_space[1:] & (is_space | is_edge)[:-1]).any() or (is_space[:-1] & is_edge[1:]).any()
    if is_spaced or b" " in data[:1] + data[-1:] or ((codes < 32) & ~is_edge).any():
        return True
    return (codes > 126).any() and text.cast(pl.String).str.contains(_ODD_CHARACTER).item()


def tidied(texts: pl.DataFrame) -> pl.DataFrame:
    """`tidy` by column, with null for a cell that it empties."""
    joined = texts.select(pl.all().drop_nulls().str.join("|"))
    if may_be_untidy(b"|".join(joined.cast(pl.Binary).row(0)), b"|"):
        untidy = _where(joined.select(pl.all().str.contains(_UNTIDY)))
        cells = pl.col(untidy).str.replace_all(_COLOUR.pattern, "").str.replace_all(_SPACE.pattern, " ")
        return without_empty(texts.with_columns(cells.str.strip_chars(_INVISIBLE)))
    return texts


@dataclass(frozen=True)
class Cleaner:
    """Makes one table's batches. It is small and can be pickled."""

    markers: tuple[frozenset[str], ...]
    """For each column, the texts that mean a missing cell."""

    def __call__(self, piece: Piece, first_row: int = 1) -> Batch:
        shown, lines, cells = piece
        places = pl.select(row=pl.int_range(first_row, first_row + shown.height), line=pl.lit(lines).cast(pl.Int64))
        if long := _where(shown.select(pl.all().str.len_bytes().max() > MAX_CELL)):
            too_long = shown.select(pl.any_horizontal(pl.col(long).str.len_chars() > MAX_CELL)).to_series()
            for row, line in places.filter(too_long).iter_rows():
                raise cell_too_long(f"Line {line}" if line else f"Row {row}")
        if cells is None:
            cells = tidied(shown := without_empty(shown))
        return Batch(self.without_markers(cells), shown, places)

    def without_markers(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Most columns have none, which one look at their filled cells shows."""
        every = list(frozenset().union(*set(self.markers)))
        marked = _where(cells.select(pl.all().drop_nulls().is_in(every).any()))
        return cells.with_columns(pl.when(~pl.col(name).is_in(self.markers[int(name)])).then(name) for name in marked)


def _where(answers: pl.DataFrame) -> list[str]:
    return [name for name, answer in answers.row(0, named=True).items() if answer]


def missing_markers(
    names: Sequence[str], columns: Sequence[Sequence[str]], notes: list[str]
) -> tuple[frozenset[str], ...]:
    """The markers for each column, given tidy cells from it."""
    markers, fillers = WORDS["missing"], WORDS["missing_among_numbers"]
    held = [_WORDLIKE.intersection(column) for column in columns]
    found, doubtful = [], []
    for name, column, own in zip(names, columns, held, strict=True):
        others = sorted(set(column) - markers - fillers - {""})
        if all(cell_kind(cell) in ("number", "moment") for cell in others[:: len(others) // 40 + 1]):
            found.append(markers | fillers if others else markers)
            continue
        values = {code for code in _WORDLIKE if _is_code_among(code, others)}
        # Where other columns have it too, it is the file's own way to mark a gap.
        if is_listed(name, "region_heads", "people") and sum("NA" in one for one in held) <= 1:
            values |= {"NA"} if "NA" in own or not any(held) else set()
        found.append(markers - values)
        doubtful += [name] * ("NA" in own - values)
    if doubtful:
        add_note(notes, f"Read 'NA' as a missing cell in {listed(doubtful, 4)}. To keep it, use --missing ''.")
    return tuple(found)


def _is_code_among(code: str, others: list[str]) -> bool:
    """Whether the marker has the shape of the column's other values, as NA has beside EU and OC."""
    if code == "NA" and not WORDS["regions"].isdisjoint(others):
        return True
    same_case = [cell for cell in others if cell.isalpha() and (cell.isupper() if code.isupper() else cell.islower())]
    alike = [cell for cell in same_case if len(cell) == len(code)]
    if all(flag_value(cell) is not None for cell in others):
        return False
    if code.islower():  # "cat" and "dog" are short too, so lower case needs more proof
        return len(alike) >= _WORDLIKE_CODES and len(alike) == len(others)
    return len(same_case) >= 0.9 * len(others) and 2 * len(alike) > len(others)
