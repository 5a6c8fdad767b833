"""A plan: the sentences that word each row of a table. It is data, and never runs code."""

from rowtell.plans.column import ColumnPlan
from rowtell.plans.plan import Plan

__all__ = ["ColumnPlan", "Plan"]
