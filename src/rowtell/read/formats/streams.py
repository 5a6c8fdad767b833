"""Rows of Python values that come one by one: from a database, a JSON Lines file or an iterator."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from rowtell.read.cleaning import Cleaner
from rowtell.read.formats.values import column_texts
from rowtell.read.limits import SAMPLE_ROWS, batch_rows, sample_rows, spread
from rowtell.table import Batch

Item = TypeVar("Item")
LinedRow = tuple[int | None, Sequence[Any]]


class Sampler(Generic[Item]):
    """Keeps items from all along a stream of unknown length, in bounded memory."""

    def __init__(self) -> None:
        self.count = 0
        self._kept: list[Item] = []
        self._stride = 1

    def add(self, item: Item) -> None:
        if self.count % self._stride == 0:
            self._kept.append(item)
            if len(self._kept) == 3 * SAMPLE_ROWS:  # thirds, so that rows that alternate are all seen
                self._kept, self._stride = self._kept[::3], self._stride * 3
        self.count += 1

    def sample(self, width: int) -> list[Item]:
        return [self._kept[at] for at in spread(len(self._kept), sample_rows(width))]


def text_rows(rows: Sequence[Sequence[Any]]) -> list[tuple[str, ...]]:
    return list(zip(*map(column_texts, zip(*rows, strict=True)), strict=True))


@dataclass(frozen=True)
class RowStream:
    rows: Callable[[], Iterable[LinedRow]]
    estimated_rows: int | None
    cleaner: Cleaner
    large_file = False

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        stream, size, turn = iter(self.rows()), batch_rows(len(self.cleaner.markers)), 0
        while taken := list(islice(stream, size)):
            if turn % parts == part:
                lines, rows = zip(*taken, strict=True)
                columns = [column_texts(column) for column in zip(*rows, strict=True)]
                yield self.cleaner.batch(columns, turn * size + 1, lines)
            turn += 1
