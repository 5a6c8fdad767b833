"""Parquet files, a slice at a time, so that one vast row group costs no more memory than many small ones."""

from base64 import b64decode
from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from rowtell.read.assemble import assemble, read_ahead
from rowtell.read.cleaning import Piece
from rowtell.read.formats.columns import flattened, text_frame
from rowtell.read.formats.content import Content, reporting
from rowtell.read.formats.frames import FAULTS, offsets_allowed, with_pandas_index
from rowtell.read.layout.names import chosen_names
from rowtell.read.limits import sample_rows
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_STOPS = 10
_DAMAGED = "The Parquet file is damaged, or of a rare kind: {}. Get a whole copy, or a CSV file."


def read(content: Content, options: ReadOptions) -> Table:
    source = content.path or content.whole()
    with reporting(_DAMAGED, *FAULTS):
        scan = partial(pl.scan_parquet, source, glob=False, hive_partitioning=False)
        metadata, rows = pl.read_parquet_metadata(source), scan()
        if "ARROW:schema" not in metadata:
            schema = {name: _in_microseconds(kind) for name, kind in rows.collect_schema().items()}
            rows = scan(schema=schema, cast_options=pl.ScanCastOptions(datetime_cast="nanosecond-downcast"))
        collected = offsets_allowed(b64decode(metadata.get("ARROW:schema", "")))(pl.LazyFrame.collect)
        count = collected(rows.select(pl.len())).item()

        def columns(start: int, size: int) -> list[pl.Series]:
            stored = flattened(collected(rows.slice(start, size)).rechunk())
            return with_pandas_index(stored, metadata.get("pandas"), count, slice(start, start + size))

        names = chosen_names([column.name for column in columns(0, 0)], options)
        run = sample_rows(len(names)) // _STOPS
        runs = [(stop * (count - run) // (_STOPS - 1), run) for stop in range(_STOPS)]
        taken = [columns(*one) for one in (runs if count > run * _STOPS else [(0, count)])]
        sample = text_frame(map(pl.concat, zip(*taken, strict=True)))

    def pieces(size: int) -> Iterator[Piece]:
        with reporting(_DAMAGED, *FAULTS):
            yield from read_ahead(Piece(text_frame(columns(start, size))) for start in range(0, count, size))

    return assemble(names, sample, pieces, count, options, [])


def _in_microseconds(kind: Any) -> Any:
    """Spark's and Hive's INT96 passes for nanoseconds, which cannot hold 9999-12-31."""
    if isinstance(kind, pl.List):
        return pl.List(_in_microseconds(kind.inner))
    if isinstance(kind, pl.Map):
        return pl.Map(kind.key, _in_microseconds(kind.value))
    if isinstance(kind, pl.Struct):
        return pl.Struct({field.name: _in_microseconds(field.dtype) for field in kind.fields})
    return pl.Datetime("us") if kind == pl.Datetime("ns", None) else kind
