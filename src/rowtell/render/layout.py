"""Settle what each sentence of a plan holds and how it starts, before any row is seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rowtell.plans import Plan
from rowtell.plans.reading import named_columns
from rowtell.plans.template import references

PHRASES_IN_A_SENTENCE = 4
PHRASES_IN_BRIEF = 3

Start = Literal["pronoun", "also", "possessive", "noun"]


@dataclass(frozen=True)
class Sentence:
    columns: tuple[str, ...]
    """Whose phrases it says. For a template: whose phrases stand in for it when one of its cells is blank."""
    template: str | None = None
    start: Start = "pronoun"
    limit: int | None = None


def sentences_of(plan: Plan, brief: bool) -> list[Sentence]:
    """Every column that is neither skipped nor the subject is in exactly one, unless this is the brief."""
    elsewhere = {*plan.skip, *plan.subject}
    free = dict.fromkeys(column for column in _listed_columns(plan) if column not in elsewhere)
    if brief:
        chosen = [column for column in plan.brief if column in free] or list(free)[: 2 * PHRASES_IN_BRIEF]
        return [Sentence(tuple(chosen), limit=PHRASES_IN_BRIEF)]

    def claim(columns: Sequence[str]) -> tuple[str, ...]:
        return tuple(column for column in columns if free.pop(column, False) is None)

    def with_joined(columns: Sequence[str]) -> tuple[str, ...]:
        """A unit column stays beside its amount, to be said by itself where the amount is blank."""
        hosts = claim([column for column in columns if column not in joined])
        return tuple(c for host in hosts for c in (host, *claim(joined_to.get(host, ()))))

    templates = {index: claim(references(text)) for index, text in enumerate(plan.sentences) if isinstance(text, str)}
    joined_to = {column: references(plan.column(column).phrase) for column in free}
    joined_to = {host: [c for c in others if not joined_to.get(c)] for host, others in joined_to.items()}
    joined = {column for others in joined_to.values() for column in others}
    sentences = [
        Sentence(templates[index], item) if isinstance(item, str) else Sentence(with_joined(item))
        for index, item in enumerate(plan.sentences)
    ]
    unplaced = [column for column in free if column not in joined]
    for start in range(0, len(unplaced), PHRASES_IN_A_SENTENCE):
        sentences.append(Sentence(with_joined(unplaced[start : start + PHRASES_IN_A_SENTENCE])))
    return [sentence for sentence in sentences if sentence.columns or sentence.template]


def _listed_columns(plan: Plan) -> Iterator[str]:
    for sentence in plan.sentences:
        yield from references(sentence) if isinstance(sentence, str) else sentence
    for name, column in plan.columns.items():
        yield from (name, *references(column.phrase))
    yield from (column for column, _ in named_columns(plan))
