"""The last step for every format: from names, a sample and a way to make batches, to a Table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import polars as pl

from rowtell.read.cleaning import Cleaner, Piece, Texts, missing_markers, numbered, tidied, tidy
from rowtell.read.formats.columns import text_frame
from rowtell.read.limits import batch_rows, sample_rows, spread
from rowtell.read.notes import add_note
from rowtell.read.options import ReadOptions
from rowtell.table import Batch, Table

# A number whose decimal mark can only be the point. 1.234 and 1,234 leave it open.
_POINTED = re.compile(r"\d{1,3}(?:[, '’]\d{3})+\.\d+|\d+\.(?:\d\d?|\d{4,})|0\d*\.\d+|\d{1,3}(?:,\d{3}){2,}")
_FIGURE = re.compile(r"[^\w.,]{0,4}(\d[\d., '’]{1,36}\d)\D{0,3}")
_AS_POINTED = {".": {}, ",": str.maketrans(".,", ",.")}


class Batches(NamedTuple):
    """A table's `Source`."""

    batches: Callable[[], Iterator[Batch]]
    estimated_rows: int | None


def assemble(
    names: tuple[str, ...],
    sample: pl.DataFrame,
    pieces: Callable[[int], Iterable[Piece]],
    estimated_rows: int | None,
    options: ReadOptions,
    notes: list[str],
) -> Table:
    """`sample` is text, and `pieces` gives all the rows, about so many at a time."""
    sample = tidied(sample)
    columns = list(sample.fill_null("").to_dict(as_series=False).values())
    if options.missing is None:
        cleaner = Cleaner(missing_markers(names, columns, notes))
    else:
        cleaner = Cleaner((frozenset(map(tidy, options.missing)),) * len(names))
    if sample.is_empty():
        add_note(notes, "The table has a header but no rows.")
    size = batch_rows(len(names), sample.estimated_size() / max(sample.height, 1))

    def batches() -> Iterator[Batch]:
        row = 1
        for piece in pieces(size):
            if piece.shown.height:
                yield cleaner(piece, row)
                row += piece.shown.height

    rows, mark = tuple(cleaner.without_markers(sample).fill_null("").rows()), options.decimal or _decimal_mark(columns)
    is_known = mark or options.input_format not in ("csv", "tsv", "html", "markdown")
    doubtful = "" if is_known else ".," if options.separator == ";" else "."
    return Table(names, None, Batches(batches, estimated_rows), rows, notes, mark or ".", doubtful, to_batch=cleaner)


def table_in_memory(
    names: tuple[str, ...], columns: Iterable[Texts], options: ReadOptions, notes: list[str], lines: Sequence[int] = ()
) -> Table:
    """A column is a list of texts, or a Polars series of any type."""
    frame, places = numbered(columns), pl.Series(lines, dtype=pl.Int64)

    def pieces(size: int) -> Iterator[Piece]:
        for start in range(0, frame.height, size):
            yield Piece(text_frame(frame.slice(start, size)), places.slice(start, size) if lines else None)

    sample = text_frame(frame[pl.Series(spread(frame.height, sample_rows(len(names))), dtype=pl.Int64)])
    return assemble(names, sample, pieces, frame.height, options, notes)


def _decimal_mark(columns: Sequence[Sequence[str]]) -> str | None:
    """The mark that most numbers show to be the decimal one. A few odd cells, such as the list "2,2", do not count."""
    votes: Counter[str] = Counter()
    for column in columns:
        cells = [cell for cell in column[:: len(column) // 50 + 1] if cell]
        figures = [found[1] for cell in cells if (found := _FIGURE.fullmatch(cell))]
        marks = [mark for one in figures for mark in ".," if _POINTED.fullmatch(one.translate(_AS_POINTED[mark]))]
        if 6 * len(marks) >= len(cells):
            votes.update(marks)
    return max(".,", key=votes.__getitem__) if votes else None


def read_ahead(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Reads the next piece while the caller works. Not for a pipe: an interrupt would have to wait for its writer."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, pieces, None)
        while piece := coming.result():
            coming = pool.submit(next, pieces, None)
            yield piece
