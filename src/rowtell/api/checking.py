"""`rowtell.check`"""

from typing import TYPE_CHECKING, Any

from rowtell.api.arguments import PathLike, given_plan
from rowtell.api.functions import read_table
from rowtell.api.notes import telling_new_notes
from rowtell.plans import Plan

if TYPE_CHECKING:
    from rowtell.planner.findings import Report


def check(plan: Plan | PathLike, source: Any, **reading: Any) -> "Report":
    """Run a plan over every row of a table, and report what a person who reads a few rows would miss."""
    from rowtell.planner.findings import check_plan

    checked, table = given_plan(plan), read_table(source, **reading)
    with telling_new_notes(table):
        return check_plan(checked, table)
