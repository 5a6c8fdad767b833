"""All that shapes a plan, besides the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rowtell.plans import Plan


@dataclass(frozen=True)
class PlanOptions:
    subject: tuple[str, ...] | None = None
    noun: str | None = None
    corrections: tuple[Plan, ...] = ()
    meanings: Mapping[str, str] = field(default_factory=dict)
    """From a data dictionary: a text to read in place of a column's header."""
