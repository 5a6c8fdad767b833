"""Phrases that rules form from a header's own words, with no model and no corpus."""

import re
from collections.abc import Iterator

from rowtell.cells import CURRENCY_SIGNS, MONTHS
from rowtell.english import MOMENT_PREPOSITIONS, PREPOSITIONS, article, is_past, names_several
from rowtell.planner.aligned import filled_frame
from rowtell.planner.column import Column
from rowtell.planner.lexicon import NAME
from rowtell.planner.plain import names_a_thing, plain_phrase
from rowtell.planner.splitting import joined
from rowtell.planner.vocabulary import is_word, word_list
from rowtell.plans.template import escape

_CLAUSE_WORDS = frozenset({"who", "that", "which", "whose"})
_ASKS_A_PERSON = re.compile(r"\b(?:[Yy]our?|I|[Mm]y|me|[Ww]e|[Oo]ur)\b")
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_PERIOD = re.compile(rf"(?:19|20)\d\d|(?:{_MONTH})(?:[ -]\d{{2,4}})?")
_AGE_BAND = re.compile(r"(?:age[sd]? )?(under \d\d?|\d\d?(?: ?(?:-|–|to) ?\d{1,3}| ?\+| plus| and over)|(?<= )\d{1,3})")


def settled_phrase(column: Column) -> str | None:
    """The wording of a kind of header that rules know better than the model does."""
    header, name = column.header, escape(column.header.name)
    if header.is_question and _ASKS_A_PERSON.search(header.text):
        asked = f'to "{escape(header.text)}"'
        slot = '"{}"' if column.kind == "text" else "{}"
        return f"answered Yes {asked}|answered No {asked}" if column.kind == "flag" else f"answered {slot} {asked}"
    ingredients = word_list("ingredients")
    if column.kind == "flag" and name in ingredients and len(ingredients & column.context.words) > 2:
        return f"contains {name}|does not contain {name}"
    if header.unit == "%" and header.written[1:2] == ("of",) and not _CLAUSE_WORDS.isdisjoint(header.words):
        return f"has a percentage of {name} of {{}}%"
    if column.kind not in ("number", "amount") or header.unit:
        return None
    if re.match(r"\w+: \w", header.text):
        return f'has a value of {{}} for "{escape(header.text)}"'
    if _PERIOD.fullmatch(header.name):
        return f"has a value of {{}} in {name}"
    if name in word_list("verb_headers"):
        return f"{name} {{}}"
    band = _AGE_BAND.fullmatch(header.name)
    counts_people = column.is_whole and not column.context.words.isdisjoint(("total", "population", "persons", "all"))
    if band and counts_people and not column.context.words.isdisjoint(("age", "ages", "aged")):
        return f"has {{}} aged {re.sub(r' ?(?:plus|[+])$', ' and over', band[1])}"
    return f"has a value of {{}} for {name}" if band and not re.search("[a-z]", name) else None


def formed_phrases(column: Column) -> Iterator[str]:
    """Frames that a header's form settles, such as "is …" before a flag."""
    header, words = column.header, _telling_words(column)
    first, rest = words[0].lower(), escape(joined(words[1:]))
    is_count = column.kind == "number" and not header.unit
    if column.kind == "flag":
        yield from _of_a_flag(words, first, rest)
    elif is_count and first == "number":
        yield from _of_a_number_of(words, rest)
    elif is_count and len(words) == 3 and words[1] == "/":
        yield from _of_a_ratio(words[0], words[2])
    elif first == column.kind and len(words) == 2 and is_past(rest) and first in MOMENT_PREPOSITIONS:
        yield f"was {rest} {MOMENT_PREPOSITIONS[first]} {{}}"
    elif column.kind == "date" and _names_an_occasion(column):
        yield filled_frame(f"has a {NAME} of {{}}", f"{header.name} date", "")
    else:
        yield from _of_a_share(column, first, rest)


def _of_a_flag(words: list[str], first: str, rest: str) -> Iterator[str]:
    if rest and first in ("is", "was", "can"):
        yield f"{first} {rest}|{first} not {rest}"
    elif rest and first in ("in", "on", "at", "under", "over", "for"):
        yield f"is {first} {rest}|is not {first} {rest}"
    elif len(words) == 2 and words[1] == "allowed":
        yield f"allows {escape(words[0])}|does not allow {escape(words[0])}"
    elif rest and first == "has" and names_several(rest):
        yield f"has {rest}|does not have {rest}"


def _of_a_number_of(words: list[str], rest: str) -> Iterator[str]:
    if rest.startswith("of ") or (len(words) == 2 and is_past(rest)):
        yield f"has {{}} {rest.removeprefix('of ')}"
    elif not rest or words[1] in PREPOSITIONS or rest == "overall":
        yield f"is number {{}} {rest}".strip()


def _of_a_ratio(above: str, below: str) -> Iterator[str]:
    yield filled_frame(f"has a {NAME} of {{}}", f"{above} per {below}", "")
    yield f"has {article(escape(above))} {escape(above)}-to-{escape(below)} ratio of {{}}"


def _names_an_occasion(column: Column) -> bool:
    header = column.header
    return is_word(header.head) and not header.has("time_of_row") and names_a_thing(escape(header.name))


def _of_a_share(column: Column, first: str, rest: str) -> Iterator[str]:
    header, name = column.header, escape(column.header.name)
    if column.kind == "amount" and first == "percentage" and rest in word_list("adjectives"):
        yield f"is {{}} {rest}"
    elif header.unit == "%" and name in word_list("adjectives"):
        yield f"is {{}}% {name}"
    elif header.unit == "%" and names_several(name) and " of " in header.text.lower():
        yield f"has {{}}% of {name}"


def last_phrase(column: Column) -> str:
    """Like the plain phrase, but with the header spelled out and the unit beside its number."""
    header = column.header
    name, amount = escape(header.name), _amount(header.unit)
    if column.kind == "flag":
        words = _telling_words(column)
        return "|".join(f"is marked {answer} for {escape(joined(words))}" for answer in ("Yes", "No"))
    if column.kind in ("text", "code") and names_a_thing(name) and not column.is_prose:
        return f"has the {name} {{}}"
    if header.lower_words[:1] in (("is",), ("has",)):
        return plain_phrase(column)
    amount = '"{}"' if column.is_prose and not column.is_contact else amount
    if names_a_thing(name):
        return filled_frame(f"has a {NAME} of ", header.name, "") + amount
    return f"has {amount} in {name}" if header.unit and names_several(name) else f"has a value of {amount} for {name}"


def _telling_words(column: Column) -> list[str]:
    """The header's words, less those that only show the type of its cells."""
    words = column.header.words
    return [word for word in words if word not in word_list("type_words")] or list(words)


def _amount(unit: str | None) -> str:
    if not unit:
        return "{}"
    sign, _, scale = escape(unit).partition(" ")
    if sign in CURRENCY_SIGNS:
        return f"{sign}{{}} {scale}".strip()
    return "{}%" if unit == "%" else f"{{}} {escape(unit)}"
