"""Read a header beside its table's other headers, which settle what its abbreviations mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from rowtell.english import PREPOSITIONS
from rowtell.planner.header import Header
from rowtell.planner.vocabulary import data_file, word_class, word_list

_STATISTICS = ("minimum", "maximum", "average", "mean", "median")


@dataclass(frozen=True)
class Context:
    words: frozenset[str] = frozenset()
    beside_maximum: frozenset[str] = frozenset()
    """The words that share a header with "maximum"."""
    is_shouted: bool = False
    """Whether the headers are in capitals, so that capitals mark no acronym."""


def context_of(headers: Sequence[Header]) -> Context:
    long_ones = [header.text for header in headers if len(header.text) > 4]
    return Context(
        frozenset(word for header in headers for word in header.lower_words),
        frozenset(word for header in headers if "maximum" in header.lower_words for word in header.lower_words),
        is_shouted=2 * sum(map(str.isupper, long_ones)) >= len(long_ones),
    )


def glossed(names: Sequence[str]) -> dict[str, str]:
    """What the short headers of a known field mean: "W", "D" and "L" in a league table."""
    for glossary in data_file("glossaries")["glossaries"]:
        found = {name: glossary["headers"][name.lower()] for name in names if name.lower() in glossary["headers"]}
        if len(found) >= glossary["least"] and glossary["needs"] in map(str.lower, found):
            return found
    return {}


def in_context(header: Header, context: Context, kind: str) -> Header:
    text = header.text
    stands_out = text.isupper() and 1 < len(text) < 5 and not context.is_shouted
    if stands_out and header.words == (text.lower(),) and text.lower() not in word_list("never_acronyms"):
        return replace(header, written=(text,), words=(text,))
    if header.written[-1].lower() == "no" and len(header.written) > 1 and "yes" in context.words:
        return replace(header, words=header.written)  # the votes against, and no number
    words = [_meaning(word, header, context, kind) or word for word in header.words]
    is_simple = 1 < len(words) < 5 and all(word.isalpha() and word not in PREPOSITIONS for word in words)
    if is_simple and kind in ("number", "amount") and words[-1] in _STATISTICS and not header.has("kinds_of_average"):
        words.insert(0, words.pop())  # "temp_max" is a maximum temperature
    elif len(words) == 2 and words[0] == "ID" and words[1] != "number":
        words.reverse()
    elif len(words) == 2 and words[1] in word_list("leading") and word_class(words[0]) not in (None, "adjective"):
        words.reverse()  # "degree_highest" is a highest degree
    return replace(header, words=tuple(words))


def _meaning(word: str, header: Header, context: Context, kind: str) -> str | None:
    short = word.lower()
    if short == "min":
        return "minimum" if _is_minimum(header, context) else None
    if short == "temp" and kind in ("number", "amount"):
        company = word_list("temperature_company")
        is_weather = not company.isdisjoint(header.lower_words) or bool(company & context.words - {"min", "c", "f"})
        return "temperature" if is_weather or header.unit else None
    if short not in _cued():
        return None
    own = header.lower_words
    facts = {
        "with": set(own),
        "table": context.words,
        "kind": {kind},
        "place": {"alone" if len(own) == 1 else "first" if own[0] == short else "last" if own[-1] == short else ""},
    }
    for entry in _cued()[short]:
        holds = all(not facts[cue].isdisjoint(entry[cue].split()) for cue in facts.keys() & entry.keys())
        if holds and context.words.isdisjoint(entry.get("unless", "").split()):
            return entry["means"]
    return None


def _is_minimum(header: Header, context: Context) -> bool:
    """ "temp_min" has a minimum where "temp_max" stands beside it, and "prep_min" has minutes."""
    words = header.words
    place = [word.lower() for word in words].index("min")
    if words[place - 1 : place] in (("(",), ("/",)) or words[place + 1 : place + 2] == ("/",):
        return False
    if place == 0 and len(words) > 1 and words[1] != "(":
        return words[1] not in PREPOSITIONS
    before = {word.lower() for word in words[:place]}
    return "maximum" in context.words and "maximum" not in before and before <= context.beside_maximum


@cache
def _cued() -> Mapping[str, list[dict[str, str]]]:
    entries: dict[str, list[dict[str, str]]] = {}
    for entry in data_file("abbreviations")["cued"]:
        entries.setdefault(entry["short"], []).append(entry)
    return entries
