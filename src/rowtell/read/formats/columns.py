"""The text of typed values: of Polars columns at a time, and the same for Python values one by one."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from itertools import islice
from typing import Any
from uuid import UUID

import polars as pl

from rowtell.errors import TableError
from rowtell.read.cleaning import numbered, text_series
from rowtell.read.limits import MAX_DEPTH, too_deep
from rowtell.read.notes import counted

_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")
_CLOCK = "%H:%M:%S%.9f"
_WEEK_ENDS = ("W-SUN", "W-MON", "W-TUE", "W-WED", "W-THU", "W-FRI", "W-SAT")
_STEPS = {"A": "y", "M": "mo", "T": "m", "min": "m"}  # as Polars names them, where more than the case differs
_PERIODS = {"y": "%Y", "q": "%YQ%q", "mo": "%Y-%m", "d": "%F", "h": "%F %H:00", "m": "%F %R", "s": "%F %T"}
_EXACT_WHOLE_FLOATS = 1e16
_NAME_KEY = re.compile(r"(?:(?:full|display|product|item)[ _]?)?name|title|label|product|item", re.IGNORECASE)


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


def column_texts(values: Sequence[Any]) -> pl.Series:
    types = set(map(type, values))
    write: Any = str if types in ({str}, {int}) else float_text if types == {float} else value_text
    return text_series(list(map(write, values)))


def columns_of(width: int, rows: Sequence[Sequence[Any]]) -> Iterable[pl.Series]:
    return map(column_texts, zip(*rows, strict=True) if rows else [()] * width)


def value_text(value: Any, depth: int = 0) -> str:
    """How a person would write the value: 1997, not 1997.0; "" for every kind of null."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, Enum):
        return value_text(value.value, depth + 1)
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, float):
        return float_text(value)
    if isinstance(value, Decimal):
        return "" if value.is_nan() else format(value, "f" if abs(value.adjusted()) < 40 else "")
    if isinstance(value, date | time):
        return value.isoformat(" ").removesuffix(" 00:00:00") if isinstance(value, datetime) else value.isoformat()
    if isinstance(value, timedelta):
        length = timedelta(value.days, value.seconds, value.microseconds)
        return f"-{-length}" if length.days < 0 else str(length).removesuffix(", 0:00:00")
    if type(value).__name__ == "MonthDayNano":  # Arrow's interval, which would pass for three numbers
        rest = value_text(timedelta(value.days, microseconds=value.nanoseconds // 1000))
        return f"{counted(value.months, 'month')}, {rest}".removesuffix(", 0:00:00").removeprefix("0 months, ")
    if isinstance(value, bytes | bytearray | memoryview):
        text = bytes(value).decode(errors="surrogateescape")
        return text if "".join(text.split()).isprintable() else f"0x{value.hex()}"
    if type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0:
        value = value.astype(f"{kind}8[us]") if (kind := value.dtype.kind) in "mM" else value
        return value_text(float(str(value)) if kind == "f" else value.item())  # a widened float32 shows false digits
    if isinstance(value, Mapping | list | tuple | set | frozenset) or getattr(value, "ndim", 0) == 1:
        if depth >= MAX_DEPTH:
            raise too_deep()
        return _object_text(value, depth + 1) if isinstance(value, Mapping) else _list_text(value, depth + 1)
    return str(value)


def float_text(value: float) -> str:
    if value.is_integer() and abs(value) < _EXACT_WHOLE_FLOATS:
        return str(int(value))
    text = "" if math.isnan(value) else float.__repr__(value)
    return format(Decimal(text), "f") if "e-0" in text else text


def _list_text(value: Iterable[Any], depth: int) -> str:
    texts = [text for item in value if (text := value_text(item, depth))]
    if isinstance(value, set | frozenset):
        texts.sort()
    return ("; " if any("," in text for text in texts) else ", ").join(texts)


def _object_text(value: Mapping[Any, Any], depth: int) -> str:
    """An object with a name goes by it, so that a list of them reads as a list: "lamp (qty: 2), rug (qty: 1)"."""
    fields = {}
    for key, item in value.items():
        if text := value_text(item, depth):
            fields[str(key)] = f"({text})" if isinstance(item, Mapping | list | tuple) else text
    name = fields.pop(next(filter(_NAME_KEY.fullmatch, fields), "name"), "")
    details = ", ".join(f"{key}: {text}" for key, text in fields.items())
    return f"{name} ({details})" if name and details else name or details
