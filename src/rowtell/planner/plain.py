"""The phrase that needs no model and makes no guess: it keeps the header's own words."""

import re

from rowtell.english import PREPOSITIONS, article, names_a_measure, names_several, noun_phrase
from rowtell.planner.column import Column
from rowtell.planner.splitting import joined
from rowtell.planner.vocabulary import is_word, word_list
from rowtell.plans.template import escape

_LONGEST_NAME = 6
_NOT_IN_A_NAME = frozenset(
    {"is", "are", "was", "were", "has", "have", "had", "who", "which", "that", "not", "do", "did"}
)


def label(column: Column) -> str:
    header = column.header
    if header.is_question:
        return f'"{header.text}"'
    # A header of signs and single letters, such as "+/-", reads best as it is.
    return joined(header.written) if re.search(r"[^\W\d_]{2}", header.text) else header.text


def plain_phrase(column: Column) -> str:
    name = escape(label(column))
    if column.kind == "flag":
        return f"is marked Yes for {name}|is marked No for {name}"
    slot = '"{}"' if column.is_prose and not column.is_contact else "{}"
    if column.header.is_question:
        return f"has the answer {slot} to {name}"
    if column.is_answer:
        return f"is marked {{}} for {name}"
    if column.header.lower_words[:1] in (("is",), ("has",)):
        return f'has a value of {slot} for "{name}"'
    if not names_a_thing(label(column)):
        return f"has a value of {slot} for {name}"
    return f"has {name} of {slot}" if names_several(name) else f"has {article(name)} {name} of {slot}"


def names_a_thing(text: str) -> bool:
    """Whether the header can stand after "has a": "wind speed" can; "employed", "ship to" and "2019" cannot."""
    text = re.sub(r" ?\(.*\)$", "", text)
    words = text.lower().split()
    start = [word.group() for word in noun_phrase(text)]
    if len(words) > _LONGEST_NAME and names_a_measure(text) and words[0] not in PREPOSITIONS:
        return True  # however long, "average time from call to arrival" is a time
    if not start or len(words) > _LONGEST_NAME or not _NOT_IN_A_NAME.isdisjoint(words):
        return False
    is_participle = re.search(r"[^e]ed$", start[-1]) and len(start[-1]) > 4 and is_word(start[-1])
    ends_loose = words[-1] in PREPOSITIONS or (words[-1][-1].isdigit() and len(words) != 2) or words[0] in PREPOSITIONS
    ends_loose |= words[0] in ("all", "no", "any", "each")
    is_band = words[0] in ("age", "ages", "aged") and any(map(str.isdigit, text))
    return not (ends_loose or is_band or is_participle or start[-1] in word_list("adjectives"))
