"""Rows that are dicts. Their keys may differ, and nested dicts become columns such as "address.city"."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

from rowtell.errors import TableError
from rowtell.read.cleaning import text_series
from rowtell.read.formats.streams import STREAM_START, Sampler, peeked, table_from_stream
from rowtell.read.formats.values import value_text
from rowtell.read.layout.names import chosen_names
from rowtell.read.limits import MAX_DEPTH, check_width, too_deep
from rowtell.read.notes import quoted
from rowtell.read.options import ReadOptions
from rowtell.table import Table

if TYPE_CHECKING:
    import polars as pl

LinedRecord = tuple[int | None, Any]
Flat = dict[str, Any]

_PLAIN = frozenset({str, int, float, bool, Decimal, type(None)})


def read_records(source: Any, options: ReadOptions) -> Table:
    records = (rows_of_columns(source) or [dict(source)]) if isinstance(source, Mapping) else source
    return table_from_records(lambda: ((None, record) for record in records), iter(records) is records, options, [])


def rows_of_columns(columns: Mapping[Any, Any]) -> list[dict[Any, Any]]:
    """The rows of a dict whose values are all lists of one length. No rows for any other dict."""
    lists = [value for value in columns.values() if isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1]
    if len(lists) < len(columns) or len({len(values) for values in lists}) != 1:
        return []
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def table_from_records(
    records: Callable[[], Iterable[LinedRecord]], once: bool, options: ReadOptions, notes: list[str]
) -> Table:
    """Records that can be read twice are read once first, so that a key which comes late still gets its column."""
    start, records, is_all = peeked(iter(records())) if once else (records(), records, True)
    keys, sampler = _survey(start)
    if not sampler.count:
        raise TableError("The table is empty: it has no records. Give it at least one.")
    sample = sampler.sample(len(keys))
    whole = {key for key in keys if _is_whole([record.get(key) for record in sample])}
    rows, columns = partial(_rows, records, set(keys)), partial(_columns, keys, whole)
    count = sampler.count if is_all else None
    return table_from_stream(chosen_names(keys, options), sample, rows, columns, count, options, notes)


def _survey(records: Iterable[LinedRecord]) -> tuple[list[str], Sampler[Flat]]:
    keys: dict[str, None] = {}
    valued: set[str] = set()

    def surveyed(flat: Flat) -> Flat:
        if not valued.issuperset(flat):
            keys.update(dict.fromkeys(flat))
            valued.update(key for key, value in flat.items() if value is not None)
            check_width(len(keys))
        return flat

    sampler = Sampler(surveyed(_flat(record, line, number)) for number, (line, record) in enumerate(records, 1))
    # A null in place of a nested dict is no column of its own.
    parents = {key[:at] for key in keys for at, mark in enumerate(key) if mark == "."}
    return [key for key in keys if key in valued or key not in parents], sampler


def _rows(records: Callable[[], Iterable[LinedRecord]], known: set[str]) -> Iterator[tuple[int | None, Flat]]:
    for number, (line, record) in enumerate(records(), 1):
        flat = _flat(record, line, number)
        if not known.issuperset(flat) and (late := [key for key in flat if key not in known and value_text(flat[key])]):
            raise TableError(
                f"{_place(line, number)} has the key {quoted(late[0])}, which the stream's first {STREAM_START:,} "
                "records lack. Give a file or a list instead, or put the key in the first record."
            )
        yield line, flat


def _columns(keys: list[str], whole: set[str], records: Sequence[Flat]) -> Iterator["pl.Series"]:
    """Only the keys that a record has are visited: it may have five out of thousands."""
    cells: dict[str, dict[int, str]] = {key: {} for key in keys}
    for at, record in enumerate(records):
        for key, value in record.items():
            if type(value) is not str:
                value = value_text(int(value) if key in whole and _is_point_zero(value) else value)
            if value:
                cells[key][at] = value
    blank = text_series([]).clear(len(records))
    for column in cells.values():
        texts = text_series(list(column.values()))
        yield texts if len(texts) == len(blank) else blank.clone().scatter(list(column), texts)


def _is_whole(values: list[Any]) -> bool:
    """Whether a column holds whole numbers that were written as 1997.0, as happens beside nulls."""
    decimals = [value for value in values if isinstance(value, Decimal)]
    return bool(decimals) and all(map(_is_point_zero, decimals))


def _is_point_zero(value: Any) -> bool:
    return isinstance(value, Decimal) and str(value).endswith(".0") and value.adjusted() < 30


def _flat(record: Any, line: int | None, number: int) -> Flat:
    if type(record) is dict and _PLAIN.issuperset(map(type, record.values())) and {str}.issuperset(map(type, record)):
        return record
    fields = _fields(record)
    if fields is None:
        raise TableError(
            f"{_place(line, number)} is a {type(record).__name__}, not a record. Give a dict for each row."
        )
    flat: Flat = {}
    _flatten(fields, "", flat, 1)
    return flat


def _fields(record: Any) -> Mapping[Any, Any] | None:
    if isinstance(record, Mapping):
        return record
    if dataclasses.is_dataclass(record) and not isinstance(record, type):
        return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    if hasattr(record, "keys"):  # a database row
        return dict(record)
    convert = getattr(record, "_asdict", None) or getattr(record, "model_dump", None)
    return convert() if convert else None


def _flatten(record: Mapping[Any, Any], prefix: str, flat: Flat, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise too_deep()
    for key, value in record.items():
        name = prefix + value_text(key)
        if isinstance(value, Mapping) and value:
            _flatten(value, f"{name}.", flat, depth + 1)
            continue
        while name in flat:
            name += " 2"
        flat[name] = None if isinstance(value, Mapping) else value
        check_width(len(flat))


def _place(line: int | None, number: int) -> str:
    return f"Line {line}" if line else f"Row {number}"
