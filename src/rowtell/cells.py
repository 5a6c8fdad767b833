"""What a cell's text looks like: a number, a date, a yes or a no. Reading, planning and rendering share these tests."""

import re
from datetime import datetime
from decimal import Decimal

TRUE_WORDS = frozenset({"yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "checked"})
FALSE_WORDS = frozenset({"no", "n", "false", "f", "0", "0.0", "✗", "unchecked"})
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪"
# Spelled out because strftime follows the machine's locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_DIGITS = r"(?:\d[\d,.'’ ]*\d|\d\.?|[.,]\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"\(?[-+−]?(?:[A-Z]{{0,2}}[{CURRENCY_SIGNS}] ?)?-?{_DIGITS} ?[%{CURRENCY_SIGNS}]?\)?", re.ASCII)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"{_WEEKDAY}(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/](?:\d{{4}}|\d\d)|\d\d?\.\d\d?\.\d{{4}}|\d\d\.\d\d\.\d\d"
    rf"|{_DAY}[-/ ]{_MONTH}(?:,?[-/ ](?:\d{{4}}|\d\d))?|\d\d{_MONTH}\d{{4}}|{_MONTH} {_DAY},? \d{{4}})"
)
_TIME = r"(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)?|\d\d? ?[ap]m) ?(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?)?"
_MOMENTS = {
    "date": re.compile(_DATE, re.IGNORECASE),
    "timestamp": re.compile(rf"{_DATE},?[ T]{_TIME}", re.IGNORECASE),
    "time": re.compile(_TIME, re.IGNORECASE),
    "period": re.compile(
        rf"(?:1[89]|20)\d\d(?:[-/–](?:\d\d|(?:19|20)\d\d)|[- ]?(?:q[1-4]|h[12]|[wm]\d\d?))|fy ?\d\d(?:\d\d)?"
        rf"|(?:q[1-4]|h[12])[- ](?:19|20)?\d\d|{_MONTH}[- ](?:\d{{4}}|\d\d)|\d\d/\d{{4}}",
        re.IGNORECASE,
    ),
}


def is_number(cell: str) -> bool:
    """Whether the cell is an amount, with any separators, sign, currency or percent sign."""
    return len(cell) < 40 and _NUMBER.fullmatch(cell) is not None and moment_kind(cell) is None


def moment_kind(cell: str) -> str | None:
    """One of "date", "timestamp", "time" and "period" (a month, quarter or season), or None."""
    return next((kind for kind, pattern in _MOMENTS.items() if pattern.fullmatch(cell)), None)


def flag_value(cell: str) -> bool | None:
    word = cell.lower()
    return True if word in TRUE_WORDS else False if word in FALSE_WORDS else None


def bare_number(cell: str, decimal: str = ".") -> Decimal | None:
    """The value of a cell that holds only a number, or None. A leading zero marks a code, which is no number."""
    group = "," if decimal == "." else r"\."
    pattern = rf"[-+]?(?=.?\d)(?:0|[1-9]\d{{0,30}}|[1-9]\d{{0,2}}(?:{group}\d{{3}}){{1,9}})?(?:[{decimal}]\d{{1,30}})?"
    if not re.fullmatch(pattern + r"(?<=\d)(?:[eE][-+]?\d\d?)?", cell, re.ASCII):
        return None
    return Decimal(cell.replace(group[-1], "").replace(decimal, "."))


def iso_moment(cell: str) -> datetime | None:
    """The value of a year-first date. Others (01/02/2024) are ambiguous, so they are never guessed."""
    if not re.match(r"\d{4}-\d\d-\d\d", cell):
        return None
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        return None
