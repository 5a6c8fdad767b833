import io

import psutil
import pyarrow as pa
import pyarrow.parquet
import pytest

import rowtell
from rowtell.errors import OutputError, TableError
from tests.tables import LONG_PLAN, long_csv

PLAN = rowtell.Plan.from_toml(LONG_PLAN)
ROWS = 20_000
NEIGHBOURS = (9000, 11_000)
"""Rows in neighbouring batches, so that each of two processes meets one."""


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "orders.csv"
    odd = {4000: '4000,egg,1,"two\nlines"', 9000: "9000,egg", 12_000: "", 17_000: "17000,egg,1,a,b"}
    path.write_text(long_csv(ROWS, odd), encoding="utf-8")
    return path


@pytest.fixture
def written(monkeypatch):
    monkeypatch.setattr("rowtell.read.formats.delimited.LARGE_FILE", 110_000)
    monkeypatch.setattr("rowtell.read.formats.arrow._LARGE_CELLS", 0)
    others = set(psutil.Process().children())

    def write(path, workers, output=None, format=None, on_batch=lambda workers: None, **options):
        monkeypatch.setattr("rowtell.api.descriptions.worker_count", lambda: workers)
        result, file, counts = rowtell.describe(path, plan=PLAN, **options), io.BytesIO(), []

        def progress(rows):
            if not counts:
                started = set(psutil.Process().children()) - others
                assert len(started) == workers - 1
                on_batch(started)
            counts.append(rows)

        result.write(output or file, format, progress=progress)
        return file.getvalue(), result.table.notes, sum(counts)

    yield write
    assert set(psutil.Process().children()) <= others


@pytest.mark.parametrize(("format", "workers"), [("text", 3), ("jsonl", 2), ("csv", 2)])
def test_workers_write_what_one_process_writes(large, written, format, workers):
    output, notes, rows = written(large, workers, format=format, skip_bad_rows=True)
    assert (output, notes, rows) == written(large, 1, format=format, skip_bad_rows=True)
    assert rows == ROWS - 2 and any("17002" in note.replace(",", "") for note in notes)


def test_workers_share_a_parquet_file(tmp_path, written):
    ids = range(30_000)
    texts = [f"{number * 2654435761 % 2**61:x}" for number in ids]
    columns = {"id": ids, "item": texts, "count": [number % 7 or None for number in ids], "note": texts}
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "orders.parquet", row_group_size=13_000)
    assert written(tmp_path / "orders.parquet", 2) == written(tmp_path / "orders.parquet", 1)


@pytest.mark.parametrize("row", NEIGHBOURS)
def test_a_fault_is_reported_whichever_process_meets_it(tmp_path, written, row):
    path = tmp_path / "orders.csv"
    path.write_text(long_csv(ROWS, {row: f"{row},egg,1,{'x' * 1_100_000}"}), encoding="utf-8")
    with pytest.raises(TableError, match=f"Line {row + 1} has a cell of more than"):
        written(path, 2, tmp_path / "out.txt")
    assert list(tmp_path.iterdir()) == [path]


def test_the_neighbours_fall_to_different_processes(large, written):
    batches = rowtell.read_table(large, skip_bad_rows=True).source.batches(1, 2)
    workers_rows = {row for batch in batches for row in range(batch.first_row, batch.first_row + len(batch))}
    assert len(workers_rows.intersection(NEIGHBOURS)) == 1


def test_a_note_that_only_a_worker_makes_is_kept(tmp_path, written):
    path = tmp_path / "orders.csv"
    for row in NEIGHBOURS:
        path.write_text(long_csv(ROWS, {row: f'{row},egg,1,"big" deal'}), encoding="utf-8")
        assert any(f"Line {row + 1} has a stray quote" in note for note in written(path, 2)[1])


def test_a_killed_worker_is_an_error_and_leaves_no_output(large, written, tmp_path):
    with pytest.raises(OutputError, match="A worker process stopped early"):
        written(large, 2, tmp_path / "out.jsonl", on_batch=lambda workers: workers.pop().kill(), skip_bad_rows=True)
    assert not list(tmp_path.iterdir())
