"""Choose each column's phrase: the likeliest candidate that passes the check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rowtell.planner.aligned import aligned_phrases
from rowtell.planner.check import Check, Verdict
from rowtell.planner.column import Column
from rowtell.planner.formed import formed_phrases, last_phrase, settled_phrase
from rowtell.planner.lexicon import flag_verb, known_key
from rowtell.planner.mending import mended
from rowtell.planner.model import Candidate
from rowtell.planner.plain import plain_phrase
from rowtell.planner.shapes import SAFE, trust
from rowtell.planner.terms import difference, terms
from rowtell.planner.vocabulary import is_proper, is_word, word_list

# The least weight at which the model's phrase is taken: its probability, times the trust in its shape.
_TAKEN_ABOVE = {Verdict.SOUND: 0.03, Verdict.DOUBTFUL: 0.6}
_TRUSTED_ABOVE = 0.15
# The weights of the phrases that come from no model.
_FORMED_WEIGHT, _KNOWN_WEIGHT, _FRAMED_WEIGHT, _LAST_WEIGHT, _PLAIN_WEIGHT = 0.3, 0.2, 0.1, 0.06, 0.025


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
    choices[plain] = Choice(plain, "plain", known.weight if known else _PLAIN_WEIGHT, _is_opaque(column) or not known)
    return sorted(choices.values(), key=lambda choice: -choice.weight)


def _passing(column: Column, candidates: Sequence[Candidate], check: Check) -> Iterator[Choice]:
    if settled := settled_phrase(column):
        yield Choice(settled, "aligned", 1)
    if settled or column.is_answer or (column.header.is_question and column.kind != "flag"):
        return
    is_opaque = _is_opaque(column)
    for candidate in _agreed(candidates) if column.kind == "flag" else candidates:
        phrase = mended(candidate.phrase, column)
        verdict = Verdict.SOUND if phrase == plain_phrase(column) else check.verdict(column, phrase)
        if verdict == Verdict.REJECTED:
            continue
        weight = candidate.probability * _trust(column, phrase, check)
        if weight >= _TAKEN_ABOVE[verdict]:
            yield Choice(phrase, "model", weight, verdict != Verdict.SOUND or weight < _TRUSTED_ABOVE or is_opaque)
    for phrase, weight in _borrowed(column, check) if not column.header.is_question else ():
        if check.verdict(column, phrase) == Verdict.SOUND:
            yield Choice(phrase, "aligned", weight, is_opaque)


def _borrowed(column: Column, check: Check) -> Iterator[tuple[str, float]]:
    if known := check.lexicon.known.get(known_key(column)):
        known = mended(known, column)
        yield known, _KNOWN_WEIGHT * _trust(column, known, check)
    yield from ((phrase, _FORMED_WEIGHT) for phrase in formed_phrases(column))
    framed = (mended(phrase, column) for phrase in aligned_phrases(column, check.lexicon))
    for rank, phrase in enumerate(phrase for phrase in framed if _trust(column, phrase, check) >= SAFE):
        yield phrase, _FRAMED_WEIGHT / (1 + rank / 4)
    yield last_phrase(column), _LAST_WEIGHT


def _agreed(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A flag's verb is its meaning. Where the likeliest is "has a cosigner", "is a cosigner" is no second best."""
    verbs = [flag_verb(terms(candidate.phrase) or [""]) for candidate in candidates]
    return [candidate for candidate, verb in zip(candidates, verbs, strict=True) if verb == verbs[0]]


def _trust(column: Column, phrase: str, check: Check) -> float:
    return SAFE if phrase == plain_phrase(column) else trust(column, phrase, check.noun.split()[-1], check.lexicon)


def _is_opaque(column: Column) -> bool:
    """Whether the header holds something that is no word, and so may be misread or unexplained."""
    known = word_list("acronyms", "abbreviations")
    words = [term for term in difference(column, "{}").missing if term.isalpha()]
    return any(not (is_word(word) or is_proper(word) or word in known) for word in words) and not column.header.unit
