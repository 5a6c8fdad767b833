"""A fact before it is chosen, and the words that facts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import polars as pl

from rowtell.cells import MONTHS
from rowtell.summary.fields import Field, has_word
from rowtell.summary.figures import cleaned, figure, listed, percent
from rowtell.summary.region import Level, Region
from rowtell.summary.result import Chart

ALWAYS = 100.0
"""The score of a fact that a summary of any length must say."""
TIES_NAMED = 3


@dataclass(frozen=True, eq=False)
class Fact:
    kind: str
    score: float
    text: str
    """Without its capital and full stop."""
    fields: Sequence[Field]
    value: dict[str, Any]
    region: Region
    """The rows behind it."""
    rows: Sequence[pl.DataFrame] = ()
    """The rows that it singles out, if it is about those."""
    chart: Chart | None = None
    paragraph: str = "holds"


def amount(field: Field, value: float, is_estimate: bool = False) -> str:
    return figure(value, field.unit, is_estimate)


def difference(field: Field, before: float, after: float, is_estimate: bool = False) -> tuple[str, str | None]:
    """How far apart two values are, and the same as a share of the first where that means something."""
    gap = abs(cleaned(after - before, max(abs(before), abs(after))))
    if "%" in field.unit:
        return figure(gap, "# percentage point" + "s" * (gap != 1), is_estimate), None
    has_true_zero = field.plan.aggregate == "sum" or has_word("amounts", field.words)
    is_relative = has_true_zero and before > 0 <= after and not has_word("ratios", field.words)
    return amount(field, gap, is_estimate), percent(gap, before) if is_relative else None


def who(region: Region, level: Level, preposition: str = "for") -> str:
    """ " for Alder and Birch", " in March 2020", " in 12 rows", or nothing for one row that has no name."""
    if level.count <= TIES_NAMED:
        if (time := region.time) and region.is_series and not level.rows[time.key].null_count():
            return f" {when(region, time, *level.rows[time.key])}"
        names = region.names(level.rows)
        if all(names) and len(set(names)) == len(names):
            return f" {preposition} {listed([name or '' for name in names])}"
    return f" {'in' if 'row' in (counted := region.counted(level.count)).split()[-1] else 'for'} {counted}" * (
        level.count > 1
    )


def grain_of(region: Region, time: Field) -> str:
    """Dates that are all the first of a month stand for their months."""
    if time.plan.kind in ("year", "period"):
        return time.plan.kind
    days = region.grouped([time.key])[time.key].cast(pl.Date)
    if len(days) < 3 or not (days.dt.day() == 1).all():
        return "day"
    return "month"


def time_label(region: Region, time: Field, moment: int, grain: str | None = None) -> str:
    grain = grain or grain_of(region, time)
    if time.plan.kind == "year":
        return str(moment)
    if grain == "period":
        return time.shown(region.grouped([time.key, time.cells]).filter(pl.col(time.key) == moment)[time.cells][0])
    day = date(1970, 1, 1) + timedelta(moment)
    return " ".join((str(day.day), MONTHS[day.month - 1], str(day.year))[("day", "month", "year").index(grain) :])


def when(region: Region, time: Field, *moments: int, grain: str | None = None) -> str:
    preposition = "on" if (grain or grain_of(region, time)) == "day" else "in"
    return f"{preposition} {listed([time_label(region, time, moment, grain) for moment in sorted(moments)])}"


def among(region: Region, field: Field) -> str:
    """ "the 51 states", or "the 48 states that have one"."""
    count = region.count(field)
    return f"the {region.counted(count)}{' where it is given' * (count < region.size)}"
