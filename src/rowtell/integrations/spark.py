"""Describe a Spark DataFrame: plan once on the driver, and render on the executors, which need no model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import rowtell
from rowtell.errors import OptionError
from rowtell.extras import require
from rowtell.plans import Plan
from rowtell.read.formats.arrow import arrow_columns
from rowtell.read.limits import SAMPLE_ROWS
from rowtell.render.renderer import Renderer, Style
from rowtell.table import Batch
from rowtell.write.output import description_column

require("spark", "pyspark", "pandas")

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.types import StringType, StructField, StructType

_ROWS_COLLECTED = 4 * SAMPLE_ROWS


def plan(frame: DataFrame, **options: Any) -> Plan:
    """The keywords are those of `rowtell.plan`."""
    return rowtell.plan(_sample(frame), **options)


def describe(frame: DataFrame, **options: Any) -> DataFrame:
    """The frame with a last column that describes each row. The keywords are those of `rowtell.describe`."""
    for name in ("rows", "vary"):
        if options.get(name) is not None:
            raise OptionError(f"{name} goes by row numbers, which a Spark frame does not have. Leave it out.")
    local = rowtell.describe(_sample(frame), **options)
    if local.plan is None:
        raise OptionError("A row model cannot run on Spark. Leave out model, or give a plan.")
    table = local.table
    assert table.to_batch
    renderer = Renderer(local.plan, table, Style(brief=options.get("brief", False)))
    added = description_column(replace(table, columns=tuple(frame.columns)))
    schema = StructType([*frame.schema.fields, StructField(added, StringType())])
    return frame.mapInArrow(partial(_described, renderer, table.to_batch, added), schema)


def _sample(frame: DataFrame) -> Any:
    """A small frame whole, or rows from every part of a large one."""
    if frame.isStreaming:
        raise OptionError("A stream has no rows to sample. Call this inside foreachBatch, with a plan.")
    start = frame.limit(_ROWS_COLLECTED + 1).toArrow()
    if start.num_rows <= _ROWS_COLLECTED:
        return start
    return frame.sample(fraction=_ROWS_COLLECTED / frame.count(), seed=0).toArrow()


def _described(
    renderer: Renderer, to_batch: Callable[[Sequence[Sequence[str]], int], Batch], name: str, pieces: Iterator[Any]
) -> Iterator[Any]:
    """Runs on an executor. The driver's `to_batch` keeps every partition agreed on which cells are missing."""
    for piece in pieces:
        if rows := list(zip(*arrow_columns(pa.Table.from_batches([piece])), strict=True)):
            yield piece.append_column(name, pa.array(renderer.texts(to_batch(rows, 1)).to_list(), pa.string()))
