"""Work out a SQL expression over one batch.

Cells are text, so a column has no type of its own: each use reads it as a number, a date, an answer or text. A cell
that cannot be read so, an overflow and a division by zero all give null.
"""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from typing import Any, Literal

import polars as pl

from rowtell.cell_series import NUMBER, answers, moments, numbers, only_where
from rowtell.cells import DAY_AND_MONTH, moment_value
from rowtell.errors import PlanError
from rowtell.language import ANSWERS
from rowtell.plans.sql import AGGREGATES, Node
from rowtell.render.formats import items_of

Kind = Literal["number", "date", "flag", "text", "cell", "figure"]
"""It follows from the SQL alone, never from a batch. A "figure" is a worked-out number in some rows, and a date or a
cell in others. To read a value as figures gives the text of those numbers alone."""

_LARGEST = 9e19
_MOST_PICKS = 100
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


@dataclass(frozen=True)
class Spelling:
    """How a column writes its cells, and so how a piece of one is read."""

    name: str | None = None
    decimal: str = "."
    order: str | None = None
    separator: str = ","
    unsure: str | None = None
    """A cell whose mark may be decimal or may group thousands."""

    def read(self, cells: pl.Series, kind: Kind) -> pl.Series:
        if kind == "number" and self.unsure:
            raise PlanError(
                f"The mark in {self.unsure[:30]!r}, under {self.name!r}, may be a decimal mark or may group thousands. "
                "Give the table's decimal mark with --decimal, or that column's decimal in the plan."
            )
        if kind == "number":
            return numbers(cells, self.decimal)
        if kind == "flag":
            return _first(answers(cells, ANSWERS), _is_some(numbers(cells, self.decimal)))
        if kind == "date" and not self.order and len(unclear := cells.filter(cells.str.contains(DAY_AND_MONTH))):
            cure = f'In the plan, give {self.name!r} date_order = "dmy" or "mdy"' if self.name else "Put its year first"
            raise PlanError(f"The date {unclear[0]!r} may start with its day or its month. {cure}.")
        return moments(cells, self.order) if kind == "date" else cells


class Value:
    """A column of results, of one kind, that can be read as any other."""

    def __init__(
        self, kind: Kind, read: Callable[[Kind], pl.Series], spelling: Spelling = Spelling(), picks: int = 0
    ) -> None:
        if picks > _MOST_PICKS:  # each is a deeper call, when it is read
            raise PlanError(f"The plan passes a value through over {_MOST_PICKS} choices in SQL. Shorten the chain.")
        self.kind, self.spelling, self.picks = kind, spelling, picks
        self._read = cache(read)

    def read(self, kind: Kind) -> pl.Series:
        if kind != "figure" or self.kind == "figure":
            return self._read(kind)
        text = self._read("text")
        return text if self.kind == "number" else text.clear(len(text))

    def dates(self) -> pl.Series:
        """Like `read("date")`, but quick where all are numbers."""
        number = self.read("number") if self.kind in ("number", "cell") else None
        if number is not None and (self.kind == "number" or number.count() == self.read("text").count()):
            return _no_dates(number)
        return self.read("date")

    @staticmethod
    def of_cells(cells: pl.Series, spelling: Spelling, kind: Kind = "cell") -> "Value":
        return Value(kind, partial(spelling.read, cells), spelling)

    @staticmethod
    def of(kind: Kind, series: pl.Series) -> "Value":
        def read(wanted: Kind) -> pl.Series:
            if wanted == kind:
                return series
            if (kind, wanted) == ("flag", "number"):
                return series.cast(pl.Int8).cast(NUMBER)
            return Spelling().read(_text(kind, series), wanted)

        return Value(kind, read)

    @staticmethod
    def of_either(number: pl.Series, dates: pl.Series) -> "Value":
        """Each row has a number, a date or neither."""
        figures = Value.of("number", number)

        def read(kind: Kind) -> pl.Series:
            if kind == "text" and dates.count():
                return _first(figures.read(kind), _text("date", dates))
            return dates if kind == "date" else figures.read(kind)

        return Value("figure", read)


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
            return Value.of_cells(only_where(text != "", text), first.spelling, "text")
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
        one = Value.of_cells(texts, Spelling())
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

        def whole(series: pl.Series) -> pl.Series:
            """A figure for the group is unknown if one of its cells cannot be read."""
            return only_where((over(pl.Expr.count, series) == count) & (count > 0), series)

        series = whole(value.read("number"))
        if name in ("min", "max"):
            extreme, dates = getattr(pl.Expr, name), value.dates()
            return Value.of_either(over(extreme, series), over(extreme, whole(dates)) if dates.count() else dates)
        is_known = (over(pl.Expr.count, series) > 0) & (over(pl.Expr.sum, series.cast(pl.Float64).abs()) < _LARGEST)
        total = Value.of("number", only_where(is_known, over(pl.Expr.sum, only_where(is_known, series))))
        return total if name == "sum" else _calculated("/", total, Value.of("number", count.cast(NUMBER)))


def _calculated(sign: str, left: Value, right: Value) -> Value:
    first, second = left.read("number"), right.read("number")
    rough = _ARITHMETIC["/" if sign == "%" else sign](first.cast(pl.Float64), second.cast(pl.Float64))
    is_safe = rough.is_finite() & (rough.abs() < _LARGEST)
    number = _ARITHMETIC[sign](only_where(is_safe, first), only_where(is_safe, second))
    if sign not in "+-" or left.kind == right.kind == "number":
        return Value.of("number", number)
    start, end = left.dates(), right.dates()
    if not (start.count() or end.count()):
        return Value.of_either(number, start)
    if sign == "+":
        return Value.of_either(number, _first(_moved(start, second), _moved(end, first)))
    apart = (start - end).dt.total_microseconds().cast(NUMBER) / pl.Series([_MICROSECONDS_IN_A_DAY]).cast(NUMBER)
    return Value.of_either(_first(number, apart), _moved(start, -second))


def _moved(dates: pl.Series, days: pl.Series) -> pl.Series:
    count = days.cast(pl.Float64)
    step = (only_where(count.abs() < 1e6, count) * _MICROSECONDS_IN_A_DAY).round().cast(pl.Int64)
    moved = dates + step.cast(pl.Duration("us"))
    return only_where(moved.dt.year().is_between(1, 9999), moved)


def _compared(sign: str, left: Value, right: Value) -> pl.Series:
    def as_kind(kind: Kind) -> pl.Series:
        return _COMPARISONS[sign](left.read(kind), right.read(kind))

    kinds, is_equality = {left.kind, right.kind}, sign in ("=", "<>")
    for kind in ("flag", "number", "date"):
        if kind in kinds:
            # "unknown" is not 0, but it is neither above nor below it.
            return _first(as_kind(kind), as_kind("text")) if is_equality else as_kind(kind)
    if is_equality and "figure" not in kinds:
        return as_kind("text") if "text" in kinds else _first(as_kind("number"), as_kind("text"))
    ordered = _first(as_kind("number"), _COMPARISONS[sign](left.dates(), right.dates()))
    if not (is_equality or "text" in kinds):
        return ordered
    are_words = _is_word(left) & _is_word(right)
    return _first(ordered, only_where(are_words | is_equality, as_kind("text")))


def _is_word(value: Value) -> pl.Series:
    return value.read("number").is_null() & value.dates().is_null()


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
        counts = [cell and len(items_of(cell, value.spelling.separator)) for cell in value.read("text")]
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
        extreme = pl.min_horizontal if name == "least" else pl.max_horizontal
        texts = [value.read("text") for value in values]

        def among(columns: list[pl.Series]) -> pl.Series:
            """A blank is passed over, but a cell that cannot be read might be the extreme."""
            are_read = (one.is_null() == text.is_null() for one, text in zip(columns, texts, strict=True))
            named = (one.alias(str(at)) for at, one in enumerate(columns))
            return only_where(reduce(operator.and_, are_read), pl.select(extreme(named)).to_series())

        return Value.of_either(among([value.read("number") for value in values]), among(list(map(Value.dates, values))))
    if name == "case":
        conditions, results = [value.read("flag") for value in values[:-1:2]], [*values[1::2], values[-1]]
    elif name == "coalesce":
        conditions, results = [value.read("text").is_not_null() for value in values[:-1]], list(values)
    else:
        nothing = Value(values[0].kind, lambda kind: values[0].read(kind).clear(len(conditions[0])))
        conditions, results = [_compared("=", *values)], [nothing, values[0]]

    def read(kind: Kind) -> pl.Series:
        chosen: Any = pl
        for condition, result in zip(conditions, results, strict=False):
            chosen = chosen.when(condition).then(result.read(kind))
        return pl.select(chosen.otherwise(results[-1].read(kind))).to_series()

    kinds = {value.kind for value in results}
    if kinds != {"number"} and kinds & {"number", "figure"}:
        kinds = {"figure"}
    kinds.discard("cell")
    spelling = next((value.spelling for value in results if value.spelling.name), Spelling())
    return Value(kinds.pop() if len(kinds) == 1 else "cell", read, spelling, 1 + max(value.picks for value in results))


def _text(kind: Kind, series: pl.Series) -> pl.Series:
    if kind == "flag":
        return series.replace_strict({True: "yes", False: "no"}, default=None, return_dtype=pl.String)
    if kind == "date":
        return series.dt.to_string("%Y-%m-%d %H:%M:%S").str.strip_suffix(" 00:00:00")
    # A quotient with no end is cut to six decimals, unless that would hide a small number.
    if (is_long := series.round(12) != series).any():
        is_endless = is_long & (series.abs().cast(pl.Float64) >= 0.001)
        series = _first(only_where(is_endless, series).round(6, mode="half_away_from_zero"), series)
    return series.cast(pl.String).str.strip_chars_end("0").str.strip_suffix(".")


def _no_dates(like: pl.Series) -> pl.Series:
    return pl.repeat(None, len(like), dtype=pl.Datetime("us"), eager=True)


def _is_some(counts: pl.Series) -> pl.Series:
    return only_where(counts >= 0, counts > 0)


def _first(*columns: pl.Series) -> pl.Series:
    return pl.select(pl.coalesce(columns)).to_series()
