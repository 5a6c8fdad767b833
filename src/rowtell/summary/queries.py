"""The two queries behind every fact. Polars answers them here, and Spark in integrations/spark_summary.py."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import polars as pl

Term = Callable[[Any], Any]
"""An expression, given `polars` or `pyspark.sql.functions`. It uses only what the two spell alike."""

_BYTES_HELD = 96 << 20
_VALUES_SORTED = 200_000
_BUCKETS = 2048


class Queries(Protocol):
    def aggregate(self, where: Sequence[Term], by: Mapping[str, Term], figures: Mapping[str, Term]) -> pl.DataFrame:
        """One row of figures for each group, in any order."""

    def first(self, where: Sequence[Term], limit: int, order: str | None = None, falling: bool = False) -> pl.DataFrame:
        """The first rows by a column, and then by their place."""


class PolarsQueries:
    def __init__(self, rows: pl.LazyFrame, engine: Any = "in-memory") -> None:
        self._rows, self._engine = rows, engine

    def aggregate(self, where: Sequence[Term], by: Mapping[str, Term], figures: Mapping[str, Term]) -> pl.DataFrame:
        rows, wanted = self._chosen(where), {name: term(pl) for name, term in figures.items()}
        keys = {name: term(pl) for name, term in by.items()}
        return (rows.group_by(**keys).agg(**wanted) if by else rows.select(**wanted)).collect(engine=self._engine)

    def first(self, where: Sequence[Term], limit: int, order: str | None = None, falling: bool = False) -> pl.DataFrame:
        rows = self._chosen(where)
        rows = rows.sort(order, "row", descending=[falling, False]) if order else rows
        return rows.head(limit).collect(engine=self._engine)

    def _chosen(self, where: Sequence[Term]) -> pl.LazyFrame:
        return self._rows.filter(*(term(pl) for term in where)) if where else self._rows


@contextmanager
def stored(frames: Iterable[pl.DataFrame]) -> Iterator[PolarsQueries]:
    """Take the rows in once, so that a stream will do. Past a limit they go to a private temporary folder."""
    with TemporaryDirectory(prefix="rowtell-") as folder:
        held: list[pl.DataFrame] = []
        files: list[Path] = []
        size = 0
        for frame in frames:
            held.append(frame)
            size += frame.estimated_size() + 16 * frame.height * frame.dtypes.count(pl.String)
            if size > _BYTES_HELD:
                files.append(Path(folder, f"{len(files)}.arrow"))
                pl.concat(held).write_ipc(files[-1])
                held, size = [frame.clear()], 0
        rest = pl.concat(held).lazy()
        yield (
            PolarsQueries(pl.concat([pl.scan_ipc(files, glob=False), rest]), "streaming")
            if files
            else PolarsQueries(rest)
        )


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
    found = {}
    for at in {tally["before"].search_sorted(rank, "right") - 1 for rank in ranks}:
        size, least, most, before = tally.select("count", "low", "high", "before").row(at)
        own = [rank - before for rank in ranks if 0 <= rank - before < size]
        found |= {rank + before: value for rank, value in _ranked(queries, where, key, own, size, least, most).items()}
    return found
