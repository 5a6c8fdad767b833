"""A DB-API cursor, and one table of a SQLite database, which is opened read-only."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from rowtell.errors import TableError
from rowtell.read.formats.columns import columns_of
from rowtell.read.formats.content import Content, reporting
from rowtell.read.formats.records import STREAM_START, Stream
from rowtell.read.layout.names import chosen_names
from rowtell.read.layout.sheets import chosen_table
from rowtell.read.options import ReadOptions
from rowtell.table import Table

# A view is a query, which need never end, so only tables are offered.
_TABLES = r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"


def read(content: Content, options: ReadOptions) -> Table:
    with _connected(content) as database:
        if not (names := [str(name) for (name,) in database.execute(_TABLES)]):
            raise TableError("The database has no tables. Check that it is the right file.")
        queries = ['SELECT * FROM "{}"'.format(name.replace('"', '""')) for name in names]

        def table(at: int) -> Table:
            return _table(Stream(partial(_rows, content, queries[at]), False), database.execute(queries[at]), options)

        filled = (at for at, query in enumerate(queries) if database.execute(query).fetchone())
        return chosen_table(names, "table", filled, table, options)


def read_cursor(cursor: Any, options: ReadOptions) -> Table:
    # A cursor on the server's side has a name, and no description until its first rows are fetched.
    if getattr(cursor, "description", None) is None and not getattr(cursor, "name", None):
        raise TableError("The cursor has no result. Run a query on it first, such as cursor.execute('SELECT ...').")
    return _table(Stream(partial(_fetched, cursor), True), cursor, options)


def _table(stream: Stream, cursor: Any, options: ReadOptions) -> Table:
    names = chosen_names([column[0] for column in cursor.description], options)
    if stream.kept and len(stream.kept[0]) != len(names):
        raise TableError("The cursor's rows are dicts that lack some columns. Give each column a name of its own.")
    return stream.table(names, partial(columns_of, len(names)), options, [])


def _fetched(cursor: Any) -> Iterator[tuple[None, Sequence[Any]]]:
    while rows := cursor.fetchmany(STREAM_START):
        yield from ((None, list(row.values()) if isinstance(row, Mapping) else row) for row in rows)


def _rows(content: Content, query: str) -> Iterator[tuple[None, Sequence[Any]]]:
    with _connected(content) as database:
        yield from ((None, row) for row in database.execute(query))


@contextmanager
def _connected(content: Content) -> Iterator[sqlite3.Connection]:
    address = f"{content.path.as_uri()}?mode=ro" if content.path else ":memory:"
    damaged = reporting("The SQLite database cannot be read: {}. Get a whole copy of it.", sqlite3.Error, UnicodeError)
    with damaged, closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
        if not content.path:
            data = content.whole()
            database.deserialize(data[:18] + b"\1\1" + data[20:])  # in memory there is no write-ahead log
        database.text_factory = partial(bytes.decode, errors="replace")
        database.execute("PRAGMA trusted_schema = OFF")
        yield database
