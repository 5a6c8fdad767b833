"""Choose each column's phrase: the likeliest candidate that passes the check."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rowtell.english import article, names_several
from rowtell.planning.aligned import aligned_phrases
from rowtell.planning.check import Check, Verdict
from rowtell.planning.column import Column
from rowtell.planning.model import Candidate
from rowtell.planning.plain import plain_phrase
from rowtell.planning.terms import difference
from rowtell.planning.vocabulary import is_proper, is_word, word_list

# The least probability at which the model's phrase is taken. docs/wording.md says how these were set.
_TAKEN_ABOVE = {Verdict.SOUND: 0.02, Verdict.DOUBTFUL: 0.6}
_TRUSTED_ABOVE = 0.2
_ALIGNED_WEIGHT = 0.1
_PREPOSITIONS = {"date": "on", "timestamp": "at", "year": "in", "period": "in"}


@dataclass(frozen=True)
class Choice:
    phrase: str
    source: str
    weight: float = 0
    review: bool = False


def ranked_choices(column: Column, candidates: Sequence[Candidate], check: Check) -> list[Choice]:
    """The phrases that pass, best first. The plain one is always among them."""
    plain = plain_phrase(column)
    choices: dict[str, Choice] = {}
    for choice in sorted(_passing(column, candidates, check), key=lambda choice: -choice.weight):
        choices.setdefault(choice.phrase, choice)
    known = choices.get(plain)
    choices[plain] = Choice(plain, "plain", known.weight if known else 0, _is_opaque(column) or not known)
    return list(choices.values())


def _passing(column: Column, candidates: Sequence[Candidate], check: Check) -> Iterator[Choice]:
    for candidate in candidates:
        phrase = _regular(candidate.phrase, column)
        verdict = Verdict.SOUND if phrase == plain_phrase(column) else check.verdict(column, phrase)
        if candidate.probability >= _TAKEN_ABOVE.get(verdict, 2):
            review = verdict != Verdict.SOUND or candidate.probability < _TRUSTED_ABOVE or _is_opaque(column)
            yield Choice(phrase, "model", candidate.probability, review)
    for rank, phrase in enumerate(aligned_phrases(column, check.lexicon)):
        phrase = _regular(phrase, column)
        if check.verdict(column, phrase) == Verdict.SOUND:
            yield Choice(phrase, "aligned", _ALIGNED_WEIGHT / (1 + 4 * rank), _is_opaque(column))


def _regular(phrase: str, column: Column) -> str:
    """With the right articles and preposition, one tense for "has", and one wording for an unexplained flag."""
    phrase = re.sub(r"\b(?<!-)an? (?=([A-Za-z][\w-]*|\d+))(?!of )", lambda found: f"{article(found[1])} ", phrase)
    if column.kind == "flag":
        return plain_phrase(column) if phrase.startswith("is marked") else phrase
    if (thing := re.match(r"has an? ([^{}]+) of ", phrase)) and names_several(thing[1]):
        phrase = f"has {phrase[thing.start(1) :]}"
    if column.header.unit == "%" and re.search(r"(?:percent\w*|%|pct)[ _]of[ _]", column.header.text, re.IGNORECASE):
        phrase = re.sub(r"\{\}% (?!of )", "{}% of ", phrase)
    elif column.header.unit == "%" and column.header.written[-1].startswith("percent"):
        phrase = re.sub(r"^(has an? (?!rate|share)\w+) of \{\}%$", r"\1 percentage of {}%", phrase)
    phrase = re.sub(r"^had (?!been)", "has ", phrase)
    if preposition := _PREPOSITIONS.get(
        "date" if column.header.head == "date" and column.kind == "timestamp" else column.kind
    ):
        phrase = re.sub(r"(?<!\bon)(?<!\bin) (?:on|in|at) \{\}$", f" {preposition} {{}}", phrase)
    return re.sub(r"\ban (\"?\{\})", r"a \1", phrase)


def _is_opaque(column: Column) -> bool:
    """Whether the header holds something that is no word, and so may be misread or unexplained."""
    known = word_list("acronyms", "abbreviations")
    words = [term for term in difference(column, "{}").missing if term.isalpha()]
    return any(not (is_word(word) or is_proper(word) or word in known) for word in words) and not column.header.unit
