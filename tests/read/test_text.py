import bz2
import csv
import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowtell.errors import OptionError, TableError
from rowtell.read.cleaning import numbered, tidied, tidy, without_empty
from rowtell.read.limits import MAX_CELL, MAX_COLUMNS
from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table
from tests.read.helpers import cells, flat, noted, read, upload

WORDS = st.text("abcé北 ,;|\t\"'\n-.1", max_size=8).map(lambda text: f"w{text}z")
VALUES = st.one_of(WORDS, st.just(""), st.integers(-9999, 9999).map(str), st.sampled_from(["3,50", "1.25", "007"]))


@st.composite
def tables(draw):
    header = ["Name", "City", "Size", "Kind", "Note"][: draw(st.integers(2, 5))]
    rest = st.lists(VALUES, min_size=len(header) - 1, max_size=len(header) - 1)
    return [header, *([draw(WORDS), *draw(rest)] for _ in range(draw(st.integers(1, 6))))]


@settings(max_examples=100)
@given(
    tables(),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
)
def test_random_tables_in_random_dialects_come_back_whole(rows, delimiter, line_end, quoting, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(rows)
    table = read(text.getvalue().replace("\n", line_end).encode(encoding))
    expected = [[" ".join(cell.split()) for cell in row] for row in rows]
    assert [list(table.columns), *map(list, table.sample)] == expected
    assert cells(table) == [[cell or None for cell in row] for row in expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name\nSmith, John\nDoe, Jane\n", [["Name"], ["Smith, John"], ["Doe, Jane"]]),
        ("Price\n3,50\n2,10\n", [["Price"], ["3,50"], ["2,10"]]),
        ('Name, City\nAnn, "Paris, FR"\n', [["Name", "City"], ["Ann", "Paris, FR"]]),
        ("id,tags\n1,a|b|c\n2,d|e|f\n", [["id", "tags"], ["1", "a|b|c"], ["2", "d|e|f"]]),
        ("Name;Price, EUR\nA;3,50\nB;2,10", [["Name", "Price, EUR"], ["A", "3,50"], ["B", "2,10"]]),
        ('N,Reply\n1,"| a |\n|---|\n| b |"\n', [["N", "Reply"], ["1", "| a | |---| | b |"]]),
        ("Name,Age\nAnn,3\n\x1a", [["Name", "Age"], ["Ann", "3"]]),
        ("sep=:\nName:Age\nAnn:3\n", [["Name", "Age"], ["Ann", "3"]]),
        ('Name,Size\nNail,5" x\nBolt,2" y\n', [["Name", "Size"], ["Nail", '5" x'], ["Bolt", '2" y']]),
        ('Name,Size\n"Nail,5\nBolt,2\n', [["Name", "Size"], ['"Nail', "5"], ["Bolt", "2"]]),
        ('Name,Size\n"Nail,5\n"Bolt",2\n', [["Name", "Size"], ['"Nail', "5"], ["Bolt", "2"]]),
        ('Name,N\n"Big" Jim,5\n"A "b" c, d",2\n', [["Name", "N"], ['"Big" Jim', "5"], ['A "b" c, d', "2"]]),
        ('Name,Say\nAnn,"a \\"b\\", c"\n', [["Name", "Say"], ["Ann", 'a "b", c']]),
        ('Name,Path\nAnn,"C:\\a\\"\n', [["Name", "Path"], ["Ann", "C:\\a\\"]]),
        ("'Name','Age'\n'Ann, B','3'\n", [["Name", "Age"], ["Ann, B", "3"]]),
        (
            "N,Age\n" + "Ann,3\n" * 90 + "\x1b[32mBob\x1b[0m\0,4\n\x1a",
            [["N", "Age"], *[["Ann", "3"]] * 90, ["Bob", "4"]],
        ),
    ],
)
def test_dialects(text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["José", "Müller"]),
        ("cp1252", ["5 µg", "20 µg"]),
        ("cp1252", ["¥3"]),
        ("cp1252", ["£5"]),
        ("cp1252", ["é"]),
        ("cp1252", [f"Café {number}" for number in range(40)]),
        ("cp1252", ["Genève", "Zürich", "Málaga", "São Paulo", "Tromsø"]),
        ("cp1252", ["£25", "£310.50", "£7"]),
        ("cp1252", ["Begoña Peña", "Logroño", "Cádiz"]),
        ("cp1252", ["£5 – “fine”", "Åsa Ørn", "20 °C", "naïve façade"]),
        ("cp1250", ["Łukasz Wałęsa", "Gdańsk", "Świętokrzyskie"]),
        ("cp1250", ["Jiří Dvořák", "Plzeň", "České Budějovice"]),
        ("cp1254", ["Ayşe Doğan", "Diyarbakır", "Çanakkale"]),
        ("mac-roman", ["René Söder", "Zoë Marín", "Málaga"]),
        ("cp949", ["똠방각하", "서울특별시", "대한민국의 회사입니다"]),
        ("cp1251", ["Мария Иванова", "Санкт-Петербург", "Нижний Новгород"]),
        ("cp932", ["山田太郎", "東京都の会社です", "ソフトウェア"]),
        ("gb18030", ["北京市朝阳区", "我们的公司在上海", "中华人民共和国"]),
        ("cp949", ["서울특별시", "대한민국의 회사입니다", "김민수"]),
    ],
)
def test_older_encodings_are_guessed_and_reported(encoding, names):
    table = read(("Name,N\n" + "".join(f"{name},1\n" for name in names)).encode(encoding))
    assert [row[0] for row in table] == names
    assert noted(table, "--encoding")


@settings(max_examples=100)
@given(st.lists(st.text(st.sampled_from("a é|\t\n\0\x1b[m1\x85\xa0\u2003\u200b\ufeff\u3000\ud800"), max_size=6)))
def test_a_column_is_tidied_as_each_of_its_cells_is(texts):
    assert tidied(without_empty(numbered([texts])))["0"].to_list() == [tidy(text) or None for text in texts]


def test_every_kind_of_white_space_is_noticed():
    odd = [mark for mark in map(chr, range(0x10000)) if tidy(f"{mark}a") != f"{mark}a"]
    odd = [mark for mark in odd if not 0xD800 <= ord(mark) < 0xE000]
    assert tidied(numbered([f"{mark}a"] for mark in odd)).row(0) == ("a",) * len(odd)


def test_each_guess_can_be_overridden():
    assert flat(read("Name\nЯ\n".encode("koi8_r"), encoding="koi8_r")) == "Name/Я"
    assert flat(read("a  b\nx  1\n", delimiter="space")) == "a,b/x,1"
    assert cells(read("a,b\nx,1\n", delimiter="none")) == [["a,b"], ["x,1"]]
    assert read("a;b\nx;1,234\n", decimal=",").decimal == ","
    ditto = 'a,b,c\nx,",1\ny,",2\nz,q,3\n'
    assert noted(read(ditto), "--quote none")
    assert len(list(read(ditto, quote="none"))) == 3
    with pytest.raises(TableError, match="Line 2 is not valid utf-8"):
        read(b"a,b\n\xe9,1\n", encoding="utf-8")


@pytest.mark.parametrize(
    ("cell", "mark"),
    [("3,50", ","), ("1.234,5", ","), ("1.234.567", ","), ("1,234", "."), ("1,234.5", "."), ("7", ".")],
)
def test_decimal_mark(cell, mark):
    assert read(f"Name;Price\nTea;{cell}\n").decimal == mark


def test_marks_that_nothing_settles_are_in_doubt():
    texts = ("a;b\nx;1.234\n", "a,b\nx,1.234\n", "a,b\nx,1.234\ny,1.5\n", '[{"a": 1.234}]')
    assert [read(text).doubtful_marks for text in texts] == [".,", ".", "", ""]
    assert read(texts[0], decimal=",").doubtful_marks == ""


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "hex"},
        {"delimiter": "ab"},
        {"quote": ""},
        {"decimal": ";"},
        {"header_line": 0},
        {"input_format": "x"},
    ],
)
def test_senseless_options(options):
    with pytest.raises(OptionError):
        read("a,b\n", **options)


def test_packed_files_and_other_sources(tmp_path, monkeypatch):
    data = b"Name,Age\nAnn,3\n"
    (tmp_path / "people.csv.gz").write_bytes(gzip.compress(data))
    with zipfile.ZipFile(tmp_path / "people.zip", "w") as archive:
        archive.writestr("people.csv", data)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(data))))
    sources = [
        tmp_path / "people.csv.gz",
        tmp_path / "people.zip",
        upload(bz2.compress(data)),
        io.StringIO(data.decode()),
    ]
    for table in [*map(read, sources), read_table("-", ReadOptions())]:
        assert (flat(table), flat(table), table.caption) == ("Name,Age/Ann,3", "Name,Age/Ann,3", None)


def test_an_upload_never_names_a_path(tmp_path):
    (tmp_path / "secret.csv").write_text("Secret\nyes\n")
    table = read(upload(b"Name\nAnn\n", str(tmp_path / "secret.csv")))
    assert (flat(table), table.path) == ("Name/Ann", None)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (bytes(range(256)) * 9, "neither text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(20), "neither text"),
        (b"ARROW1\0\0" + bytes(20), "neither text"),
        (b"{\\rtf1\\ansi a,b}", "an RTF document"),
        (gzip.compress(b"a,b\n" * 99)[:-9], "cannot be read to its end"),
        (b"a,b\nx," + b"y" * (MAX_CELL + 1), "Line 2 has a cell of more than"),
        (b"a," * MAX_COLUMNS + b"a\n", "more than 5,000 columns"),
        (b"a" * (3 << 20), "first line is over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(TableError, match=message):
        list(read(data))


def test_paths_that_are_no_table(tmp_path):
    for source, message in ((tmp_path, "is a folder"), (tmp_path / "gone.csv", "no file")):
        with pytest.raises(TableError, match=message):
            read_table(source, ReadOptions())
