"""Write descriptions in one of the output formats."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rowtell.description import Describer
from rowtell.errors import OptionError, OutputError
from rowtell.files import whole_file
from rowtell.table import Batch, Table
from rowtell.write.delimited import csv_header, csv_rows

FORMATS = ("text", "jsonl", "csv", "xlsx", "html")
LINE_FORMATS = ("text", "jsonl", "csv")
"""The formats that `encode_batch` takes."""

_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".xlsx": "xlsx", ".html": "html", ".htm": "html"}
_OTHER_SUFFIXES = (
    ".json",
    ".tsv",
    ".xls",
    ".xlsm",
    ".ods",
    ".parquet",
    ".sqlite",
    ".db",
    ".pdf",
    ".docx",
    ".gz",
    ".zip",
)


def output_format(output: Path | BinaryIO, format: str | None) -> str:
    """The format that was named, else the one that the file's suffix names, else text."""
    if format is not None:
        if format not in FORMATS:
            raise OptionError(f"There is no output format {format!r}. Use one of {', '.join(FORMATS)}.")
        return format
    suffix = output.suffix.lower() if isinstance(output, Path) else ""
    if suffix in _OTHER_SUFFIXES:
        raise OptionError(
            f"Rowtell writes no {suffix} files. Use .txt, .jsonl, .csv, .xlsx or .html, or give --format."
        )
    return _SUFFIXES.get(suffix, "text")


def encode_batch(table: Table, describer: Describer, batch: Batch, format: str) -> bytes:
    """One batch in a line format. It has no side effects, so any process can do it."""
    if format == "csv":
        return csv_rows([*batch.shown, describer.texts(batch)]).encode(errors="replace")
    lines = describer.json_lines(batch) if format == "jsonl" else describer.texts(batch)
    return ("\n".join(lines) + "\n").encode(errors="replace")


def write_encoded(table: Table, chunks: Iterable[bytes], output: Path | BinaryIO, format: str) -> None:
    """Write what `encode_batch` gave, after the format's header if it has one."""
    with _opened(table, output) as file:
        if format == "csv":
            file.write(csv_header([*table.columns, description_column(table)]).encode())
        for chunk in chunks:
            file.write(chunk)


def write(
    table: Table, describer: Describer, batches: Iterable[Batch], output: Path | BinaryIO, format: str | None = None
) -> None:
    format = output_format(output, format)
    if format in LINE_FORMATS:
        write_encoded(table, (encode_batch(table, describer, batch, format) for batch in batches), output, format)
    elif format == "html":
        from rowtell.write.report import report

        write_encoded(
            table, (part.encode(errors="replace") for part in report(table, describer, batches)), output, format
        )
    else:
        from rowtell.write.workbook import write_workbook

        with _opened(table, output) as file:
            if file.isatty():
                raise OutputError("A workbook cannot be shown on a terminal. Name a file with -o.")
            described = ((batch, describer.texts(batch)) for batch in batches)
            write_workbook(table, description_column(table), described, file)


def description_column(table: Table) -> str:
    taken = {column.lower() for column in table.columns}
    names = ("description", *(f"description {number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


@contextmanager
def _opened(table: Table, output: Path | BinaryIO) -> Iterator[BinaryIO]:
    if not isinstance(output, Path):
        try:
            yield output
            output.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise OutputError(f"Cannot write the output: {error.strerror or error}. Check its disk.") from error
        return
    with whole_file(output) as draft:
        if table.path and table.path.is_file() and output.exists() and output.samefile(table.path):
            raise OutputError(f"{output} is the input, which Rowtell never writes over. Name another file.")
        with draft.open("wb") as file:
            yield file
