"""Numbers in words. One that is rounded says "about"."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext

from rowtell.cells import CURRENCY_SIGNS
from rowtell.english import after_one
from rowtell.language import Language

_SCALES = {12: " trillion", 9: " billion", 6: " million"}
_DIGITS_KEPT = 13
_MONEY = re.compile(rf"[{CURRENCY_SIGNS}]|\b[A-Z]{{3}}$")


def cleaned(value: float, size: float = 0) -> float:
    """Less the noise that adding floats of this size leaves: 0.1 + 0.2 - 0.3 is 0."""
    size = max(abs(value), abs(size))
    if not size or value == int(value):
        return value + 0.0
    return round(value, _DIGITS_KEPT - 1 - math.floor(math.log10(size))) + 0.0


def change(before: float, after: float) -> float:
    return cleaned(after - before, max(abs(before), abs(after)))


def figure(value: float, unit: str = "#", is_estimate: bool = False) -> str:
    """`unit` shows where the number goes, as "$#" does. A mean is an estimate, and keeps fewer digits than a cell."""
    exact = Decimal(repr(abs(value))).normalize()
    size, places = exact.adjusted(), max(0, -int(exact.as_tuple().exponent))
    is_money, scale = bool(_MONEY.search(unit)), ""
    if 7 - (is_estimate or not value % 10_000) <= size < 15 and not re.search(r"#\w|illion|thousand", unit):
        power = size // 3 * 3
        exact, scale, wanted = exact.scaleb(-power), _SCALES[power], 1 if size > power else 2
    elif places <= 2 - is_estimate or (not is_estimate and len(exact.as_tuple().digits) <= 4):
        wanted = places
    else:
        wanted = 0 if size >= 3 else 2 if is_money and size >= 0 else 1 if size >= 1 else 2 - size
    with localcontext(rounding=ROUND_HALF_UP, prec=400):
        shown = round(exact, wanted if size < 15 else 3 - size).normalize()
    digits = f"{shown:,.2f}" if is_money and not scale and shown.as_tuple().exponent == -1 else f"{shown:,f}"
    about = "" if shown == exact and size < 15 else "about "
    unit = "#" + after_one(unit[1:]) if digits + scale == "1" and unit[0] == "#" else unit
    return about + "-" * (value < 0) + unit.replace("#", digits + scale, 1)


def percent(part: float, whole: float) -> str:
    """Never 0% or 100% unless it is."""
    share = Decimal(repr(cleaned(100 * part / whole)))
    with localcontext(rounding=ROUND_HALF_UP, prec=400):
        places = next(n for n in range(abs(share) < 10, 400) if round(share, n) not in {0, 100} - {share})
        shown = round(share, places)
    return f"{'' if shown == share else 'about '}{shown.normalize():,f}%"


def unit_pattern(unit: str | None) -> str:
    """ "$#" for "$", "$# million" for "million $", and "# kg" for "kg"."""
    words = (unit or "").split()
    sign = next((word for word in words if word in tuple(CURRENCY_SIGNS)), "")
    rest = " ".join(word for word in words if word != sign)
    return f"{sign}#{'' if rest[:1] in ('', '%', '°') else ' '}{rest}"


def listed(items: Sequence[str], most: int = 99, others: str = "others") -> str:
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} {others}"]
    return Language().listed(items)


def shortened(text: str, most: int = 70) -> str:
    """Fit for a sentence and a terminal."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"
