"""What a plan says of one column. docs/plans.md describes each key."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, replace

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
    _drafted: InitVar[tuple[str, str] | None] = None
    """The source and the words as drafted, by which an edit shows in Python, as it does in a file by its stamp."""

    def __post_init__(self, _drafted: tuple[str, str] | None) -> None:
        object.__setattr__(self, "_drafted", _drafted)  # `replace` passes it on
        if _drafted and self.phrase and _drafted[0] == self.source and _drafted[1] != self._words():
            object.__setattr__(self, "source", "user")
            object.__setattr__(self, "review", False)

    def as_drafted(self) -> "ColumnPlan":
        """From now on, a phrase with other words is the user's."""
        return self if self.source == "user" else replace(self, _drafted=(self.source, self._words()))

    def _words(self) -> str:
        """Less the slots, since another name for a column is no edit."""
        return re.sub(r"\{[^{}|]*\}|\{[^{}|?#]*[?#]|\s", "", self.phrase or "")


def stamp(wording: str | None) -> str:
    """A mark of a phrase or sentence as it was drafted, by which an edit shows."""
    return f"{zlib.crc32((wording or '').encode(errors='replace')) & 0xFFFFFF:06x}"
