"""Write descriptions in one of the output formats."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from rowtell.description import Describer
from rowtell.files import whole_file
from rowtell.table import Batch, Table

FORMATS = ("text", "jsonl", "csv", "xlsx", "html")
LINE_FORMATS = ("text", "jsonl", "csv")


def output_format(output: Path | BinaryIO, format: str | None) -> str:
    """The format that was named, else the one that the file's suffix names, else text."""
    return format or ("jsonl" if isinstance(output, Path) and output.suffix == ".jsonl" else "text")


def encode_batch(table: Table, describer: Describer, batch: Batch, format: str) -> bytes:
    lines = describer.json_lines(batch) if format == "jsonl" else describer.texts(batch)
    return ("\n".join(lines) + "\n").encode()


def write_encoded(table: Table, chunks: Iterable[bytes], output: Path | BinaryIO, format: str) -> None:
    """Write what `encode_batch` gave, after the format's header if it has one."""
    if isinstance(output, Path):
        with whole_file(output) as draft, draft.open("wb") as file:
            file.writelines(chunks)
    else:
        output.writelines(chunks)


def write(
    table: Table, describer: Describer, batches: Iterable[Batch], output: Path | BinaryIO, format: str | None = None
) -> None:
    format = output_format(output, format)
    write_encoded(table, (encode_batch(table, describer, batch, format) for batch in batches), output, format)
