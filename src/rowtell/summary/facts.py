"""A fact before it is chosen, and the words that facts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from rowtell.summary.fields import Field, has_word
from rowtell.summary.figures import change, figure, listed, percent
from rowtell.summary.periods import Periods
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
    paragraph: str | None = None
    """Where its kind does not settle that."""


def amount(field: Field, value: float, is_estimate: bool = False) -> str:
    return figure(value, field.unit, is_estimate)


def shown(region: Region, field: Field, value: Any) -> str:
    """A typed value of any role."""
    if field.role == "flag":
        return "yes" if value else "no"
    if field.role == "moment":
        return Periods.of(region, field).label(value)
    return amount(field, value) if field.role == "measure" else field.shown(value)


def difference(field: Field, before: float, after: float, is_estimate: bool = False) -> tuple[str, str | None]:
    """How far apart two values are, and the same as a share of the first where that means something."""
    gap = abs(change(before, after))
    if "%" in field.unit:
        return figure(gap, "# percentage point" + "s" * (gap != 1), is_estimate), None
    has_true_zero = field.plan.aggregate == "sum" or has_word("amounts", field.words)
    is_relative = has_true_zero and before > 0 <= after <= 5 * before and not has_word("ratios", field.words)
    return amount(field, gap, is_estimate), percent(gap, before) if is_relative else None


def named(region: Region, level: Level, room: int = 90) -> str:
    """ " for Alder and Birch" or " in March 2020", or nothing if the rows are many or cannot be told apart."""
    if level.count > TIES_NAMED:
        return ""
    if (time := region.time) and region.is_series and not level.rows[time.key].null_count():
        return f" {Periods.of(region, time).when(*level.rows[time.key])}"
    names = list(dict.fromkeys(filter(None, region.names(level.rows))))
    run_together = len(names) > 1 and any(" and " in name for name in names)
    return f" for {listed(names)}" * (len(names) == level.count and len(listed(names)) <= room and not run_together)


def for_rows(region: Region, count: int) -> str:
    return f"{'in' if region.nouns[0] == 'row' else 'for'} {region.counted(count)}"


def among(region: Region, field: Field) -> str:
    """ "the 51 states", or "the 48 states where it is given"."""
    count = region.count(field)
    where = " where it is a number" if region.unread(field) else " where it is given" * (count < region.size)
    return f"the {region.counted(count)}{where}"


def total_of(field: Field) -> str:
    if field.label.startswith("“"):
        return f"the sum of {field.label}"
    return field.label if field.label.startswith("total ") else f"total {field.label}"
