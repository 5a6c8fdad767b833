"""Describe a Spark DataFrame: plan once on the driver, and render on the executors, which need no model."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import rowtell
from rowtell.errors import OptionError
from rowtell.extras import require
from rowtell.plans import Plan
from rowtell.read.cleaning import Piece
from rowtell.read.formats.columns import text_frame
from rowtell.read.formats.frames import arrow_columns
from rowtell.read.limits import SAMPLE_ROWS
from rowtell.render.renderer import Renderer, Style
from rowtell.table import Batch
from rowtell.write.output import description_column

require("spark", "pyspark", "pandas")

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.types import StringType, StructField, StructType

if TYPE_CHECKING:
    from rowtell.api.summaries import Summary

_ROWS_COLLECTED = 4 * SAMPLE_ROWS
_NO_ORDER = "goes by the order of the rows, which a Spark frame does not have"
_REFUSED = {
    "rows": f"{_NO_ORDER}. Filter the frame instead",
    "vary": f"{_NO_ORDER}. Leave it out",
    "fill_down": f"{_NO_ORDER}. Fill the blanks over a window first",
    "transpose": f"{_NO_ORDER}. Call the frame's own transpose first",
    "standing": "ranks rows on one machine. Rank them over a window first",
    "where": "is Spark's own work. Call frame.filter first",
}


def plan(frame: DataFrame, **options: Any) -> Plan:
    """The keywords are those of `rowtell.plan`."""
    return rowtell.plan(sample(frame), **options)


def describe(frame: DataFrame, **options: Any) -> DataFrame:
    """The frame with a last column that describes each row. The keywords are those of `rowtell.describe`."""
    check_options(options)
    local = rowtell.describe(sample(frame), **options)
    if local.plan is None:
        raise OptionError("A row model cannot run on Spark. Leave out model, or give a plan.")
    if local.plan.group_by:
        raise OptionError(f"The plan's group_by {_NO_ORDER}. Take it out of the plan, and group the frame first.")
    table = local.table
    assert table.to_batch
    renderer = Renderer(local.plan, table, Style(brief=options.get("brief", False)))
    rows = numbered(frame)
    schema = StructType([*rows.schema.fields, StructField("text", StringType())])
    described = rows.mapInArrow(partial(_described, renderer, table.to_batch), schema)
    return described.toDF(*frame.columns, description_column(replace(table, columns=tuple(frame.columns))))


def summarize(frame: DataFrame, **options: Any) -> "Summary":
    """The keywords are those of `rowtell.summarize`. Spark does the aggregation."""
    from rowtell.integrations import spark_summary

    return spark_summary.summarize(frame, **options)


def check_options(options: Mapping[str, Any]) -> None:
    for name, reason in _REFUSED.items():
        if options.get(name) is not None and options[name] is not False:
            raise OptionError(f"{name} {reason}.")


def numbered(frame: DataFrame) -> DataFrame:
    """Spark looks columns up by name, and cannot find one whose name has a dot or comes twice."""
    return frame.toDF(*(f"c{at}" for at in range(len(frame.columns))))


def sample(frame: DataFrame) -> Any:
    """A small frame whole, or rows from every part of a large one.

    The executors turn it to text, as they will all the rows: only they are given times in the session's zone.
    """
    if frame.isStreaming:
        raise OptionError("A stream has no rows to sample. Call this inside foreachBatch, with a plan.")
    rows = numbered(frame)
    names = [column.name for column in arrow_columns(rows.limit(0).toArrow().rename_columns(frame.columns))]
    schema = StructType([StructField(str(at), StringType()) for at in range(len(names))])
    texts = rows.limit(_ROWS_COLLECTED + 1).mapInArrow(_as_text, schema).toArrow()
    if texts.num_rows > _ROWS_COLLECTED:
        texts = (
            rows.sample(fraction=min(1.0, _ROWS_COLLECTED / rows.count()), seed=0)
            .mapInArrow(_as_text, schema)
            .toArrow()
        )
    return texts.rename_columns(names)


def _as_text(pieces: Iterator[Any]) -> Iterator[Any]:
    for piece in pieces:
        texts = text_frame(arrow_columns(piece))
        yield pa.record_batch([column.to_arrow().cast(pa.string()) for column in texts], names=texts.columns)


def _described(renderer: Renderer, to_batch: Callable[[Piece], Batch], pieces: Iterator[Any]) -> Iterator[Any]:
    """Runs on an executor. The driver's `to_batch` keeps every partition agreed on which cells are missing."""
    for piece in pieces:
        if piece.num_rows:
            texts = renderer.texts(to_batch(Piece(text_frame(arrow_columns(piece)))))
            yield piece.append_column("text", texts.to_arrow().cast(pa.string()))
