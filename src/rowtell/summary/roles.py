"""What each column is to a summary, by the plan where it says, and else by the profile."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from rowtell.cells import DAY_AND_MONTH, unsure_mark
from rowtell.english import PREPOSITIONS, is_past, names_several
from rowtell.planner.aggregation import adds_over_time, default_aggregates, parts_of_totals
from rowtell.planner.profile import Column, Profile, profile_of
from rowtell.planner.vocabulary import is_word, unit_spellings
from rowtell.plans import ColumnPlan, Plan
from rowtell.summary.fields import Field, has_word, is_fraction, naming_columns, words
from rowtell.summary.figures import shortened, unit_pattern
from rowtell.table import Table

_DATED = ("date", "timestamp", "period", "year")
_LABEL_LENGTH = 50
_Candidate = tuple[Column | None, Column, list[str], str]
"""A column that may hold units, after the one before it, and then its header's first words and its last."""


def fields_of(
    table: Table, plan: Plan, ask: Callable[[str, str], None], by: str | None, date_order: str | None
) -> list[Field]:
    """`ask` is told of each column whose numbers or dates could be read in two ways, and are therefore left alone."""
    profile = profile_of(table)
    aggregates, parts, years = default_aggregates(profile), parts_of_totals(profile), _years(profile)
    named = {name for name, _ in plan.named_columns()} - set(plan.skip)
    time = next((name for name in plan.subject if plan.column(name).kind in _DATED), profile.time)
    fields, candidates = [], list(_unit_candidates(profile))
    holds_units = {column.name: "currency" for _, column, _, head in candidates if has_word("currencies", [head])}
    holds_units |= {column.name: "unit" for _, column, _, head in candidates if has_word("units", [head])}
    for at, column in enumerate(profile.columns):
        name, given = column.name, plan.column(column.name)
        filled = _filled(given, column, aggregates.get(name, "mean"), date_order)
        role, is_said = _role(column, filled), name in named and not given.duplicate_of
        if question := _question(column, filled, role, "" if given.decimal else table.doubtful_marks):
            role = "other"
            if is_said:
                ask(name, question)
        role = "category" if name == by and role != "moment" else role
        weight = _weight(column, role, filled, profile) - 0.6 * at / len(profile.columns)
        weight += 2 * (name in parts) - any(name in run for run in parts.values())
        field = Field(name, at, role, _label(filled, column, role), filled, column.header.lower_words, weight, is_said)
        field = replace(field, is_time=name == time, parts=tuple(parts.get(name, ())), year=years.get(name))
        field = replace(field, holds_units=holds_units.get(name), is_period=_names_periods(column))
        if role == "measure":
            field = replace(
                field,
                no_value=_no_value(column),
                is_flow=adds_over_time(column),
                unit_column=_unit_column(column, filled, candidates),
            )
        fields.append(field)
    for name in plan.computed:
        if (given := plan.column(name)).aggregate in ("sum", "mean") and named.issuperset(plan.inputs(name)):
            units = (one.unit_column for one in fields if one.name in plan.inputs(name))
            field = Field(name, len(fields), "measure", given.label or name, given, weight=3, is_flow=True)
            fields.append(replace(field, unit_column=next(filter(None, units), None)))
    texts = [one.name for one in profile.columns if one.kind == "text" and not (one.is_prose or one.is_contact)]
    kept = {by, *texts, *naming_columns(plan), *(one.unit_column for one in fields)}
    return [
        replace(
            one,
            keeps_cells=one.name in kept or one.role == "category" or one.plan.kind == "period",
            label=_distinct_label(one, fields),
            unit="#%" if is_fraction(one.plan) else unit_pattern(one.plan.unit),
        )
        for one in fields
    ]


def _filled(given: ColumnPlan, column: Column, aggregate: str, date_order: str | None) -> ColumnPlan:
    kind = given.kind if given.kind != "text" else column.kind
    return replace(
        given,
        kind=kind,
        label=given.label or column.label,
        unit=given.unit or (column.unit if given.label in ("", column.label) else None),
        aggregate=given.aggregate or (aggregate if kind in ("number", "amount") else None),
        date_order=given.date_order or column.date_order or date_order,
        decimal=given.decimal or column.decimal,
    )


def _role(column: Column, plan: ColumnPlan) -> str:
    if plan.kind in _DATED:
        return "moment"
    if plan.kind == "flag" and not plan.values:
        return "flag"
    is_coded = plan.kind in ("id", "index", "name") or len(plan.values) >= len(column.values) > 0
    if plan.aggregate in ("sum", "mean") and not is_coded and not _is_lettered(column):
        return "measure"
    repeats = len(column.values) <= 0.8 * column.count or len(column.values) == 1
    is_label = column.length <= _LABEL_LENGTH and not (column.is_contact or plan.list or plan.html)
    is_label = is_label and not column.header.has("coordinate")
    return "category" if column.values and repeats and is_label and plan.kind != "time" else "other"


def _names_periods(column: Column) -> bool:
    """Whether it says when a row holds, though not by a date: "Jan", "Q2", or a week's number."""
    are_names = all(re.fullmatch(words()["period"], cell, re.IGNORECASE) for cell in column.values)
    return len(column.values) > 1 and (are_names or column.label in words()["periods"].split())


def _no_value(column: Column) -> float | None:
    """The least number, if it is all nines, negative, and far below the rest."""
    least, *others = sorted(set(column.numbers)) or [0]
    is_nines = re.fullmatch(r"-9{2,}(?:\.9+|\.0)", str(float(least)))
    return least if is_nines and others and others[0] > least / 10 and others[-1] < -least * 10 else None


def _is_lettered(column: Column) -> bool:
    """Whether its cells are like 12A and 37F, whose letters are no units."""
    ends = {found[1] for cell in column.values if (found := re.fullmatch(r"\d+([A-Za-z]+)", cell))}
    return len({end for end in ends if end.lower() not in unit_spellings() and end not in "kKmMBglLs"}) > 1


def _question(column: Column, plan: ColumnPlan, role: str, marks: str) -> str | None:
    def first(pattern: str) -> str:
        return next((cell for cell in column.values if re.search(pattern, cell)), "")

    if role == "moment" and not plan.date_order and (cell := first(DAY_AND_MONTH)):
        cure = "Give --date-order dmy or mdy, or set its date_order in the plan."
        return f"Is {cell[:30]!r} in {column.name!r} day first or month first? Its dates were not used. {cure}"
    if role == "moment" and all(re.match(r"\d\d?[-/.]\d\d?[-/.]\d\d\b", cell) for cell in column.values or [""]):
        cure = "Save them with four-digit years."
        return f"Which century is {column.values[0][:30]!r} in {column.name!r}? Its dates were not used. {cure}"
    if role == "measure" and (unsure := unsure_mark(column.values, marks)):
        cure = "Give --decimal . or --decimal , or set its decimal in the plan."
        return f"Is the mark in {unsure[:30]!r} in {column.name!r} a decimal mark? Its numbers were not used. {cure}"
    return None


def _label(plan: ColumnPlan, column: Column, role: str) -> str:
    """In quotes if it could not be a sentence's subject."""
    label = shortened(plan.label, 120)
    is_spelled_out = label == column.label and len(label) > len(column.name)
    if role == "measure" and is_spelled_out and re.fullmatch("[A-Z]{2,4}", column.name):
        return column.name  # "SYS" is as likely systolic as system
    parts = label.lower().split() or [""]
    is_share = plan.unit == "%" and has_word("ratios", [word.lower() for word in column.header.written[:1]])
    if is_share and not has_word("ratios", parts) and names_several(label):
        return f"percentage of {label}"
    is_odd = (parts[0] in PREPOSITIONS and parts[0] != "per") or parts[-1] in PREPOSITIONS or label.endswith("?")
    is_odd |= len(parts) > 12 or has_word("verbs", parts[:1]) or not re.search(r"[^\W\d]{2}", label)
    is_odd |= len(parts) == 1 and (is_past(parts[0]) or (role == "measure" and has_word("no_subjects", parts)))
    is_header_clearer = " " in column.name or len(parts) == 1
    return f"“{shortened(column.name, 120) if is_header_clearer else label}”" if is_odd else label


def _distinct_label(field: Field, fields: list[Field]) -> str:
    units = [other.plan.unit for other in fields if other.label == field.label]
    if units.count(field.plan.unit) > 1:
        return f"“{shortened(field.name, 120)}”"
    return f"{field.label} in {field.plan.unit}" if units[1:] and field.plan.unit else field.label


def _weight(column: Column, role: str, plan: ColumnPlan, profile: Profile) -> float:
    own = [word for word in plan.label.lower().split() if word.isalpha()]
    weight = 1 - 1.5 * column.blanks - 0.5 * (not own or not all(map(is_word, own))) - 1.5 * has_word("supporting", own)
    if role == "measure":
        title = re.findall("[a-z]{4,}", f"{profile.caption or ''} {Path(profile.file or '').stem}".lower())
        weight += has_word("telling", [column.header.head, *own[-1:]]) + 0.5 * (plan.aggregate == "sum")
        weight += 1.1 * min(2, len(set(title) & set(own))) + 0.3 * ("total" in own) + 0.2 * bool(plan.unit)
        return weight - 0.6 * (len(column.values) <= min(5, column.count / 3)) - column.zeros
    is_code = plan.kind not in ("text", "name") and not plan.values and plan.label != "month"
    variety = len(column.values) / (column.count or 1)
    return weight + 0.7 * has_word("telling_groups", own) - 1.6 * is_code - 2 * variety


def _unit_candidates(profile: Profile) -> Iterator[_Candidate]:
    for before, column in zip((None, *profile.columns), profile.columns, strict=False):
        *host, head = [word for word in column.header.lower_words if word not in ("code", "name", "of")] or [""]
        if column.values and all(has_word("currency_names", [cell.lower()]) for cell in column.values):
            head = "currency"
        if sum(has_word("scenarios", [cell.lower()]) for cell in column.few_values) > max(1, len(column.values) / 2):
            head = "scenario"
        if head == "measure" and has_word("units", host[-1:]):
            *host, head = host
        says_so = head in ("value", "scenario") or any(
            has_word(name, [head]) for name in ("indicators", "keys", "currencies", "units")
        )
        if says_so and column.kind in ("text", "code") and column.values:
            yield before, column, host, head


def _unit_column(measure: Column, plan: ColumnPlan, candidates: list[_Candidate]) -> str | None:
    """The column that says in what, or of what, each row's number is. In doubt, there is one."""
    own, is_bare, found = set(measure.header.lower_words), not (plan.unit or measure.unit), []
    for before, column, host, head in candidates:
        is_key = has_word("keys", [head]) and own == {"value"} and not column.is_unique
        if is_key or head == "scenario" or (has_word("indicators", [head]) and has_word("values", own)):
            found.append((3 if column.is_constant else 0, column.name))
        elif is_bare and has_word("currencies", [head]) and not has_word("not_money", own):
            found.append((1 + own.isdisjoint(host), column.name))
        elif is_bare and has_word("units", [head]) and own.issuperset(host) and column.length < 20:
            found.append((2 - bool(host), column.name))
        elif head == "value" and before and before.kind == "text" and before.header.lower_words[:-1] == tuple(host):
            # "Breakdown type" beside "breakdown value": each type cuts up the same whole anew.
            found += [(2, before.name)] * (plan.aggregate == "sum" and has_word("breakdowns", [before.header.head]))
    return min(found, default=(0, None))[1]


def _years(profile: Profile) -> dict[str, tuple[str, str]]:
    found = {}
    for column in profile.columns:
        if len(years := re.findall(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)", column.label)) == 1 and column.is_measure:
            shared = re.sub(rf"(?:\b(?:in|for) )?\(?{years[0]}\)?", "", column.label).strip(" -_")
            found[column.name] = (" ".join(shared.split()), years[0])
    return found
