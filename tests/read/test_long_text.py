import csv
import gzip
import io
import pickle

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from rowtell.errors import TableError
from rowtell.read import limits
from rowtell.read.formats import delimited
from rowtell.read.formats.blocks import Blocks
from rowtell.read.formats.parsing import Dialect, parse
from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table
from tests.read.helpers import noted, numbered, read

CELLS = st.text('ab é,"\n', max_size=4)
FIELDS = st.one_of(
    st.text("ab é", max_size=3),
    CELLS.map(lambda cell: '"' + cell.replace('"', '""') + '"'),
    st.text("ab", max_size=2).map('"{}"'.format),
    st.sampled_from(['5"', '"a"b', ' "a"', 'a"b"', '"', '"a" ']),
)


def orders(count, quoting=csv.QUOTE_MINIMAL, products=("Mug", "Chair, oak", 'A 5" nail', "Pen\nblue", "NA")):
    text = io.StringIO()
    writer = csv.writer(text, quoting=quoting, lineterminator="\n")
    writer.writerow(["Order", "Product", "Units"])
    writer.writerows([f"n{number}", products[number % len(products)], number % 7] for number in range(count))
    return text.getvalue()


def streamed(monkeypatch, text):
    """The table as it is read when the file is long, in blocks of about 40 rows."""
    with monkeypatch.context() as patch:
        patch.setattr(delimited, "SMALL_TEXT", 0)
        patch.setattr(limits, "BATCH_CELLS", 120)
        return read(text)


@settings(max_examples=600)
@given(st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[FIELDS] * width), min_size=1, max_size=3)))
def test_the_fast_path_equals_the_exact_one(rows):
    text = "".join(",".join(row) + "\n" for row in rows)
    blocks = Blocks(Dialect(","), len(rows[0]), None)
    starts, exact = blocks.starts(text, 1), parse(text, Dialect(","))
    columns = starts and blocks.columns(text, len(starts) - 1)
    event("split" if columns else "counted" if starts else "declined")
    if starts:
        assert list(starts) == [*exact.lines, text.count("\n") + 1]
    if columns:
        assert [[cell.strip() for cell in row] for row in zip(*columns, strict=True)] == [
            [cell.strip() for cell in row] for row in exact.rows
        ]


@pytest.mark.parametrize("text", ["a,b\nc,d\n", '"a","b"\n"c","d"\n', 'a,"b, ""x"""\nc,d\n', 'a,"b\nx"\nc,d\n'])
def test_ordinary_blocks_take_the_fast_path(text):
    blocks = Blocks(Dialect(","), 2, None)
    assert len(blocks.starts(text, 1)) == 3
    assert blocks.columns(text, 2)[0] == ["a", "c"]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "oddity", ["", "\n", ",,\n" * 150, "short\n", 'x,"stray,1\n', 'x,"a"b,1\n', "x, y ,1\n"], ids=len
)
def test_a_streamed_file_equals_one_read_whole_and_parts_share_it(monkeypatch, quoting, oddity):
    header, _, body = orders(400, quoting).partition("\n")
    text = f"Orders\n\n{header}\n{body}{oddity}{header}\n{body}Total,,99999\n\nSource: the till\n"
    whole, table = read(text), streamed(monkeypatch, text)
    expected = numbered(whole.source.batches())
    assert numbered(table.source.batches()) == expected
    assert (table.caption, set(table.notes)) == ("Orders", set(whole.notes))
    shares = [list(table.source.batches(part, 3)) for part in range(3)]
    assert numbered(batch for share in shares for batch in share) == expected
    assert len(shares[0]) - 1 <= len(shares[2]) > 3


def test_a_total_before_many_blank_rows_is_found(monkeypatch):
    table = streamed(monkeypatch, orders(300, products=["Mug"]) + "Total,,897\n" + ",,\n" * 3000)
    assert len(list(table)) == 300


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_large_file(tmp_path, encoding):
    path = tmp_path / "orders.csv"
    path.write_text(orders(50_000, products=["Müsli " + "x" * 80, "Pen\nblue, red"] * 2 + ["y" * 300]), encoding)
    table = read(path)
    numbers = [int(row[0][1:]) for row in table.sample]
    assert 200 < len(numbers) <= 500
    assert numbers == sorted(set(numbers))
    assert numbers[-1] > 45_000
    assert table.source.large_file
    assert table.source.estimated_rows == pytest.approx(50_000, rel=0.1)
    copy = pickle.loads(pickle.dumps(table))
    assert numbered(copy.source.batches(1, 2))[-1] in numbered(table.source.batches())
    assert len(list(copy)) == 50_000


def test_a_long_stream_is_read_once(monkeypatch):
    data = orders(30_000, products=["x" * 80]).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    table = read_table("-", ReadOptions())
    assert (len(list(table)), table.source.estimated_rows) == (30_000, None)
    with pytest.raises(TableError, match="already read"):
        list(table)
    packed = read(gzip.compress(data))
    assert len(list(packed)) == len(list(packed)) == 30_000


def test_late_faults_name_their_lines():
    start = orders(30_000, products=["x" * 80]).encode()
    with pytest.raises(TableError, match="Line 30002 has 4 cells"):
        list(read(start + b"a,b,c,d\n"))
    with pytest.raises(TableError, match="Line 30002 is not valid utf-8"):
        list(read(start + b"Ren\xe9,b,1\n", encoding="utf-8"))
    table = read(start + b"Ren\xe9,b,1\n")
    assert list(table)[-1][0] == "René"
    assert noted(table, "cp1252")


def test_a_late_value_in_a_spacer_column_is_not_lost():
    text = "Name,,Age\n" + "Ann Ray of the north,,3\n" * 30_000 + "Bob,late,4\n"
    with pytest.raises(TableError, match="Line 30002 has a value in column 2"):
        list(read(text))
    assert list(read(text, names=("Name", "Note", "Age"), header_rows=1))[-1] == ("Bob", "late", "4")
