import csv
import gzip
import io

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from rowtell.errors import TableError
from rowtell.read import limits
from rowtell.read.cleaning import tidy
from rowtell.read.formats import delimited
from rowtell.read.formats.parsing import Dialect, parse
from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table
from tests.read.helpers import numbered, read

CELLS = st.text('ab é,"\n\t\xa0\ufeff', max_size=4)
FIELDS = st.one_of(
    st.text("abx^ é#\0\u2003", max_size=3),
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


def streamed(monkeypatch, text, **options):
    """The table as it is read when the file is long, in blocks of about 100 rows."""
    monkeypatch.setattr(delimited, "_PART_ROWS", 10)
    with monkeypatch.context() as patch:
        patch.setattr(delimited, "SMALL_TEXT", 0)
        patch.setattr(limits, "BATCH_ROWS", 100)
        return read(text, **options)


@settings(max_examples=400)
@given(st.integers(1, 3), st.data())
def test_polars_splits_a_block_as_the_exact_path_does(width, data):
    row = st.one_of(*[st.tuples(*[FIELDS] * width)] * 4, st.lists(FIELDS, max_size=4))
    text = "".join(",".join(row) + "\n" for row in data.draw(st.lists(row, min_size=1, max_size=3)))
    split, exact = delimited.split_block(text.encode(), Dialect(","), width), parse(text, Dialect(","))
    event("split" if split else "declined")
    if split:
        _, cells, heights = split
        assert [1, *(heights.cum_sum() + 1)] == [*exact.lines, text.count("\n") + 1]
        assert cells.rows() == [tuple(tidy(cell) or None for cell in row or [""]) for row in exact.rows]
        assert not exact.strays


@pytest.mark.parametrize(
    "text", ["a,b\nc,d\n", "a ,\nc,é\n", '"a","b"\n"c",""\n', 'a,"b, ""x"""\nc,d\n', 'a,"b\nx"\nc,d\n']
)
def test_ordinary_blocks_go_to_polars(text):
    assert delimited.split_block(text.encode(), Dialect(","), 2)[1]["0"].to_list() == ["a", "c"]


ODD_LINES = [
    *("", ",,", " , ,", "short", "# note", "Order,Product,Units", "x,y,1,", "x,y,z,1", "x,NA,-", "x, y ,1"),
    *('x,"a"b,1', 'x,5" nail,1', 'x, "a, b",1', 'x,",1\ny,",2', 'x,"a\n\nb",1', "\x1b[1mx\xa0,é\t,1"),
]


@settings(max_examples=20, deadline=None)
@given(st.dictionaries(st.integers(1, 499), st.sampled_from(ODD_LINES), max_size=4), st.booleans())
def test_a_long_file_reads_the_same_with_polars_and_without(oddities, is_quoted):
    product = '"Chair,\noak"' if is_quoted else "Mug"
    lines = [oddities.get(number, f"n{number},{product},{number % 7}") for number in range(500)]
    results = []
    for split in (delimited.split_block, lambda *_: None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(delimited, "split_block", split)
            table = streamed(patch, "\n".join(["Order,Product,Units", *lines]), skip_bad_rows=True)
            batches = list(table.source.batches())
        results.append((numbered(batches), [batch.shown for batch in batches], table.notes))
    assert results[0] == results[1]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "oddity", ["", "\n", ",,\n" * 150, "short\n", 'x,"stray,1\n', 'x,"a"b,1\n', "x, y ,1\n"], ids=len
)
def test_a_streamed_file_equals_one_read_whole(monkeypatch, quoting, oddity):
    header, _, body = orders(400, quoting).partition("\n")
    text = f"Orders\n\n{header}\n{body}{oddity}{header}\n{body}Total,,99999\n\nSource: the till\n"
    whole, table = read(text), streamed(monkeypatch, text)
    expected = numbered(whole.source.batches())
    assert numbered(table.source.batches()) == expected
    assert (table.caption, set(table.notes)) == ("Orders", set(whole.notes))
    assert len(list(table.source.batches())) > 5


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
    assert table.source.estimated_rows == pytest.approx(50_000, rel=0.1)
    assert numbered(table.source.batches())[-1] == (50_000, 70_001, "n49999", "y" * 300, "5")


def test_cells_of_many_lines():
    cell = ("word " * 20 + "\n") * 400
    table = read("Name,Text\n" + "".join(f'n{number},"{cell}"\n' for number in range(60)))
    assert (list(table), table.notes) == ([(f"n{number}", tidy(cell)) for number in range(60)], [])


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
        list(read(start + b"Ren\xe9,b,1\n"))
    assert list(read(start + b"Ren\xe9,b,1\n", encoding="cp1252"))[-1][0] == "René"


def test_a_late_value_in_a_spacer_column_is_not_lost():
    text = "Name,,Age\n" + "Ann Ray of the north,,3\n" * 30_000 + "Bob,late,4\n"
    with pytest.raises(TableError, match="Line 30002 has a value in column 2"):
        list(read(text))
    assert list(read(text, names=("Name", "Note", "Age"), header_rows=1))[-1] == ("Bob", "late", "4")
