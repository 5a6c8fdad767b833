import os
import sqlite3
import subprocess
import sys
from collections import namedtuple
from contextlib import closing
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rowtell
from rowtell.errors import TableError
from rowtell.read.formats.columns import value_text
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows
from tests.read.helpers import flat, noted, read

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
    assert flat(read({"a": [], "b": []})) == "a,b"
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


def test_rows():
    table = table_from_rows(["a", "a"], [[1.0, "NA"]], ReadOptions())
    assert flat(table) == "a,a 2/1,"
    with pytest.raises(TableError, match="Row 1 has 1 cells"):
        table_from_rows(["a", "b"], [[1]], ReadOptions())


TYPED = [
    pl.Series([0.0, -0.0, 1e15, 1e16, 1.5e-5, -1.25e-7, 1e-9, 1e-10, 1e-100, 0.1 + 0.2, float("inf"), float("nan")]),
    pl.Series([datetime(2024, 3, 1), datetime(1, 1, 1, 0, 0, 0, 500), datetime(2024, 3, 1, 9, 30, 0, 120_000), None]),
    pl.Series([datetime(2024, 1, 1), datetime(2024, 7, 1, 9)]).dt.replace_time_zone("Europe/Oslo"),
    pl.Series([time(0), time(9, 30, 1, 5000), None]),
    pl.Series([timedelta(days=2), timedelta(seconds=-90), None]),
    pl.Series([Decimal("0.00000001"), Decimal("-12345678901234567.89"), None]),
    pl.Series([b"abc", b"\xff", None]),
    pl.Series([[1.5, None, 2.0], [], None, [3.0]]),
    pl.Series([[{"name": "lamp", "sizes": [1, 2]}, None], None]),
    pl.Series([[1, 2], None, [3, 4]], dtype=pl.Array(pl.Int8, 2)),
    pl.Series([None, None]),
]


@pytest.mark.parametrize("column", TYPED, ids=lambda column: str(column.dtype))
def test_a_typed_column_is_written_as_its_python_values_are(column):
    assert list(read(column)) == [(value_text(value) or None,) for value in column.to_list()]


def test_values_that_python_or_polars_cannot_hold():
    days = pa.array([3_000_000, 2**31 - 1, 1 - 2**31, None], pa.date32())
    assert flat(read(pa.table({"a": days}))) == "a/+10183-09-21/infinity/-infinity/"
    lengths = pa.array([(0, 2, 0), (3, 0, 0), (1, 0, 60 * 10**9)], pa.month_day_nano_interval())
    assert flat(read(pa.table({"a": lengths}))) == "a/2 days/3 months/1 month, 0:01:00"
    columns = [
        pa.array([[1.1, 2.0]], pa.list_(pa.float32())),
        pa.array([2**63 - 1], pa.timestamp("us")),
        pa.array([0], pa.timestamp("s", "-03:30")),
        pa.array([Decimal("1.50")], pa.decimal256(50, 2)),
        pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int8())),
    ]
    table = read(pa.table(columns, names=["a"] * 5))
    assert "POLARS_IGNORE_TIMEZONE_PARSE_ERROR" not in os.environ
    assert list(table) == [("1.1, 2", "infinity", "1969-12-31 20:30:00-03:30", "1.50", "k: 1")]


PANDAS = """
import pandas as pd, polars as pl, rowtell
frame = pd.DataFrame({"name": ["Ann", None], "n": pd.array([1, None]), "x": [1.5, 2.0], "mixed": [1, "a"]})
frame["at"] = pd.to_datetime(["2024-03-01 09:30+05:30", None])
frame["day"] = pd.to_datetime(["2024-03-01", None])
frame["band"], frame["month"] = pd.cut([3, 99], [0, 5]), pd.period_range("2024-01", periods=2, freq="M")
table = rowtell.read_table(frame)
assert list(table.to_column(pl.Series(["a", "b"]), pl.Series([1, 2]))) == ["a", "b"]
print(list(table))
"""


def test_pandas_reads_the_same_without_pyarrow(capsys):
    exec(PANDAS, {})
    printed = capsys.readouterr().out
    first = ("Ann", "1", "1.5", "1", "2024-03-01 09:30:00+05:30", "2024-03-01", "(0, 5]", "2024-01")
    assert printed == f"{[first, (None, None, '2', 'a', None, None, None, '2024-02')]}\n"
    script = f"import sys; sys.modules['pyarrow'] = None{PANDAS}"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == printed


def test_descriptions_come_as_a_column_of_the_frames_own_kind():
    plan = rowtell.Plan.from_toml('version = 2\nsentences = ["It is {n}."]')
    data = {"n": [1, 2]}
    series = rowtell.describe(pd.DataFrame(data, [7, 3]), plan=plan, where="n > 1").to_series()
    assert (series.name, list(series.index), series[3], pd.isna(series[7])) == ("description", [7, 3], "It is 2.", True)
    assert rowtell.describe(pl.DataFrame(data), plan=plan).to_series().to_list() == ["It is 1.", "It is 2."]
    assert rowtell.describe(pa.table(data), plan=plan, rows=2).to_series().to_pylist() == [None, "It is 2."]
    assert rowtell.describe(pl.DataFrame(data), plan=plan, where="n > 5").to_series().to_list() == [None, None]
    assert rowtell.describe(b"n\n1\n2\n", plan=plan, rows=2).to_series().to_list() == ["It is 2."]


@pytest.mark.filterwarnings("ignore:The table has a header but no rows")
def test_a_cursor():
    with closing(sqlite3.connect(":memory:")) as database:
        assert flat(read(database.execute("SELECT 'Ann' AS name, 3.0 AS n, NULL AS n"))) == "name,n,n 2/Ann,3,"
        assert flat(read(database.execute("SELECT 1 AS n WHERE 0"))) == "n"
        many = "WITH c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 4500) SELECT n FROM c"
        assert list(read(database.execute(many))) == [(str(number),) for number in range(1, 4501)]
        with pytest.raises(TableError, match="Run a query"):
            read(database.cursor())
        assert list(rowtell.describe(database.execute("SELECT 'Ann' AS name, 3 AS age WHERE 0"), model="none")) == []
    assert flat(read(duckdb.connect().execute("SELECT 1.50 AS price, [1, 2] AS sizes"))) == "price,sizes/1.50,1, 2"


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
