"""Open any source as a Table. Each format's module, and Polars with it, is imported only when a source needs it."""

import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from rowtell.errors import TableError
from rowtell.read.formats.content import Content, foreign, from_bytes, from_file, from_path, reporting
from rowtell.read.formats.text import Text, as_text
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_BINARY = {"xlsx": "xlsx", "xls": "xls", "ods": "ods", "parquet": "frames", "sqlite": "databases"}
_TEXT = {"csv": "delimited", "tsv": "delimited", "json": "json_text", "jsonl": "json_text"}
_MAGIC = {b"\xd0\xcf\x11\xe0": "xls", b"SQLite format 3\0": "sqlite", b"PAR1\x15": "parquet"}
_SUFFIXES = {"json": "json", "geojson": "json", "jsonl": "jsonl", "ndjson": "jsonl", "html": "html", "htm": "html"}
_JSON = re.compile(r'(?:```\w*\s*)?(?:\{\s*(?:"[^\n]*?"\s*:|\})|\[\s*(?:[{\[]|\]\s*$))')
_HTML = re.compile(r"<(?:!doctype html|html|table|head|body|meta|div|style|h[1-6]|\?xml|!--)", re.IGNORECASE)
# The first pipe, unless a quoted CSV cell holds it, has a rule on the next line.
_RULED_HEADER = re.compile(r'(?:[^"|]|"[^"|]*")*+\|.*\n(?=.*[|+])[ |+:]*+-[-|+: ]*(?:\n|$)')
_LOOK = 1 << 14


def read_table(source: Any, options: ReadOptions) -> Table:
    """Open a path, "-" for standard input, a file object, a frame, a cursor, one or many dicts, or a Table."""
    if isinstance(source, Table):
        return _as_asked(source, ReadOptions(caption=options.caption))
    file = sys.stdin if isinstance(source, str) and source == "-" else source
    table = _read(source, options)
    with suppress(OSError, AttributeError, ValueError, TypeError):
        table = replace(table, file_stat=table.path.stat() if table.path else os.fstat(file.fileno()))
    return _as_asked(table, options)


def table_from_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], options: ReadOptions) -> Table:
    """A table of exactly these rows of Python values. None is taken for a title, a note or a total."""
    return _as_asked(_format("records").read_rows(columns, rows, options), options)


def _as_asked(table: Table, options: ReadOptions) -> Table:
    """With the options that apply to a table of any format."""
    from rowtell.read.cleaning import tidy
    from rowtell.read.layout.filling import fill_down
    from rowtell.read.layout.transposed import turned

    if options.transpose and not table.transposed:
        table = turned(table, options)
    if options.fill_down and (options.fill_down != ("none",) or "none" in table.columns):
        table = fill_down(table, [table.position(name) for name in dict.fromkeys(options.fill_down)])
    return table if options.caption is None else replace(table, caption=tidy(options.caption) or None)


def _read(source: Any, options: ReadOptions) -> Table:
    source = io.BytesIO(source) if isinstance(source, bytes | bytearray) else source
    library = type(source).__module__.partition(".")[0]
    if isinstance(source, str) and source == "-":
        return _read_content(from_file(sys.stdin.buffer, hold=False), options)
    if isinstance(source, str | os.PathLike):
        if re.match(r"[a-z][a-z0-9]+://", name := os.fsdecode(source)):
            raise TableError("Rowtell reads files, not addresses. Download the table first.")
        return replace(_read_content(from_path(Path(name)), options), path=Path(name))
    if isinstance(source, io.TextIOBase):
        with reporting("The file is open in the wrong encoding. Give its path, or open it as binary.", UnicodeError):
            data = source.read().encode(errors="replace")
        return _read_content(from_bytes(data), replace(options, encoding="utf-8"))
    if hasattr(source, "__arrow_c_stream__") or (library in ("pandas", "polars") and not hasattr(source, "__next__")):
        return _format("frames").read_frame(source, options)
    if hasattr(source, "fetchmany"):
        return _format("databases").read_cursor(source, options)
    if hasattr(source, "read"):
        return _read_content(from_file(source, hold=True), options)
    if isinstance(source, Iterable):
        return _format("records").read_records(source, options, [])
    raise TableError(f"A {type(source).__name__} is not a table. Give a path, a file, a frame or a list of dicts.")


def _read_content(content: Content, options: ReadOptions) -> Table:
    """The content decides before the name does: an ".xls" export is often HTML or text."""
    is_zip = content.start.startswith(b"PK\x03\x04")
    content, format = _format("archive").unzipped(content.seekable()) if is_zip else (content, "")
    shown = next((name for magic, name in _MAGIC.items() if content.start.startswith(magic)), "")
    is_parquet = content.suffix == ".parquet" and content.start.startswith(b"PAR1")
    format = format or options.input_format or ("parquet" if is_parquet else shown)
    source: Content | Text = content.seekable() if format in _BINARY else as_text(content, options.encoding)
    if isinstance(source, Text):
        format = format or _text_format(source)
    if options.sheet is not None and format in ("csv", "tsv", "jsonl", "parquet"):
        raise TableError(f"A {format.upper()} file has no sheets. Leave out --sheet.")
    return _format((_BINARY | _TEXT).get(format, format)).read(source, replace(options, input_format=format))


def _text_format(text: Text) -> str:
    start = text.content.start[:_LOOK].decode(text.encoding, "replace").lstrip("\ufeff").lstrip()
    start, suffix = re.sub("\r\n?", "\n", start), text.content.suffix
    if start.startswith("{\\rtf"):
        raise foreign("an RTF document")
    if _HTML.match(start) and ("<table" in start.lower() or start[1:3].lower() in ("?x", "!d", "ht")):
        return "html"
    if suffix[1:] in _SUFFIXES or _JSON.match(start):
        return _SUFFIXES.get(suffix[1:], "json")
    return "markdown" if suffix in (".md", ".markdown") or _RULED_HEADER.match(start) else "csv"


def _format(module: str) -> Any:
    return import_module(f"rowtell.read.formats.{module}")
