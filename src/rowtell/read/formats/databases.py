"""A DB-API cursor, and one table of a SQLite database, which is opened read-only."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from rowtell.errors import TableError
from rowtell.read.formats.content import Content
from rowtell.read.formats.streams import STREAM_START, Sampler, peeked, table_from_stream
from rowtell.read.formats.values import column_texts
from rowtell.read.layout.names import chosen_names
from rowtell.read.layout.sheets import named_sheet, with_sheet
from rowtell.read.options import ReadOptions
from rowtell.table import Table

# A view is a query, which need never end, so only tables are offered.
_TABLES = r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"


def read(content: Content, options: ReadOptions) -> Table:
    with _connected(content) as database:
        tables = [str(name) for (name,) in database.execute(_TABLES)]
        if not tables:
            raise TableError("The database has no tables. Check that it is the right file.")
        if options.sheet is None:
            index = next((at for at, name in enumerate(tables) if database.execute(_query(name)).fetchone()), 0)
        else:
            index = named_sheet(tables, options.sheet, "table")
        cursor = database.execute(_query(tables[index]))
        names, sampler = _names(cursor, options), Sampler(cursor)
    rows, columns = partial(_rows, content, tables[index]), partial(_columns, len(names))
    table = table_from_stream(names, sampler.sample(len(names)), rows, columns, sampler.count, options, [])
    return with_sheet(table, tables, index, "table", options)


def read_cursor(cursor: Any, options: ReadOptions) -> Table:
    # A cursor on the server's side has a name, and no description until its first rows are fetched.
    if getattr(cursor, "description", None) is None and not getattr(cursor, "name", None):
        raise TableError("The cursor has no result. Run a query on it first, such as cursor.execute('SELECT ...').")
    start, rows, is_all = peeked(_fetched(cursor))
    names, sampler = _names(cursor, options), Sampler(row for _, row in start)
    count = len(start) if is_all else None
    return table_from_stream(names, sampler.sample(len(names)), rows, partial(_columns, len(names)), count, options, [])


def _fetched(cursor: Any) -> Iterator[tuple[None, Sequence[Any]]]:
    while rows := cursor.fetchmany(STREAM_START):
        yield from ((None, list(row.values()) if isinstance(row, Mapping) else row) for row in rows)


def _names(cursor: Any, options: ReadOptions) -> tuple[str, ...]:
    return chosen_names([column[0] for column in cursor.description], options)


def _columns(width: int, rows: Sequence[Sequence[Any]]) -> list[Sequence[str]]:
    if rows and len(rows[0]) != width:
        raise TableError("The cursor's rows are dicts that lack some columns. Give each column a name of its own.")
    return [column_texts(column) for column in zip(*rows, strict=True)] or [()] * width


def _query(table: str) -> str:
    return 'SELECT * FROM "{}"'.format(table.replace('"', '""'))


def _rows(content: Content, table: str) -> Iterator[tuple[None, Sequence[Any]]]:
    with _connected(content) as database:
        for row in database.execute(_query(table)):
            yield None, row


@contextmanager
def _connected(content: Content) -> Iterator[sqlite3.Connection]:
    address = f"{content.path.as_uri()}?mode=ro" if content.path else ":memory:"
    try:
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            if not content.path:
                data = content.whole()
                database.deserialize(data[:18] + b"\1\1" + data[20:])  # in memory there is no write-ahead log
            database.text_factory = partial(bytes.decode, errors="replace")
            database.execute("PRAGMA trusted_schema = OFF")
            yield database
    except (sqlite3.Error, UnicodeError) as error:
        reason = " ".join(str(error).split())[:200]
        raise TableError(f"The SQLite database cannot be read: {reason}. Get a whole copy of it.") from error
