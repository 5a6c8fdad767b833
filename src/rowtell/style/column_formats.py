"""The keys of a plan's column that write its cells as the examples do."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rowtell.cells import bare_number
from rowtell.language import Language
from rowtell.plans import ColumnPlan
from rowtell.render.formats import cell_format
from rowtell.style.restating import restated
from rowtell.style.row import short_name
from rowtell.style.words import NUMBER_WORDS

_MOST_VALUES = 24
"""A longer list of values is no rule, and would not reach the rows outside the sample."""
_KEYS: dict[str, list[dict[str, Any]]] = {
    "lower": [{"case": "lower"}],
    "spaced": [{"case": "lower"}],
    "title": [{"case": "title"}],
    "grouped": [{"number_format": ","}],
    "trimmed": [{"number_format": ".0f"}],
    "grouped_trimmed": [{"number_format": ",.0f"}, {"number_format": ","}],
    "cents": [{"number_format": ".2f"}],
    "grouped_cents": [{"number_format": ",.2f"}, {"number_format": ","}],
    "percent": [{"number_format": f".{digits}%"} for digits in range(4)] + [{"number_format": "%"}],
    "in_words": [{"values": {str(value): word for value, word in enumerate(NUMBER_WORDS)}}],
    "ordinal": [{"ordinal": True}],
    "day_first": [{"date_format": "%-d %B %Y"}],
    "month_first": [{"date_format": "%B %-d, %Y"}],
}
"""For each way of restating a cell, the keys that can do it, the closest first."""


def formatted(column: ColumnPlan, form: str, shorten: bool, cells: Collection[str]) -> ColumnPlan:
    """No format is taken that would round one of `cells`. The few that the keys miss, like "PVC", become values."""
    plain = ColumnPlan(column.phrase, column.source, column.kind, column.label, column.runners_up, column.review)
    plain = replace(plain, unit=column.unit, aggregate=column.aggregate)
    options = (replace(plain, **keys) for keys in _KEYS.get(form, ()))
    column = next((own for own in options if all(_is_exact(own, cell) for cell in cells)), plain)
    if column.number_format or column.date_format or column.ordinal:
        return column
    wanted = {cell: restated((shorten and short_name(cell)) or cell, form) for cell in sorted(cells)}
    missed = {cell: text for cell, text in wanted.items() if text != _shown(column, cell)}
    return replace(column, values={**column.values, **missed}) if len(missed) <= _MOST_VALUES else column


def _shown(column: ColumnPlan, cell: str) -> str:
    shown = cell_format(column, False, ".", Language())
    return shown(cell) if shown else cell


def _is_exact(column: ColumnPlan, cell: str) -> bool:
    if not column.number_format or (value := bare_number(cell)) is None:
        return True
    text = _shown(column, cell)
    return bare_number(text.removesuffix("%")) == (value * 100 if text.endswith("%") else value)
