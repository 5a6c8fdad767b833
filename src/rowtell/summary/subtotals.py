"""Rows that are totals of other rows, which no figure may count again."""

import re
from dataclasses import replace
from functools import reduce
from operator import and_

import polars as pl

from rowtell.summary.facts import ALWAYS, Fact
from rowtell.summary.fields import Field, words
from rowtell.summary.figures import listed, shortened
from rowtell.summary.region import Region, sql_text

_LARGEST_ROWS = 8


def without_totals(region: Region) -> tuple[Region, list[Fact]]:
    """The other rows, and a fact for each column that marked some."""
    facts: list[Fact] = []
    measures = [one for one in region.fields if one.role == "measure" and region.count(one)]
    measure = max(measures, key=lambda one: (one.plan.aggregate == "sum", one.weight), default=None)
    seen = region.head
    if measure and region.size > seen.height:  # a grand total comes last, and is the largest
        seen = seen.vstack(region.queries.first(region.having(measure).terms, _LARGEST_ROWS, measure.key, True))
    for field in region.labels:
        if _listed_as("derived", region.head[field.cells]):
            return replace(region, rows_overlap=True), facts
        names = region.head[field.cells].drop_nulls().unique()
        regions = len(_listed_as("region", names))
        if field in region.naming and len(names) > 9 and 0 < regions < len(names) / 3:
            region = replace(region, rows_overlap=True)
        cells = _total_cells(region, field, measure, seen)
        rest = _without(region, field, cells) if cells else region
        if 0 < rest.size < region.size:
            count = region.size - rest.size
            marks = listed([f"“{shortened(cell)}”" for cell in cells], 3)
            rows, appear = ("1 row", "appears") if count == 1 else (f"{count:,} rows", "appear")
            text = f"the figures leave out {rows} for {marks}, which {appear} to cover other rows"
            behind = region.where(lambda f, keep=rest.terms[-1]: ~keep(f), f"NOT {rest.conditions[-1]}")  # type: ignore[misc]
            facts.append(Fact("subtotals", ALWAYS, text, [field], {"rows": count, "cells": cells}, behind))
            region = _overlapping(region, rest, field, cells, measure) if measure else rest
    return region, facts


def _listed_as(name: str, cells: pl.Series) -> list[str]:
    """The cells that this pattern of words.toml matches whole."""
    return cells.filter(cells.str.contains(f"(?i)^(?:{words()[name]})$")).to_list()


def _total_cells(region: Region, field: Field, measure: Field | None, seen: pl.DataFrame) -> list[str]:
    cells = seen[field.cells].drop_nulls().unique().sort()
    sure, perhaps = _listed_as("total", cells), _listed_as("perhaps_total", cells)
    if field in region.naming:
        sure += _listed_as("no_name", cells)
    if field.plan.kind == "period":  # a year among its own quarters
        sure += [year for year in cells if year.isdecimal() and cells.str.starts_with(year).sum() > 1]
    if len(_listed_as("us_state", cells)) > 5:
        sure += _listed_as("us", cells)
    if measure is None or region.spread(measure).low < 0:
        return sure
    if perhaps and measure.plan.aggregate == "sum":
        others = _without(region, field, sure + perhaps)
        rest = others.spread(measure).total
        # "National" or "World" on many of the rows is a kind of row, as beside "International".
        is_kind = region.size > 1.5 * others.size and {cell.lower() for cell in perhaps} <= {"national", "world"}
        if region.spread(measure).total - rest >= 0.45 * rest > 0 and not is_kind:
            return sorted({*sure, *perhaps})
    runs = [cell for cell in perhaps if _sums_a_run(region.head, field, measure, cell)]
    return sorted({*sure, *runs}) or _half_of_the_whole(region, field, measure, seen)


def _sums_a_run(rows: pl.DataFrame, field: Field, measure: Field, cell: str) -> bool:
    """Whether the cell's first row equals two or more rows that stand just above or below it."""
    values = rows[measure.key].fill_null(0)
    for at in (rows[field.cells] == cell).arg_true().head(1):
        sums = pl.concat(run.cum_sum()[1:] for run in (values[:at].reverse(), values[at + 1 :]))
        return bool(((sums - values[at]).abs() < abs(values[at]) / 1000).any())
    return False


def _half_of_the_whole(region: Region, field: Field, measure: Field, seen: pl.DataFrame) -> list[str]:
    """A total with a name of its own, such as "United States" among states, equals all the rest together."""
    sums = seen.unique("row").group_by(field.cells).agg(pl.col(measure.key).sum()).drop_nulls()
    if sums.height < 3 or field.role == "moment" or not field.is_said or measure.plan.aggregate != "sum":
        return []
    cell, largest = sums.sort(measure.key).row(-1)
    whole = region.spread(measure).total
    if largest < 0.4 * float(sums[measure.key].sum()):
        return []
    if abs(2 * region.within(field, cell).spread(measure).total - whole) > whole / 2000:
        return []
    # A few small numbers may agree by chance, but hardly within each value of another column too.
    signed = pl.col(measure.key) * pl.when(pl.col(field.cells) == cell).then(-1).otherwise(1)
    others = (
        region.head.group_by(one.cells).agg(signed.sum())[measure.key] for one in region.labels if one is not field
    )
    is_sure = (sums.height >= 5 and largest >= 100) or any(
        len(rest) > 1 and (rest.abs() <= whole / 2000).all() for rest in others
    )
    return [cell] if is_sure else []


def _overlapping(region: Region, rest: Region, field: Field, cells: list[str], measure: Field) -> Region:
    """If the other rows add up to well over the world's total, some of them are regions, and none may be added."""
    worlds = [cell for cell in cells if re.fullmatch("world|grand total", cell, re.IGNORECASE)]
    is_over = (
        worlds
        and measure.plan.aggregate == "sum"
        and rest.spread(measure).total > 1.1 * region.within(field, worlds[0]).spread(measure).total
    )
    return replace(rest, rows_overlap=True) if is_over else rest


def _without(region: Region, field: Field, cells: list[str]) -> Region:
    return region.where(
        lambda f: reduce(and_, (f.coalesce(f.col(field.cells), f.lit("")) != cell for cell in cells)),
        f"(coalesce({field.sql}, '') NOT IN ({', '.join(map(sql_text, cells))}))",
    )
