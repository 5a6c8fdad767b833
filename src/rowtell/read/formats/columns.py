"""The text of typed Polars columns: the same as `values.value_text` gives, a column at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from uuid import UUID

import polars as pl

from rowtell.errors import TableError
from rowtell.read.cleaning import numbered
from rowtell.read.formats.values import column_texts

_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")
_CLOCK = "%H:%M:%S%.9f"
_WEEK_ENDS = ("W-SUN", "W-MON", "W-TUE", "W-WED", "W-THU", "W-FRI", "W-SAT")
_STEPS = {"A": "y", "M": "mo", "T": "m", "min": "m"}  # as Polars names them, where more than the case differs
_PERIODS = {"y": "%Y", "q": "%YQ%q", "mo": "%Y-%m", "d": "%F", "h": "%F %H:00", "m": "%F %R", "s": "%F %T"}


def text_frame(columns: Iterable[pl.Series]) -> pl.DataFrame:
    return numbered(map(texts, columns))


def flattened(columns: Iterable[pl.Series]) -> Iterator[pl.Series]:
    """The fields of a struct become columns such as "address.city"."""
    for column in columns:
        if isinstance(column.dtype, pl.Struct):
            fields = (column.struct.field(name).alias(f"{column.name}.{name}") for name in column.struct.fields)
            yield from flattened(fields)
        else:
            yield column


def texts(column: pl.Series) -> pl.Series:
    kind = column.dtype
    if isinstance(kind, pl.Extension):
        if kind.ext_name() == "pandas.period":
            return _period_texts(column.ext.storage(), json.loads(kind.ext_metadata() or "{}")["freq"])
        return texts(column.ext.storage())
    if kind.is_integer() or kind.is_decimal() or kind in (pl.String, pl.Categorical, pl.Enum, pl.Null):
        return column.cast(pl.String)
    if kind == pl.Boolean:
        return pl.Series(["False", "True"]).gather(column.cast(pl.UInt32))
    if kind.is_float():  # by way of text, since widening would show digits that it never had
        return _float_texts(column if kind == pl.Float64 else column.cast(pl.String).cast(pl.Float64))
    if kind == pl.Time:
        return _clock_texts(column, _CLOCK)
    if kind in (pl.Date, pl.Datetime):
        return _moment_texts(column)
    values = _nested_values(column) if kind.is_nested() else column.to_list()
    return column_texts(_as_uuids(values) if kind == pl.Binary else values)


def _float_texts(column: pl.Series) -> pl.Series:
    shown = column.fill_nan(None).replace(-0.0, 0.0).cast(pl.String).str.strip_suffix(".0")
    if (column.abs().replace(0.0, 1.0) < 1e-5).any():
        for power in range(6, 10):
            shown = shown.str.replace(rf"(\d)\.?(\d*)e-{power}$", f"0.{'0' * (power - 1)}${{1}}${{2}}")
    return shown


def _clock_texts(column: pl.Series, format: str) -> pl.Series:
    return column.dt.to_string(format).str.strip_suffix("000").str.strip_suffix(".000000")


def _moment_texts(column: pl.Series) -> pl.Series:
    zone = getattr(column.dtype, "time_zone", None)
    if zone and (offset := _OFFSET.fullmatch(zone)):  # Polars knows no zone that is just "+05:30"
        sign, hours, minutes = offset[1], int(offset[2]), int(offset[3] or 0)
        local = column.to_physical().cast(pl.Datetime(column.dtype.time_unit))  # type: ignore[attr-defined]
        local = local.dt.offset_by(f"{sign.strip('+')}{hours}h{minutes}m")
        return _clock_texts(local, f"%F {_CLOCK}") + f"{sign}{hours:02}:{minutes:02}"
    # Databases store "infinity" as the largest number, which is on no calendar.
    endless = column.dt.year().is_null() & column.is_not_null()
    if endless.any():
        ends = pl.Series(["-infinity", "infinity"]).gather((column.to_physical() > 0).cast(pl.UInt32))
        return ends.zip_with(endless, _moment_texts(column.set(endless, None)))
    if column.dtype == pl.Date:
        return column.cast(pl.String)
    shown = _clock_texts(column, f"%F {_CLOCK}")
    return shown + column.dt.to_string("%:z") if zone else shown.str.strip_suffix(" 00:00:00")


def _period_texts(count: pl.Series, frequency: str) -> pl.Series:
    """pandas stores a period as the number of them since 1970."""
    frequency = frequency.lstrip("0123456789")
    step = _STEPS.get(unit := frequency.partition("-")[0], unit.lower())
    if frequency in _WEEK_ENDS:
        end = count * 7 + _WEEK_ENDS.index(frequency) - 4
        return texts((end - 6).cast(pl.Date)) + "/" + texts(end.cast(pl.Date))
    if step not in _PERIODS:
        raise TableError(f"A column holds pandas periods of the rare kind {frequency!r}. Save it as text or dates.")
    starts = pl.datetime(1970, 1, 1).dt.offset_by(pl.lit(texts(count) + step))
    return pl.select(starts.dt.to_string(_PERIODS[step])).to_series()


def _nested_values(column: pl.Series) -> list[Any]:
    """Lists and dicts whose innermost values are already text, as Python has no float32 and no year 10000."""
    if isinstance(column.dtype, pl.Map):
        return [dict(map(dict.values, pairs)) for pairs in _nested_values(column.map.entries())]  # type: ignore[arg-type]
    if isinstance(column.dtype, pl.Struct):
        fields = {name: _nested_values(column.struct.field(name)) for name in column.struct.fields}
        return [{name: values[at] for name, values in fields.items()} for at in range(len(column))]
    if isinstance(column.dtype, pl.List | pl.Array):
        lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
        items = iter(_nested_values(lists.explode(empty_as_null=False, keep_nulls=False)))
        return [list(islice(items, length or 0)) for length in lists.list.len()]
    return texts(column).to_list()


def _as_uuids(values: list[bytes | None]) -> list[Any]:
    """Polars gives a UUID as its bare bytes, in which the version still shows."""
    if all(len(value) == 16 and UUID(bytes=value).version in range(1, 9) for value in filter(None, values)):
        return [value and UUID(bytes=value) for value in values]
    return values
