"""The built-in planner: offline, instant, and claiming only what the headers say. docs/wording.md describes it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rowtell.planner.aggregation import default_aggregates
from rowtell.planner.builtin.cell_tests import SEXES
from rowtell.planner.builtin.clauses import as_phrase, filled
from rowtell.planner.builtin.drafting import Draft
from rowtell.planner.builtin.headers import is_understood
from rowtell.planner.builtin.roles import topics
from rowtell.planner.builtin.rows import Row, row_of
from rowtell.planner.builtin.times import date_format, in_the_past, month_names
from rowtell.planner.builtin.together import copies
from rowtell.planner.column import Column
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Profile
from rowtell.planner.vocabulary import data_file, is_word
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.sql import sql_name
from rowtell.plans.template import CONTROL, references

_BRIEF_CELLS = range(2, 7)
_PRONOUN = "pronoun"
_BLOB = re.compile(r"(?:0x|\\x|data:[\w/+]+;base64,)[\w+/=]{150,}")
_HTML = re.compile(r"<(?:p|br|div|ul|li|strong|span|h\d)\b[^>]*>")


def make_plan(profile: Profile, options: PlanOptions) -> Plan:
    row = row_of(profile, options.subject, options.noun)
    draft = Draft(profile, row)
    copied = copies(profile.columns, row.subject)
    # The engine says any other column by its phrase, in the rows where there is something to say.
    told = [c for c in profile.columns if c.count and c.kind != "index" and c not in row.subject and c not in copied]
    blobs = [column for column in told if column.share(_BLOB.fullmatch) == 1]
    told = [column for column in told if column not in blobs]
    aggregates = default_aggregates(profile)
    sections = {c.name: replace(_section(c, draft, row), aggregate=aggregates.get(c.name)) for c in profile.columns}
    sections |= {c.name: replace(sections[c.name], duplicate_of=first.name) for c, first in copied.items()}
    computed = {_PRONOUN: _pronoun(draft.sex)} if draft.sex and _PRONOUN not in sections else {}
    sentences = draft.sentences(told, opens=True)
    return Plan(
        columns=sections,
        noun=row.noun,
        subject=tuple(column.name for column in row.subject),
        opening=row.opening,
        sentences=tuple(sentences),
        brief=_brief(sentences[0], told, draft) if sentences else (),
        skip=tuple(column.name for column in blobs),
        person=row.is_person,
        pronoun=_PRONOUN if computed else None,
        computed=computed,
    ).drafted_by("plain")


def sentences_for(profile: Profile, plan: Plan, columns: Sequence[str]) -> list[str]:
    """Templates that say just these columns, for a plan that names its rows in its own way."""
    row = replace(row_of(profile, plan.subject, plan.noun), is_person=plan.person)
    return Draft(profile, row).sentences([profile.column(name) for name in columns], opens=False)


def opaque_columns(profile: Profile, plan: Plan) -> list[str]:
    """The columns whose headers are not understood, if they are so many that the user should be told."""
    told = [c.name for c in profile.columns if c.count and c.kind != "index" and c.name not in plan.subject]
    opaque = [name for name in told if plan.column(name).review and plan.column(name).source != "user"]
    return opaque if len(opaque) >= max(3, 0.4 * len(told)) else []


def _section(column: Column, draft: Draft, row: Row) -> ColumnPlan:
    clause, role = draft.clauses[column], draft.roles.get(column)
    entry = role.entry if role else {}
    is_read = role is not None or is_understood(column)
    values = month_names(column) if row.when and column in row.when.columns else {}
    if entry.get("role") == "sex":
        values = {value: SEXES[value.lower()] for value in column.values if SEXES.get(value.lower(), value) != value}
    is_extended = clause.form == "has" and clause.shared and clause.label.startswith(f"{column.label} ")
    values = values or entry.get("values") or (_in_lower_case(column) if entry.get("lower") else {})
    others = [filled(entry["also"], column, draft.cells[column], role)] if role and "also" in entry else []
    separators = (mark for mark in ";," if entry.get("list") and any(mark in value for value in column.examples))
    return ColumnPlan(
        clause.phrase,
        "plain",
        row.kind_of(column),
        CONTROL.sub(" ", clause.label if is_extended else column.label if is_read else column.header.text),
        runners_up=tuple(as_phrase(in_the_past(text) if row.is_past else text, column) for text in others),
        review=clause.form == "raw" and column not in row.subject and column.kind != "index",
        values=values,
        unit=column.unit if is_read else None,
        ordinal=entry.get("ordinal", False) and row.shape != "series",
        list=next(separators, None),
        date_format=date_format(column),
        html=column.share(_HTML.search) > 0.3,
    )


def _in_lower_case(column: Column) -> dict[str, str]:
    """For "a red bike". One name among the cells, such as "French", shows that their capitals may matter."""
    are_common = all(is_word(word) for value in column.few_values for word in re.split("[ -]", value.lower()))
    capitalised = (value for value in column.few_values if len(value) > 3 or value.istitle())
    return {value: value.lower() for value in capitalised if are_common and value != value.lower()}


def _pronoun(column: Column) -> str:
    """From a column of sexes, or of titles such as "Mrs"."""
    cell = f"lower({sql_name(column.name)})"
    words = data_file("words")["pronouns"].items()
    return f"CASE {' '.join(f'WHEN {cell} IN {tuple(cells.split())} THEN {pronoun!r}' for pronoun, cells in words)} END"


def _brief(first: str, columns: Sequence[Column], draft: Draft) -> str:
    """The first sentence if it is of a brief's size, and else one sentence of the most telling columns."""
    names = set(references(first))
    if sum(column.name in names for column in columns) in _BRIEF_CELLS:
        return first

    def rank(column: Column) -> tuple[bool, bool, int]:
        clause = draft.clauses[column]
        is_dull = clause.form in ("id", "raw", "quote", "flag") or clause.topic == "contact" or column.blanks > 0.5
        return is_dull or column.is_constant, clause.form == "attribute", topics().index(clause.topic)

    ranked = sorted((column for column in columns if column not in draft.units.values()), key=rank)
    for count in (3, 2, 1):
        chosen = {*ranked[:count], *map(draft.units.get, ranked[:count])}
        if len(sentences := draft.sentences([column for column in columns if column in chosen], opens=True)) == 1:
            return sentences[0]
    return first
