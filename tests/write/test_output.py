import csv
import io
import json
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from rowtell.description import Describer, Description, Span
from rowtell.errors import OptionError, OutputError, TableError
from rowtell.write.output import FORMATS, encode_batch, output_format, write, write_encoded
from rowtell.write.report import html_fragment
from tests.read.helpers import cells, read

INPUTS = Path(__file__).parents[1] / "inputs"


class Listing(Describer):
    """Says a row's cells one after another."""

    def __init__(self, table):
        self.columns = table.columns

    def descriptions(self, batch):
        described = []
        for at, row in enumerate(zip(*batch.cells, strict=True)):
            text, spans = "", []
            for column, cell in zip(self.columns, row, strict=True):
                if cell:
                    spans.append(Span(column, len(text), len(text) + len(cell), "cell", "plain"))
                    text += f"{cell} "
            described.append(Description(batch.first_row + at, batch.lines[at], text.strip(), False, tuple(spans), ()))
        return described


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.cells, self._open = set(), {}, {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        attributes = dict(attrs)
        if "href" in attributes or "id" in attributes:
            self._open = (self.links, attributes["href"]) if tag == "a" else (self.cells, "#" + attributes["id"])

    def handle_data(self, data):
        if self._open:
            self._open[0][self._open[1]], self._open = data, None


def written(table, format):
    file = io.BytesIO()
    write(table, Listing(table), table.source.batches(), file, format)
    return file.getvalue()


def sheet_of(data):
    return openpyxl.load_workbook(io.BytesIO(data)).active


def test_the_format_follows_the_suffix():
    names = ["a.txt", "a.JSONL", "a.csv", "a.xlsx", "a.htm"]
    assert tuple(output_format(Path(name), None) for name in names) == FORMATS
    assert output_format(Path("a.json"), "jsonl") == "jsonl"
    for path, format in (("a.xls", None), ("a.txt", "pdf")):
        with pytest.raises(OptionError):
            output_format(Path(path), format)


def test_line_formats():
    table = read('Name,Description\nAnn,NA\n"Bob, ""B""","two\nlines"\n')
    assert written(table, "text") == b'Ann\nBob, "B" two lines\n'
    assert [json.loads(line)["line"] for line in written(table, "jsonl").splitlines()] == [2, 3]
    assert list(csv.reader(io.StringIO(written(table, "csv").decode()))) == [
        ["Name", "Description", "description 2"],
        ["Ann", "NA", "Ann"],
        ['Bob, "B"', "two\nlines", 'Bob, "B" two lines'],
    ]
    file = io.BytesIO()
    write_encoded(
        table, [encode_batch(table, Listing(table), one, "csv") for one in table.source.batches()], file, "csv"
    )
    assert file.getvalue() == written(table, "csv")


@pytest.mark.parametrize(
    ("cell", "guarded"),
    [("=1+1", True), ("+1", True), ("@home", True), ("-2+3", True), ("\t=1", True), ("-7", False), ("-1,200.5", False)],
)
def test_no_csv_cell_becomes_a_formula(cell, guarded):
    header, row = csv.reader(io.StringIO(written(read([{"=name": cell}]), "csv").decode()))
    assert header[0] == "'=name"
    assert row == ["'" * guarded + cell, "'" * guarded + cell.strip()]


def test_a_new_workbook_shows_what_the_input_did():
    values = ["=1+1", "007", "0.10", "-12", "12345678901234567890", "a < b & c", "_x0041_"]
    table = read([{"Value": value} for value in values])
    data = written(table, "xlsx")
    assert cells(read(data)) == [["Value", "description"], *([value, value] for value in values)]
    sheet = sheet_of(data)
    assert [cell.data_type for cell in sheet["A"][1:]] == list("ssnnsss")
    assert {cell.data_type for cell in sheet["B"]} == {"s"}


def test_a_workbook_keeps_its_formats_formulas_charts_and_other_sheets():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, bold = book.add_worksheet("Loans"), book.add_format({"bold": True})
        sheet.write("A1", "Our loans")
        sheet.write_row("A3", ["Loan", "Rate"], bold)
        sheet.write_column("A4", ["L1", "L2"])
        sheet.write_column("B4", [0.075, 0.1], book.add_format({"num_format": "0.0%"}))
        sheet.write_formula("B5", "=B4*2", book.add_format({"num_format": "0.0%"}), 0.15)
        sheet.write_row("C4", [None, None], bold)
        sheet.set_column("A:Z", 20)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Loans!$B$4:$B$5"})
        book.add_worksheet("Chart").insert_chart("A1", chart)
    data = written(read(file.getvalue()), "xlsx")

    assert cells(read(data)) == [
        ["Loan", "Rate", "description"],
        ["L1", "7.5%", "L1 7.5%"],
        ["L2", "15.0%", "L2 15.0%"],
    ]
    sheet = sheet_of(data)
    assert (sheet["B5"].value, sheet["C4"].value, sheet["C3"].font.b, sheet["D4"].font.b) == (
        "=B4*2",
        "L1 7.5%",
        True,
        True,
    )
    assert [(one.min, one.max) for one in sheet.column_dimensions.values()] == [(1, 2), (3, 3), (4, 26)]
    before, after = zipfile.ZipFile(file), zipfile.ZipFile(io.BytesIO(data))
    assert [name for name in before.namelist() if before.read(name) != after.read(name)] == ["xl/worksheets/sheet1.xml"]


def test_the_new_column_joins_its_own_sheet_s_filter():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for sheet in (book.add_worksheet("Old"), book.add_worksheet("New")):
            sheet.write_row("A1", ["Name", "Age"])
            sheet.write_row("A2", ["Ann", 3])
            sheet.autofilter("A1:B2")
    data = io.BytesIO(written(read(file.getvalue(), sheet="New"), "xlsx"))
    assert [sheet.auto_filter.ref for sheet in openpyxl.load_workbook(data)] == ["A1:B2", "A1:C2"]
    names = zipfile.ZipFile(data).read("xl/workbook.xml")
    assert b">Old!$A$1:$B$2<" in names and b">New!$A$1:$C$2<" in names


def two_tables(second):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for name, ref, headers in [("People", "A1:B4", ["Name", "Age"]), ("Pets", second, ["Pet", "Description"])]:
            columns = [{"header": headers[0], "total_string": "All"}, {"header": headers[1]}]
            rows = [["Ann", 3], ["Bob", 4]]
            sheet.add_table(ref, {"name": name, "data": rows, "columns": columns, "total_row": True})
        sheet.set_column("E:E", options={"hidden": True})
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "ref", "filtered", "headers"),
    [
        ("People", "A1:C4", "A1:C3", ["Name", "Age", "description"]),
        ("Pets", "D1:F4", "D1:F3", ["Pet", "Description", "description 2"]),
    ],
)
def test_the_new_column_joins_its_declared_table(name, ref, filtered, headers):
    sheet = sheet_of(written(read(two_tables("D1:E4"), sheet=name), "xlsx"))
    table = sheet.tables[name]
    assert (table.ref, table.autoFilter.ref) == (ref, filtered)
    assert table.column_names == [cell.value for cell in sheet[ref][0]] == headers
    assert [column.id for column in table.tableColumns] == [1, 2, 3]
    assert [row[-1].value and row[-1].value[:3] for row in sheet[ref][1:]] == ["Ann", "Bob", None]
    assert sorted(len(one.tableColumns) for one in sheet.tables.values()) == [2, 3]


def test_the_new_column_never_joins_another_table():
    sheet = sheet_of(written(read(two_tables("C1:D4")), "xlsx"))
    assert (sheet.tables.items(), sheet["E2"].value) == ([("People", "A1:B4"), ("Pets", "C1:D4")], "Ann 3")


def test_a_workbook_with_merged_headers():
    table = read(written(read(INPUTS / "merged.xlsx"), "xlsx"))
    assert table.columns[-2:] == ("Rate Winter", "description")
    assert list(table)[1][-1] == "Coast Dune House 600 350"


def test_the_report_links_each_value_to_its_cell_and_holds_no_markup_from_the_table():
    table = read(INPUTS / "stays-text.csv", caption="<script>")
    page = Page(written(table, "html").decode())
    assert page.links == page.cells
    assert page.links["#r1c2"] == "<b>bold</b> & {braces}"
    assert not page.tags & {"b", "script", "link", "img"}
    first, second = (Page(html_fragment(table, Listing(table), table.source.batches())) for _ in range(2))
    assert first.links == first.cells
    assert not first.cells.keys() & second.cells.keys()


@pytest.mark.parametrize("format", FORMATS)
def test_a_late_fault_leaves_the_old_file_alone(tmp_path, format):
    def failing(table):
        yield from table.source.batches()
        raise TableError("late")

    table, output = read("Name\nAnn\n"), tmp_path / "out"
    output.write_text("old")
    with pytest.raises(TableError):
        write(table, Listing(table), failing(table), output, format)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_input_is_never_written_over(tmp_path):
    path, link = tmp_path / "people.csv", tmp_path / "link.csv"
    path.write_text("Name\nAnn\n")
    link.symlink_to(path)
    table = read(path)
    for output in (path, link):
        with pytest.raises(OutputError, match="is the input"):
            write(table, Listing(table), table.source.batches(), output)
    assert path.read_text() == "Name\nAnn\n"


def test_a_text_too_long_for_a_workbook_is_refused():
    with pytest.raises(OutputError, match="A2"):
        written(read([{"a": "x" * 40_000}]), "xlsx")
