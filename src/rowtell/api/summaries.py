"""`rowtell.summarize` and `rowtell.questions`. docs/summaries.md describes their arguments."""

import json
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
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
from rowtell.write.output import _opened, output_format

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


def summary_format(output: PathLike | BinaryIO, format: str | None, known: tuple[str, ...] = FORMATS) -> str:
    format = format or output_format(_target(output), None)
    if format not in known:
        raise OptionError(f"A summary cannot be written as {format}. Use one of {', '.join(known)}.")
    return format


def summarize(
    source: Any, *, by: str | None = None, length: str = "medium", date_order: str | None = None, **options: Any
) -> Summary:
    """Say what a table holds and what stands out in it. The other keywords are those of `describe`."""
    rows, reading = prepared(source, options, by, length, date_order)
    with telling_new_notes(rows.table), reading.region_of(rows._batches()) as region:
        return summary_of(region, rows.table, reading, options, by, length)


def prepared(
    source: Any, options: dict[str, Any], by: str | None = None, length: str = "medium", date_order: str | None = None
) -> tuple[Descriptions, "Reading"]:
    """The chosen rows with their plan, and how their cells are read."""
    refuse_options(
        "summaries and questions have their own English wording", **{name: options.get(name) for name in _NOT_TAKEN}
    )
    if length not in LENGTHS:
        raise OptionError(f"There is no length {length!r}. Use one of {', '.join(LENGTHS)}.")
    if date_order not in (None, *DATE_ORDERS):
        raise OptionError(f"There is no date order {date_order!r}. Use dmy for day first, or mdy for month first.")
    from rowtell.summary.reading import Reading

    rows = describe(source, **options)
    assert rows.plan
    if by is not None:
        rows.table.position(by)
    return rows, Reading(rows.table, rows.plan, by, date_order, knows_decimal=bool(options.get("decimal")))


def summary_of(
    region: "Region", table: Table, reading: "Reading", options: dict[str, Any], by: str | None, length: str
) -> Summary:
    from dataclasses import replace

    from rowtell.summary.compose import paragraphs

    for doubt in reading.doubts:
        warnings.warn(doubt, RowtellWarning, stacklevel=3)
    where = options.get("where")
    region = replace(region, conditions=(f"({where})",) if where else ())
    found = paragraphs(region, length, by, is_chosen=bool(where) or options.get("rows") is not None)
    return Summary(tuple(map(tuple, found)), tuple(reading.doubts), table)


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
        return self._ask(self._rows._batches())

    def write(self, output: PathLike | BinaryIO) -> None:
        """Write JSONL, whole or not at all."""
        _write(self._rows.table, _json_lines(self), output)


def questions(source: Any, **options: Any) -> Questions:
    """Questions that the table answers, each with its answer and cells. The keywords are those of `describe`."""
    return Questions(*prepared(source, options))


def _json_lines(records: Iterable[Any]) -> Iterator[str]:
    return (json.dumps(record.to_dict(), ensure_ascii=False) + "\n" for record in records)


def _target(output: PathLike | BinaryIO) -> Path | BinaryIO:
    return output if hasattr(output, "write") else Path(output)  # type: ignore[return-value]


def _write(table: Table, texts: Iterable[str], output: PathLike | BinaryIO) -> None:
    with _opened(table, _target(output)) as file:
        file.writelines(text.encode(errors="replace") for text in texts)
