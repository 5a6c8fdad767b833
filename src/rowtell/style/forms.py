"""The ways in which a writer may restate a cell with no change of value: oak for Oak, 1,200.50 for 1200.5."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from rowtell.cells import MONTHS, bare_number, moment_value
from rowtell.style.words import NUMBER_WORDS

AS_IS = "as_is"


def _number(write: Callable[[Decimal], str | None]) -> Callable[[str], str | None]:
    return lambda cell: None if (value := bare_number(cell)) is None else write(value)


def _cents(spec: str) -> Callable[[str], str | None]:
    return _number(lambda value: format(value, spec) if 100 % value.as_integer_ratio()[1] == 0 else None)


def _trimmed(value: Decimal, spec: str) -> str:
    text = format(value, spec)
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _ordinal(cell: str) -> str | None:
    if not (cell.isascii() and cell.isdigit()):
        return None
    return cell + ("th" if cell[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(cell[-1], "th"))


def _date(pattern: str) -> Callable[[str], str | None]:
    def write(cell: str) -> str | None:
        day = moment_value(cell) if len(cell) == len("2000-01-01") else None
        return pattern.format(day=day.day, month=MONTHS[day.month - 1], year=day.year) if day else None

    return write


def _lower(cell: str) -> str:
    """Acronyms and codes keep their capitals."""
    return re.sub(r"[^\W_]+", lambda word: word[0].lower() if word[0][1:].islower() else word[0], cell)


_FORMS: dict[str, Callable[[str], str | None]] = {
    AS_IS: lambda cell: cell,
    "lower": _lower,
    "title": lambda cell: re.sub(r"[^\W_]+(?:['’]\w+)?", lambda word: word[0].capitalize(), cell),
    "spaced": lambda cell: cell.replace("_", " ").lower(),
    "grouped": _number(lambda value: format(value, ",f")),
    "trimmed": _number(lambda value: _trimmed(value, "f")),
    "grouped_trimmed": _number(lambda value: _trimmed(value, ",f")),
    "cents": _cents(".2f"),
    "grouped_cents": _cents(",.2f"),
    "percent": _number(lambda value: _trimmed(value.scaleb(2), "f") + "%" if abs(value) <= 1 else None),
    "in_words": {str(value): word for value, word in enumerate(NUMBER_WORDS)}.get,
    "ordinal": _ordinal,
    "day_first": _date("{day} {month} {year}"),
    "month_first": _date("{month} {day}, {year}"),
}
FORMS = tuple(_FORMS)
"""The plainest first."""


@lru_cache(maxsize=4096)
def restated(cell: str, form: str) -> str:
    """The cell in this form, or as it is where the form does not suit it."""
    return _FORMS[form](cell) or cell
