import pickle
import sqlite3
from collections import namedtuple
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rowtell.errors import TableError
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows
from tests.read.helpers import flat, noted, numbered, read

COLUMNS = {
    "name": ["Ann", None],
    "year": [1997, None],
    "score": [0.1, float("nan")],
    "day": [date(2024, 3, 1), None],
    "at": [datetime(2024, 3, 1, 9, 30), None],
    "price": [Decimal("1.50"), None],
    "open": [True, False],
}
SHOWN = "name,year,score,day,at,price,open/Ann,1997,0.1,2024-03-01,2024-03-01 09:30:00,1.50,True/,,,,,,False"


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).astype({"score": "float32", "year": "Int64", "name": "category"}),
        lambda columns: pd.DataFrame(columns).set_index("name"),
        lambda columns: pa.table(pd.DataFrame(columns).set_index("name")),
        lambda columns: pl.DataFrame(columns).cast({"score": pl.Float32, "name": pl.Categorical}),
        pl.LazyFrame,
        pa.table,
        lambda columns: pa.table(columns).to_pylist(),
        lambda columns: iter(pa.table(columns).to_pylist()),
    ],
)
def test_every_kind_of_frame_shows_the_same_cells(make):
    table = read(make(COLUMNS))
    assert flat(table) == flat(table) == SHOWN
    assert table.sample == tuple(tuple(cell or "" for cell in row) for row in table)


def test_pandas_labels():
    frame = pd.DataFrame([[1, "x"], [2, 3]], columns=pd.MultiIndex.from_tuples([("a", "b"), ("a", "c")]))
    assert flat(read(frame.iloc[::-1])) == "a b,a c/2,3/1,x"
    assert flat(read(frame.set_axis(["p", "q"]))) == "index,a b,a c/p,1,x/q,2,3"
    assert flat(read(pd.DataFrame({"name": ["Ann"], "age": [3]}).iloc[0])) == "name,age/Ann,3"
    assert flat(read(pd.Series([3], name="age"))) == "age/3"


def test_records():
    assert flat(read({"name": "Ann", "at": {"city": "Oslo"}})) == "name,at.city/Ann,Oslo"
    assert flat(read([namedtuple("Pet", "name age")("Rex", 3)])) == "name,age/Rex,3"
    assert flat(read([{"name": "A", "n": 1}, {"name": "B", "n": 2}, {"name": "Total", "n": 3}])).endswith("Total,3")
    for source in (3, [], [[1, 2]], {}):
        with pytest.raises(TableError):
            read(source)


def test_a_long_iterator_is_streamed_once():
    table = read({"n": number} for number in range(5000))
    assert (table.source.estimated_rows, len(list(table))) == (None, 5000)
    with pytest.raises(TableError, match="already read"):
        list(table)
    with pytest.raises(TableError, match="Row 4001 has the key 'late'"):
        list(read({"late" if number == 4000 else "n": number} for number in range(5000)))


def test_rows_and_more_rows():
    table = table_from_rows(["a", "a"], [[1.0, "NA"]], ReadOptions())
    assert flat(table) == "a,a 2/1,"
    batch = pickle.loads(pickle.dumps(table.to_batch))([[2, " x  y "]], 7)
    assert numbered([batch]) == [(7, None, "2", "x y")]
    with pytest.raises(TableError, match="Row 1 has 1 cells"):
        table_from_rows(["a", "b"], [[1]], ReadOptions())


def test_parquet(tmp_path):
    path = tmp_path / "rows.parquet"
    pq.write_table(pa.table(COLUMNS), path)
    assert flat(read(path)) == flat(read(path.read_bytes())) == SHOWN
    with pytest.raises(TableError, match="damaged"):
        read(path.read_bytes()[:-20])

    pq.write_table(pa.table({"n": range(40_000), "at": [{"x": 1}] * 40_000}), path, row_group_size=15_000)
    table = pickle.loads(pickle.dumps(read(path)))
    assert (table.columns, len(table.sample), table.sample[-1]) == (("n", "at.x"), 500, ("39999", "1"))
    rows = numbered(batch for part in range(2) for batch in table.source.batches(part, 2))
    assert rows == [(number + 1, None, str(number), "1") for number in range(40_000)]


def test_sqlite(tmp_path):
    path = tmp_path / "my shop?.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            'PRAGMA journal_mode = WAL; CREATE TABLE logs (at); CREATE TABLE "a ""b" (name, age REAL);'
            """INSERT INTO "a ""b" VALUES ('Ann', 3), ('Bob', NULL);"""
        )
    for table in (read(path), read(path.read_bytes())):
        assert flat(table) == flat(table) == "name,age/Ann,3/Bob,"
        assert noted(table, "--sheet", "'logs'")
    assert read(path, sheet="logs").columns == ("at",)
