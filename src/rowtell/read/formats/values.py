"""The text of a typed value from a frame, a database or a Python row."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any

import polars as pl

from rowtell.read.cleaning import text_series
from rowtell.read.limits import MAX_DEPTH, too_deep
from rowtell.read.notes import counted

_EXACT_WHOLE_FLOATS = 1e16
_NAME_KEY = re.compile(r"(?:(?:full|display|product|item)[ _]?)?name|title|label|product|item", re.IGNORECASE)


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
        return _numpy_text(value)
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


def _numpy_text(value: Any) -> str:
    if value.dtype.kind == "f":  # widening a float32 would show digits that it never had
        return float_text(float(str(value)))
    if value.dtype.kind in "mM":
        value = value.astype(f"{value.dtype.kind}8[us]")
    return value_text(value.item())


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
