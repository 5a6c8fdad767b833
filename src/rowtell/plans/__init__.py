"""A plan: how to word each column of a table, and how to join the phrases. It is data, and never runs code."""

from rowtell.plans.plan import ColumnPlan, Plan

__all__ = ["ColumnPlan", "Plan"]
