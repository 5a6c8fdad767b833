"""Summarise a Spark DataFrame. The executors read its cells as values, and Spark answers each query."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame, functions

from rowtell.api.summaries import Request, Summary
from rowtell.integrations.spark import check_options, numbered, sample
from rowtell.read.cleaning import Piece
from rowtell.read.formats.columns import text_frame
from rowtell.read.formats.frames import arrow_columns
from rowtell.summary.queries import Term
from rowtell.summary.values import Typer
from rowtell.table import Batch

_TYPES = {
    pl.String: "string",
    pl.Float64: "double",
    pl.Boolean: "boolean",
    pl.Int8: "byte",
    pl.Int32: "int",
    pl.Int64: "long",
}


def summarize(frame: DataFrame, **options: Any) -> Summary:
    """The keywords are those of `rowtell.summarize`."""
    check_options(options)
    request = Request(sample(frame), **options)
    typer, to_batch = request.reading.typer, request.rows.table.to_batch
    assert to_batch
    schema = ", ".join(f"`{name}` {_TYPES[kind.base_type()]}" for name, kind in typer.empty.schema.items())
    typed = numbered(frame).mapInArrow(partial(_typed, typer, to_batch), schema)
    typed = typed.withColumn("row", functions.monotonically_increasing_id()).persist()
    try:
        return request.summary(replace(request.reading.region(SparkQueries(typed)), numbers_rows=False))
    finally:
        typed.unpersist()


class SparkQueries:
    def __init__(self, rows: DataFrame) -> None:
        self._rows = rows

    def aggregate(self, where: Sequence[Term], by: Mapping[str, Term], figures: Mapping[str, Term]) -> pl.DataFrame:
        keys, wanted = ([term(functions).alias(name) for name, term in terms.items()] for terms in (by, figures))
        return pl.DataFrame(self._chosen(where).groupBy(*keys).agg(*wanted).toArrow())

    def first(self, where: Sequence[Term], limit: int, order: str | None = None, falling: bool = False) -> pl.DataFrame:
        keys = [(functions.desc if falling else functions.asc)(order)] if order else []
        return pl.DataFrame(self._chosen(where).orderBy(*keys, "row").limit(limit).toArrow())

    def _chosen(self, where: Sequence[Term]) -> DataFrame:
        rows = self._rows
        for term in where:
            rows = rows.filter(term(functions))
        return rows


def _typed(typer: Typer, to_batch: Callable[[Piece], Batch], pieces: Iterator[Any]) -> Iterator[Any]:
    """Runs on an executor."""
    for piece in pieces:
        if piece.num_rows:
            typed = typer(to_batch(Piece(text_frame(arrow_columns(piece))))).to_arrow()
            plain = [
                field.with_type(pa.string()) if pa.types.is_large_string(field.type) else field
                for field in typed.schema
            ]
            yield from typed.cast(pa.schema(plain)).to_batches()
