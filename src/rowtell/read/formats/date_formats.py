"""What a spreadsheet shows for a date, a time or a duration, which it stores as a number of days."""

import math
import re
from datetime import date, timedelta

from rowtell.cells import MONTHS

# Spelled out here because strftime follows the machine's locale.
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"(am/pm|a/p|上午/下午)|\[(h+|m+|s+)\]|y+|m+|d+|h+|s+|a{3,4}|0+", re.IGNORECASE)


def moment_text(code: str, days: float, from_1904: bool) -> str | None:
    """None for a number that is no date."""
    # Excel counts a 29 February 1900, which never was. Days before 1900 come from LibreOffice, which does not.
    first = date(1904, 1, 1) if from_1904 else date(1899, 12, 30 + (1 <= days < 60))
    if not (date.min - first).days <= days < (date.max - first).days + 1:
        return None
    places, is_length = min(3, code.count("0")), "[" in code
    seconds, fraction = divmod(math.floor((abs(days) if is_length else days) * 86400 * 10**places + 0.5), 10**places)
    day = first + timedelta(min(seconds // 86400, (date.max - first).days))

    def shown(part: re.Match[str]) -> str:
        text, letter, size = part[0], (part[2] or part[0])[0].lower(), len(part[2] or part[0])
        if part[1]:
            return (text.upper() if size > 3 else text).split("/")[seconds % 86400 >= 43200]
        if part[2]:
            return f"{seconds // _SECONDS[letter]:0{size}}"
        if letter == "0":
            return f"{fraction:0{places}}".ljust(size, "0")
        # An m or mm is the month, unless hours come before it or seconds after it.
        is_time = re.search("(?i)h(?:am/pm|[^ymds])*$", code[: part.start()]) or re.match(
            "(?i)[^ymdh]*s", code[part.end() :]
        )
        if letter in "hs" or (letter == "m" and size < 3 and is_time):
            count = seconds // _SECONDS[letter] % (24 if letter == "h" else 60)
            has_halves = letter == "h" and any(half for half, _ in _PART.findall(code))
            return f"{(count % 12 or 12) if has_halves else count:0{min(size, 2)}}"
        return _date_part(day, letter, size)

    return "-" * (is_length and days < 0) + _PART.sub(shown, code).strip()


def _date_part(day: date, letter: str, length: int) -> str:
    if letter == "y":
        return f"{day.year % 100:02}" if length <= 2 else f"{day.year:04}"
    if length <= 2:
        return f"{day.month if letter == 'm' else day.day:0{length}}"
    name = MONTHS[day.month - 1] if letter == "m" else _WEEKDAYS[day.weekday()]
    return name[:3] if length == 3 else name[0] if (letter, length) == ("m", 5) else name
