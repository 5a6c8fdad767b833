"""The three public functions. docs/python.md describes their arguments."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rowtell.api.arguments import (
    Names,
    PathLike,
    checked_noun,
    column_names,
    given_plan,
    load_corrections,
    load_meanings,
    read_options,
    row_ranges,
    subject_names,
)
from rowtell.api.descriptions import Descriptions
from rowtell.api.notes import tell
from rowtell.description import Describer
from rowtell.errors import ModelError, OptionError, RowtellWarning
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
    tidy: bool = False,
    repeat_subject: bool = False,
    target: str | None = None,
    corrections: PathLike | None = None,
    dictionary: Any = None,
    cache: bool = True,
    **reading: Any,
) -> Plan:
    """Choose the subject, a phrase for each column, and the sentences that they share.

    With `target`, the wording is taken from the example sentences in that column.
    """
    from rowtell.api.planning import model_folder, planned
    from rowtell.planner.options import PlanOptions

    table = read_table(source, **reading)
    kept = None if columns is None else column_names(table, columns)
    options = PlanOptions(
        subject_names(table, subject),
        checked_noun(noun),
        load_corrections(corrections),
        load_meanings(dictionary, table),
    )
    if folder := model_folder(model):
        raise ModelError(f"{model} holds a {folder.arch} model, which makes no plan. Use it with describe.")
    if target is None:
        made = planned(table, options)
    else:
        from rowtell.style.from_examples import learn_plan

        made = learn_plan(table, target, planned(_without(table, target), options))
    return _adjusted(made, table, kept, tidy, repeat_subject)


_make_plan = plan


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
    corrections: PathLike | None = None,
    dictionary: Any = None,
    cache: bool = True,
    **reading: Any,
) -> Descriptions:
    """Describe each row of a table. The plan is made now; rows are read and described as they are asked for."""
    from rowtell.render.renderer import Renderer, Style

    ranges = row_ranges(rows)
    table = read_table(source, **reading)
    kept = None if columns is None else column_names(table, columns)

    def new_plan(of: Table = table) -> Plan:
        return _make_plan(
            of,
            subject=subject,
            noun=noun,
            corrections=corrections,
            dictionary=dictionary,
            cache=cache,
        )

    def renderer(of: Plan) -> tuple[Renderer, Plan]:
        of = _adjusted(of, table, kept, tidy, repeat_subject)
        return Renderer(of, table, Style(brief, vary)), of

    if plan is None and (row_model := _row_model(model, table, lambda of: renderer(new_plan(of))[0])):
        _refuse(
            "a row model chooses its own words",
            columns=columns,
            brief=brief,
            tidy=tidy,
            repeat_subject=repeat_subject,
            vary=vary,
        )
        return Descriptions(table, row_model, None, ranges, where)
    if plan is None:
        chosen = new_plan()
    else:
        _refuse(
            "a plan is already worded", model=model != "none" and model, corrections=corrections, dictionary=dictionary
        )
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
    return Descriptions(table, describer, chosen, ranges, where)


def _row_model(model: PathLike | None, table: Table, fallback: Callable[[Table], Describer]) -> Describer | None:
    if model is None:
        return None
    from rowtell.api.planning import model_folder

    folder = model_folder(model)
    if folder is None:
        return None
    if folder.arch == "t5":
        from rowtell.style.describer import t5_describer

        return t5_describer(
            folder, table, lambda: fallback(_without(table, folder.config.get("data", {}).get("target")))
        )
    from rowtell.papers.row_models import load_row_model

    return load_row_model(folder).describer(table)


def _without(table: Table, target: str | None) -> Table:
    """The table for planning alone, without its column of example sentences."""
    if target not in table.columns:
        return table
    at = table.columns.index(target)
    sample = tuple(row[:at] + row[at + 1 :] for row in table.sample)
    return replace(table, columns=table.columns[:at] + table.columns[at + 1 :], sample=sample)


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


def _refuse(reason: str, **options: Any) -> None:
    for name, value in options.items():
        if value is not None and value is not False:
            raise OptionError(f"--{name.replace('_', '-')} has no effect here: {reason}. Leave it out.")
