"""A row's text, and where each part of it came from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from rowtell.table import Batch

SpanKind = Literal["cell", "part", "flag", "formatted", "header", "caption"]
Reason = Literal["missing", "index", "duplicate", "skipped", "not_chosen"]


@dataclass(frozen=True, slots=True)
class Span:
    """`text[start:end]` states this column. Offsets count code points."""

    column: str | None
    start: int
    end: int
    kind: SpanKind
    source: str
    cell_start: int | None = None
    cell_end: int | None = None

    def to_dict(self) -> dict[str, Any]:
        record = {"column": self.column, "start": self.start, "end": self.end, "kind": self.kind, "source": self.source}
        if self.kind == "part":
            record |= {"cell_start": self.cell_start, "cell_end": self.cell_end}
        return record


@dataclass(frozen=True, slots=True)
class Omission:
    column: str
    reason: Reason

    def to_dict(self) -> dict[str, Any]:
        return {"column": self.column, "reason": self.reason}


@dataclass(frozen=True, slots=True)
class Description:
    """One described row. Every column is in `spans` or in `omitted`."""

    row: int
    line: int | None
    text: str
    fallback: bool
    spans: tuple[Span, ...]
    omitted: tuple[Omission, ...]

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        """The JSONL record."""
        return {
            "row": self.row,
            "line": self.line,
            "text": self.text,
            "fallback": self.fallback,
            "spans": [span.to_dict() for span in self.spans],
            "omitted": [omission.to_dict() for omission in self.omitted],
        }


class Describer(Protocol):
    """A plan or a row model, bound to one table's columns. Each method gives one item for each row of the batch.

    Subclasses need only `descriptions`; the other two are there to be made faster.
    """

    def descriptions(self, batch: Batch) -> Sequence[Description]: ...

    def texts(self, batch: Batch) -> Sequence[str]:
        return [description.text for description in self.descriptions(batch)]

    def json_lines(self, batch: Batch) -> Sequence[str]:
        return [json.dumps(description.to_dict(), ensure_ascii=False) for description in self.descriptions(batch)]
