"""Put right a candidate's small faults of grammar and spelling, before it is checked."""

import re

from rowtell.english import MOMENT_PREPOSITIONS, article, is_past, names_several
from rowtell.planner.column import Column
from rowtell.planner.plain import plain_phrase
from rowtell.planner.vocabulary import is_proper, word_list


def mended(phrase: str, column: Column) -> str:
    phrase = _with_articles(_in_headers_case(phrase, column))
    if column.kind == "flag":
        return plain_phrase(column) if phrase.startswith("is marked") else _with_like_sides(phrase)
    if (thing := re.match(r"has an? ([^{}]+) of ", phrase)) and names_several(thing[1]):
        phrase = f"has {phrase[thing.start(1) :]}"
    if column.header.unit == "%":
        phrase = _as_percentage(phrase, column)
    phrase = re.sub(r"^had (?!been)", "has ", phrase)
    if column.kind == "text" and word_list("standing").intersection(phrase.split()[1:2]):
        phrase = re.sub("^was ", "is ", phrase)
    kind = "date" if column.header.head == "date" and column.kind == "timestamp" else column.kind
    if preposition := MOMENT_PREPOSITIONS.get(kind):
        phrase = re.sub(r"(?<!\bon)(?<!\bin) (?:on|in|at) \{\}$", f" {preposition} {{}}", phrase)
    return phrase


def _in_headers_case(phrase: str, column: Column) -> str:
    """The model may see an acronym in "rpe", but may not respell "SoC" or "tCO2"."""
    own = {word.lower(): word for word in (*column.header.words, *re.findall(r"\w+", column.header.unit or ""))}

    def cased(found: re.Match[str]) -> str:
        word = own.get(found[0].lower(), found[0])
        is_acronym = found[0].isupper() and word.islower() and 1 < len(word) < 5
        only_starts_header = (
            word == column.header.words[0] and word.istitle() and len(word) > 5 and not is_proper(found[0])
        )
        return found[0] if is_acronym or (only_starts_header and found[0].islower()) else word

    return re.sub(r"(?<= )\w+", cased, phrase)


def _with_articles(phrase: str) -> str:
    """Before a slot it is always "a", which each row then makes agree."""
    phrase = re.sub(r"\b(?<!-)an? (?=([A-Za-z][\w-]*|\d+))(?!of )", lambda found: f"{article(found[1])} ", phrase)
    return re.sub(r"\ban (\"?\{\})", r"a \1", phrase)


def _with_like_sides(phrase: str) -> str:
    if phrase.startswith("was ") and not any(map(is_past, phrase.split("|")[0].split())):
        phrase = f"is {phrase.removeprefix('was ')}"
    phrase = re.sub(r"^(is|was) ([^|]+)\|(?:is|was) not .*", r"\1 \2|\1 not \2", phrase)
    return re.sub(r"^ha[sd] (.*)\|(?:did|does) not have ", r"has \1|does not have ", phrase)


def _as_percentage(phrase: str, column: Column) -> str:
    if re.search(r"(?:percent\w*|%|pct)[ _]of[ _]", column.header.text, re.IGNORECASE):
        return re.sub(r"\{\}% (?!of )", "{}% of ", phrase)
    if column.header.written[-1].startswith("percent"):
        return re.sub(r"^(has an? (?!rate|share)\w+) of \{\}%$", r"\1 percentage of {}%", phrase)
    return phrase
