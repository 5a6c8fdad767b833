"""The changes to a cell's text that a plan can ask for. A cell that a format does not suit is kept."""

import re
import struct
from collections.abc import Callable
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext

from rowtell.cells import bare_number, moment_value
from rowtell.english import PREPOSITIONS
from rowtell.language import Language
from rowtell.plans import ColumnPlan
from rowtell.render.markup import decoded, html_text

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_SMALL_WORDS = PREPOSITIONS & {"as", "at", "by", "for", "in", "of", "on", "to"} | {"a", "an", "and", "or", "the"}
_MIDNIGHT = re.compile(r"(?<=\d)[ T]0?0:00(?::00(?:\.0+)?)?$")


def cell_format(column: ColumnPlan, tidy: bool, decimal: str, language: Language) -> Callable[[str], str] | None:
    """What to show for a cell, or for one item of a list, or None if each is shown as it is."""
    marks = language.marks or (decimal, "," if decimal == "." else ".")
    is_measure = column.kind in ("number", "amount")
    if not (tidy or _has_format(column, language)):
        return None
    remarked = str.maketrans({".": marks[0], ",": marks[1]})

    def shown(cell: str) -> str:
        if cell in column.values:
            return column.values[cell]
        if digits := _digits(cell, column):
            return language.ordinal(str(int(digits))) if column.ordinal else digits.zfill(column.pad or 0)
        if column.date_format and (date := _dated(cell, column, language)):
            return date
        if (column.number_format or is_measure) and (number := bare_number(cell, decimal)) is not None:
            if column.number_format:
                return _rounded(number, column.number_format).translate(remarked)
            if tidy and column.kind == "number" and "e" not in cell.lower():
                return f"{_without_noise(number):,f}".translate(remarked)
        if is_measure and not language.is_english:
            return _with_marks(cell, decimal, marks)
        text = html_text(cell) if column.html else _tidied(cell, column.kind) if tidy else cell
        return _cased(text, column.case, language) if column.case else text

    return shown


def already_tidy(column: ColumnPlan, decimal: str, language: Language) -> str | None:
    """Where tidying is a column's only format, a pattern of cells that it would not change. Most cells fit it."""
    if _has_format(column, language):
        return None
    if column.kind == "number":
        return f"^-?(?:0|[1-9][0-9]{{0,2}})(?:[{decimal}](?:[1-9]|[0-9]{{2,4}}))?$"
    return "^[^&]*[^&.:0]0*$"


def _has_format(column: ColumnPlan, language: Language) -> bool:
    keys = (column.values, column.number_format, column.date_format, column.case, column.ordinal, column.pad)
    return column.html or any(keys) or (column.kind in ("number", "amount") and not language.is_english)


def suits(cell: str, column: ColumnPlan, decimal: str) -> bool:
    """Whether the column's formats can be applied to the cell."""
    if (
        cell in column.values
        or _digits(cell, column)
        or (column.number_format and bare_number(cell, decimal) is not None)
    ):
        return True
    return bool(column.date_format and _dated(cell, column, Language()))


def items_of(cell: str, separator: str) -> list[str]:
    return [item for item in map(str.strip, cell.split(separator)) if item]


def capitalised(text: str) -> str:
    """ "iPhone" keeps its case."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def _digits(cell: str, column: ColumnPlan) -> str | None:
    """The whole number that an ordinal or padding needs."""
    found = (column.ordinal or column.pad) and re.fullmatch(r"([0-9]{1,30})(?:[.,]0)?", cell)
    return found[1] if found else None


def _rounded(number: Decimal, spec: str) -> str:
    with localcontext(rounding=ROUND_HALF_UP, prec=200):
        text = format(number, spec if spec[-1] in "f%" else f"{spec}f")
    return text if text.strip("-0.%") else text.lstrip("-")


def _without_noise(number: Decimal) -> Decimal:
    """The short number that a binary float stood for: 0.732 for 0.73199999. Any other keeps every digit."""
    _, digits, exponent = number.as_tuple()
    if exponent == -1 and digits[-1] == 0:
        return number.to_integral_value()
    if len(digits) < 8 or int(exponent) >= 0 or digits[-1] == 0 or not -30 < number.adjusted() < 11:
        return number
    short = Decimal(f"{float(number):.6g}")
    single = Decimal(struct.unpack("f", struct.pack("f", float(short)))[0])
    if abs(single - number) <= Decimal(5).scaleb(int(exponent) - 1) and abs(short - number) < abs(number) / 10**7:
        return short
    short = Decimal(f"{float(number):.14g}")
    return short if len(digits) >= 16 and len(short.as_tuple().digits) <= 11 else number


def _with_marks(cell: str, decimal: str, marks: tuple[str, str]) -> str:
    """The cell's one number with a language's marks: to a German, "£1,475" is less than two pounds."""
    found = re.fullmatch(r"([^\d.,]*)([\d.,]*\d)([^\d]*|[eE][-+]?\d+)", cell)
    if not found or bare_number(found[2], decimal) is None:
        return cell
    swap = str.maketrans({decimal: marks[0], "," if decimal == "." else ".": marks[1]})
    return found[1] + found[2].translate(swap) + found[3]


def _dated(cell: str, column: ColumnPlan, language: Language) -> str | None:
    pattern, order = column.date_format or "", column.date_order
    moment = moment_value(cell, order) if order or re.match(r"\d{4}-\d\d-\d\d", cell) else None
    codes = re.findall(r"%(-?)(.)", pattern)
    clock = [at for at, (_, code) in enumerate(codes) if code in "HIMSp"]
    if moment is None or (clock and not re.search(r"\d:\d|T\d", cell)):
        return None
    if column.kind == "date" and not clock and moment.timetz() != time():  # a time that the plan did not expect
        return None
    parts = [language.date_part(moment, code) if code != "%" else "%" for _, code in codes]
    parts = [(part.lstrip("0") or "0") if flag else part for part, (flag, _) in zip(parts, codes, strict=True)]
    if language.code[:2] == "fr" and moment.day == 1 and re.search("%-d %[bB]", pattern):
        parts[codes.index(("-", "d"))] = language.ordinal("1")
    if clock and moment.tzinfo:
        parts[clock[-1]] += f" {_zone(moment)}"
    filled = iter(parts)
    return re.sub(r"%-?.", lambda _: next(filled), pattern)


def _zone(moment: datetime) -> str:
    offset = moment.strftime("%z")
    return f"UTC{offset[:3]}:{offset[3:5]}" if moment.utcoffset() else "UTC"


def _tidied(cell: str, kind: str) -> str:
    if kind in ("year", "id", "index") and re.fullmatch(r"\d+\.0", cell):
        return cell[:-2]
    if kind == "date" and (moment := moment_value(cell, "dmy") or moment_value(cell, "mdy")):
        return _MIDNIGHT.sub("", cell) if moment.timetz() == time() else cell
    return decoded(cell) if "&" in cell else cell


def _cased(text: str, case: str, language: Language) -> str:
    if case == "upper":
        return text.upper()
    is_shouted = text.isupper()

    def recased(found: re.Match[str]) -> str:
        word = found[0]
        # Among other words, "USB", "iPod" and "C" are spelled so on purpose. So is "A4" anywhere.
        is_letter = len(word) == 1 and word.isupper() and found.start() > 0
        if (not is_shouted and (is_letter or word[1:] != word[1:].lower())) or re.search(r"^\D.*\d", word):
            return word
        is_small = (
            language.is_english and word.lower() in _SMALL_WORDS and found.start() > 0 and found.end() < len(text)
        )
        if (case == "title" and not is_small) or (case == "sentence" and not found.start()):
            return word.title() if word[1:2] in ("'", "’") and len(word) > 4 else word.capitalize()
        return word.lower()

    return _WORD.sub(recased, text)
