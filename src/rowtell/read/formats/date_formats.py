"""What a spreadsheet shows for a date, a time or a duration, which it stores as a number of days."""

import math
from collections.abc import Sequence
from datetime import date, timedelta

from rowtell.cells import MONTHS
from rowtell.read.formats.format_codes import Token

# Spelled out here because strftime follows the machine's locale.
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_FALSE_LEAP_DAY = 60


def moment_text(tokens: Sequence[Token], days: float, from_1904: bool) -> str | None:
    """None for a number that is no date."""
    # Excel counts a 29 February 1900, which never was. Days before 1900 come from LibreOffice, which does not.
    first = date(1904, 1, 1) if from_1904 else date(1899, 12, 30 + (1 <= days < _FALSE_LEAP_DAY))
    if not (date.min - first).days <= days < (date.max - first).days + 1:
        return None
    places = min(3, sum(token.kind == "digit" for token in tokens))
    is_length = any(token.kind == "elapsed" for token in tokens)
    ticks = math.floor((abs(days) if is_length else days) * 86400 * 10**places + 0.5)
    seconds, fraction = divmod(ticks, 10**places)
    day = first + timedelta(min(seconds // 86400, (date.max - first).days))
    twelve_hours = any(token.kind == "half" for token in tokens)
    decimals = iter(f"{fraction:0{places}}")
    texts = ["-" * (is_length and days < 0)]
    for index, (kind, code) in enumerate(tokens):
        letter = code[:1].lower()
        if kind == "elapsed":
            texts.append(f"{seconds // _SECONDS[letter]:0{len(code)}}")
        elif kind == "date" and (letter in "hs" or _is_minutes(tokens, index)):
            count = seconds // _SECONDS[letter] % (24 if letter == "h" else 60)
            texts.append(f"{(count % 12 or 12) if letter == 'h' and twelve_hours else count:0{min(len(code), 2)}}")
        elif kind == "date":
            texts.append(_date_part(day, letter, len(code)))
        elif kind == "half":
            texts.append((code.upper() if len(code) > 3 else code).split("/")[seconds % 86400 >= 43200])
        elif kind != "@":
            texts.append(next(decimals, "0") if kind == "digit" else code)
    return "".join(texts).strip()


def _is_minutes(tokens: Sequence[Token], index: int) -> bool:
    """An m or mm is the month, unless hours come before it or seconds after it."""
    if tokens[index].text.lower() not in ("m", "mm"):
        return False
    before = [token.text[0].lower() for token in tokens[:index] if token.kind in ("date", "elapsed")]
    after = [token.text[0].lower() for token in tokens[index + 1 :] if token.kind in ("date", "elapsed")]
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _date_part(day: date, letter: str, length: int) -> str:
    if letter == "y":
        return f"{day.year % 100:02}" if length <= 2 else f"{day.year:04}"
    if length <= 2:
        return f"{day.month if letter == 'm' else day.day:0{length}}"
    name = MONTHS[day.month - 1] if letter == "m" else _WEEKDAYS[day.weekday()]
    return name[:3] if length == 3 else name[0] if (letter, length) == ("m", 5) else name
