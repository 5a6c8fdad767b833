"""The two queries behind every fact. Polars answers them here, and Spark in integrations/spark_summary.py."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import polars as pl

Term = Callable[[Any], Any]
"""An expression, given `polars` or `pyspark.sql.functions`. It uses only what the two spell alike."""

_BYTES_HELD = 64 << 20
_VALUES_SORTED = 200_000
_BUCKETS = 2048


class Queries(Protocol):
    def aggregate(self, where: Sequence[Term], by: Mapping[str, Term], figures: Mapping[str, Term]) -> pl.DataFrame:
        """One row of figures for each group, in any order."""

    def first(self, where: Sequence[Term], limit: int, order: str | None = None, falling: bool = False) -> pl.DataFrame:
        """The first rows by a column, and then by their place."""


class PolarsQueries:
    """Over parts in memory or on disk, each known by the number of its last row."""

    def __init__(self, parts: Mapping[int, pl.LazyFrame]) -> None:
        self._parts, self._whole = parts, pl.concat(parts.values())
        self._engine: Any = "streaming" if len(parts) > 1 else "in-memory"

    def aggregate(self, where: Sequence[Term], by: Mapping[str, Term], figures: Mapping[str, Term]) -> pl.DataFrame:
        keys, wanted = ({name: term(pl) for name, term in terms.items()} for terms in (by, figures))
        rows = _chosen(self._whole, where)
        return self._collected(rows.group_by(**keys).agg(**wanted) if by else rows.select(**wanted))

    def first(self, where: Sequence[Term], limit: int, order: str | None = None, falling: bool = False) -> pl.DataFrame:
        if order is None:
            return self._gathered(self._parts.values(), where, limit)
        # Ranking two columns and then fetching a few rows spares reading every other column.
        ranked = _chosen(self._whole, where).select(order, "row").sort(order, "row", descending=[falling, False])
        rows, ends = self._collected(ranked.head(limit))["row"].to_list(), list(self._parts)
        parts = [self._parts[ends[at]] for at in {bisect_left(ends, row) for row in rows or [0]}]
        found = self._gathered(parts, [lambda f: f.col("row").is_in(rows)], limit)
        return found.sort(order, "row", descending=[falling, False])

    def _gathered(self, parts: Iterable[pl.LazyFrame], where: Sequence[Term], limit: int) -> pl.DataFrame:
        found = []
        for part in parts:
            found.append(self._collected(_chosen(part, where).head(limit)))
            if not (limit := limit - found[-1].height):
                break
        return pl.concat(found)

    def _collected(self, rows: pl.LazyFrame) -> pl.DataFrame:
        return rows.collect(engine=self._engine).cast({pl.Categorical: pl.String})


def _chosen(rows: pl.LazyFrame, where: Sequence[Term]) -> pl.LazyFrame:
    return rows.filter(*(term(pl) for term in where)) if where else rows


@contextmanager
def stored(empty: pl.DataFrame, frames: Iterable[pl.DataFrame], labels: Sequence[str]) -> Iterator[PolarsQueries]:
    """Take the rows in once, so that a stream will do. Past a limit they go to a private temporary folder.

    `labels` are the columns of text that repeat, which are grouped faster as codes.
    """
    with TemporaryDirectory(prefix="rowtell-") as folder:
        files: dict[int, Path] = {}
        held, size = [], 0.0
        for frame in chain([empty], frames):
            frame = frame.cast(dict.fromkeys(labels, pl.Categorical))
            size += frame.estimated_size() + 16 * frame.height * frame.dtypes.count(pl.String())
            if size <= _BYTES_HELD:
                held.append(frame)
            else:
                path = files[frame["row"][-1]] = Path(folder, f"{len(files)}.arrow")
                frame.write_ipc(path)
        start = pl.concat(held)
        parts = {sum(start["row"].tail(1)): start.lazy()} | {
            row: pl.scan_ipc(path, glob=False) for row, path in files.items()
        }
        yield PolarsQueries(parts)


def median(queries: Queries, where: Sequence[Term], key: str, count: int, low: float, high: float) -> float:
    """Exact, in bounded memory: counts by bucket narrow the values down until they can be sorted."""
    middle = _ranked(queries, where, key, {(count - 1) // 2, count // 2}, count, low, high)
    return sum(middle.values()) / len(middle)


def _ranked(
    queries: Queries, where: Sequence[Term], key: str, ranks: Collection[int], count: int, low: float, high: float
) -> dict[int, float]:
    """The values at these places, from 0, among the `count` that lie from `low` to `high`."""
    if low == high:
        return dict.fromkeys(ranks, low)
    inside = [*where, lambda f: (f.col(key) >= low) & (f.col(key) <= high)]

    def bucket(f: Any) -> Any:
        place = (f.col(key) - low) / (high - low) * _BUCKETS
        return f.col(key) if count <= _VALUES_SORTED else place - place % 1

    figures = {"count": lambda f: f.count(key), "low": lambda f: f.min(key), "high": lambda f: f.max(key)}
    tally = queries.aggregate(inside, {"bucket": bucket}, figures)
    tally = tally.sort("bucket").with_columns(before=pl.col("count").cum_sum() - pl.col("count"))
    found: dict[int, float] = {}
    for at in {tally["before"].search_sorted(rank, "right") - 1 for rank in ranks}:
        size, least, most, before = tally.select("count", "low", "high", "before").row(at)
        own = [rank - before for rank in ranks if 0 <= rank - before < size]
        found |= {rank + before: value for rank, value in _ranked(queries, where, key, own, size, least, most).items()}
    return found
