"""Lay a plan out as passages, before any row is seen. Each is a sentence, and the cells that it left unsaid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rowtell.plans import Plan
from rowtell.plans.plan import Sentence
from rowtell.plans.template import references

PHRASES_IN_A_SENTENCE = 4
PHRASES_IN_BRIEF = 3


@dataclass(frozen=True)
class Passage:
    sentence: Sentence | None
    """None for the last passage, which names a row that is still unnamed."""
    number: int | None = None
    """The sentence's place in the plan, from 1."""
    owed: tuple[str, ...] = ()
    """The columns that no later passage can say."""
    most_phrases: int | None = None


def passages_of(plan: Plan, said: Sequence[str], brief: bool) -> list[Passage]:
    """`said` is every column that the plan names and does not skip."""
    if brief:
        listed = [name for sentence in plan.sentences for name in _named(sentence)]
        columns = [name for name in dict.fromkeys((*listed, *said)) if name in said and name not in plan.subject]
        chosen = (
            plan.brief
            if isinstance(plan.brief, str)
            else tuple(name for name in plan.brief if name in columns or name in plan.computed)
        )
        return [Passage(chosen or tuple(columns[: 2 * PHRASES_IN_BRIEF]), None, (), PHRASES_IN_BRIEF), Passage(None)]

    naming = {*plan.subject, *references(plan.opening or "")}
    templates = [sentence for sentence in plan.sentences if isinstance(sentence, str)]
    elsewhere = naming.union(*map(references, templates), _joined(plan, said))
    sentences: list[tuple[int | None, Sentence]] = [
        (number, sentence if isinstance(sentence, str) else tuple(name for name in sentence if name not in elsewhere))
        for number, sentence in enumerate(plan.sentences, 1)
    ]
    placed = elsewhere.union(*(_reach(plan, sentence) for _, sentence in sentences))
    unplaced = [name for name in said if name not in placed and not plan.column(name).quiet]
    sentences += [(None, chunk) for chunk in in_sentences(unplaced)]
    last = {name: at for at, (_, sentence) in enumerate(sentences) for name in _reach(plan, sentence)}
    owed: list[list[str]] = [[] for _ in range(len(sentences) + 1)]
    # A unit is owed after its amount, whose phrase may say it.
    for name in sorted(said, key=_joined(plan, said).__contains__):
        if not plan.column(name).quiet:
            owed[-1 if name in naming else last.get(name, -1)].append(name)
    return [
        Passage(sentence, number, tuple(names))
        for (number, sentence), names in zip((*sentences, (None, None)), owed, strict=True)
    ]


def in_sentences(columns: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(columns[at : at + PHRASES_IN_A_SENTENCE]) for at in range(0, len(columns), PHRASES_IN_A_SENTENCE))


def _named(sentence: Sentence) -> Sequence[str]:
    return references(sentence) if isinstance(sentence, str) else sentence


def _joined(plan: Plan, columns: Iterable[str]) -> set[str]:
    """The columns that the phrases of these say besides their own."""
    return {other for name in columns for other in references(plan.column(name).phrase or "") if other != name}


def _reach(plan: Plan, sentence: Sentence) -> set[str]:
    """The table's columns that a sentence can account for."""
    named = _named(sentence)
    return {column for name in (*named, *_joined(plan, named)) for column in plan.inputs(name)}
