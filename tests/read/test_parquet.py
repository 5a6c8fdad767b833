import io
from datetime import datetime

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rowtell.errors import TableError
from rowtell.read import limits
from tests.read.helpers import flat, numbered, read
from tests.read.test_frames import COLUMNS, SHOWN


def parquet(data, **settings):
    file = io.BytesIO()
    pq.write_table(pa.table(data), file, **settings)
    return file.getvalue()


def test_a_file_and_its_bytes(tmp_path):
    path = tmp_path / "year=1" / "rows [1].parquet"
    path.parent.mkdir()
    path.write_bytes(parquet(COLUMNS))
    assert flat(read(path)) == flat(read(path.read_bytes())) == SHOWN
    assert flat(read(parquet(pa.table(COLUMNS).slice(0, 0)))) == ",".join(COLUMNS)
    with pytest.raises(TableError, match="damaged"):
        read(path.read_bytes()[:-20])


def test_slices_cross_row_groups_and_keep_an_index_that_is_stored_as_a_range(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_ROWS", 700)
    frame = pd.DataFrame({"at": [{"x": number} for number in range(4000)]}, pd.RangeIndex(1001, 9001, 2, name="id"))
    table = read(parquet(frame, row_group_size=1500))
    assert (table.columns, len(table.sample), table.sample[-1]) == (("id", "at.x"), 500, ("8999", "3999"))
    assert numbered(table.source.batches()) == [(at + 1, None, str(1001 + 2 * at), str(at)) for at in range(4000)]
    assert read(parquet(frame.reset_index(drop=True))).columns == ("at.x",)


def test_long_text_comes_in_small_batches(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 1 << 20)
    table = read(parquet({"text": [f"{number:020000}" for number in range(200)]}))
    assert max(map(len, table.source.batches())) < 60


@pytest.mark.parametrize("frequency", ["Y", "Y-JUN", "Q", "Q-MAR", "M", "2M", "W", "W-WED", "D", "h", "min", "s"])
def test_periods_are_written_as_pandas_writes_them(frequency):
    periods = pd.PeriodIndex(["1965-03-09 10:11:12", "2024-12-31", None], freq=frequency)
    assert list(read(parquet(pd.DataFrame({"when": periods})))) == [(str(periods[0]),), (str(periods[1]),), (None,)]


def test_int96_holds_the_last_day():
    last = datetime(9999, 12, 31)
    data = parquet({"to": [last], "all": [[last]]}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert list(read(data)) == [("9999-12-31", "9999-12-31")]


def test_a_time_zone_that_is_an_offset():
    frame = pd.DataFrame({"at": pd.to_datetime(["2024-03-01 09:30+05:30"])})
    assert list(read(parquet(frame))) == [("2024-03-01 09:30:00+05:30",)]


def test_what_duckdb_writes(tmp_path):
    key = "0b9f6c52-7a1e-4c3d-9f10-5e2d8a7b6c41"
    query = f"SELECT '{key}'::uuid a, 'infinity'::date b, [1.1::float] c, MAP {{'k': 1}} d, '[1]'::json e"
    duckdb.sql(query).write_parquet(str(tmp_path / "rows.parquet"))
    assert list(read(tmp_path / "rows.parquet")) == [(key, "infinity", "1.1", "k: 1", "[1]")]
