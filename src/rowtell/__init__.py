"""Describe a row, a group of rows or the whole of any table in true, readable prose."""

from rowtell.api.checking import check
from rowtell.api.descriptions import Descriptions
from rowtell.api.functions import describe, plan, plan_requests, read_table
from rowtell.api.summaries import Summary, questions, summarize
from rowtell.description import Description, Omission, Span
from rowtell.errors import RowtellError, RowtellWarning
from rowtell.plans import ColumnPlan, Plan
from rowtell.summary.result import Statement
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
    "Statement",
    "Summary",
    "Table",
    "check",
    "describe",
    "plan",
    "plan_requests",
    "questions",
    "read_table",
    "summarize",
]
