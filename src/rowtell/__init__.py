"""Describe every row of any table in true, readable English."""

from rowtell.api.descriptions import Descriptions
from rowtell.api.functions import describe, plan, read_table
from rowtell.description import Description
from rowtell.errors import RowtellError, RowtellWarning
from rowtell.plans import Plan
from rowtell.table import Table

__all__ = [
    "Description",
    "Descriptions",
    "Plan",
    "RowtellError",
    "RowtellWarning",
    "Table",
    "describe",
    "plan",
    "read_table",
]
