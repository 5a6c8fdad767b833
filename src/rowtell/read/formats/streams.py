"""Rows that come one after another: from a database, a JSON Lines file or an iterator."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Generic, TypeVar

from rowtell.read.assemble import assemble
from rowtell.read.cleaning import Piece, Texts, numbered
from rowtell.read.formats.content import read_twice
from rowtell.read.limits import SAMPLE_ROWS, sample_rows, spread
from rowtell.read.options import ReadOptions
from rowtell.table import Table

Item = TypeVar("Item")

STREAM_START = 2000
"""How many rows of a one-shot stream its columns and its sample are taken from."""
_MOST_HELD = 20_000
"""Rows of Python objects take ten times the memory of their text."""


class Sampler(Generic[Item]):
    """Keeps items from all along a stream of unknown length, in bounded memory."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.count, stride = 0, 1
        self._kept: list[Item] = []
        for item in items:
            if self.count % stride == 0:
                self._kept.append(item)
                if len(self._kept) == 3 * SAMPLE_ROWS:  # thirds, so that rows that alternate are all seen
                    self._kept, stride = self._kept[::3], stride * 3
            self.count += 1

    def sample(self, width: int) -> list[Item]:
        return [self._kept[at] for at in spread(len(self._kept), sample_rows(width))]


def peeked(stream: Iterator[Item]) -> tuple[list[Item], Callable[[], Iterator[Item]], bool]:
    """A one-shot stream's start, a way to read it from its first item, and whether the start is all of it."""
    start = list(islice(stream, STREAM_START))
    if len(start) < STREAM_START:
        return start, start.__iter__, True
    unread = [chain(start, stream)]

    def resumed() -> Iterator[Item]:
        if not unread:
            raise read_twice()
        return unread.pop()

    return start, resumed, False


def read_ahead(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Reads the next piece while the caller works. Not for a pipe: an interrupt would have to wait for its writer."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, pieces, None)
        while piece := coming.result():
            coming = pool.submit(next, pieces, None)
            yield piece


def table_from_stream(
    names: tuple[str, ...],
    sample: Sequence[Item],
    rows: Callable[[], Iterable[tuple[int | None, Item]]],
    columns: Callable[[Sequence[Item]], Iterable[Texts]],
    count: int | None,
    options: ReadOptions,
    notes: list[str],
) -> Table:
    """`rows` gives each row with its line, and `columns` turns some rows into columns of text."""
    import polars as pl

    def pieces(size: int) -> Iterator[Piece]:
        stream = iter(rows())
        while taken := list(islice(stream, min(size, _MOST_HELD))):
            lines, items = zip(*taken, strict=True)
            yield Piece(numbered(columns(items)), pl.Series(lines, dtype=pl.Int64))

    return assemble(names, numbered(columns(sample)), pieces, count, options, notes)
