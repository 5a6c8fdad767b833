"""Work out a SQL expression over one batch.

Cells are text, so a column has no type of its own: each use reads it as a number, a date, an answer or text. A cell
that cannot be read so, an overflow and a division by zero all give null.
"""

import operator
import re
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import Any, Literal

import polars as pl

from rowtell.cell_series import NUMBER, answers, moments, numbers, only_where
from rowtell.cells import DAY_AND_MONTH, moment_value
from rowtell.errors import PlanError
from rowtell.plans.sql import AGGREGATES, Node
from rowtell.render.formats import items_of

Kind = Literal["number", "date", "flag", "text", "cell"]

_LARGEST = 9e19
_MICROSECONDS_IN_A_DAY = 86_400_000_000
_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": operator.mod}
_OF_TEXT: dict[str, Callable[..., pl.Series]] = {
    "lower": lambda text: text.str.to_lowercase(),
    "upper": lambda text: text.str.to_uppercase(),
    "left": lambda text, length: text.str.head(int(length)),
    "right": lambda text, length: text.str.tail(int(length)),
    "substr": lambda text, start, length=None: text.str.slice(max(0, int(start) - 1), length and int(length)),
    "split_part": lambda text, by, number: text.str.split(by).list.get(int(number) - 1, null_on_oob=True),
    "replace": lambda text, old, new: text.str.replace_all(old, new, literal=True),
}


class Value:
    """A column of results, of one kind, that can be read as any other."""

    def __init__(self, kind: Kind, read: Callable[[Kind], pl.Series], separator: str = ",") -> None:
        self.kind, self.separator = kind, separator
        self.read = cache(read)

    @staticmethod
    def of_cells(cells: pl.Series, name: str, decimal: str, order: str | None, separator: str = ",") -> "Value":
        def read(kind: Kind) -> pl.Series:
            if kind == "number":
                return numbers(cells, decimal)
            if kind == "flag":
                return _first(answers(cells), _is_some(numbers(cells, decimal)))
            if kind == "date" and not order and len(unclear := cells.filter(cells.str.contains(DAY_AND_MONTH))):
                raise PlanError(
                    f"The date {unclear[0]!r} in {name!r} may start with its day or its month. "
                    'In the plan, give that column date_order = "dmy" or "mdy".'
                )
            return moments(cells, order) if kind == "date" else cells

        return Value("cell", read, separator)

    @staticmethod
    def of(kind: Kind, series: pl.Series) -> "Value":
        def read(wanted: Kind) -> pl.Series:
            if wanted == kind:
                return series
            if (kind, wanted) == ("flag", "number"):
                return series.cast(pl.Int8).cast(NUMBER)
            text = series if kind == "text" else _text(kind, series)
            return text if wanted in ("text", "cell") else Value.of_cells(text, "the SQL", ".", None).read(wanted)

        return Value(kind, read)


class Computer:
    def __init__(self, size: int, column: Callable[[str], Value], groups: pl.Series | None) -> None:
        self._size, self._column, self._groups = size, column, groups

    def value(self, node: Node) -> Value:
        if node.kind == "column":
            return self._column(node.value)
        if not node.arguments:
            return self._constant(node)
        name, values = node.kind, [self.value(argument) for argument in node.arguments]
        first, constants = values[0], [argument.value for argument in node.arguments[1:]]
        if name in _ARITHMETIC:
            return _calculated(name, *values)
        if name in AGGREGATES:
            return self._aggregated(name, first, bool(node.value))
        if name in _OF_TEXT:
            text = _OF_TEXT[name](first.read("text"), *constants).str.strip_chars()
            return Value.of("text", only_where(text != "", text))
        if name in ("case", "coalesce", "nullif", "least", "greatest"):
            return _picked(name, values)
        if (number := _measured(name, first, constants)) is not None:
            return Value.of("number", number.cast(NUMBER))
        return Value.of("flag", _tested(name, values, constants))

    def _constant(self, node: Node) -> Value:
        def repeated(series: pl.Series) -> pl.Series:
            return series.new_from_index(0, self._size)

        texts = pl.Series(
            [{"true": "yes", "false": "no", "null": None}.get(node.kind, node.value or None)], dtype=pl.String
        )
        one = Value.of_cells(texts, "the SQL", ".", None)
        kinds: dict[str, Kind] = {"true": "flag", "false": "flag", "number": "number", "text": "text", "null": "cell"}
        kind = "date" if node.kind == "text" and moment_value(node.value) else kinds[node.kind]
        return Value(kind, lambda wanted: repeated(one.read(wanted)))

    def _aggregated(self, name: str, value: Value, is_distinct: bool) -> Value:
        def over(total: Callable[[pl.Expr], pl.Expr], series: pl.Series) -> pl.Series:
            frame = pl.DataFrame({"value": series, "group": self._groups})
            return frame.select(total(pl.col("value")).over("group")).to_series()

        text = value.read("text")
        count = over(lambda cells: cells.drop_nulls().n_unique() if is_distinct else cells.count(), text)
        if name == "count":
            return Value.of("number", count.cast(NUMBER))
        kind = _ordered_kind([value]) if name in ("min", "max") else "number"
        series = value.read(kind)
        # A figure for the group is unknown if one of its cells cannot be read.
        is_whole = (over(pl.Expr.count, series) == count) & (count > 0)
        if name in ("min", "max"):
            return Value.of(kind, only_where(is_whole, over(getattr(pl.Expr, name), series)))
        is_whole &= over(pl.Expr.sum, series.cast(pl.Float64).abs()) < _LARGEST
        total = Value.of("number", only_where(is_whole, over(pl.Expr.sum, only_where(is_whole, series))))
        return total if name == "sum" else _calculated("/", total, Value.of("number", count.cast(NUMBER)))


def _calculated(sign: str, left: Value, right: Value) -> Value:
    if sign in "+-" and "date" in (_ordered_kind([left]), _ordered_kind([right])):
        return _with_days(sign, left, right)
    first, second = left.read("number"), right.read("number")
    rough = _ARITHMETIC["/" if sign == "%" else sign](first.cast(pl.Float64), second.cast(pl.Float64))
    is_safe = rough.is_finite() & (rough.abs() < _LARGEST)
    return Value.of("number", _ARITHMETIC[sign](only_where(is_safe, first), only_where(is_safe, second)))


def _with_days(sign: str, left: Value, right: Value) -> Value:
    """The days between two dates, or a date some days later or earlier."""
    if _ordered_kind([right]) == "date" and sign == "-":
        apart = (left.read("date") - right.read("date")).dt.total_microseconds()
        return Value.of("number", apart.cast(NUMBER) / pl.Series([_MICROSECONDS_IN_A_DAY]).cast(NUMBER))
    date, days = (right, left) if _ordered_kind([right]) == "date" else (left, right)
    count = days.read("number").cast(pl.Float64)
    step = (
        (only_where(count.abs() < 1e6, count) * _MICROSECONDS_IN_A_DAY).round().cast(pl.Int64).cast(pl.Duration("us"))
    )
    moved = _ARITHMETIC[sign](date.read("date"), step)
    return Value.of("date", only_where(moved.dt.year().is_between(1, 9999), moved))


def _ordered_kind(values: Sequence[Value]) -> Kind:
    """Whether to read these as dates or as numbers."""
    if declared := [value.kind for value in values if value.kind in ("number", "date")]:
        return declared[0]
    has_dates = any(
        value.read("number").count() < value.read("text").count()
        and value.read("date").count() > value.read("number").count()
        for value in values
    )
    return "date" if has_dates else "number"


def _compared(sign: str, left: Value, right: Value) -> pl.Series:
    def as_kind(kind: Kind) -> pl.Series:
        return _COMPARISONS[sign](left.read(kind), right.read(kind))

    kinds, is_equality = {left.kind, right.kind}, sign in ("=", "<>")
    for kind in ("flag", "number", "date"):
        if kind in kinds:
            # "unknown" is not 0, but it is neither above nor below it.
            return _first(as_kind(kind), as_kind("text")) if is_equality else as_kind(kind)
    if is_equality:
        return as_kind("text") if "text" in kinds else _first(as_kind("number"), as_kind("text"))
    ordered = _ordered_kind([left, right])
    are_words = left.read(ordered).is_null() & right.read(ordered).is_null()
    return _first(as_kind(ordered), only_where(are_words & ("text" in kinds), as_kind("text")))


def _tested(name: str, values: Sequence[Value], constants: Sequence[str]) -> pl.Series:
    first, *others = values
    if name in _COMPARISONS:
        return _compared(name, *values)
    if name in ("and", "or"):
        return reduce(operator.and_ if name == "and" else operator.or_, (value.read("flag") for value in values))
    if name == "not":
        return ~first.read("flag")
    if name == "in":
        return reduce(operator.or_, (_compared("=", first, other) for other in others))
    if name == "between":
        return _compared(">=", first, others[0]) & _compared("<=", first, others[1])
    text = first.read("text")
    if name == "is null":
        return text.is_null()
    if name in ("like", "ilike"):
        pattern = re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", constants[0]).replace("%", ".*").replace("_", ".")
        return text.str.contains(f"(?{'i' if name == 'ilike' else ''}s)^{pattern}$")
    return getattr(text.str, name)(others[0].read("text"))


def _measured(name: str, value: Value, constants: Sequence[str]) -> pl.Series | None:
    if name in ("year", "month", "day"):
        return getattr(value.read("date").dt, name)()
    if name == "length":
        return value.read("text").str.len_chars()
    if name == "items":
        counts = [cell and len(items_of(cell, value.separator)) for cell in value.read("text")]
        return pl.Series(counts, dtype=pl.Int64)
    if name not in ("abs", "floor", "ceil", "round"):
        return None
    number = only_where(value.read("number").cast(pl.Float64).abs() < _LARGEST, value.read("number"))
    if name == "round":
        return number.round(int(constants[0]) if constants else 0, mode="half_away_from_zero")
    return getattr(number, name)()


def _picked(name: str, values: Sequence[Value]) -> Value:
    """Each row's result is one of the arguments."""
    if name in ("least", "greatest"):
        kind = _ordered_kind(values)
        extreme = pl.min_horizontal if name == "least" else pl.max_horizontal
        return Value.of(
            kind, pl.select(extreme(value.read(kind).alias(str(at)) for at, value in enumerate(values))).to_series()
        )
    if name == "case":
        conditions, results = [value.read("flag") for value in values[:-1:2]], [*values[1::2], values[-1]]
    elif name == "coalesce":
        conditions, results = [value.read("text").is_not_null() for value in values[:-1]], list(values)
    else:
        differs = ~_compared("=", *values).fill_null(False)
        return Value(values[0].kind, lambda kind: only_where(differs, values[0].read(kind)), values[0].separator)

    def read(kind: Kind) -> pl.Series:
        chosen: Any = pl
        for condition, result in zip(conditions, results, strict=False):
            chosen = chosen.when(condition).then(result.read(kind))
        return pl.select(chosen.otherwise(results[-1].read(kind))).to_series()

    kinds = {value.kind for value in results} - {"cell"}
    return Value(kinds.pop() if len(kinds) == 1 and kinds != {"number"} else _mixed_kind(results), read)


def _mixed_kind(results: Sequence[Value]) -> Kind:
    """A cell that is picked stays as it is written, so only numbers alone make a number."""
    filled = [value for value in results if value.read("text").count()]
    return "number" if filled and all(value.kind == "number" for value in filled) else "cell"


def _text(kind: Kind, series: pl.Series) -> pl.Series:
    if kind == "flag":
        return series.replace_strict({True: "yes", False: "no"}, default=None, return_dtype=pl.String)
    if kind == "date":
        return series.dt.to_string("%Y-%m-%d %H:%M:%S").str.strip_suffix(" 00:00:00")
    # A quotient with no end is cut to six decimals, unless that would hide a small number.
    is_endless = (series.round(12) != series) & (series.abs().cast(pl.Float64) >= 0.001)
    cut = _first(only_where(is_endless, series).round(6, mode="half_away_from_zero"), series)
    return cut.cast(pl.String).str.strip_chars_end("0").str.strip_suffix(".")


def _is_some(counts: pl.Series) -> pl.Series:
    return only_where(counts >= 0, counts > 0)


def _first(*columns: pl.Series) -> pl.Series:
    return pl.select(pl.coalesce(columns)).to_series()
