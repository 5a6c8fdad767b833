"""Typed columns: pandas, Polars and Arrow frames, and Parquet files. pyarrow is used only if a frame's owner has it."""

import json
import os
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from threading import RLock
from typing import Any

import polars as pl
from polars.exceptions import PanicException, PolarsError

from rowtell.errors import TableError
from rowtell.read.assemble import assemble, read_ahead, table_in_memory
from rowtell.read.cleaning import Piece, tidy
from rowtell.read.formats.columns import column_texts, flattened, text_frame, texts, value_text
from rowtell.read.formats.content import Content, reporting
from rowtell.read.layout.names import chosen_names
from rowtell.read.limits import sample_rows
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_FAULTS = (PolarsError, PanicException, OSError, ValueError, TypeError, LookupError, OverflowError, RecursionError)
_LENIENT = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"
_LENIENT_LOCK = RLock()
_UNNAMED_INDEX = "__index_level_"
_NOT_IN_POLARS = re.compile("decimal256|list_view|run_end_encoded|_interval|union|arrow.uuid")
_STOPS = 10
_DAMAGED = "The Parquet file is damaged, or of a rare kind: {}. Get a whole copy, or a CSV file."


def read_frame(frame: Any, options: ReadOptions) -> Table:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if type(frame).__name__ == "Series":
        frame = _series_frame(frame)
    with reporting("The frame cannot be read: {}. Give a DataFrame, with odd columns as text.", *_FAULTS):
        if hasattr(frame, "iloc"):
            columns = list(_pandas_columns(frame))
        elif not hasattr(frame, "__arrow_c_stream__"):
            raise TableError(f"A {type(frame).__name__} is not a table. Give a DataFrame.")
        elif isinstance(frame, pl.DataFrame) or not find_spec("pyarrow"):
            columns = list(flattened(frame := pl.DataFrame(frame)))
        else:
            columns = arrow_columns(frame)
        names = chosen_names([column.name for column in columns], options)
        table = table_in_memory(names, columns, options, [])
    return replace(table, to_column=partial(_to_column, frame, len(columns[0])))


def arrow_columns(data: Any) -> list[pl.Series]:
    """Column by column, as Arrow allows a name to repeat and has a few types that Polars lacks."""
    import pyarrow as pa

    table = pa.table(data)
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    with _offsets_allowed(str(table.schema.types).encode()):
        columns = [
            column_texts(one.to_pylist()) if _NOT_IN_POLARS.search(str(one.type)) else pl.Series(one)
            for one in table.columns
        ]
    named = map(pl.Series.alias, columns, table.column_names)
    return _with_index(named, (table.schema.metadata or {}).get(b"pandas"), table.num_rows, slice(None))


def _with_index(columns: Iterable[pl.Series], metadata: str | bytes | None, count: int, rows: slice) -> list[Any]:
    """An index that pandas stored comes first if it has a name or holds labels, and is otherwise left out."""
    index = json.loads(metadata or "{}").get("index_columns", [])
    kept = [one for one in columns if not (one.name.startswith(_UNNAMED_INDEX) and one.dtype.is_integer())]
    kept.sort(key=lambda column: column.name not in index)
    for level in index:  # evenly spaced numbers, such as 1001, 1002, 1003, are stored as their ends alone
        named = isinstance(level, dict) and level["name"] is not None
        if named and len(numbers := range(level["start"], level["stop"], level["step"])) == count:
            kept.insert(0, pl.Series(str(level["name"]), numbers[rows], pl.Int64))
    return [column.alias("index") if column.name.startswith(_UNNAMED_INDEX) else column for column in kept]


@contextmanager
def _offsets_allowed(schema: bytes) -> Iterator[None]:
    """Polars refuses a time zone such as "+05:30", which pandas and Spark write, unless a variable is set meanwhile."""
    with _LENIENT_LOCK if re.search(rb"[-+]\d\d:?\d\d|(?:UTC|GMT)[-+]", schema) else nullcontext() as is_needed:
        is_ours = is_needed and _LENIENT not in os.environ
        try:
            os.environ.update({_LENIENT: "1"} if is_ours else {})
            yield
        finally:
            if is_ours:
                del os.environ[_LENIENT]


def _series_frame(series: Any) -> Any:
    """One column, unless it is a row that was taken out of a pandas frame, as `frame.iloc[0]` is."""
    is_row = hasattr(series, "iloc") and series.dtype == object and series.index.inferred_type == "string"
    if is_row and (not isinstance(series.name, str) or len(set(map(type, series))) > 1):
        return series.to_frame().T
    return series.to_frame("value" if series.name in (None, "") else series.name)


def _pandas_columns(frame: Any) -> Iterator[pl.Series]:
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if name is not None or (len(values) and values.dtype.kind not in "iu" and values.inferred_type != "integer"):
            yield _from_pandas(values).alias(_label("index" if name is None else name))
    for label, values in frame.items():
        yield _from_pandas(values).alias(_label(label))


def _label(label: Any) -> str:
    parts = [tidy(value_text(part)) for part in (label if isinstance(label, tuple) else [label])]
    return " ".join(part for part in parts if len(parts) == 1 or not part.startswith("Unnamed: "))


def _from_pandas(values: Any) -> pl.Series:
    """A column of objects may mix types, and periods and intervals are best written by pandas."""
    kind, array = values.dtype, values.array
    if kind.name == "category":
        return texts(_from_pandas(array.categories)).gather(pl.Series(array.codes).replace(-1, None))
    is_simple = type(kind).__module__.startswith("numpy") and kind.kind in "iubf"
    is_typed = kind.kind in "iubfMU" or kind.name in ("str", "string")
    if kind.name != "float16" and (is_simple or (is_typed and find_spec("pyarrow"))):
        with suppress(PolarsError, TypeError, ValueError):
            return pl.Series(values)
    return column_texts(list(array) if kind.kind == "f" else array.tolist())  # tolist would widen a float32


def _to_column(frame: Any, height: int, values: pl.Series, rows: pl.Series) -> Any:
    column = values if len(values) == height else values.clear(height).scatter(rows - 1, values)
    if isinstance(frame, pl.DataFrame):
        return column
    if not hasattr(frame, "iloc"):
        return column.to_frame().to_arrow(compat_level=pl.CompatLevel.oldest())[0]
    if find_spec("pyarrow"):
        return column.to_pandas().set_axis(frame.index)
    return import_module("pandas").Series(column.to_list(), frame.index, name=column.name)


def read(content: Content, options: ReadOptions) -> Table:
    """A slice at a time, so that one vast row group costs no more memory than many small ones."""
    source = content.path or content.whole()
    with reporting(_DAMAGED, *_FAULTS):
        scan = partial(pl.scan_parquet, source, glob=False, hive_partitioning=False)
        metadata, rows = pl.read_parquet_metadata(source), scan()
        if "ARROW:schema" not in metadata:
            schema = {name: _in_microseconds(kind) for name, kind in rows.collect_schema().items()}
            rows = scan(schema=schema, cast_options=pl.ScanCastOptions(datetime_cast="nanosecond-downcast"))
        collected = _offsets_allowed(b64decode(metadata.get("ARROW:schema", "")))(pl.LazyFrame.collect)
        count = collected(rows.select(pl.len())).item()

        def columns(start: int, size: int) -> list[pl.Series]:
            stored = flattened(collected(rows.slice(start, size)).rechunk())
            return _with_index(stored, metadata.get("pandas"), count, slice(start, start + size))

        names = chosen_names([column.name for column in columns(0, 0)], options)
        run = sample_rows(len(names)) // _STOPS
        runs = [(stop * (count - run) // (_STOPS - 1), run) for stop in range(_STOPS)]
        taken = [columns(*one) for one in (runs if count > run * _STOPS else [(0, count)])]
        sample = text_frame(map(pl.concat, zip(*taken, strict=True)))

    def pieces(size: int) -> Iterator[Piece]:
        with reporting(_DAMAGED, *_FAULTS):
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
