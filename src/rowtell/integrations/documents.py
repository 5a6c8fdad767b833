"""An id, a text and metadata for each row, as retrieval pipelines want them."""

import json
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import NAMESPACE_URL, uuid5

import polars as pl

import rowtell
from rowtell.api.arguments import Names, column_names
from rowtell.api.notes import telling_new_notes
from rowtell.cell_series import answers, numerals
from rowtell.errors import OptionError, RowtellWarning, TableError
from rowtell.table import Table

Types = Mapping[str, type]

_OWN_KEYS = ("source", "sheet", "row", "line")
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Documents:
    metadata_columns: Names
    metadata_types: Types
    id_columns: Names
    options: Mapping[str, Any]
    """The keywords of `rowtell.describe`."""

    def __post_init__(self) -> None:
        if not isinstance(self.metadata_types, Mapping) or set(self.metadata_types.values()) - {str, int, float, bool}:
            raise OptionError('metadata_types gives columns the type int, float, bool or str, as in {"Price": float}.')

    def read(self, source: Any, name: str | None = None) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """`name` stands for the path of a file that is elsewhere. No value is None, which many stores refuse."""
        result = rowtell.describe(source, **self.options)
        table = result.table
        keys = _metadata_keys((*column_names(table, self.metadata_columns), *self.metadata_types))
        positions = {column: table.position(column) for column in keys}
        origin = {"source": name or (table.path and str(table.path)), "sheet": table.sheet, "caption": table.caption}
        ids, reported = _Ids(table, name, column_names(table, self.id_columns)), set()
        with telling_new_notes(table):
            for batch in result.batches(_ROWS_AT_ONCE):
                values: dict[str, list[Any]] = {"row": batch.rows, "line": batch.lines}
                for column, key in keys.items():
                    cells, kind = batch.frame.to_series(positions[column]), self.metadata_types.get(column, str)
                    values[key] = _typed(cells, kind, table.decimal)
                    odd = [cell for cell, value in zip(cells, values[key], strict=True) if cell and value is None]
                    if odd and column not in reported:
                        reported.add(column)
                        message = f"Left out of the metadata the cells of {column!r} that are no {kind.__name__}"
                        warnings.warn(f"{message}, such as {odd[0][:60]!r}.", RowtellWarning, stacklevel=3)
                rows = zip(result.describer.texts(batch), batch.rows, batch.frame.iter_rows(), strict=True)
                for at, (text, row, row_cells) in enumerate(rows):
                    if text:  # a group is said in its first row
                        metadata = origin | {key: column[at] for key, column in values.items()}
                        yield ids.of(row, row_cells), text, {k: v for k, v in metadata.items() if v is not None}


class _Ids:
    """UUIDs, which every store takes. A store keeps one document for an id, so no two rows may share one."""

    def __init__(self, table: Table, name: str | None, key: tuple[str, ...]) -> None:
        self._file = name or (table.path and str(table.path.resolve()))
        # The first column's name tells two tables of one sheet apart.
        self._table = [self._file, table.sheet, key or table.columns[0]]
        self._key = [table.position(column) for column in key]
        self._seen: dict[tuple[str | None, ...], int] = {}

    def of(self, row: int, cells: tuple[str | None, ...]) -> str:
        own: Any = row if self._file else (row, cells)
        if self._key:
            own = tuple(cells[at] for at in self._key)
            if (first := self._seen.setdefault(own, row)) != row:
                raise TableError(
                    f"Rows {first} and {row} have the same id_columns. Add a column that tells them apart."
                )
        return str(uuid5(NAMESPACE_URL, json.dumps([*self._table, own])))


def _metadata_keys(columns: tuple[str, ...]) -> dict[str, str]:
    """The user's own "source" or "line" is as wanted as ours, so neither may replace the other."""
    keys = {column: f"column_{column}" if column in _OWN_KEYS else column for column in columns}
    if clash := [key for column, key in keys.items() if key != column and key in keys]:
        raise OptionError(f"Two metadata columns would both be called {clash[0]!r}. Choose only one of them.")
    return keys


def _typed(cells: pl.Series, kind: type, decimal: str) -> list[Any]:
    if kind is bool:
        return answers(cells).to_list()
    if kind is float:
        return numerals(cells, decimal).cast(pl.Float64, strict=False).to_list()
    if kind is int:
        numbers = [numeral and Decimal(numeral) for numeral in numerals(cells, decimal)]
        return [int(number) if number is not None and number == int(number) else None for number in numbers]
    return cells.to_list()
