"""pandas, Polars and Arrow frames. pyarrow is used only where the frame's owner has it."""

import json
import os
import re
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
from rowtell.read.assemble import table_in_memory
from rowtell.read.cleaning import tidy
from rowtell.read.formats.columns import column_texts, flattened, texts, value_text
from rowtell.read.formats.content import reporting
from rowtell.read.layout.names import chosen_names
from rowtell.read.options import ReadOptions
from rowtell.table import Table

FAULTS = (PolarsError, PanicException, OSError, ValueError, TypeError, LookupError, OverflowError, RecursionError)
_LENIENT = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"
_LENIENT_LOCK = RLock()
_UNNAMED_INDEX = "__index_level_"
_NOT_IN_POLARS = re.compile("decimal256|list_view|run_end_encoded|_interval|union|arrow.uuid")


def read(frame: Any, options: ReadOptions) -> Table:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if type(frame).__name__ == "Series":
        frame = _series_frame(frame)
    with reporting("The frame cannot be read: {}. Give a DataFrame, with any odd column as text.", *FAULTS):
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
    with offsets_allowed(str(table.schema.types).encode()):
        columns = [
            column_texts(one.to_pylist()) if _NOT_IN_POLARS.search(str(one.type)) else pl.Series(one)
            for one in table.columns
        ]
    named = map(pl.Series.alias, columns, table.column_names)
    return with_pandas_index(named, (table.schema.metadata or {}).get(b"pandas"), table.num_rows, slice(None))


def with_pandas_index(columns: Iterable[pl.Series], metadata: str | bytes | None, count: int, rows: slice) -> list[Any]:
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
def offsets_allowed(schema: bytes) -> Iterator[None]:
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
