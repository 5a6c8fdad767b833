"""Open any source as a Table."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowtell.read.cleaning import Cleaner, tidy
from rowtell.read.missing import missing_markers
from rowtell.read.options import ReadOptions
from rowtell.read.values import value_text
from rowtell.table import Batch, Table


@dataclass
class _Rows:
    rows: list[list[str]]
    cleaner: Cleaner
    large_file = False

    @property
    def estimated_rows(self) -> int:
        return len(self.rows)

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        for start in range(part * 2000, len(self.rows), parts * 2000):
            yield self.cleaner(self.rows[start : start + 2000], start + 1)


def table_from_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], options: ReadOptions) -> Table:
    texts = [[value_text(value) for value in row] for row in rows]
    sample = [[tidy(cell) for cell in row] for row in texts[:500]]
    cleaner = Cleaner(tuple(missing_markers(row[i] for row in sample) for i in range(len(columns))))
    names = tuple(tidy(name) or f"Column {i}" for i, name in enumerate(columns, 1))
    return Table(names, options.caption, _Rows(texts, cleaner), cleaner.rows(sample), to_batch=cleaner)


def read_table(source: Any, options: ReadOptions) -> Table:
    text = Path(source).read_text(encoding="utf-8-sig")
    header, *rows = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.count))
    return table_from_rows(header, [(row + [""] * len(header))[: len(header)] for row in rows if row], options)
