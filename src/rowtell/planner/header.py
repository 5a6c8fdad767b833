"""What a header says: its words, with sure abbreviations spelled out, and its unit."""

import re
from dataclasses import dataclass, replace

from rowtell.cells import CURRENCY_SIGNS
from rowtell.english import PREPOSITIONS, is_plural, names_a_measure
from rowtell.planner.splitting import joined, split_words
from rowtell.planner.vocabulary import cued_units, data_file, spelled_out, unit_spellings, word_class, word_list

_MAX_HEADER = 400
SCALES = ("thousand", "million", "billion")
_SCALE_SPELLINGS = {"k": "thousand", "000": "thousand", "m": "million", "mn": "million", "b": "billion"}
# How a data dictionary's unit is given: it is a unit whatever it looks like.
_STATED_UNIT = re.compile(r"(.+) \[\[(.+)\]\]")
_QUESTION = re.compile(
    r"(?:\w{1,4}[.):] )?(?:(?i:how|what|why|when|where|which|who|do|does|did|are|is|would|will|have|has|please)\b.* you"
    r"|(?:I|We) [a-z]+ [a-z]|(?:My|Our|The) .*\b(?:me|is|are|was|were) .*\w\.?$|.*\w\? ?[(\[])"
)
_DIMENSIONS = {"km": "distance", "kg": "weight", "square feet": "area", "km²": "area"}


@dataclass(frozen=True)
class Header:
    text: str
    written: tuple[str, ...]
    """The header's own words, in their ordinary case."""
    words: tuple[str, ...]
    """What it names, spelled out, without the unit."""
    unit: str | None = None

    @property
    def name(self) -> str:
        return joined(self.words)

    @property
    def lower_words(self) -> tuple[str, ...]:
        return tuple(word.lower() for word in self.words if word not in "(),") or self.words

    @property
    def head(self) -> str:
        """The word that says what kind of thing the column holds: "rate" in "birth rate per 1,000"."""
        words: list[str] = []
        for word in map(str.lower, self.words):
            if words and (word in PREPOSITIONS or word in "(/,"):
                break
            words.append(word)
        return next((word for word in reversed(words) if word[0].isalpha()), words[-1])

    @property
    def is_question(self) -> bool:
        """Whether it was put to someone: a question, or a statement to agree with."""
        return len(self.text.split()) > 2 and (self.text.endswith("?") or bool(_QUESTION.match(self.text)))

    @property
    def names_a_code(self) -> bool:
        return self.head in word_list("code") or self.words[-1] == "ID" or "IP" in self.words

    def has(self, list_name: str) -> bool:
        return not word_list(list_name).isdisjoint(self.lower_words)


def read_header(text: str, holds_numbers: bool = False) -> Header:
    if stated := _STATED_UNIT.fullmatch(text):
        header = read_header(stated[1], holds_numbers)
        unit = unit_spellings().get(stated[2].lower(), stated[2])
        return replace(header, text=text, written=(*header.written, "(", stated[2], ")"), unit=unit)
    written = tuple(split_words(text) if len(text) <= _MAX_HEADER else []) or (text,)
    words = [part for word in written for part in (spelled_out(word.lower()) or word).split() or [word]]
    for index, word in enumerate(words):
        is_first, is_last, rest = index == 0, index == len(words) - 1, words[index + 1 :]
        before_count = rest[:1] == ["of"] or (rest[:1] != ["("] and any(map(is_plural, rest[:2] + rest[-1:])))
        if word in ("no", "#") and is_first and holds_numbers and (is_last or text.lower().startswith("no.")):
            words[index] = "number" if is_last or words[1] in PREPOSITIONS or not is_plural(words[-1]) else "number of"
            continue
        if word == "#" and rest[:1] and rest[0].isdigit():
            words[index] = "number"
            continue
        is_count_word = word.lower() in ("n", "#", "nb", "number") or (word.lower() == "no" and holds_numbers)
        if is_count_word and words[:index] in ([], ["total"]) and (before_count or (word == "#" and rest)):
            words[index] = "number" if rest[0] == "of" else "number of"
        elif word.lower() in ("no", "#", "nr") and is_last and not is_first and words[-2] not in ("/", "or", "yes"):
            words[index] = "number"
    if len(words) == 2 and words[0] in ("share", "proportion") and is_plural(words[1]):
        words.insert(1, "of")
    return Header(text, written, tuple(" ".join(words).split()) or written)


def with_unit(header: Header) -> Header:
    """The header of a column of bare numbers, with its unit set apart."""
    if header.unit:
        return header
    words = list(header.words)
    if (alone := unit_spellings().get("".join(words).lower())) in _DIMENSIONS:
        return replace(header, words=(_DIMENSIONS[alone],), unit=alone)
    if rate := _rate(words):
        return replace(header, words=tuple(words[: rate[0]]), unit=rate[1])
    if words[-1] == ")" and "(" in words[1:]:
        start = len(words) - 1 - words[::-1].index("(")
        if start and (unit := _bracketed_unit(words[start + 1 : -1], words[:start], header.text)):
            return replace(header, words=tuple(words[:start]), unit=unit)
        return header
    if len(words) > 1 and words[0].lower() in ("%", "pct", "perc", "percent", "percentage") and words[1] != "/":
        return replace(header, words=tuple(words[2:] if words[1] == "of" and words[2:] else words[1:]), unit="%")
    is_unit_first = words[0].lower() in ("sqft", "sqm", "usd", "eur", "gbp")
    if is_unit_first and len(words) > 1 and words[1] not in PREPOSITIONS | {"/"}:
        words.append(words.pop(0))
    units: list[str] = []
    while len(words) > 1 and (unit := _unit(words[-1], words[:-1])):
        is_pair = not units or (unit in SCALES) != (units[0] in SCALES)
        # In "per km" and "last 30 days" the unit is not the cell's own.
        if not is_pair or words[-2].lower() in ("per", "/", "of", "sq", "square", "cubic") or words[-2][-1].isdigit():
            break
        units.insert(0, unit)
        words.pop()
    # "lead time days" has a unit; "sick days" counts days.
    is_span = words[-1] == "in" or any(words[-1].lower() in cues for cues, _ in cued_units()[:3])
    if not units or (units[0] in ("days", "weeks", "months", "years", "hours", "miles") and not is_span):
        return header
    if words[1:] and words[-1].lower() in unit_spellings():  # in "conductivity_ms_cm" it is half of a unit
        return header
    is_turned = header.written[0] == header.words[-1]
    is_measured = words[-1] == "in" or any(word_class(word) == "measure" or names_a_measure(word) for word in words)
    if header.words[-1].lower() in word_list("doubtful", "units") and (not is_measured or is_turned):
        return header
    if len(words) > 1 and words[-1] in ("in", ","):
        words.pop()
    return replace(header, words=tuple(words), unit=" ".join(sorted(units, key=lambda unit: unit not in SCALES)))


def _rate(words: list[str]) -> tuple[int, str] | None:
    """Where a unit of two parts starts, and that unit: "yield_t_ha", "speed_m/s"."""
    lower = [word.lower() for word in words]
    for start in (len(words) - 2, len(words) - 3):
        parts = [word for word in lower[start:] if word not in ("/", "per")]
        is_initials = all(len(word) == 1 and word.isupper() for word in words[start:] if word != "/")
        if start > 0 and not is_initials and (unit := data_file("units")["rates"].get(" ".join(parts))):
            return start, unit
    return None


def _unit(word: str, others: list[str]) -> str | None:
    lower = word.lower()
    if lower in unit_spellings():
        return unit_spellings()[lower]
    company = [other.lower() for other in others]
    return next((units[lower] for cues, units in cued_units() if lower in units and not cues.isdisjoint(company)), None)


def _bracketed_unit(inside: list[str], outside: list[str], text: str) -> str | None:
    inside = inside[1:] if len(inside) > 1 and inside[0] == "in" else inside
    if not inside:
        return None
    if len(inside) == 1 and (unit := _unit(inside[0], outside)):
        return unit
    if money := re.fullmatch(rf"([{CURRENCY_SIGNS}]|usd|eur|gbp) ?,? ?'?(\w+)", " ".join(inside).lower()):
        scale = _SCALE_SPELLINGS.get(money[2]) or unit_spellings().get(money[2])
        if scale in SCALES:
            return f"{money[1]} {scale}" if len(money[1]) == 1 else f"{scale} {money[1].upper()}"
    as_written = re.findall(r"[(\[](?:in )?([^()\[\]]+)[)\]]", text)
    first = inside[0].lower()
    if len(inside) == 1 and first in ("min", "sec", "g", "s", "h", "hr", "l", "in"):
        return next(units[first] for _, units in cued_units() if first in units)
    if len(inside) == 1 and first in ("m", "t", "k"):  # metres or millions: the letter is true of both
        return inside[0]
    if as_written and (most := re.fullmatch(r"(?:/ ?|out of )(\d+)", as_written[-1])):
        return f"out of {most[1]}"
    is_ratio = inside[1:2] == ["/"] and len(inside) < 5 and len(first) < 5 and first not in ("y", "yes", "0", "1")
    starts_as_unit = first in unit_spellings() or first[0] in CURRENCY_SIGNS + "°µ" or first in ("sq", "square")
    starts_as_unit |= first in word_list("in_brackets", "units") or inside in (["V"], ["mA"]) or "ω" in first
    return as_written[-1] if as_written and (is_ratio or starts_as_unit) else None
