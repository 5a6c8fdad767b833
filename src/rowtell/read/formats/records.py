"""Rows that are dicts. Their keys may differ, and nested dicts become columns such as "address.city"."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any

from rowtell.errors import TableError
from rowtell.read.assemble import assemble
from rowtell.read.formats.content import read_twice
from rowtell.read.formats.streams import LinedRow, RowStream, Sampler, text_rows
from rowtell.read.formats.values import value_text
from rowtell.read.layout.names import chosen_names
from rowtell.read.limits import MAX_DEPTH, check_width, too_deep
from rowtell.read.notes import quoted
from rowtell.read.options import ReadOptions
from rowtell.table import Table

LinedRecord = tuple[int | None, Any]
Flat = dict[str, Any]

STREAM_START = 2000
"""How many records of a one-shot stream its columns are taken from."""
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
    if once:
        stream = iter(records())
        start = list(islice(stream, STREAM_START))
        once = len(start) == STREAM_START
        records = _OneShot(chain(start, stream)) if once else start.__iter__
    keys, sampler = _survey(start if once else records())
    if not sampler.count:
        raise TableError("The table is empty: it has no records. Give it at least one.")
    names = chosen_names(keys, options)
    sample = sampler.sample(len(keys))
    whole = tuple(key for key in keys if _is_whole([record.get(key) for record in sample]))
    rows = text_rows([_row(record, keys, whole) for record in sample])
    source = partial(RowStream, partial(_rows, records, keys, whole), None if once else sampler.count)
    return assemble(names, rows, source, options, notes)


def _survey(records: Iterable[LinedRecord]) -> tuple[list[str], Sampler[Flat]]:
    keys: dict[str, None] = {}
    valued: set[str] = set()
    sampler: Sampler[Flat] = Sampler()
    for number, (line, record) in enumerate(records, 1):
        flat = _flat(record, line, number)
        if not valued.issuperset(flat):
            keys.update(dict.fromkeys(flat))
            valued.update(key for key, value in flat.items() if value is not None)
            check_width(len(keys))
        sampler.add(flat)
    # A null in place of a nested dict is no column of its own.
    parents = {key[:at] for key in keys for at, mark in enumerate(key) if mark == "."}
    return [key for key in keys if key in valued or key not in parents], sampler


def _rows(records: Callable[[], Iterable[LinedRecord]], keys: list[str], whole: tuple[str, ...]) -> Iterator[LinedRow]:
    known = set(keys)
    for number, (line, record) in enumerate(records(), 1):
        flat = _flat(record, line, number)
        if not known.issuperset(flat) and (late := [key for key in flat if key not in known and value_text(flat[key])]):
            raise TableError(
                f"{_place(line, number)} has the key {quoted(late[0])}, which the stream's first {STREAM_START:,} "
                "records lack. Give a file or a list instead, or put the key in the first record."
            )
        yield line, _row(flat, keys, whole)


def _row(flat: Flat, keys: list[str], whole: tuple[str, ...]) -> list[Any]:
    if whole:
        flat = flat | {key: int(flat[key]) for key in whole if _is_point_zero(flat.get(key))}
    return list(map(flat.get, keys))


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


class _OneShot:
    def __init__(self, stream: Iterator[LinedRecord]) -> None:
        self._streams = [stream]

    def __call__(self) -> Iterator[LinedRecord]:
        if not self._streams:
            raise read_twice()
        return self._streams.pop()
