"""A row's text, and where each part of it came from."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from rowtell.table import Batch

if TYPE_CHECKING:
    import polars as pl

SpanKind = Literal["cell", "part", "flag", "formatted", "computed", "header", "caption"]
Reason = Literal["missing", "index", "duplicate", "skipped", "not_chosen", "computed", "grouped"]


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
    columns: tuple[str, ...] = ()
    """The table's columns behind a computed value, whose `column` is its name in the plan."""

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "column": self.column,
            "start": self.start,
            "end": self.end,
            "kind": self.kind,
            "source": self.source,
        }
        if self.kind == "part":
            record |= {"cell_start": self.cell_start, "cell_end": self.cell_end}
        if self.kind == "computed":
            record["columns"] = list(self.columns)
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

    @staticmethod
    def from_dict(record: dict[str, Any]) -> "Description":
        spans = tuple(Span(**span | {"columns": tuple(span.get("columns", ()))}) for span in record["spans"])
        omitted = tuple(Omission(**omission) for omission in record["omitted"])
        return Description(record["row"], record["line"], record["text"], record["fallback"], spans, omitted)


class Describer(Protocol):
    """A plan or a row model, bound to one table's columns. Each method gives one item for each row of the batch.

    Subclasses need only `descriptions`; the others are there to be made faster.
    """

    skipped: frozenset[str] = frozenset()
    """The columns that the user left out."""

    def descriptions(self, batch: Batch) -> Sequence[Description]: ...

    def texts(self, batch: Batch) -> "pl.Series":
        import polars as pl

        return pl.Series([description.text for description in self.descriptions(batch)], dtype=pl.String)

    def json_lines(self, batch: Batch) -> "pl.Series":
        import polars as pl

        records = (description.to_dict() for description in self.descriptions(batch))
        return pl.Series([json.dumps(record, ensure_ascii=False) for record in records], dtype=pl.String)

    def deferred(self, batch: Batch, as_json: bool) -> "Callable[[], pl.Series]":
        """The same as one of those two, less any work that another thread can finish while the next batch starts."""
        lines = self.json_lines(batch) if as_json else self.texts(batch)
        return lambda: lines
