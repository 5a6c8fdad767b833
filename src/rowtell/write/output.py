"""Write descriptions in one of the output formats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rowtell.description import Describer
from rowtell.errors import OptionError, OutputError
from rowtell.files import refuse_input, whole_file
from rowtell.table import Batch, Table

if TYPE_CHECKING:
    import polars as pl

FORMATS = ("text", "jsonl", "csv", "xlsx", "html")

_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".xlsx": "xlsx", ".html": "html", ".htm": "html"}
_OTHER_SUFFIXES = ("json", "tsv", "xls", "xlsm", "ods", "parquet", "sqlite", "db", "pdf", "docx", "gz", "zip")


def output_format(output: Path | BinaryIO, format: str | None) -> str:
    """The format that was named, else the one that the file's suffix names, else text."""
    if format is not None:
        if format not in FORMATS:
            raise OptionError(f"There is no output format {format!r}. Use one of {', '.join(FORMATS)}.")
        return format
    suffix = output.suffix.lower() if isinstance(output, Path) else ""
    if suffix[1:] in _OTHER_SUFFIXES:
        raise OptionError(
            f"Rowtell writes no {suffix} files. Use .txt, .jsonl, .csv, .xlsx or .html, or give --format."
        )
    return _SUFFIXES.get(suffix, "text")


def write(
    table: Table, describer: Describer, batches: Iterable[Batch], output: Path | BinaryIO, format: str | None = None
) -> None:
    format = output_format(output, format)
    with opened(table, output) as file:
        if format != "xlsx":
            for piece in _pieces(table, describer, batches, format):
                file.write(piece)
        elif file.isatty():
            raise OutputError("A workbook cannot be shown on a terminal. Name a file with -o.")
        elif table.place is None:
            from rowtell.write.workbook import write_workbook

            write_workbook(table, _described(table, describer, batches), file)
        else:
            from rowtell.write.workbook_copy import write_copy

            texts = {line: text for one in batches for line, text in zip(one.lines, describer.texts(one), strict=True)}
            write_copy(table.place, description_column(table), texts, file)


def description_column(table: Table) -> str:
    return unused_name("description", table.columns)


def unused_name(wanted: str, taken: Sequence[str]) -> str:
    lower = set(map(str.lower, taken))
    names = (wanted, *(f"{wanted} {number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in lower)


def _pieces(table: Table, describer: Describer, batches: Iterable[Batch], format: str) -> Iterator[bytes]:
    from rowtell.write.delimited import csv_lines, lines
    from rowtell.write.report import report

    if format == "html":
        return (piece.encode(errors="replace") for piece in report(table, describer, batches))
    if format == "csv":
        return (piece for frame in _described(table, describer, batches) for piece in csv_lines(frame, table.notes))

    finished = _one_behind(describer.deferred(batch, format == "jsonl") for batch in batches)
    said = (texts.filter(texts != "") for texts in finished)  # a group's later rows have no text
    return (piece for texts in said for piece in lines(texts.to_frame()))


def _one_behind(started: Iterable[Callable[[], "pl.Series"]]) -> Iterator["pl.Series"]:
    """A thread finishes each piece while this one starts the next. Only this one writes, so it can be interrupted."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        last = None
        for finish in started:
            before, last = last, pool.submit(finish)
            if before:
                yield before.result()
        if last:
            yield last.result()


def _described(table: Table, describer: Describer, batches: Iterable[Batch]) -> Iterator["pl.DataFrame"]:
    """The header, the rows beside their descriptions, and then the totals and notes, which have none."""
    import polars as pl

    def frame(rows: Iterable[Sequence[str]]) -> pl.DataFrame:
        return pl.DataFrame(list(rows), {str(at): pl.String for at in range(len(table.columns) + 1)}, orient="row")

    yield frame([(*table.columns, description_column(table))])
    for batch in batches:
        yield batch.shown_frame.with_columns(description=describer.texts(batch))
    if table.aside:
        yield frame((*table.aside[line], "") for line in sorted(table.aside))


@contextmanager
def opened(table: Table, output: Path | BinaryIO) -> Iterator[BinaryIO]:
    if isinstance(output, Path):
        refuse_input(output, table.path, table.file_stat)
        with whole_file(output) as draft, draft.open("wb") as file:
            yield file
        return
    try:
        yield output
        output.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write the output: {error.strerror or error}. Check its disk.") from error
