"""pandas, Polars and Arrow frames."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from rowtell.errors import TableError
from rowtell.read.assemble import assemble
from rowtell.read.cleaning import Cleaner
from rowtell.read.formats.values import column_texts, value_text
from rowtell.read.layout.names import chosen_names
from rowtell.read.limits import batch_rows, sample_rows, spread
from rowtell.read.options import ReadOptions
from rowtell.table import Batch, Table


def read_frame(frame: Any, options: ReadOptions) -> Table:
    if type(frame).__name__ == "LazyFrame":
        frame = frame.collect()
    if type(frame).__name__ == "Series":
        frame = _series_frame(frame)
    if hasattr(frame, "iloc"):
        return _from_pandas(frame, options)
    if not hasattr(frame, "__arrow_c_stream__"):
        raise TableError(f"A {type(frame).__name__} is not a table. Give a DataFrame.")
    from rowtell.read.formats.arrow import table_from_arrow

    return table_from_arrow(frame, options)


def _series_frame(series: Any) -> Any:
    """One column, unless it is a row that was taken out of a pandas frame, as `frame.iloc[0]` is."""
    is_row = hasattr(series, "iloc") and series.dtype == object and series.index.inferred_type == "string"
    if is_row and (not isinstance(series.name, str) or len(set(map(type, series))) > 1):
        return series.to_frame().T
    return series.to_frame("value" if series.name in (None, "") else series.name)


def _from_pandas(frame: Any, options: ReadOptions) -> Table:
    """Not by way of Arrow, which refuses a column of mixed types."""
    labels, columns = [], []
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if name is not None or (len(values) and values.dtype.kind not in "iu" and values.inferred_type != "integer"):
            labels.append("index" if name is None else name)
            columns.append(values.array)
    labels += list(frame.columns)
    columns += [frame.iloc[:, at].array for at in range(frame.shape[1])]
    names = chosen_names([_label(label) for label in labels], options)
    places = spread(len(frame), sample_rows(len(names)))
    sample = list(zip(*(_texts(column.take(places)) for column in columns), strict=True))
    return assemble(names, sample, partial(_Pandas, columns, len(frame)), options, [])


def _label(label: Any) -> str:
    parts = [value_text(part) for part in (label if isinstance(label, tuple) else [label])]
    return " ".join(part for part in parts if len(parts) == 1 or not part.startswith("Unnamed: "))


def _texts(array: Any) -> Sequence[str]:
    is_narrow_float = array.dtype.kind == "f" and array.dtype.itemsize < 8  # tolist would widen it
    return column_texts(list(array) if is_narrow_float else array.tolist())


@dataclass(frozen=True)
class _Pandas:
    columns: list[Any]
    estimated_rows: int
    cleaner: Cleaner
    large_file = False

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        size = batch_rows(len(self.columns))
        for start in range(part * size, self.estimated_rows, parts * size):
            columns = [_texts(column[start : start + size]) for column in self.columns]
            yield self.cleaner.batch(columns, start + 1, [None] * len(columns[0]))
