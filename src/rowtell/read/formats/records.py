"""Rows that are dicts. Their keys may differ, and nested dicts become columns such as "address.city"."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any

import polars as pl

from rowtell.errors import TableError
from rowtell.read.assemble import assemble, table_in_memory
from rowtell.read.cleaning import Piece, Texts, numbered, text_series
from rowtell.read.formats.columns import columns_of, value_text
from rowtell.read.formats.content import only_once
from rowtell.read.layout.names import chosen_names, unique_names
from rowtell.read.limits import MAX_COLUMNS, MAX_DEPTH, SAMPLE_ROWS, check_width, sample_rows, spread, too_deep
from rowtell.read.notes import quoted
from rowtell.read.options import ReadOptions
from rowtell.table import Table

Flat = dict[str, Any]
LinedRows = Callable[[], Iterable[tuple[int | None, Any]]]
"""Gives each row with its line, if it has one."""
ToColumns = Callable[[Sequence[Any]], Iterable[Texts]]

STREAM_START = 2000
"""How many rows of a one-shot stream its columns and its sample are taken from."""
_MOST_HELD = 20_000
"""Rows of Python objects take ten times the memory of their text."""
_PLAIN = frozenset({str, int, float, bool, Decimal, type(None)})


class Stream:
    """Reads the rows at once, to count them and keep some from all along. Of a one-shot stream, only the start."""

    def __init__(self, rows: LinedRows, once: bool) -> None:
        first = rows()
        if once:
            first = list(islice(rest := iter(first), STREAM_START))
            once = len(first) == STREAM_START
            rows = only_once(chain(first, rest)) if once else first.__iter__
        count, stride, kept = 0, 1, []
        for _, row in first:
            if count % stride == 0:
                kept.append(row)
                if len(kept) == 3 * SAMPLE_ROWS:  # thirds, so that rows that alternate are all seen
                    kept, stride = kept[::3], stride * 3
            count += 1
        self._rows, self._count, self.kept = rows, None if once else count, kept

    def table(self, names: tuple[str, ...], columns: ToColumns, options: ReadOptions, notes: list[str]) -> Table:
        def pieces(size: int) -> Iterator[Piece]:
            stream = iter(self._rows())
            while taken := list(islice(stream, min(size, _MOST_HELD))):
                lines, rows = zip(*taken, strict=True)
                yield Piece(numbered(columns(rows)), pl.Series(lines, dtype=pl.Int64))

        sample = [self.kept[at] for at in spread(len(self.kept), sample_rows(len(names)))]
        return assemble(names, numbered(columns(sample)), pieces, self._count, options, notes)


def read_records(source: Any, options: ReadOptions, notes: list[str]) -> Table:
    if isinstance(source, Mapping):
        if (rows := rows_of_columns(source)) == []:
            return read_rows(list(source), [], options)
        source = rows or [dict(source)]
    return table_from_records(lambda: ((None, record) for record in source), iter(source) is source, options, notes)


def read_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], options: ReadOptions) -> Table:
    names = chosen_names(list(map(value_text, columns)), options)
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            raise TableError(f"Row {number} has {len(row)} cells for {len(names)} columns. Give one for each column.")
    return table_in_memory(names, columns_of(len(names), rows), options, [])


def rows_of_columns(columns: Mapping[Any, Any]) -> list[dict[Any, Any]] | None:
    """The rows of a dict whose values are all lists of one length. None for any other dict."""
    lists = [value for value in columns.values() if isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1]
    if len(lists) < len(columns) or len({len(values) for values in lists}) != 1:
        return None
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def table_from_records(records: LinedRows, once: bool, options: ReadOptions, notes: list[str]) -> Table:
    """Records that can be read twice are read once first, so that a key which comes late still gets its column."""
    seen: dict[str, None] = {}
    valued: set[str] = set()
    keys: list[str] = []

    def flats() -> Iterator[tuple[int | None, Flat]]:
        for number, (line, record) in enumerate(records(), 1):
            place = f"Line {line}" if line else f"Row {number}"
            if not valued.issuperset(flat := _flat(record, place)):
                if not keys:
                    seen.update(dict.fromkeys(flat))
                    valued.update(key for key, value in flat.items() if value is not None)
                    check_width(len(seen))
                elif late := [key for key in flat if key not in valued and value_text(flat[key])]:
                    raise TableError(
                        f"{place} has the key {quoted(late[0])}, which the stream's first {STREAM_START:,} "
                        "records lack. Give a file or a list instead, or put the key in the first record."
                    )
            yield line, flat

    if not (stream := Stream(flats, once)).kept:
        raise TableError("The table is empty: it has no records. Give it at least one.")
    # A null in place of a nested dict is no column of its own.
    parents = {key[:at] for key in seen for at, mark in enumerate(key) if mark == "."}
    keys += [key for key in seen if key in valued or key not in parents]
    valued.update(keys)
    # Whole numbers are written as 1997.0 beside nulls.
    decimals = {(key, _is_point_zero(one)) for flat in stream.kept for key, one in flat.items() if type(one) is Decimal}
    whole = {key for key, _ in decimals if (key, False) not in decimals}
    return stream.table(chosen_names(keys, options), partial(_columns, keys, whole), options, notes)


def _columns(keys: list[str], whole: set[str], records: Sequence[Flat]) -> list[pl.Series]:
    """Only the keys that a record has are visited, as it may have five out of thousands. One series holds them all."""
    starts, cells = {key: at * len(records) for at, key in enumerate(keys)}, {}
    for at, record in enumerate(records):
        for key, value in record.items():
            if type(value) is not str:
                value = value_text(int(value) if key in whole and _is_point_zero(value) else value)
            if value:
                cells[starts[key] + at] = value
    places = sorted(cells)
    texts = text_series([]).clear(len(keys) * len(records)).scatter(places, text_series([cells[at] for at in places]))
    return [texts.slice(start, len(records)) for start in starts.values()]


def _is_point_zero(value: Any) -> bool:
    return isinstance(value, Decimal) and str(value).endswith(".0") and value.adjusted() < 30


def _flat(record: Any, place: str) -> Flat:
    if type(record) is dict and _PLAIN.issuperset(map(type, record.values())) and {str}.issuperset(map(type, record)):
        return record
    if dataclasses.is_dataclass(record) and not isinstance(record, type):
        record = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    elif not hasattr(record, "keys"):  # as a dict or a database row has
        if not (convert := getattr(record, "_asdict", None) or getattr(record, "model_dump", None)):
            raise TableError(f"{place} is a {type(record).__name__}, not a record. Give a dict for each row.")
        record = convert()
    return unique_keys(list(islice(_leaves(dict(record), "", 1), MAX_COLUMNS + 1)))


def _leaves(record: Mapping[Any, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > MAX_DEPTH:
        raise too_deep()
    for key, value in record.items():
        if isinstance(value, Mapping) and value:
            yield from _leaves(value, f"{prefix}{value_text(key)}.", depth + 1)
        else:
            yield prefix + value_text(key), None if isinstance(value, Mapping) else value


def unique_keys(pairs: list[tuple[str, Any]]) -> Flat:
    if len(record := dict(pairs)) == len(pairs):
        return record
    return dict(zip(unique_names(key for key, _ in pairs), (value for _, value in pairs), strict=True))
