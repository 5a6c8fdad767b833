import csv
import io
import json
import re
import zipfile
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import canonicalize

import openpyxl
import pytest
import xlsxwriter

from rowtell import describe, read_table
from rowtell.description import Describer, Description, Span
from rowtell.errors import OptionError, OutputError, TableError
from rowtell.write.output import FORMATS, output_format, write
from rowtell.write.report import html_fragment
from tests.read.helpers import cells, noted, read

INPUTS = Path(__file__).parents[1] / "inputs"


class Listing(Describer):
    """Says a row's cells one after another."""

    def __init__(self, table, skipped=()):
        self.columns, self.skipped = table.columns, frozenset(skipped)

    def descriptions(self, batch):
        described = []
        for at, row in enumerate(zip(*batch.cells, strict=True)):
            text, spans = "", []
            for column, cell in zip(self.columns, row, strict=True):
                if cell and column not in self.skipped:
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


def test_a_row_with_no_text_has_no_line_but_keeps_its_cells():
    table = read([{"Name": "Ann"}, {"Name": None}, {"Name": "Bob"}])
    assert written(table, "text") == b"Ann\nBob\n"
    assert written(table, "csv") == b"Name,description\nAnn,Ann\n,\nBob,Bob\n"


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_total_and_a_note_stay_with_no_description(format):
    data = written(read("Name,Age\nAnn,3\nBob,4\nTotal,7\nSource: our files\n"), format)
    rows = cells(read(data, keep_totals=True, keep_notes=True))
    assert rows[2:] == [["Bob", "4", "Bob 4"], ["Total", "7", None], ["Source: our files", None, None]]


def test_signs():
    table = read(INPUTS / "signs.csv")
    rows = list(csv.reader(io.StringIO(written(table, "csv").decode())))
    assert rows[1][:6] == ["Zoë", "+44 20 7946 0958", "'@zoe", "-1 234,50", "+5%", "NA"]
    assert rows[2][:6] == ["Bob", "+33 1 23 45", "'@bob", "-12,5 €", "-3 pts", "'- see above"]
    assert noted(table, "apostrophe")
    written(table := read("Name,Change\nAnn,+5%\n"), "csv")
    assert table.notes == []


@pytest.mark.parametrize(
    ("cell", "guarded"),
    [(cell, True) for cell in ("=1+1", "@SUM(A1)", "-2+3", "\t=1", "+A1", "+44-20-79", "-1 a|'x'!A0", "-1*SUM(A1)")]
    + [(cell, False) for cell in ("-7", "+1", "-1,200.5", "-$5", "-1e-3", "--", "-5 km/h", "+1 (555) 123-4567")],
)
def test_no_csv_cell_becomes_a_formula(cell, guarded):
    header, row = csv.reader(io.StringIO(written(read([{"=name": cell}]), "csv").decode()))
    assert header[0] == "'=name"
    assert row == ["'" * guarded + cell, "'" * guarded + cell.strip()]


def test_a_new_workbook_shows_what_the_input_did():
    values = ["=1+1", "007", "0.10", "-12", "12345678901234567890", "a < b & c", "_x0041_", "<r><t>x</t></r>"]
    table = read([{"Value": value} for value in values])
    data = written(table, "xlsx")
    assert cells(read(data)) == [["Value", "description"], *([value, value] for value in values)]
    sheet = sheet_of(data)
    assert [cell.data_type for cell in sheet["A"][1:]] == list("ssnnssss")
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
    changed = [name for name in before.namelist() if canonicalize(before.read(name)) != canonicalize(after.read(name))]
    assert changed == ["xl/worksheets/sheet1.xml", "xl/workbook.xml"]


def test_a_long_sheet_is_copied_whole_and_without_macros():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write_column("A1", ["Name", *(f"Zoë {number}" for number in range(3000))])
        book.add_vba_project(io.BytesIO(b"macros"), is_stream=True)
    data = written(read(file.getvalue()), "xlsx")
    assert list(sheet_of(data).values)[1:] == [(f"Zoë {number}",) * 2 for number in range(3000)]
    copy = zipfile.ZipFile(io.BytesIO(data))
    assert not any(word in copy.read(name) for name in copy.namelist() for word in (b"macro", b"vbaProject.bin"))


def test_the_new_column_joins_its_own_sheet_s_filter():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for sheet in (book.add_worksheet("Old"), book.add_worksheet("New")):
            sheet.write_row("A1", ["Name", "Age"])
            sheet.write_row("A2", ["Ann", 3])
            sheet.autofilter("A1:B2")
    data = io.BytesIO(written(read(file.getvalue(), sheet="New"), "xlsx"))
    assert [sheet.auto_filter.ref for sheet in openpyxl.load_workbook(data)] == ["A1:B2", "A1:C2"]
    book = openpyxl.load_workbook(data)
    assert [sheet.title for sheet in book if sheet.sheet_view.tabSelected] == [book.active.title] == ["New"]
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


def test_the_report_holds_nothing_of_a_skipped_column():
    table, file = read("Salary,Team\n71234,Red\n81234,Blue\nSource: payroll 91234,\n"), io.BytesIO()
    describer = Listing(table, ["Salary"])
    write(table, describer, table.source.batches(), file, "html")
    for html in (file.getvalue().decode(), html_fragment(table, describer, table.source.batches())):
        assert "Salary" not in html and "1234" not in re.sub(r'"[^"]*"', "", html)
        assert Page(html).links == Page(html).cells != {}


def test_a_computed_value_links_to_its_first_column(tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text('version = 2\nsentences = ["It saves {saving}."]\n[computed]\nsaving = "Was - Price"\n')
    describe([{"Was": 9, "Price": 7}], plan=plan).write(tmp_path / "out.html")
    assert list(Page((tmp_path / "out.html").read_text()).links.values()) == ["2"]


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


@pytest.mark.parametrize("how", ["binary", "text", "stdin"])
def test_an_open_input_is_never_written_over(tmp_path, monkeypatch, how):
    (path := tmp_path / "people.csv").write_text("Name\nAnn\n")
    with path.open("rb" if how == "binary" else "r") as file:
        monkeypatch.setattr("sys.stdin", file)
        table = read_table("-" if how == "stdin" else file)
    with pytest.raises(OutputError, match="is the input"):
        write(table, Listing(table), table.source.batches(), path, "text")
    assert path.read_text() == "Name\nAnn\n"


@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_is_one_line(format):
    if not Path("/dev/full").exists():
        pytest.skip("This system has no /dev/full")
    table = read("Name\nAnn\n")
    with pytest.raises(OutputError, match="No space left"):
        write(table, Listing(table), table.source.batches(), Path("/dev/full"), format)


def test_a_text_too_long_for_a_workbook_is_refused():
    with pytest.raises(OutputError, match="A2"):
        written(read([{"a": "x" * 40_000}]), "xlsx")
