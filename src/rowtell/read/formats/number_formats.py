"""What a spreadsheet shows for a number or a date under a format code, such as `#,##0.00;[Red](#,##0.00)`."""

import math
import re
import tomllib
from collections.abc import Callable
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache, partial
from pathlib import Path

from rowtell.cells import MONTHS
from rowtell.read.formats.columns import float_text

_IDS = tomllib.loads(Path(__file__).with_name("built_in_formats.toml").read_text(encoding="utf-8"))
BUILT_IN = {key: code for code, keys in _IDS.items() for key in keys}

# A code's literal text is moved to a private plane of Unicode while its other characters are worked on.
_HIDE = {code: 0xF0000 + code for code in range(33, 127)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}
_LITERAL = re.compile(r'"([^"]*)"?|[\\!](.)|\[\$([^-\]]*)[^\]]*\]|[_*].|\[(?![<=>]|[hms]+\])[^\]]*\]|^t(?=[0#])', re.I)
_GENERAL = re.compile("general|standard|g/標準|g/通用格式", re.IGNORECASE)
_CONDITION = re.compile(r"\[([<=>]+) *(-?\d+(?:\.\d+)?)\]", re.ASCII)
_PLACE = re.compile("[0#?]")
_SCALING = re.compile(r"(?<=[0#?.]),++(?![^.]*[0#?])")
_FRACTION = re.compile(r"([^.]*?)[0#?]+/([0-9#?]*)([^.]*)")
_FIGURE = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'’\s]*\d)?)(\D*)")
_CURRENCY_CODE = re.compile(r"\b(?:[A-Z]{3}|kr|zł|Kč|Ft)\b|R\$")
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)
# Spelled out here because strftime follows the machine's locale.
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"(am/pm|a/p|上午/下午)|\[(h+|m+|s+)\]|y+|m+|d+|h+|s+|a{3,4}|0+", re.IGNORECASE)


def general_text(value: float) -> str:
    """To the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 shows as 0.3."""
    return float_text(value if value.is_integer() and abs(value) < 1e16 else float(f"{value:.15g}"))


def unscaled(shown: str, value: float, separator: str = ",") -> str:
    """A number that is shown in thousands or millions, in full, unless its text names the scale, as 12.3M does."""
    before, figure, after = match.groups() if (match := _FIGURE.fullmatch(shown)) else ("", "", "")
    if any(map(str.isalpha, _CURRENCY_CODE.sub("", before + after))):
        if re.search("[1-9]", figure) or not value:
            return shown
        before = after = ""
    sign = "-" * (value < 0 and not re.search("[-−(]", before + after))
    return sign + before + f"{Decimal(general_text(abs(value))):,f}".replace(",", separator) + after


@lru_cache(maxsize=512)
def number_format(code: str, from_1904: bool = False) -> Callable[[float], str]:
    code = _GENERAL.sub("\0", _LITERAL.sub(lambda found: "".join(found.groups("")).translate(_HIDE), code[:255]))
    sections = [one for one in code.split(";")[:3] if "@" not in one or re.search("(?i)[0#?ymdhs]", one)]
    if sections in ([], [""], ["\0"]):
        return general_text
    return lru_cache(maxsize=4096)(partial(_shown, sections, from_1904))


def _shown(sections: list[str], from_1904: bool, value: float) -> str:
    if not math.isfinite(value):
        return general_text(value)
    section, is_signed = _section_for(sections, value)
    code = _CONDITION.sub("", section).replace("@", "")
    if re.search("(?i)[bge]", code) and not re.search("[0#?\0]", code):  # a year of another calendar would mislead
        code = "yyyy-mm-dd" + " h:mm" * ("h" in code.lower())
    if re.search("(?i)[ymdhs]|aaa", code):
        return (_moment_text(code, value, from_1904) or general_text(value)).translate(_SHOW)
    text = " ".join(_number(code, Decimal(f"{abs(value):.15g}")).translate(_SHOW).split())
    if value == 0 and section != sections[0] and not any(map(str.isalnum, text)):
        return _shown(sections[:1], from_1904, value)  # accounts show zero as a dash, which would be taken for missing
    text = f"-{text}" if is_signed and value < 0 and re.search("[1-9]", text) else text
    return unscaled(text, value) if _SCALING.search(code) else text


def _section_for(sections: list[str], value: float) -> tuple[str, bool]:
    """The section, and whether a minus sign goes before it."""
    if any(map(_CONDITION.search, sections)):
        for section in sections:
            signs, bound = (found[1], float(found[2])) if (found := _CONDITION.search(section)) else ("=<>", 0)
            if ("<" if value < bound else ">" if value > bound else "=") in signs:
                break
        return section, not (signs[0] == "<" and bound <= 0)
    if value < 0 and len(sections) > 1:
        # A section that marks negatives by colour alone needs the sign, since text has no colour.
        positive, negative = (re.sub("(?i)[0#?.,%/\0 ]|e[-+]", "", one).translate(_SHOW) for one in sections[:2])
        return sections[1], positive == negative
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _number(code: str, value: Decimal) -> str:
    if "\0" in code or not _PLACE.search(code):
        return code.replace("\0", general_text(float(value)))
    value = value.scaleb(2 * code.count("%"))
    if found := re.fullmatch(r"(?i)(.*?[0#.])(e)([-+])(.*)", code):
        return _scientific(value, *found.groups())
    if (found := _FRACTION.fullmatch(code)) and re.search("[?#]", code):
        return _fraction(value, *found.groups())
    return _fixed(value.scaleb(-3 * len("".join(_SCALING.findall(code)))), code)


def _fixed(value: Decimal, code: str) -> str:
    before, point, after = re.sub("(?<=[0#?.]),+", "", code).partition(".")
    whole, _, fraction = f"{_rounded(value, after):f}".partition(".")
    digits = iter(fraction.rstrip("0"))
    decimals = _PLACE.sub(lambda place: next(digits, "0" * (place[0] == "0")), after)
    point *= decimals[:1].isdigit() or not _PLACE.search(after)
    return _whole(whole, before, is_grouped=bool(re.match("[^.]*[0#?],[^.]*[0#?]", code))) + point + decimals


def _rounded(value: Decimal, decimals: str) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-len(_PLACE.findall(decimals))), context=_ROUNDING)


def _whole(digits: str, code: str, is_grouped: bool = False) -> str:
    """The digits set into their places from the right. The leftmost place takes all that are left."""
    if not (places := "".join(_PLACE.findall(code))):
        return code + digits.lstrip("0")
    digits = digits.lstrip("0").rjust(len(places.lstrip("#?")), "0")
    parts = [digit + "," * (is_grouped and at > 0 and at % 3 == 0) for at, digit in enumerate(digits[::-1])]
    filling = [*parts[: len(places) - 1], "".join(parts[len(places) - 1 :][::-1]), *[""] * len(places)][: len(places)]
    return _PLACE.sub(lambda _: filling.pop(), code)


def _scientific(value: Decimal, mantissa: str, letter: str, sign: str, power: str) -> str:
    before, _, after = mantissa.partition(".")
    step = max(1, len(_PLACE.findall(before)))
    exponent = value.adjusted() // step * step if value else 0
    exponent += step * (_rounded(value.scaleb(-exponent), after) >= 10**step)
    sign = "-" if exponent < 0 else sign.strip("-")
    return _fixed(value.scaleb(-exponent), mantissa) + letter + sign + _whole(str(abs(exponent)), power)


def _fraction(value: Decimal, before: str, under: str, after: str) -> str:
    if under.isdigit() and int(under):
        numerator, denominator = int(_rounded(value * int(under), "")), int(under)
    else:
        numerator, denominator = Fraction(value).limit_denominator(10 ** min(len(under) or 1, 7) - 1).as_integer_ratio()
    if not _PLACE.search(before):
        return f"{before}{numerator}/{denominator}{after}"
    whole, numerator = divmod(numerator, denominator)
    lead = _fixed(Decimal(whole), before if whole or numerator else _PLACE.sub("", before) + "0")
    return lead + (f"{numerator}/{denominator}" if numerator else "") + after


def _moment_text(code: str, days: float, from_1904: bool) -> str | None:
    """A date, a time or a duration is stored as a number of days. None for a number that is no date."""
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
        before, after = code[: part.start()].lower(), code[part.end() :].lower()
        is_time = re.search("h(?:am/pm|[^ymds])*$", before) or re.match("[^ymdh]*s", after)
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
