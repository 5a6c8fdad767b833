"""An upload's rows, held as one batch, so that any of them is reached without reading those before."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import polars as pl
from fastapi import HTTPException

from rowtell.read.limits import megabytes
from rowtell.render.groups import group_starts
from rowtell.table import Batch

_BATCH_ROWS = 10_000
_VIEW_BYTES, _BYTES_IN_VIEW = 16, 12
"""Polars keeps a short text inside its view, and a longer one beside it."""


def in_pieces(batches: Iterable[Batch], rows: int) -> Iterator[Batch]:
    for batch in batches:
        for start in range(0, len(batch), rows):
            yield batch.cut(start, start + rows)


@dataclass(frozen=True)
class SomeRows:
    """The rows of one request, as a table's source."""

    rows: Iterable[Batch]
    estimated_rows = None

    def batches(self) -> Iterator[Batch]:
        return iter(self.rows)


class StoredRows:
    """Rows are named by their index, from 0."""

    def __init__(self, batches: Iterable[Batch], most_bytes: int) -> None:
        held, self.size = [], 0
        for batch in batches:
            # Where cleaning changed nothing, both frames share one column.
            pairs = list(zip(batch.frame, batch.shown_frame, strict=True))
            cells = [shown if cleaned.equals(shown) else cleaned for cleaned, shown in pairs]
            changed = [one for one, (_, shown) in zip(cells, pairs, strict=True) if one is not shown]
            self.size += _size(batch.shown_frame) + _size(pl.DataFrame(changed)) + _VIEW_BYTES * len(batch)
            if self.size > most_bytes:
                detail = f"The table is over {megabytes(most_bytes)} once read. Use `rowtell describe` for it."
                raise HTTPException(413, detail)
            held.append(Batch(pl.DataFrame(cells), batch.shown_frame, batch.places))
        self._all = reduce(Batch.followed_by, held) if held else None
        self.estimated_rows = sum(map(len, held))
        self._every_row = pl.int_range(self.estimated_rows, dtype=pl.UInt32, eager=True)
        self._last_search: tuple[object, pl.Series] = (None, self._every_row)

    def batches(self) -> Iterator[Batch]:
        return in_pieces([self._all] if self._all else [], _BATCH_ROWS)

    def found(self, text: str, group_key: Sequence[int] = ()) -> pl.Series:
        """The groups' rows where a cell holds the text, in either case. Each edit asks again, so the answer is kept."""
        if not (text and self._all):
            return self._every_row
        search = self._last_search
        if search[0] != (asked := (text, *group_key)):
            holds = pl.all().fill_null("").str.to_lowercase().str.contains(text.lower(), literal=True)
            found = self._all.shown_frame.select(pl.any_horizontal(holds)).to_series()
            if group_key:
                groups = group_starts(self._all, group_key).cum_sum()
                found = groups.is_in(groups.filter(found).implode())
            search = self._last_search = (asked, found.arg_true())
        return search[1]

    def around(self, rows: Iterable[int], group_key: Sequence[int] = ()) -> list[Batch]:
        """These rows, each with its whole group. Groups that lie apart get a batch each, as they may share a key."""
        rows = [row for row in rows if row < self.estimated_rows]
        if not (self._all and rows):
            return []
        if not group_key:
            return [Batch(self._all.frame[rows], self._all.shown_frame[rows], self._all.places[rows])]
        starts = [*group_starts(self._all, group_key).arg_true(), self.estimated_rows]
        runs: list[list[int]] = []
        for group in pl.Series(starts).search_sorted(pl.Series(rows), "right").unique().sort():
            if runs and runs[-1][1] == starts[group - 1]:
                runs[-1][1] = starts[group]
            else:
                runs.append([starts[group - 1], starts[group]])
        return [self._all.cut(*run) for run in runs]

    def commonest(self, position: int, most: int) -> list[str]:
        """A column's different cells."""
        if not self._all:
            return []
        counts = self._all.frame.to_series(position).drop_nulls().rename("cell").value_counts(name="count")
        return counts.sort("count", "cell", descending=[True, False])["cell"].head(most).to_list()


def _size(frame: pl.DataFrame) -> int:
    lengths = pl.all().str.len_bytes().cast(pl.Int64)
    beside = frame.select(lengths.filter(lengths > _BYTES_IN_VIEW).sum()).row(0) if frame.width else ()
    return _VIEW_BYTES * frame.height * frame.width + sum(beside)
