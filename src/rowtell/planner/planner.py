"""From a table's headers and sample to a plan."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rowtell.planner.check import Check
from rowtell.planner.choosing import Choice, ranked_choices
from rowtell.planner.column import Column, read_columns
from rowtell.planner.corrections import corrected
from rowtell.planner.grouping import group_columns, most_telling
from rowtell.planner.lexicon import shipped_lexicon
from rowtell.planner.model import PhraseModel
from rowtell.planner.nouns import Subject, find_noun, is_person
from rowtell.planner.options import PlanOptions
from rowtell.planner.plain import label, plain_phrase
from rowtell.planner.relations import duplicates, folded_into_noun, parallel_choices, unit_columns, with_unit_column
from rowtell.planner.subject import find_subject, is_fixture, subject_kind
from rowtell.planner.tense import in_tense
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.template import escape, reference
from rowtell.table import Table

MODEL_COLUMNS = 200
"""Past this many columns, the rest are worded without the model, so that planning takes seconds at most."""
_RUNNERS_UP = 3
_RUNNER_UP_WEIGHT = 0.04


def make_plan(table: Table, options: PlanOptions, model: PhraseModel | None) -> Plan:
    columns = read_columns(table.columns, table.sample, options.meanings)
    for name in options.subject or ():
        table.position(name)
    return plan_columns(table, columns, options, model)


def plan_columns(table: Any, columns: list[Column], options: PlanOptions, model: PhraseModel | None) -> Plan:
    subject, noun = _subject_and_noun(table, columns, options, model)
    check = Check(shipped_lexicon(), noun)
    edited = corrected(columns, options.corrections, check) if options.corrections else {}
    choices = _choices(columns, subject, check, model)
    copies = duplicates(columns, subject)
    units = unit_columns([column for column in columns if column not in subject])
    planned = {}
    for host, unit in units.items():
        choices[host] = _joined(choices[host], unit)
    for column, wording in zip(columns, _distinct(columns, choices, edited), strict=True):
        kind = subject_kind(column, subject, noun) if column in subject else _plan_kind(column)
        words = _subject_label(column, noun) if column in subject else label(column)
        planned[column.name] = replace(
            wording,
            kind=kind,
            label=words,
            duplicate_of=copies.get(column.name),
        )
    joined = {unit for host, unit in units.items() if "{} {" in planned[host].phrase}
    said = [column for column in columns if column not in subject and column.name not in joined]
    placed = [column for column in said if column.kind != "index" and column.name not in copies]
    return Plan(
        columns=in_tense(planned, subject, columns),
        noun=noun,
        subject=tuple(column.name for column in subject),
        opening=_opening(subject, noun),
        sentences=group_columns(placed, planned),
        brief=most_telling(placed, planned),
        person=is_person(noun, columns, subject),
    )


def _subject_and_noun(
    table: Table, columns: Sequence[Column], options: PlanOptions, model: PhraseModel | None
) -> tuple[Subject, str]:
    needs_guess = options.subject is None or options.noun is None
    guesses = model.guesses(table.caption, columns) if model and needs_guess else []
    if options.subject is None:
        subject = find_subject(columns, guesses, options.noun, shipped_lexicon())
    else:
        subject = tuple(
            next((c for c in columns if c.name == name), None) or table.column(name) for name in options.subject
        )
    return subject, options.noun or find_noun(table.caption, columns, subject, guesses, shipped_lexicon())


def _subject_label(column: Column, noun: str) -> str:
    """As in "the gene with symbol X"."""
    return label(column) if column.header.unit else column.header.name.removeprefix(f"{noun} ")


def _opening(subject: Subject, noun: str) -> str | None:
    if not is_fixture(subject):
        return None
    home, away = (reference(column.name) for column in subject)
    return f"the {escape(noun)} {home} v {away}"


def _choices(
    columns: Sequence[Column], subject: Subject, check: Check, model: PhraseModel | None
) -> dict[str, list[Choice]]:
    asked = [column for column in columns if column.kind != "index"][:MODEL_COLUMNS]
    beams = dict(zip((c.name for c in asked), model.candidates(check.noun, asked), strict=True)) if model else {}
    choices = {column.name: ranked_choices(column, beams.get(column.name, ()), check) for column in columns}
    said = [column for column in columns if column not in subject]
    for name, choice in parallel_choices(said, {name: ranked[0] for name, ranked in choices.items()}, check).items():
        choices[name].insert(0, choice)
    has_identity = any(ranked[0].phrase.startswith("is a {}") for ranked in choices.values())
    for column in said if not has_identity else ():
        if phrase := folded_into_noun(column, check.noun):
            choices[column.name].insert(0, Choice(phrase, "aligned", 1))
            break
    return choices


def _distinct(
    columns: Sequence[Column], choices: Mapping[str, list[Choice]], edited: Mapping[str, ColumnPlan]
) -> Iterator[ColumnPlan]:
    """Each column's best phrase that no other column could be mistaken for."""
    owners: dict[str, set[str]] = {}
    for column in columns:
        owners.setdefault(choices[column.name][0].phrase, set()).add(column.name)
    taken = {planned.phrase for planned in edited.values()}
    for column in columns:
        if column.name in edited:
            yield edited[column.name]
            continue
        plain = plain_phrase(column)
        free = [
            c for c in choices[column.name] if c.phrase not in taken and owners.get(c.phrase, set()) <= {column.name}
        ]
        as_written = plain.replace(escape(label(column)), escape(column.name))
        best = free[0] if free else Choice(plain if plain not in taken else as_written, "plain", review=True)
        others = [c.phrase for c in free[1:] if c.weight >= _RUNNER_UP_WEIGHT and c.phrase != best.phrase]
        runners_up = tuple(dict.fromkeys(others))[:_RUNNERS_UP]
        taken.update((best.phrase, *runners_up))
        yield ColumnPlan(
            best.phrase, "plain" if best.phrase == plain else best.source, runners_up=runners_up, review=best.review
        )


def _joined(choices: list[Choice], unit: str) -> list[Choice]:
    return [replace(c, phrase=phrase) for c in choices if (phrase := with_unit_column(c.phrase, unit))] or choices


def _plan_kind(column: Column) -> str:
    """Only a "number" is tidied, and a coordinate needs every digit."""
    is_coordinate = column.header.has("coordinate") or re.fullmatch("[xy]", column.header.name.lower())
    return "amount" if column.kind == "number" and is_coordinate else column.kind
