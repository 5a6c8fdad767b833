"""Open any source as a Table. Each format's module is imported only when a file needs it."""

import io
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from rowtell.errors import TableError
from rowtell.read.assemble import table_in_memory
from rowtell.read.cleaning import tidy
from rowtell.read.formats.content import Content, from_file, from_path
from rowtell.read.formats.detection import binary_format, text_format
from rowtell.read.formats.encoding import find_encoding
from rowtell.read.formats.values import column_texts
from rowtell.read.layout.names import chosen_names
from rowtell.read.layout.reshape import reshaped
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_BINARY_READERS = {"xlsx": "xlsx", "xls": "xls", "ods": "ods", "parquet": "parquet", "sqlite": "databases"}
_TEXT_READERS = {"csv": "delimited", "json": "json_text", "jsonl": "json_text", "html": "html", "markdown": "markdown"}
_SHEETED = ("xlsx", "xls", "ods", "sqlite", "json", "html", "markdown")


def read_table(source: Any, options: ReadOptions) -> Table:
    """Open a path, "-" for standard input, a file object, a frame, a cursor, one or many dicts, or a Table."""
    if isinstance(source, Table):
        return source if options.caption is None else replace(source, caption=tidy(options.caption) or None)
    return replace(reshaped(_read(source, options), options), file_stat=_file_stat(source))


def _read(source: Any, options: ReadOptions) -> Table:
    if isinstance(source, str) and source == "-":
        return _read_content(from_file(sys.stdin.buffer, hold=False), options)
    if isinstance(source, str | os.PathLike):
        return _read_path(os.fsdecode(source), options)
    if isinstance(source, bytes | bytearray):
        return _read_content(from_file(io.BytesIO(source), hold=True), options)
    if isinstance(source, io.TextIOBase):
        file = io.BytesIO(_text_of(source).encode(errors="replace"))
        return _read_content(from_file(file, hold=True), replace(options, encoding="utf-8"))
    if _is_frame(source):
        from rowtell.read.formats.frames import read_frame

        return read_frame(source, options)
    if hasattr(source, "fetchmany"):
        from rowtell.read.formats.databases import read_cursor

        return read_cursor(source, options)
    if hasattr(source, "read"):
        return _read_content(from_file(source, hold=True), options)
    if isinstance(source, Mapping | Iterable):
        from rowtell.read.formats.records import read_records

        return read_records(source, options)
    raise TableError(f"A {type(source).__name__} is not a table. Give a path, a file, a frame or a list of dicts.")


def table_from_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], options: ReadOptions) -> Table:
    """A table of exactly these rows of Python values. None is taken for a title, a note or a total."""
    names = chosen_names(column_texts(columns), options)
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            raise TableError(f"Row {number} has {len(row)} cells for {len(names)} columns. Give one for each column.")
    texts = [column_texts(column) for column in zip(*rows, strict=True)] or [()] * len(names)
    return reshaped(table_in_memory(names, texts, None, options, []), options)


def _read_path(name: str, options: ReadOptions) -> Table:
    if re.match(r"[a-z][a-z0-9]+://", name):
        raise TableError("Rowtell reads files, not addresses. Download the table first.")
    path = Path(name)
    return replace(_read_content(from_path(path), options), path=path)


def _read_content(content: Content, options: ReadOptions) -> Table:
    content, format = binary_format(content, options)
    if format in _BINARY_READERS:
        _check_sheet(format, options)
        return import_module(f"rowtell.read.formats.{_BINARY_READERS[format]}").read(content.seekable(), options)
    notes: list[str] = []
    encoding = find_encoding(content.start, options.encoding, notes)
    format = format or text_format(content, encoding)
    if format == "tsv":
        format, options = "csv", replace(options, delimiter=options.delimiter or "\t")
    _check_sheet(format, options)
    options = replace(options, input_format=format)
    return import_module(f"rowtell.read.formats.{_TEXT_READERS[format]}").read(content, encoding, options, notes)


def _check_sheet(format: str, options: ReadOptions) -> None:
    if options.sheet is not None and format not in _SHEETED:
        raise TableError(f"A {format.upper()} file has no sheets. Leave out --sheet.")


def _file_stat(source: Any) -> os.stat_result | None:
    file = sys.stdin if isinstance(source, str) and source == "-" else source
    try:
        return Path(file).stat() if isinstance(file, str | os.PathLike) else os.fstat(file.fileno())
    except (OSError, AttributeError, ValueError, TypeError):
        return None


def _is_frame(source: Any) -> bool:
    library = type(source).__module__.partition(".")[0]
    is_frame = library in ("pandas", "polars") and not hasattr(source, "__next__")
    return is_frame or hasattr(source, "__arrow_c_stream__")


def _text_of(file: io.TextIOBase) -> str:
    try:
        return file.read()
    except UnicodeError:
        raise TableError("The file was opened with the wrong encoding. Give its path, or open it as binary.") from None
