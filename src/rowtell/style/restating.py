"""The ways in which a writer may restate a cell with no change of value: oak for Oak, 1,200.50 for 1200.5."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from rowtell.cells import bare_number
from rowtell.language import Language
from rowtell.plans import ColumnPlan
from rowtell.render.formats import cell_format
from rowtell.style.words import NUMBER_WORDS

AS_IS = "as_is"

_CENTS = r"[-+]?[\d,]*(?:\.\d\d?0*)?"


def _number(write: Callable[[Decimal], str | None]) -> Callable[[str], str | None]:
    return lambda cell: None if (value := bare_number(cell)) is None else write(value)


def _by_plan(suits: str, **keys: Any) -> Callable[[str], str | None]:
    """A plan's own format, for the cells that match `suits`, which it neither rounds nor cuts."""
    shown = cell_format(ColumnPlan(**keys), False, ".", Language())
    return lambda cell: shown(cell) if shown and re.fullmatch(suits, cell, re.ASCII) else None


def _trimmed(value: Decimal, spec: str) -> str:
    text = format(value, spec)
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _lower(cell: str) -> str:
    """A cell that is one acronym or code keeps its capitals too, where a plan's `case` would lower it."""
    return re.sub(r"[^\W_]+", lambda word: word[0].lower() if word[0][1:].islower() else word[0], cell)


_FORMS: dict[str, Callable[[str], str | None]] = {
    AS_IS: lambda cell: cell,
    "lower": _lower,
    "title": lambda cell: re.sub(r"[^\W_]+(?:['’]\w+)?", lambda word: word[0].capitalize(), cell),
    "spaced": lambda cell: cell.replace("_", " ").lower(),
    "grouped": _by_plan(".*", number_format=","),
    "trimmed": _number(lambda value: _trimmed(value, "f")),
    "grouped_trimmed": _number(lambda value: _trimmed(value, ",f")),
    "cents": _by_plan(_CENTS, number_format=".2f"),
    "grouped_cents": _by_plan(_CENTS, number_format=",.2f"),
    "percent": _number(lambda value: _trimmed(value.scaleb(2), "f") + "%" if abs(value) <= 1 else None),
    "in_words": {str(value): word for value, word in enumerate(NUMBER_WORDS)}.get,
    "ordinal": _by_plan(r"\d+", ordinal=True),
    "day_first": _by_plan(".{10}", date_format="%-d %B %Y"),
    "month_first": _by_plan(".{10}", date_format="%B %-d, %Y"),
}
FORMS = tuple(_FORMS)
"""The plainest first. Model folders store these names."""


@lru_cache(maxsize=4096)
def restated(cell: str, form: str) -> str:
    """The cell in this form, or as it is where the form does not suit it."""
    return _FORMS[form](cell) or cell
