"""One table of a SQLite database, which is opened read-only."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from rowtell.errors import TableError
from rowtell.read.assemble import assemble
from rowtell.read.formats.content import Content
from rowtell.read.formats.streams import LinedRow, RowStream, Sampler, text_rows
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
        names = chosen_names([column[0] for column in cursor.description], options)
        sampler: Sampler[tuple[object, ...]] = Sampler()
        for row in cursor:
            sampler.add(row)
    source = partial(RowStream, partial(_rows, content, tables[index]), sampler.count)
    table = assemble(names, text_rows(sampler.sample(len(names))), source, options, [])
    return with_sheet(table, tables, index, "table", options)


def _query(table: str) -> str:
    return 'SELECT * FROM "{}"'.format(table.replace('"', '""'))


def _rows(content: Content, table: str) -> Iterator[LinedRow]:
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
