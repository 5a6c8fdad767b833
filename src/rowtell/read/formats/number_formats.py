"""What a spreadsheet shows for a number under a format code."""

import math
import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache, partial

from rowtell.read.formats.date_formats import moment_text
from rowtell.read.formats.format_codes import Section, Token, sections
from rowtell.read.formats.values import float_text

_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)
_FIGURE = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'’\s]*\d)?)(\D*)")
_CURRENCY_CODE = re.compile(r"\b(?:[A-Z]{3}|kr|zł|Kč|Ft)\b")


def general_text(value: float) -> str:
    """To the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 shows as 0.3."""
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else float_text(float(f"{value:.15g}"))


def unscaled(shown: str, value: float, separator: str = ",") -> str:
    """A number that is shown in thousands or millions, in full, unless its text names the scale, as 12.3M does."""
    before, figure, after = match.groups() if (match := _FIGURE.fullmatch(shown)) else ("", "", "")
    if any(map(str.isalpha, _CURRENCY_CODE.sub("", before + after).replace("R$", ""))):
        if re.search("[1-9]", figure) or not value:
            return shown
        before = after = ""
    sign = "-" * (value < 0 and not re.search("[-−(]", before + after))
    return sign + before + f"{Decimal(general_text(abs(value))):,f}".replace(",", separator) + after


@lru_cache(maxsize=512)
def number_format(code: str, from_1904: bool = False) -> Callable[[float], str]:
    parts = [section for section in sections(code)[:3] if not section.has("@") or section.has("digit", "date")]
    if not code or not parts or [token.kind for section in parts for token in section.tokens] == ["general"]:
        return general_text
    return lru_cache(maxsize=4096)(partial(_shown, parts, from_1904))


def _shown(parts: list[Section], from_1904: bool, value: float) -> str:
    if not math.isfinite(value):
        return general_text(value)
    section, signed = _section_for(parts, value)
    if section.has("era") and not section.has("digit", "general"):  # a year of another calendar would mislead
        section = sections("yyyy-mm-dd" + " h:mm" * any(token.text[:1] in ("h", "H") for token in section.tokens))[0]
    if section.has("date", "elapsed"):
        return moment_text(section.tokens, value, from_1904) or general_text(value)
    text = " ".join(_number(section.tokens, Decimal(f"{abs(value):.15g}")).split())
    if value == 0 and section is not parts[0] and not any(map(str.isalnum, text)):
        return _shown(parts[:1], from_1904, value)  # accounts show zero as a dash, which would be taken for missing
    text = f"-{text}" if signed and value < 0 and any(digit in text for digit in "123456789") else text
    return unscaled(text, value) if section.is_scaled else text


def _section_for(parts: list[Section], value: float) -> tuple[Section, bool]:
    """The section, and whether a minus sign goes before it."""
    if any(section.condition for section in parts):
        section = next((section for section in parts if section.admits(value)), parts[-1])
        only_negatives = section.condition is not None and section.condition[0][0] == "<" and section.condition[1] <= 0
        return section, not only_negatives
    if value < 0 and len(parts) > 1:
        # A section that marks negatives by colour alone needs the sign, since text has no colour.
        return parts[1], bool(parts[1].tokens) and _literals(parts[1]) == _literals(parts[0])
    return (parts[2] if value == 0 and len(parts) > 2 else parts[0]), True


def _literals(section: Section) -> str:
    return "".join(token.text for token in section.tokens if token.kind == "text").replace(" ", "")


def _number(tokens: Sequence[Token], value: Decimal) -> str:
    kinds = [token.kind for token in tokens]
    if "digit" not in kinds or "general" in kinds:
        return "".join(general_text(float(value)) if token.kind == "general" else token.text for token in tokens)
    value = value.scaleb(2 * kinds.count("%"))
    if "exponent" in kinds:
        return _scientific(tokens, kinds.index("exponent"), value)
    slash = kinds.index("/") if "/" in kinds else 0
    if slash and kinds[slash - 1] == "digit" and "." not in kinds and any(token.text in "?#" for token in tokens):
        return _fraction(tokens, slash, value)
    return _fixed(tokens, value)


def _fixed(tokens: Sequence[Token], value: Decimal) -> str:
    kinds = [token.kind for token in tokens]
    point = kinds.index(".") if "." in kinds else len(kinds)
    grouped = False
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind != "," or not kept or kept[-1].kind not in ("digit", "."):
            kept.append(token)
        elif "digit" in kinds[index : point if index < point else None]:
            grouped |= index < point
        else:
            value = value.scaleb(-3)  # a comma after the digits shows thousands
    point = next((index for index, token in enumerate(kept) if token.kind == "."), len(kept))
    before, after = kept[:point], kept[point + 1 :]
    whole, _, fraction = f"{_rounded(value, _digit_count(after)):f}".partition(".")
    decimals = _decimals(after, fraction)
    shows_point = point < len(kept) and (decimals[:1].isdigit() or not _digit_count(after))
    return _whole(before, whole.lstrip("0"), grouped) + "." * shows_point + decimals


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)


def _digit_count(tokens: Sequence[Token]) -> int:
    return sum(token.kind == "digit" for token in tokens)


def _whole(tokens: Sequence[Token], digits: str, grouped: bool = False) -> str:
    """The digits set into their places from the right. The leftmost place takes all that are left."""
    places = [index for index, token in enumerate(tokens) if token.kind == "digit"]
    texts = [token.text for token in tokens]
    if not places:
        return "".join(texts) + digits
    shown = 0
    for index in reversed(places):
        own, digits = (digits, "") if index == places[0] else (digits[-1:], digits[:-1])
        own, texts[index] = own or "0" * (tokens[index].text == "0"), ""
        for digit in reversed(own):
            texts[index] = digit + "," * (grouped and shown > 0 and shown % 3 == 0) + texts[index]
            shown += 1
    return "".join(texts)


def _decimals(tokens: Sequence[Token], digits: str) -> str:
    needed, texts, place = len(digits.rstrip("0")), [], 0
    for token in tokens:
        if token.kind == "digit":
            texts.append(digits[place] if place < needed or token.text == "0" else "")
            place += 1
        else:
            texts.append(token.text)
    return "".join(texts)


def _scientific(tokens: Sequence[Token], at: int, value: Decimal) -> str:
    mantissa = tokens[:at]
    point = next((index for index, token in enumerate(mantissa) if token.kind == "."), at)
    step = max(1, _digit_count(mantissa[:point]))
    exponent = value.adjusted() // step * step if value else 0
    if _rounded(value.scaleb(-exponent), _digit_count(mantissa[point:])) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else tokens[at].text[1].strip("-")
    power = _whole(tokens[at + 1 :], str(abs(exponent)))
    return _fixed(mantissa, value.scaleb(-exponent)) + tokens[at].text[0] + sign + power


def _fraction(tokens: Sequence[Token], slash: int, value: Decimal) -> str:
    start, stop = slash, slash + 1
    while start and tokens[start - 1].kind == "digit":
        start -= 1
    while stop < len(tokens) and (tokens[stop].kind == "digit" or tokens[stop].text in tuple("123456789")):
        stop += 1
    under = "".join(token.text for token in tokens[slash + 1 : stop])
    if under.isdigit() and int(under):
        numerator, denominator = int(_rounded(value * int(under), 0)), int(under)
    else:
        numerator, denominator = Fraction(value).limit_denominator(10 ** min(len(under) or 1, 7) - 1).as_integer_ratio()
    before, after = tokens[:start], "".join(token.text for token in tokens[stop:])
    if not _digit_count(before):
        return f"{_whole(before, '')}{numerator}/{denominator}{after}"
    whole, numerator = divmod(numerator, denominator)
    lead = _fixed(before, Decimal(whole)) if whole or numerator else _whole(before, "0")
    return lead + (f"{numerator}/{denominator}" if numerator else "") + after
