"""Rows that come one after another: from a database, a JSON Lines file or an iterator."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any

import polars as pl

from rowtell.read.assemble import assemble
from rowtell.read.cleaning import Piece, Texts, numbered
from rowtell.read.formats.content import only_once
from rowtell.read.limits import SAMPLE_ROWS, sample_rows, spread
from rowtell.read.options import ReadOptions
from rowtell.table import Table

LinedRows = Callable[[], Iterable[tuple[int | None, Any]]]
"""Gives each row with its line, if it has one."""
ToColumns = Callable[[Sequence[Any]], Iterable[Texts]]

STREAM_START = 2000
"""How many rows of a one-shot stream its columns and its sample are taken from."""
_MOST_HELD = 20_000
"""Rows of Python objects take ten times the memory of their text."""


class Stream:
    """Reads the rows at once, to count them and keep some from all along. Of a one-shot stream, only the start."""

    def __init__(self, rows: LinedRows, once: bool) -> None:
        first = rows()
        if once:
            first = list(islice(rest := iter(first), STREAM_START))
            once = len(first) == STREAM_START
            rows = only_once(chain(first, rest)) if once else first.__iter__
        count, stride, kept = 0, 1, []
        for _, row in first:
            if count % stride == 0:
                kept.append(row)
                if len(kept) == 3 * SAMPLE_ROWS:  # thirds, so that rows that alternate are all seen
                    kept, stride = kept[::3], stride * 3
            count += 1
        self._rows, self._count, self.kept = rows, None if once else count, kept

    def table(self, names: tuple[str, ...], columns: ToColumns, options: ReadOptions, notes: list[str]) -> Table:
        def pieces(size: int) -> Iterator[Piece]:
            stream = iter(self._rows())
            while taken := list(islice(stream, min(size, _MOST_HELD))):
                lines, rows = zip(*taken, strict=True)
                yield Piece(numbered(columns(rows)), pl.Series(lines, dtype=pl.Int64))

        sample = [self.kept[at] for at in spread(len(self.kept), sample_rows(len(names)))]
        return assemble(names, numbered(columns(sample)), pieces, self._count, options, notes)


def read_ahead(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Reads the next piece while the caller works. Not for a pipe: an interrupt would have to wait for its writer."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, pieces, None)
        while piece := coming.result():
            coming = pool.submit(next, pieces, None)
            yield piece
