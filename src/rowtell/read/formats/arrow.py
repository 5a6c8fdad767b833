"""Arrow tables and Parquet files, turned to text a column at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import pyarrow as pa

from rowtell.errors import TableError
from rowtell.read.assemble import assemble
from rowtell.read.cleaning import Cleaner
from rowtell.read.formats.content import Content
from rowtell.read.formats.values import column_texts, float_text
from rowtell.read.layout.names import chosen_names
from rowtell.read.limits import batch_rows, sample_rows, spread
from rowtell.read.options import ReadOptions
from rowtell.table import Batch, Table

_GROUPS_SAMPLED = 6
_LARGE_CELLS = 800_000
_UNNAMED_INDEX = "__index_level_"


def read(content: Content, options: ReadOptions) -> Table:
    opener = partial(_parquet, content.path or content.whole())
    with opener() as file:
        chosen = _column_order(file.schema_arrow)
        names = chosen_names(_names(file.schema_arrow.empty_table(), chosen), options)
        sample = _parquet_sample(file, chosen, sample_rows(len(names)))
        rows = file.metadata.num_rows
    large = content.path is not None and rows * len(names) >= _LARGE_CELLS
    return assemble(names, sample, partial(_Parquet, opener, chosen, large, rows), options, [])


def table_from_arrow(data: Any, options: ReadOptions) -> Table:
    with _reporting("The frame cannot be read: {}. Give a table of named columns."):
        table = data if isinstance(data, pa.Table) else pa.table(data)
        chosen = _column_order(table.schema)
        names = chosen_names(_names(table, chosen), options)
        sample = _picked_rows(table, chosen, spread(table.num_rows, sample_rows(len(names))))
    return assemble(names, sample, partial(_InMemory, table, chosen), options, [])


def arrow_columns(table: Any) -> list[Sequence[str]]:
    """The texts of more rows with the schema of a table that was read before."""
    return _columns(table, _column_order(table.schema))


@dataclass(frozen=True)
class _InMemory:
    table: Any
    chosen: list[int]
    cleaner: Cleaner
    large_file = False

    @property
    def estimated_rows(self) -> int:
        return self.table.num_rows

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        size = batch_rows(len(self.cleaner.markers))
        with _reporting("The frame cannot be read: {}. Turn that column into text."):
            for start in range(part * size, self.table.num_rows, parts * size):
                rows = self.table.slice(start, size)
                yield self.cleaner.batch(_columns(rows, self.chosen), start + 1, [None] * rows.num_rows)


@dataclass(frozen=True)
class _Parquet:
    opener: Any
    chosen: list[int]
    large_file: bool
    estimated_rows: int
    cleaner: Cleaner

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        """Each process decodes every row group, which is cheap beside making its own batches into text."""
        row, size = 1, batch_rows(len(self.cleaner.markers))
        with self.opener() as file:
            pieces = (piece for group in range(file.num_row_groups) for piece in _pieces(file, group, size))
            for turn, piece in enumerate(pieces):
                if turn % parts == part:
                    yield self.cleaner.batch(_columns(piece, self.chosen), row, [None] * piece.num_rows)
                row += piece.num_rows


@contextmanager
def _parquet(source: Any) -> Iterator[Any]:
    import pyarrow.parquet

    with _reporting("The Parquet file is damaged or cut short: {}. Get a whole copy of it."):
        file = pa.BufferReader(source) if isinstance(source, bytes) else pa.OSFile(str(source))
        with file:
            yield pyarrow.parquet.ParquetFile(file, buffer_size=1 << 18, pre_buffer=False)


@contextmanager
def _reporting(message: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, TypeError, OverflowError) as error:
        raise TableError(message.format(" ".join(str(error).split())[:200].rstrip("."))) from error


def _pieces(file: Any, group: int, size: int) -> Iterator[Any]:
    for piece in file.iter_batches(size, row_groups=[group], use_threads=False):
        if piece.num_rows:
            yield pa.Table.from_batches([piece])


def _parquet_sample(file: Any, chosen: list[int], wanted: int) -> list[tuple[str, ...]]:
    groups = spread(file.num_row_groups, _GROUPS_SAMPLED if file.metadata.num_rows > wanted else file.num_row_groups)
    starts = [0, *accumulate(file.metadata.row_group(group).num_rows for group in groups)]
    places, start, picked = spread(starts[-1], wanted), 0, []
    for group in groups:
        for piece in _pieces(file, group, 8 * batch_rows(len(chosen))):
            picked += _picked_rows(piece, chosen, [at - start for at in places if 0 <= at - start < piece.num_rows])
            start += piece.num_rows
    return picked


def _picked_rows(table: Any, chosen: list[int], places: list[int]) -> list[tuple[str, ...]]:
    if not places:
        return []
    rows = pa.concat_tables([table.slice(at, 1) for at in places]) if len(places) < table.num_rows else table
    return list(zip(*_columns(rows, chosen), strict=True))


def _column_order(schema: Any) -> list[int]:
    """The columns to read. A pandas index comes first if it has a name or holds labels, and is otherwise left out."""
    index = [name for name in (schema.pandas_metadata or {}).get("index_columns", []) if isinstance(name, str)]
    numbering = [field.name.startswith(_UNNAMED_INDEX) and pa.types.is_integer(field.type) for field in schema]
    return sorted((at for at in range(len(schema)) if not numbering[at]), key=lambda at: schema.names[at] not in index)


def _flat(table: Any, chosen: list[int]) -> Any:
    table = table.select(chosen)
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _names(table: Any, chosen: list[int]) -> list[str]:
    return ["index" if name.startswith(_UNNAMED_INDEX) else name for name in _flat(table, chosen).column_names]


def _columns(table: Any, chosen: list[int]) -> list[Sequence[str]]:
    return [_texts(column) for column in _flat(table, chosen).columns]


def _texts(column: Any) -> Sequence[str]:
    kind, types = column.type, pa.types
    if types.is_integer(kind) or types.is_date32(kind):
        column = column.cast(pa.string())
    elif types.is_float32(kind) or types.is_float16(kind):  # widening would show digits that it never had
        return [float_text(float(text or "nan")) for text in column.cast(pa.float32()).cast(pa.string()).to_pylist()]
    elif types.is_timestamp(kind) and kind.unit == "ns":
        column = column.cast(pa.timestamp("us", kind.tz), safe=False)
    elif types.is_time64(kind) or (types.is_duration(kind) and kind.unit == "ns"):
        column = column.cast(pa.time64("us") if types.is_time64(kind) else pa.duration("us"), safe=False)
    elif types.is_map(kind):
        return column_texts([pairs and dict(pairs) for pairs in column.to_pylist()])
    return column_texts(column.to_pylist())
