"""The built-in planner: offline, instant, and claiming only what the headers say. docs/wording.md describes it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rowtell.planner.builtin.cell_tests import SEXES
from rowtell.planner.builtin.clauses import Clause, as_phrase, filled, slot
from rowtell.planner.builtin.drafting import Draft
from rowtell.planner.builtin.headers import is_understood
from rowtell.planner.builtin.roles import Role, topics
from rowtell.planner.builtin.rows import Row, row_of
from rowtell.planner.builtin.times import month_names
from rowtell.planner.builtin.together import copies
from rowtell.planner.column import Column
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Profile
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.sql import sql_name
from rowtell.plans.template import CONTROL

_BRIEF_COLUMNS = 6
_PRONOUN = "pronoun"


def make_plan(profile: Profile, options: PlanOptions) -> Plan:
    row = row_of(profile, options.subject, options.noun)
    draft = Draft(profile, row)
    copied = copies(profile.columns, row.subject)
    # The engine says any other column by its phrase, in the rows where there is something to say.
    told = [c for c in profile.columns if c.count and c.kind != "index" and c not in row.subject and c not in copied]
    sections = {c.name: _section(c, draft.clauses[c], draft.roles.get(c), row) for c in profile.columns}
    sections |= {c.name: replace(sections[c.name], duplicate_of=first.name) for c, first in copied.items()}
    computed = _pronoun(draft, row) if _PRONOUN not in sections else {}
    return Plan(
        columns=sections,
        noun=row.noun,
        subject=tuple(column.name for column in row.subject),
        opening=row.opening,
        sentences=tuple(draft.sentences(told, opens=True)),
        brief=_most_telling([column for column in told if column not in draft.units.values()], draft),
        person=row.is_person,
        pronoun=_PRONOUN if computed else None,
        computed=computed,
    ).drafted_by("plain")


def sentences_for(profile: Profile, plan: Plan, columns: Sequence[str]) -> list[str]:
    """Templates that say just these columns, for a plan that names its rows in its own way."""
    row = replace(row_of(profile, plan.subject, plan.noun), is_person=plan.person)
    return Draft(profile, row).sentences([profile.column(name) for name in columns], opens=False)


def opaque_columns(profile: Profile) -> list[str]:
    """The columns whose headers are not understood, if they are so many that the user should be told."""
    row = row_of(profile, None, None)
    clauses = Draft(profile, row).clauses
    told = [column for column in clauses if column.count and column.kind != "index" and column not in row.subject]
    opaque = [column.name for column in told if clauses[column].form == "raw"]
    return opaque if len(opaque) >= max(3, 0.4 * len(told)) else []


def _section(column: Column, clause: Clause, role: Role | None, row: Row) -> ColumnPlan:
    entry = role.entry if role else {}
    is_list = column.kind == "text" and column.share(lambda value: "; " in value) > 0.2 and clause.form == "has"
    values = month_names(column) if row.when and column in row.when.columns else {}
    if role and role.name == "sex":
        values = {value: SEXES[value.lower()] for value in column.values if SEXES.get(value.lower(), value) != value}
    return ColumnPlan(
        clause.phrase,
        "plain",
        row.kind_of(column),
        CONTROL.sub(" ", column.label if role or is_understood(column) else column.header.text),
        runners_up=(as_phrase(filled(entry["also"], column, slot(column), role), column),)
        if role and "also" in entry and not row.is_past and "[" not in clause.phrase
        else (),
        review=clause.form == "raw" and column not in row.subject and column.kind != "index",
        values=values,
        unit=column.unit if role or is_understood(column) else None,
        ordinal=entry.get("ordinal", False) and row.shape != "series",
        list=";" if is_list else None,
        html=column.share(lambda value: re.search(r"<(?:p|br|div|ul|li|strong|span|h\d)\b[^>]*>", value)) > 0.3,
    )


def _pronoun(draft: Draft, row: Row) -> dict[str, str]:
    """A person is "he" or "she" only where a column says which."""
    for column, role in draft.roles.items():
        if role.name == "sex" and row.is_person:
            sex = f"lower({sql_name(column.name)})"
            return {
                _PRONOUN: f"CASE WHEN {sex} IN ('f', 'female') THEN 'she' WHEN {sex} IN ('m', 'male') THEN 'he' END"
            }
    return {}


def _most_telling(columns: Sequence[Column], draft: Draft) -> tuple[str, ...]:
    """The first column of each topic comes before the second of any, so that a brief has some breadth."""
    order, seen = topics(), dict[str, int]()
    ranks = {}
    for column in columns:
        clause = draft.clauses[column]
        is_dull = clause.form in ("id", "raw", "quote", "flag") or clause.topic == "contact" or column.is_constant
        is_dull |= column.header.has("coordinate") or column.blanks > 0.5
        seen[clause.topic] = seen.get(clause.topic, -1) + (not is_dull and clause.topic != "details")
        ranks[column.name] = (is_dull, clause.form == "attribute", seen[clause.topic] > 0, order.index(clause.topic))
    return tuple(sorted(ranks, key=ranks.__getitem__))[:_BRIEF_COLUMNS]
