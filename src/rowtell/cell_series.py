"""Read whole columns of cells as numbers, dates or answers. A cell that is none gives null."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from rowtell.cells import CURRENCY_SIGNS, FALSE_WORDS, TRUE_WORDS, moment_value

NUMBER = pl.Decimal(38, 18)
"""Exact, so that money adds up. It holds 20 digits before the point and 18 after."""
_GLANCE = 1000


def mapped(cells: pl.Series, function: Callable[[str], Any], dtype: Any) -> pl.Series:
    """Apply a Python function once for each different cell."""
    distinct = cells.drop_nulls().unique()
    results = pl.Series([function(cell) for cell in distinct.to_list()], dtype=dtype)
    return (
        cells.replace_strict(distinct, results, default=None)
        if len(distinct)
        else pl.repeat(None, len(cells), dtype=dtype, eager=True)
    )


def by_distinct(cells: pl.Series, test: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """A test with few results. Where cells repeat, it is quicker to make it once for each."""
    if len(cells) < 10 * _GLANCE or cells.head(_GLANCE).n_unique() > _GLANCE * 0.7:
        return test(cells)
    distinct = cells.unique()
    results = test(distinct)
    (commonest, _), *others = Counter(results.to_list()).most_common()
    found = pl.Series([commonest], dtype=results.dtype).new_from_index(0, len(cells))
    for result, _ in others:
        has_it = cells.is_in(distinct.filter(results.eq_missing(result)).implode(), nulls_equal=True)
        found = pl.Series([result], dtype=results.dtype).zip_with(has_it, found)
    return found


def numerals(cells: pl.Series, decimal: str = ".") -> pl.Series:
    """Each amount as a plain numeral, to cast: "(£1,200.50)" gives "-1200.50", and "4%" gives "4"."""
    if decimal == "." and cells.str.contains(r"^-?[0-9]+(?:\.[0-9]+)?$").all():
        return cells
    group = "[,'’ ]" if decimal == "." else "[.'’ ]"
    digits = rf"(?:[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    signed = cells.str.replace(r"^\((.*)\)$", "-${1}").str.replace("−", "-", literal=True)
    bare = signed.str.replace(rf"^([-+]?)[A-Z]{{0,2}}[{CURRENCY_SIGNS}] ?| ?[%{CURRENCY_SIGNS}]$", "${1}")
    number = bare.str.extract(rf"^\+?(-?(?:{digits})(?:[eE][-+]?[0-9]{{1,3}})?)$")
    return number.str.replace_all(group, "").str.replace(",", ".", literal=True)


def numbers(cells: pl.Series, decimal: str = ".") -> pl.Series:
    """Amounts as NUMBER. One that is too large or too small for it gives null, and never 0."""
    plain = numerals(cells, decimal)
    exact = plain.cast(NUMBER, strict=False)
    is_too_small = only_where(exact == 0, plain).cast(pl.Float64, strict=False) != 0
    return only_where(~is_too_small.fill_null(False), exact) if is_too_small.any() else exact


def moments(cells: pl.Series, order: str | None = None) -> pl.Series:
    """Dates and timestamps, each by the clock of its own time zone."""

    def moment(cell: str) -> Any:
        return (value := moment_value(cell, order)) and value.replace(tzinfo=None)

    may_be_one = cells.str.contains(r"[0-9]{4}[-/.][0-9A-Za-z]+[-/., ]|[-/. ][0-9A-Za-z]+\.?,?[-/. ][0-9]{4}")
    return mapped(only_where(may_be_one, cells), moment, pl.Datetime("us"))


def answers(cells: pl.Series, words: Mapping[str, bool] | None = None) -> pl.Series:
    """True for a yes and false for a no."""
    words = words or dict.fromkeys(TRUE_WORDS, True) | dict.fromkeys(FALSE_WORDS, False)
    return cells.str.to_lowercase().replace_strict(words, default=None, return_dtype=pl.Boolean)


def all_bytes(cells: pl.Series) -> pl.Series:
    """The text of all the cells as numbers, which are compared several times as fast as a pattern is matched."""
    return cells.str.join("").cast(pl.Binary).cast(pl.List(pl.UInt8))[0]


def only_where(condition: pl.Series, values: pl.Series) -> pl.Series:
    return pl.select(pl.when(condition).then(values)).to_series()
