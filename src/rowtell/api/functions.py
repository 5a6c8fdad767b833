"""The public functions. docs/python.md describes their arguments."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rowtell.api.arguments import (
    Names,
    PathLike,
    Replies,
    checked_noun,
    column_names,
    given_plan,
    read_options,
    refuse_options,
    row_ranges,
    subject_names,
)
from rowtell.api.descriptions import Descriptions
from rowtell.api.notes import tell
from rowtell.api.planning import Llm, Wishes, conversation_of, model_folder, planned
from rowtell.errors import ModelError, RowtellWarning
from rowtell.plans import Plan
from rowtell.read import reader
from rowtell.read.notes import listed
from rowtell.table import Table


def read_table(source: Any, **reading: Any) -> Table:
    """Open a file, a frame or some dicts as a table. Each keyword overrides one of the reader's guesses."""
    table = reader.read_table(source, read_options(reading))
    tell(() if isinstance(source, Table) else table.notes)
    return table


def plan(
    source: Any,
    *,
    model: PathLike | None = None,
    subject: Names | None = None,
    noun: str | None = None,
    columns: Names | None = None,
    brief: bool = False,
    tidy: bool = False,
    repeat_subject: bool = False,
    target: str | None = None,
    corrections: PathLike | None = None,
    dictionary: Any = None,
    cache: bool = True,
    llm: Llm | None = None,
    reply: Replies | None = None,
    style: str | None = None,
    language: str | None = None,
    example: str | Sequence[str] | None = None,
    headers_only: bool = False,
    **reading: Any,
) -> Plan:
    """Word a table, with the built-in planner or with the language model of `llm` or `reply`.

    With `target`, the wording is taken from the example sentences in that column.
    """
    wishes = Wishes.among(locals())
    table = read_table(source, **reading)
    if folder := model_folder(model):
        raise ModelError(f"{model} holds a {folder.arch} model, which makes no plan. Use it with describe.")
    kept = None if columns is None else column_names(table, columns)
    return _adjusted(planned(table, wishes), table, kept, tidy, repeat_subject)


def plan_requests(
    source: Any,
    *,
    subject: Names | None = None,
    noun: str | None = None,
    columns: Names | None = None,
    brief: bool = False,
    target: str | None = None,
    dictionary: Any = None,
    reply: Replies | None = None,
    style: str | None = None,
    language: str | None = None,
    example: str | Sequence[str] | None = None,
    headers_only: bool = False,
    **reading: Any,
) -> list[str]:
    """What `llm` would be sent: one request, or one for each part of a wide table. Nothing is sent.

    Given the replies so far, what is still to be asked, such as a repair.
    """
    wishes = Wishes.among(locals())
    conversation = conversation_of(read_table(source, **reading), wishes)
    if conversation.requests:
        tell([f"The request{' holds' if len(conversation.parts) == 1 else 's hold'} {conversation.contents}."])
    return conversation.requests


def describe(
    source: Any,
    *,
    plan: Plan | PathLike | None = None,
    model: PathLike | None = None,
    subject: Names | None = None,
    noun: str | None = None,
    columns: Names | None = None,
    rows: str | range | int | None = None,
    where: str | None = None,
    brief: bool = False,
    tidy: bool = False,
    repeat_subject: bool = False,
    vary: int | None = None,
    standing: bool = False,
    corrections: PathLike | None = None,
    dictionary: Any = None,
    cache: bool = True,
    llm: Llm | None = None,
    reply: Replies | None = None,
    style: str | None = None,
    language: str | None = None,
    example: str | Sequence[str] | None = None,
    headers_only: bool = False,
    **reading: Any,
) -> Descriptions:
    """Describe each row of a table. The plan is made now; rows are read and described as they are asked for."""
    wishes = Wishes.among(locals())
    from rowtell.render.renderer import Renderer, Style

    ranges = row_ranges(rows)
    table = read_table(source, **reading)
    kept = None if columns is None else column_names(table, columns)

    def renderer(of: Plan) -> tuple[Renderer, Plan]:
        of = _adjusted(of, table, kept, tidy, repeat_subject)
        return Renderer(of, table, Style(brief, vary)), of

    if plan is None and (folder := model_folder(model)):
        from rowtell.row_models.describer import load_row_model

        refuse_options(
            "a row model chooses its own words",
            columns=columns,
            brief=brief,
            tidy=tidy,
            repeat_subject=repeat_subject,
            vary=vary,
            standing=standing,
            **wishes.for_a_model,
        )
        row_model = load_row_model(folder).describer(table, lambda of: renderer(planned(of, wishes))[0])
        return Descriptions(table, row_model, None, ranges, where)
    if plan is None:
        chosen = planned(table, wishes)
    else:
        given = {"model": model != "none" and model, "corrections": corrections, "dictionary": dictionary}
        refuse_options("a plan is already worded", **given, **wishes.for_a_model)
        chosen = _with_subject(given_plan(plan), subject_names(table, subject), noun)
    describer, chosen = renderer(chosen)
    for doubt in describer.doubts:
        warnings.warn(doubt, RowtellWarning, stacklevel=2)
    if describer.unplanned:
        warnings.warn(
            f"Skipped what the plan does not name: {listed(describer.unplanned)}. Add each to its sentences or skip.",
            RowtellWarning,
            stacklevel=2,
        )
    if standing:
        from rowtell.summary.standing import with_standing

        return Descriptions(table, with_standing(describer, chosen, table), chosen, ranges, where)
    return Descriptions(table, describer, chosen, ranges, where)


def _adjusted(plan: Plan, table: Table, kept: tuple[str, ...] | None, tidy: bool, repeat_subject: bool) -> Plan:
    plan = replace(plan, tidy=plan.tidy or tidy, repeat_subject=plan.repeat_subject or repeat_subject)
    if kept is None:
        return plan
    wanted = {*kept, *(column for column in plan.subject if column not in plan.skip)}
    return replace(plan, skip=tuple(header for header in table.columns if header not in wanted))


def _with_subject(plan: Plan, subject: tuple[str, ...] | None, noun: str | None) -> Plan:
    plan = replace(plan, noun=checked_noun(noun) or plan.noun)
    if subject is None or subject == plan.subject:
        return plan
    return replace(plan, subject=subject, opening=None, skip=tuple(name for name in plan.skip if name not in subject))
