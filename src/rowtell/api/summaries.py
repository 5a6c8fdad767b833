"""`rowtell.summarize` and `rowtell.questions`. docs/summaries.md describes their arguments."""

import json
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from rowtell.api.arguments import PathLike, refuse_options
from rowtell.api.descriptions import Descriptions
from rowtell.api.functions import describe
from rowtell.api.notes import telling_new_notes
from rowtell.errors import OptionError, RowtellWarning
from rowtell.plans.column import DATE_ORDERS
from rowtell.summary.result import Statement
from rowtell.table import Batch, Table
from rowtell.write.output import opened, output_format

if TYPE_CHECKING:
    from rowtell.summary.questions import Question
    from rowtell.summary.reading import Reading
    from rowtell.summary.region import Region

FORMATS = ("text", "jsonl", "html")
LENGTHS = ("short", "medium", "long")
_NOT_TAKEN = ("model", "brief", "vary", "repeat_subject", "standing", "language")


@dataclass(frozen=True)
class Summary:
    """Iterating gives its sentences, and `str` its text."""

    paragraphs: tuple[tuple[Statement, ...], ...]
    questions: tuple[str, ...]
    """What must be answered before a column can be used."""
    table: Table = field(repr=False)

    def __iter__(self) -> Iterator[Statement]:
        return (statement for paragraph in self.paragraphs for statement in paragraph)

    def __str__(self) -> str:
        return "\n\n".join(" ".join(map(str, paragraph)) for paragraph in self.paragraphs)

    def _repr_html_(self) -> str:
        from rowtell.summary.page import fragment

        return fragment(self.paragraphs)

    def write(self, output: PathLike | BinaryIO, format: str | None = None) -> None:
        """Write a file whole or not at all."""
        format = summary_format(output, format)
        if format == "html":
            from rowtell.summary.page import page

            title = self.table.caption or (self.table.path.name if self.table.path else "Summary")
            texts: Iterable[str] = [page(title, self.paragraphs, self.questions)]
        else:
            texts = _json_lines(self) if format == "jsonl" else [f"{self}\n"]
        _write(self.table, texts, output)


def summary_format(output: PathLike | BinaryIO, format: str | None) -> str:
    format = format or output_format(_target(output), None)
    if format not in FORMATS:
        raise OptionError(f"A summary cannot be written as {format}. Use one of {', '.join(FORMATS)}.")
    return format


class Request:
    """The checked arguments: the chosen rows with their plan, and how their cells are read."""

    def __init__(
        self,
        source: Any,
        *,
        by: str | None = None,
        length: str = "medium",
        date_order: str | None = None,
        **options: Any,
    ) -> None:
        refuse_options("this text has its own English wording", **{name: options.get(name) for name in _NOT_TAKEN})
        if length not in LENGTHS:
            raise OptionError(f"There is no length {length!r}. Use one of {', '.join(LENGTHS)}.")
        if date_order not in (None, *DATE_ORDERS):
            raise OptionError(f"There is no date order {date_order!r}. Use dmy for day first, or mdy for month first.")
        from rowtell.summary.reading import Reading

        self.rows, self._by, self._length, self._options = describe(source, **options), by, length, options
        assert self.rows.plan
        is_guessed = not any(options.get(name) for name in ("plan", "noun", "llm", "reply", "corrections"))
        self.reading = Reading(self.rows.table, self.rows.plan, by, date_order, is_guessed)

    def summary(self, region: "Region") -> Summary:
        from rowtell.summary.compose import paragraphs

        for doubt in self.reading.doubts.values():
            warnings.warn(doubt, RowtellWarning, stacklevel=3)
        where, rows = self._options.get("where"), self._options.get("rows")
        region = replace(region, conditions=(f"({where})",) if where else ())
        found = paragraphs(region, self._length, self._by, is_chosen=bool(where) or rows is not None)
        return Summary(tuple(map(tuple, found)), tuple(self.reading.doubts.values()), self.rows.table)


def summarize(
    source: Any, *, by: str | None = None, length: str = "medium", date_order: str | None = None, **options: Any
) -> Summary:
    """Say what a table holds and what stands out in it. The other keywords are those of `describe`."""
    request = Request(source, by=by, length=length, date_order=date_order, **options)
    with telling_new_notes(request.rows.table), request.reading.region_of(request.rows.batches()) as region:
        return request.summary(region)


class Questions:
    """A table's questions. Each pass over it reads the table again, so it holds none itself."""

    def __init__(self, rows: Descriptions, reading: "Reading") -> None:
        import polars as pl

        from rowtell.summary.questions import Asker, name_marks
        from rowtell.summary.subtotals import without_totals

        assert rows.plan
        if not reading.namer.positions:
            raise OptionError("No column names the rows, so no question can pick one out. Name one with --subject.")
        marks = [pl.Series(dtype=pl.UInt64)]

        def marked(batch: Batch) -> Batch:
            marks.append(name_marks(reading.namer, batch))
            return batch

        with telling_new_notes(rows.table), reading.region_of(map(marked, rows.table.source.batches())) as region:
            every = pl.concat(marks).sort()
            shared = every.filter(every == every.shift()).unique()
            self._rows, self._ask = rows, Asker(without_totals(region)[0], rows.plan, rows.table, shared)
        if count := every.is_in(shared.implode()).sum():
            message = (
                f"{count:,} rows share a name or have none, so they get no questions. Tell them apart with --subject."
            )
            warnings.warn(message, RowtellWarning, stacklevel=3)

    def __iter__(self) -> Iterator["Question"]:
        return self._ask(self._rows.batches())

    def write(self, output: PathLike | BinaryIO) -> None:
        """Write JSONL, whole or not at all."""
        _write(self._rows.table, _json_lines(self), output)


def questions(source: Any, **options: Any) -> Questions:
    """Questions that the table answers, each with its answer and cells. The keywords are those of `describe`."""
    refuse_options("it is for summaries", by=options.get("by"), length=options.get("length"))
    request = Request(source, **options)
    return Questions(request.rows, request.reading)


def _json_lines(records: Iterable[Any]) -> Iterator[str]:
    return (json.dumps(record.to_dict(), ensure_ascii=False) + "\n" for record in records)


def _target(output: PathLike | BinaryIO) -> Path | BinaryIO:
    return output if hasattr(output, "write") else Path(output)  # type: ignore[return-value]


def _write(table: Table, texts: Iterable[str], output: PathLike | BinaryIO) -> None:
    with opened(table, _target(output)) as file:
        file.writelines(text.encode(errors="replace") for text in texts)
