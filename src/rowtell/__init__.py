"""Describe every row of any table in true, readable English."""

from rowtell.api.checking import check
from rowtell.api.descriptions import Descriptions
from rowtell.api.functions import describe, plan, plan_requests, read_table
from rowtell.description import Description, Omission, Span
from rowtell.errors import RowtellError, RowtellWarning
from rowtell.plans import ColumnPlan, Plan
from rowtell.table import Table

__all__ = [
    "ColumnPlan",
    "Description",
    "Descriptions",
    "Omission",
    "Plan",
    "RowtellError",
    "RowtellWarning",
    "Span",
    "Table",
    "check",
    "describe",
    "plan",
    "plan_requests",
    "read_table",
]
