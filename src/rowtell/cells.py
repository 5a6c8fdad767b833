"""What a cell's text looks like: a number, a date, a yes or a no. Reading, planning and rendering share these tests."""

import re
from collections.abc import Iterable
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
DAY_AND_MONTH = r"^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.][0-9]{4}"
_DATE_PARTS = re.compile(
    rf"{_WEEKDAY}(\d{{1,4}}|{_MONTH})(?:st|nd|rd|th)?[-/. ](\d\d?|{_MONTH})(?:st|nd|rd|th)?,?[-/. ](\d{{1,4}})"
    r"(?:,?[ T](\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])m)?)?",
    re.IGNORECASE | re.ASCII,
)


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


def moment_value(cell: str, order: str | None = None) -> datetime | None:
    """The value of a date. One like 01/02/2024 is never guessed: it needs `order`, which is "dmy" or "mdy"."""
    try:
        if re.match(r"\d{4}-\d\d-\d\d", cell, re.ASCII):
            return datetime.fromisoformat(cell.replace(" UTC", "Z"))
        if not (found := _DATE_PARTS.fullmatch(cell)):
            return None
        first, second, third, hour, minute, seconds, half = found.groups()
        if len(first) == 4 and first.isdigit():
            year, month, day = first, second, third
        elif len(third) != 4 or (first.isdigit() and second.isdigit() and not order):
            return None
        elif second.isdigit() and (order == "mdy" or not first.isdigit()):
            year, month, day = third, first, second
        else:
            year, month, day = third, second, first
        number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3].title()) + 1
        hours = int(hour or 0) if not half else int(hour) % 12 + 12 * (half.lower() == "p")
        return datetime(int(year), number, int(day), hours, int(minute or 0), int(seconds or 0))
    except ValueError:
        return None


def date_order(cells: Iterable[str]) -> str | None:
    """The order of day and month, where some cell settles it (25/03/2024) and none says otherwise."""
    pairs = [(int(found[1]), int(found[2])) for cell in cells if (found := re.match(DAY_AND_MONTH, cell))]
    orders = {"dmy" if first > 12 else "mdy" for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def unsure_mark(cells: Iterable[str], marks: str) -> str | None:
    """A cell in which one of `marks` may be decimal or may group thousands, as in 18.535, unless another settles it."""
    marked = [cell for cell in cells if re.search(rf"[{marks}]\d", cell)] if marks else []
    settles = rf"[{marks}](?!\d{{3}}(?!\d))\d|(?<![\d.,])0?[{marks}]\d|\d{{4}}[{marks}]\d"
    return marked[0] if marked and not any(re.search(settles, cell) for cell in marked) else None
