"""Align a new table's columns to plans that the user has edited, so that a phrase is corrected only once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from rowtell.english import article
from rowtell.planner.check import Check, Verdict
from rowtell.planner.column import Column, with_kind
from rowtell.planner.context import Context
from rowtell.planner.header import Header, read_header
from rowtell.planner.terms import is_content, stem, terms
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.column import MOMENT_KINDS
from rowtell.plans.template import escape, references

_LOOSE = 0.5


@dataclass(frozen=True)
class _Match:
    similarity: float
    """1 for the same words and unit."""
    header: Header
    known: ColumnPlan


def corrected(columns: Sequence[Column], plans: Sequence[Plan], check: Check) -> dict[str, ColumnPlan]:
    """The columns that align to an edited one. Where plans disagree, the one most like this table wins."""
    names = {column.name for column in columns}
    alignments = sorted(
        (_aligned(columns, plan) for plan in plans), key=lambda found: -sum(m.similarity for m in found.values())
    )
    planned = {}
    for column in columns:
        matches = [found[column.name] for found in alignments if column.name in found]
        usable = [
            match for match in matches if _is_edited(match.known) and names.issuperset(references(match.known.phrase))
        ]
        if choice := next(_choices(column, sorted(usable, key=lambda match: -match.similarity), check), None):
            planned[column.name] = choice
    return planned


def _is_edited(known: ColumnPlan) -> bool:
    return known.source == "user" or bool(known.values or known.number_format or known.date_format)


def _choices(column: Column, matches: Sequence[_Match], check: Check) -> Iterator[ColumnPlan]:
    for match in matches:
        if match.similarity == 1:
            yield replace(match.known, runners_up=(), review=False)
        elif check.verdict(column, phrase := _carried_over(match, column.header)) != Verdict.REJECTED:
            yield ColumnPlan(phrase, "aligned", review=True)


def _aligned(columns: Sequence[Column], plan: Plan) -> dict[str, _Match]:
    """The Hungarian method pairs the two schemas one to one, so that two columns never take the same phrase."""
    from scipy.optimize import linear_sum_assignment

    known = [(_as_column(name, planned), planned) for name, planned in plan.columns.items()]
    if not known:
        return {}
    words = [_stems(other.header) for other, _ in known]
    similarities = [
        [
            _similarity(own, theirs) if _suits(column, planned) else 0
            for theirs, (_, planned) in zip(words, known, strict=True)
        ]
        for column, own in (
            (column, _stems(_as_column(column.header.text, ColumnPlan("", kind=column.kind)).header))
            for column in columns
        )
    ]
    return {
        columns[row].name: _Match(similarities[row][place], known[place][0].header, known[place][1])
        for row, place in zip(*linear_sum_assignment(similarities, maximize=True), strict=True)
        if similarities[row][place] >= _LOOSE
    }


def _as_column(name: str, planned: ColumnPlan) -> Column:
    """Both sides are read without their neighbours, so that the same header always reads the same."""
    return with_kind(
        Column(name, read_header(name), "text", ()), "number" if planned.kind == "number" else "text", Context()
    )


def _suits(column: Column, planned: ColumnPlan) -> bool:
    if "{}" not in planned.phrase:
        return column.kind == "flag" or set(column.values) <= {"0", "1"}
    is_measure = [kind in ("number", "amount") for kind in (column.kind, planned.kind)]
    is_moment = [kind in MOMENT_KINDS for kind in (column.kind, planned.kind)]
    # "{} mph" would double the unit of a cell that holds its own.
    doubles_unit = column.kind == "amount" and planned.kind == "number"
    return not doubles_unit and not (any(is_measure) and any(is_moment))


def _stems(header: Header) -> list[str]:
    words = terms(f"{header.name} {header.unit or ''}")
    return [stem(word) if not word.endswith("ed") else word for word in words if word not in ("the", "of")] or [
        header.text
    ]


def _similarity(one: list[str], other: list[str]) -> float:
    if one == other:
        return 1.0
    if set(one).isdisjoint(other):
        return 0.0
    return min(0.99, SequenceMatcher(None, sorted(one), sorted(other)).ratio())


def _carried_over(match: _Match, header: Header) -> str:
    """The known phrase, with the new header's words in place of the old one's."""
    phrase = match.known.phrase
    old, new = (
        [word for word in a.words if word not in b.words and is_content(word)]
        for a, b in ((match.header, header), (header, match.header))
    )
    swaps = [(match.header.name, header.name)] if match.header.name in phrase else zip(old, new, strict=False)
    for before, after in swaps:
        phrase = re.sub(
            rf"(\ban? )?\b{re.escape(before)}\b",
            lambda found, after=after: f"{article(after)} {escape(after)}" if found[1] else escape(after),  # type: ignore[misc]
            phrase,
        )
    return phrase
