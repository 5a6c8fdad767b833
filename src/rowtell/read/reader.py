"""Open any source as a Table. Each format's module, and Polars with it, is imported only when a source needs it."""

import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from rowtell.errors import TableError
from rowtell.read.formats.content import Content, from_bytes, from_file, from_path
from rowtell.read.formats.detection import binary_format, text_format
from rowtell.read.formats.text import Text, as_text
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_BINARY = ("xlsx", "xls", "ods", "parquet", "sqlite")
_MODULES = {"csv": "delimited", "tsv": "delimited", "json": "json_text", "jsonl": "json_text", "sqlite": "databases"}


def read_table(source: Any, options: ReadOptions) -> Table:
    """Open a path, "-" for standard input, a file object, a frame, a cursor, one or many dicts, or a Table."""
    is_piped = isinstance(source, str) and source == "-"
    table = _read_content(from_file(sys.stdin.buffer, hold=False), options) if is_piped else _read(source, options)
    from rowtell.read.layout.reshape import captioned, reshaped

    if table is not source:
        table = replace(reshaped(table, options), file_stat=_file_stat(sys.stdin if is_piped else source))
    return captioned(table, options)


def table_from_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], options: ReadOptions) -> Table:
    """A table of exactly these rows of Python values. None is taken for a title, a note or a total."""
    from rowtell.read.layout.reshape import captioned, reshaped

    return captioned(reshaped(_format("records").read_rows(columns, rows, options), options), options)


def _read(source: Any, options: ReadOptions) -> Table:
    library = type(source).__module__.partition(".")[0]
    if isinstance(source, Table):
        return source
    if isinstance(source, str | os.PathLike):
        if re.match(r"[a-z][a-z0-9]+://", name := os.fsdecode(source)):
            raise TableError("Rowtell reads files, not addresses. Download the table first.")
        return replace(_read_content(from_path(Path(name)), options), path=Path(name))
    if isinstance(source, bytes | bytearray):
        return _read_content(from_file(io.BytesIO(source), hold=True), options)
    if isinstance(source, io.TextIOBase):
        try:
            data = source.read().encode(errors="replace")
        except UnicodeError:
            raise TableError(
                "The file was opened with the wrong encoding. Give its path, or open it as binary."
            ) from None
        return _read_content(from_bytes(data), replace(options, encoding="utf-8"))
    if hasattr(source, "__arrow_c_stream__") or (library in ("pandas", "polars") and not hasattr(source, "__next__")):
        return _format("frames").read(source, options)
    if hasattr(source, "fetchmany"):
        return _format("databases").read_cursor(source, options)
    if hasattr(source, "read"):
        return _read_content(from_file(source, hold=True), options)
    if isinstance(source, Iterable):
        return _format("records").read(source, options)
    raise TableError(f"A {type(source).__name__} is not a table. Give a path, a file, a frame or a list of dicts.")


def _read_content(content: Content, options: ReadOptions) -> Table:
    content, format = binary_format(content, options)
    source: Content | Text = content.seekable() if format in _BINARY else as_text(content, options.encoding)
    if isinstance(source, Text):
        format = format or text_format(source)
    if options.sheet is not None and format in ("csv", "tsv", "jsonl", "parquet"):
        raise TableError(f"A {format.upper()} file has no sheets. Leave out --sheet.")
    return _format(_MODULES.get(format, format)).read(source, replace(options, input_format=format))


def _format(module: str) -> Any:
    return import_module(f"rowtell.read.formats.{module}")


def _file_stat(file: Any) -> os.stat_result | None:
    try:
        return Path(file).stat() if isinstance(file, str | os.PathLike) else os.fstat(file.fileno())
    except (OSError, AttributeError, ValueError, TypeError):
        return None
