"""All that shapes a plan, besides the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class PlanOptions:
    subject: tuple[str, ...] | None = None
    noun: str | None = None
    meanings: Mapping[str, str] = field(default_factory=dict)
    """From a data dictionary: a text to read in place of a column's header."""

    # The rest is for a language model.
    columns: tuple[str, ...] | None = None
    """The only columns that it may see, besides a subject that is given."""
    style: str | None = None
    language: str = "en"
    examples: tuple[str, ...] = ()
    brief: bool = False
    headers_only: bool = False
