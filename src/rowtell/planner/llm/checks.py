"""Check a draft on the table's sample: what `rowtell check` finds, the columns left out, and false claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import isclose
from operator import add
from typing import Any

import polars as pl

from rowtell.cells import flag_value
from rowtell.errors import PlanError
from rowtell.language import is_english
from rowtell.planner.findings import Finding, check_plan
from rowtell.planner.llm.claims import false_claims
from rowtell.planner.llm.reply import BRIEF, Draft, Fault, sentence_name
from rowtell.planner.llm.request import CODE, Part
from rowtell.planner.profile import Column, Profile
from rowtell.plans import Plan
from rowtell.plans.template import Choice, parse, references, walk
from rowtell.render.renderer import Renderer
from rowtell.table import Batch, Table

_ROWS_THAT_SHOW_A_RULE = 10


def faults_of(draft: Draft, part: Part, plan: Plan) -> list[Fault]:
    """`plan` is the draft with what the profile knows of each column, and no phrases to hide its gaps."""
    found = [*draft.faults, *false_claims(draft, part), *_bare_codes(draft, part), *_run(draft, part, plan)]
    # What a broken sentence meant to say is not known, so nothing is yet left out.
    found += () if any(fault.sentence is not None for fault in draft.faults) else _left_out(draft, part)
    return list(dict.fromkeys(found))


def sample_texts(part: Part, plan: Plan) -> list[str]:
    table, batches = _sample(replace(part.profile, sample=tuple(part.profile.rows(2))))
    try:
        return [text for batch in batches for text in Renderer(plan, table).texts(batch)]
    except PlanError:
        return []


def said_columns(plan: Plan, templates: list[str]) -> set[str]:
    return {column for template in templates for name in references(template) for column in plan.inputs(name)}


def may_skip(column: Column, said: set[str], draft: Draft, part: Part) -> bool:
    """Whether the draft skips it, and a reader loses nothing by that, or the owner's wishes may have asked for it."""
    if column.name not in draft.plan.skip:
        return column.kind == "index"
    is_needless = column.kind in ("index", "code") or column.is_contact or column.is_constant
    if is_needless or part.options.style or part.options.examples:
        return True
    others = [other for other in part.profile.columns if other.name in said]
    return any(_repeats(column, other) for other in others) or _is_derived(column, others)


def _is_derived(column: Column, others: Sequence[Column]) -> bool:
    """Whether it counts the rows, is another column plus a constant or the sum of two, or is a yes if either is."""

    def values(one: Column) -> list[Any]:
        if one.kind != column.kind or one.blanks:
            return []
        return [flag_value(cell) for cell in one.cells] if one.kind == "flag" else one.numbers

    own = values(column)
    if len(own) < _ROWS_THAT_SHOW_A_RULE:
        return False
    known = [found for found in map(values, others) if len(found) == len(own)]
    if column.kind == "flag":
        return any(own == [a or b for a, b in zip(*pair, strict=True)] for pair in combinations(known, 2))
    bases: list[Sequence[float]] = [range(len(own)), *known]
    if any(len({mine - theirs for mine, theirs in zip(own, base, strict=True)}) == 1 for base in bases):
        return True
    return any(all(map(isclose, own, map(add, *pair))) for pair in combinations(known, 2))


def _repeats(column: Column, other: Column) -> bool:
    pairs = {(own.lower(), theirs.lower()) for own, theirs in zip(column.cells, other.cells, strict=True) if own}
    # Columns of mostly different cells pair off by chance, so among those only a short code is taken for a twin.
    may_be_twin = column.uniqueness <= 0.5 or (column.is_unique and all(map(CODE.fullmatch, column.values)))
    if may_be_twin and not other.is_measure and len(pairs) == len(column.values) == len(other.values) > 2:
        return True
    if column.is_measure:
        return sum(own == theirs for own, theirs in pairs) >= 0.9 * len(pairs)
    # A letter or two is inside other cells by chance.
    bare = [(re.sub(r"[\W_]", "", own), re.sub(r"[\W_]", "", theirs)) for own, theirs in pairs if theirs]
    inside = (min(own, theirs, key=len) for own, theirs in bare if own in theirs or theirs in own)
    return sum(len(shorter) > 2 for shorter in inside) >= 0.8 * len(bare) >= 0.4 * len(pairs)


def _left_out(draft: Draft, part: Part) -> Iterator[Fault]:
    plan = draft.plan
    said = said_columns(plan, [text for number, text in draft.sentences.items() if number != BRIEF])
    is_named = any("{@name}" in text for text in draft.sentences.values())
    said.update(plan.inputs(plan.pronoun) if plan.pronoun else (), plan.subject if is_named else ())
    for column in part.profile.columns:
        if column.count and column.name not in said and not may_skip(column, said, draft, part):
            yield Fault(
                f"The column {column.name!r} is left out. Say it, or skip it if it repeats another.", column=column.name
            )


def _bare_codes(draft: Draft, part: Part) -> Iterator[Fault]:
    shown = {name for text in draft.sentences.values() for name in references(text)}
    for column in part.profile.columns:
        if column.name in shown and not draft.plan.column(column.name).values and (codes := part.codes(column)):
            message = f"The codes of {column.name!r} have no words. Give `values`, repeating any that you cannot tell."
            yield Fault(message, column=column.name, is_grave=False, cells=tuple(codes))


def _run(draft: Draft, part: Part, plan: Plan) -> Iterator[Fault]:
    table, batches = _sample(part.profile)
    numbers = [number for number in draft.sentences if number != BRIEF]
    try:
        findings = check_plan(plan, table, batches).findings
    except PlanError:
        yield from _unworkable(draft, part, plan)
        return
    for finding in findings:
        number = numbers[finding.sentence - 1] if finding.sentence else None
        if fault := _as_fault(finding, number, draft, part):
            yield fault


def _unworkable(draft: Draft, part: Part, plan: Plan) -> Iterator[Fault]:
    """The engine's own message may quote a cell, so each sentence is tried alone, to name it."""
    table, batches = _sample(part.profile)
    bare = replace(plan, computed={}, pronoun=None, columns={name: plan.column(name) for name in part.names})
    computed: dict[str, str] = {}
    for name, sql in plan.computed.items():
        try:
            check_plan(replace(bare, computed=computed | {name: sql}, sentences=()), table, batches)
            computed[name] = sql
        except PlanError:
            yield Fault(
                f"{name!r} cannot be computed, as when a date's day and month are unclear. Delete it.", None, name
            )
    for number, text in draft.sentences.items():
        try:
            check_plan(replace(bare, computed=computed, sentences=(text,)), table, batches)
        except PlanError:
            yield Fault(f"{sentence_name(number)} cannot be filled in. Write it more simply.", number)


def _as_fault(finding: Finding, number: int | None, draft: Draft, part: Part) -> Fault | None:
    """None for what a sound plan may show too, such as a sentence that no sampled row needs."""
    name, cells = finding.column, tuple(finding.cells)
    place = sentence_name(number) if number else ""
    if finding.kind == "plain":
        message = f"{place} fails to say {name!r} in some rows. Put each cell that may be blank in its own [ ]."
    elif finding.kind == "doubled" and not all(map(_is_code_and_word, cells)):
        message = f"{place} doubles a word or sign that a cell already has."
    elif finding.kind == "uncomputed" and finding.count > len(part.profile.sample) / 2:
        message = finding.message
    elif finding.kind == "misfit" and name in _choosers(draft) and finding.count > len(part.profile.sample) / 10:
        message = f"A choice goes by {name!r}, some of whose cells are no yes, no or count. Compute a condition."
    elif finding.kind == "unmapped" and name in part.names and not part.options.headers_only:
        values = part.profile.column(name).values
        is_coded = 2 * sum(bool(CODE.fullmatch(cell)) for cell in values) > len(values)
        cells = tuple(cell for cell in cells if is_coded and CODE.fullmatch(cell)) or _unworded(name, cells, part)
        return Fault(finding.message, column=name, is_grave=False, cells=cells) if cells else None
    else:
        return None
    return Fault(message, number, name, is_grave=False, cells=cells)


def _is_code_and_word(doubled: str) -> bool:
    """As in "AND and", where the first is a country's code."""
    first, _, second = doubled.partition(" ")
    return first != second and first.isupper() != second.isupper()


def _unworded(name: str, cells: tuple[str, ...], part: Part) -> tuple[str, ...]:
    """Numbers that stand for categories need words, and in another language so does any lower-case word."""
    column, is_foreign = part.profile.column(name), not is_english(part.options.language)
    return tuple(cell for cell in cells if column.few_values and (cell.isdigit() or (is_foreign and cell.islower())))


def _choosers(draft: Draft) -> set[str | None]:
    parts = (part for text in draft.sentences.values() for part in walk(parse(text)))
    return {part.column for part in parts if isinstance(part, Choice) and part.test == "yes"}


def _sample(profile: Profile) -> tuple[Table, list[Batch]]:
    """A table that has the sample for its only batch, so that standard input is not used up."""
    names = tuple(column.name for column in profile.columns)
    table = Table(names, None, None, profile.sample, decimal=profile.columns[0].decimal)  # type: ignore[arg-type]
    texts = pl.DataFrame(profile.sample, {str(at): pl.String for at, _ in enumerate(names)}, orient="row")
    cells = texts.select(pl.when(pl.all() != "").then(pl.all()))
    places = pl.select(row=pl.int_range(1, len(texts) + 1), line=pl.lit(None, pl.Int64))
    return table, [Batch(cells, texts, places)] if profile.sample else []
