"""What a plan says of one column. docs/plans.md describes each key."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

MOMENT_KINDS = ("date", "timestamp", "time", "period", "year")
KINDS = ("text", "name", "id", "code", "number", "amount", "flag", *MOMENT_KINDS, "index")
SOURCES = ("model", "aligned", "plain", "user")
CASES = ("lower", "upper", "title", "sentence")
DATE_ORDERS = ("dmy", "mdy")
AGGREGATIONS = ("sum", "mean", "none")


@dataclass(frozen=True)
class ColumnPlan:
    phrase: str | None = None
    source: str = "user"
    kind: str = "text"
    label: str = ""
    """The header in words. Empty means the header as it is."""
    runners_up: tuple[str, ...] = ()
    review: bool = False
    duplicate_of: str | None = None
    number_format: str | None = None
    date_format: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    unit: str | None = None
    aggregate: str | None = None
    quiet: bool = False
    case: str | None = None
    ordinal: bool = False
    list: str | None = None
    html: bool = False
    pad: int | None = None
    date_order: str | None = None
    decimal: str | None = None


def stamp(wording: str | None) -> str:
    """A mark of a phrase or sentence as it was drafted, by which an edit shows."""
    return f"{zlib.crc32((wording or '').encode(errors='replace')) & 0xFFFFFF:06x}"
