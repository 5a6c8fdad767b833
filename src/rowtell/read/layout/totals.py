"""Whether a closing row sums up the rows above it. Neither its name nor one sum is enough: Total is an oil company."""

import re
from collections.abc import Sequence

import polars as pl

from rowtell.cell_series import numerals
from rowtell.read.cleaning import text_series
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, filled, is_year
from rowtell.read.words import WORDS, is_field

_ROUNDING = 0.005
_COLUMNS_SUMMED = 12
_MANY = 5
"""From this many rows on, a row that comes to their sum is no accident."""


def is_total_label(label: str) -> bool:
    return _plain(label) in WORDS["totals"]


def is_summary_label(label: str) -> bool:
    """Whether the label could be that of a total or an average: "Total", "All", "UK total", "Mean"."""
    parts = _plain(label).replace(":", " ").split()
    ends = {_plain(label), *parts[:1], *parts[-1:]}
    return any(not WORDS[name].isdisjoint(ends) for name in ("totals", "maybe_totals", "averages"))


def is_total(row: Row, above: Sequence[Row], set_off: bool) -> bool:
    cells = {at: cell_at(row, at) for at in filled(row)}
    numbers = {at: value for at, value in zip(cells, _amounts(list(cells.values())), strict=True) if value is not None}
    texts = [at for at, cell in cells.items() if at not in numbers and cell_kind(cell)]
    label = cells[texts[0]] if texts else ""
    if not numbers:  # its formulas may have no stored results
        return len(cells) == 1 and is_total_label(label) and all(len(filled(other)) > 1 for other in above[-200:])
    if texts and not is_summary_label(label):
        return False
    if texts:
        labels = {name for name in set(_column(above, texts[0])) if _may_sum(name.lower(), label.lower())}
        if _plain(label) in map(_plain, labels):
            return False  # a category, as in Men, Women, Total for each year
        above = [other for other in above if cell_at(other, texts[0]) not in labels] if labels else above
    worded = [at for at in filled(above[0]) if cell_kind(cell_at(above[0], at)) in ("text", "moment")] if above else []
    lacks = any(at not in cells and all(cell_at(other, at) for other in above[-200:]) for at in worded)
    if not texts and not lacks:
        return False
    # A maker or a country of its own makes the row a thing like the others.
    is_thing = any(not is_summary_label(cells[at]) and set(_column(above, at)) != {cells[at]} for at in texts[1:])
    is_mean = _plain(label) in WORDS["averages"]
    summed, fits, covers = list(numbers)[-_COLUMNS_SUMMED:], 0, False
    for at in summed:
        values = _amounts(_column(above, at)).drop_nulls().to_list()
        exact = sum(values) / (len(values) if is_mean and values else 1)
        fits += len(values) > 1 and _is_near(numbers[at], exact, cells[at], len(values))
        covers |= bool(values) and min(values) >= 0 and numbers[at] >= exact > 0 and not is_year(cells[at])
        if is_total_label(label) and fits > (is_thing and len(above) < _MANY):
            return True
    if not texts:
        # Under rows 1 and 2, a row's own number 3 is their sum too.
        return fits == len(summed) and (len(above) > 2 or (fits > 1 and min(cells) > filled(above[0])[0]))
    is_marked = lacks or set_off or label.endswith(":")
    if is_thing:
        return False
    if is_mean:
        return fits == len(summed) and len(above) > 2 and (is_marked or fits > 1 or len(above) >= _MANY)
    if is_total_label(label):
        return set_off or " " in _plain(label) or ":" in label or (covers and (lacks or len(above) >= _MANY))
    return 2 * fits >= len(summed) and (is_marked or _is_plain_summary(label) or (fits > 1 and len(above) >= _MANY))


def _plain(label: str) -> str:
    return label[:80].lower().strip(" \t\n:*.")


def _may_sum(name: str, label: str) -> bool:
    """Whether a row above is a subtotal, or has the closing row's own label."""
    return ("total" in name and is_summary_label(name)) or _plain(name) in WORDS["averages"] or name == label


def _is_plain_summary(label: str) -> bool:
    """Whether it is like "All", "All shops" or "UK total", and not like "All Bran" or "Colgate Total"."""
    first, *rest = label.split()
    if not rest or rest[-1] in WORDS["totals"] or (is_total_label(first) and rest[0].islower()):
        return True
    return is_summary_label(first) and all(map(is_field, rest))


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [row[position].strip() for row in rows if position < len(row)]


def _amounts(cells: list[str]) -> pl.Series:
    """About what each is worth, whatever its currency and separators."""
    texts = text_series([cell or None for cell in cells])
    if (plain := numerals(texts)).null_count() > texts.null_count():
        plain = plain.fill_null(numerals(texts, ","))
    return plain.cast(pl.Float64, strict=False)


def _is_near(shown: float, exact: float, cell: str, count: int) -> bool:
    """Whether the number is right, allowing for the rounding of each of the parts."""
    decimals = re.search(r"[.,](\d{1,2})\D*$", cell)
    last_place = 10.0 ** -len(decimals[1]) if decimals else 1
    return exact != 0 and abs(shown - exact) <= max(min(_ROUNDING * abs(exact), count * last_place), 0.51 * last_place)
