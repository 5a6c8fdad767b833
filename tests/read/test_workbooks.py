"""The workbooks are made by other libraries, so that the reader is not tested against its own idea of the format."""

import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
import xlwt
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

from rowtell.errors import TableError
from rowtell.read.formats import archive
from tests.read.helpers import flat, noted, read
from tests.write.test_output import written

INPUTS = Path(__file__).parents[1] / "inputs"
PEOPLE = [["Name", "Age"], ["Ann", 3], ["Bob", 4]]


def workbook(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as made:
        for name, content in parts.items():
            made.writestr(name, content)
    return file.getvalue()


def edited(data, old, new):
    source = zipfile.ZipFile(io.BytesIO(data))
    assert any(old in source.read(name) for name in source.namelist())
    return zipped(**{name: source.read(name).replace(old, new) for name in source.namelist()})


def ods(rows):
    body = f'<table:table table:name="Rates">{rows}</table:table>'
    names = " ".join(f'xmlns:{name}="urn:oasis:{name}"' for name in ("office", "table", "text"))
    return zipped(**{"content.xml": f"<office:document-content {names}>{body}</office:document-content>"})


def ods_row(*texts, extra=""):
    cells = (
        text if text[0] == "<" else f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in texts
    )
    return f"<table:table-row {extra}>{''.join(cells)}</table:table-row>"


def test_sheets_are_listed_and_chosen():
    def add_sheets(sheet):
        sheet.title = "People"
        sheet.parent.create_sheet("Read me", 0).append(["About this file"])
        sheet.parent.create_sheet("Empty", 0)
        sheet.parent.create_sheet("Pets").append(["Pet"])

    data = workbook(PEOPLE, add_sheets)
    table = read(data)
    assert (table.sheet, table.sheets, table.caption) == ("People", ("Empty", "Read me", "People", "Pets"), None)
    assert noted(table, "--sheet", "'Pets'")
    assert read(data, sheet="pets").columns == read(data, sheet="4").columns == ("Pet",)
    with pytest.raises(TableError, match=r"no sheet 'Cats'.*'Pets'"):
        read(data, sheet="Cats")


def test_hidden_rows_and_columns():
    def hide(sheet):
        sheet.row_dimensions[2].hidden = True
        sheet.column_dimensions["B"].hidden = True

    data = workbook(PEOPLE, hide)
    table = read(data)
    assert flat(table) == "Name/Bob"
    assert noted(table, "hidden rows", "line 2")
    assert noted(table, "hidden columns", "'Age'")
    assert list(next(table.source.batches()).lines) == [3]
    assert flat(read(data, keep_hidden=True)) == "Name,Age/Ann,3/Bob,4"


def test_merged_title_headers_and_cells():
    rows = [["Rates"], [None, "2024"], ["Hotel", "Low", "High"], ["Gull", 4], ["Pine", 2, 3], ["Source: us"]]
    table = read(workbook(rows, lambda sheet: [sheet.merge_cells(at) for at in ("A1:C1", "B2:C2", "B4:C4", "A6:C6")]))
    assert (flat(table), table.caption) == (
        "Hotel,2024 Low,2024 High/Gull,4 (shared by Low to High),/Pine,2,3",
        "Rates",
    )


def test_a_declared_table_marks_its_own_header_and_end():
    rows = [["some", "loose", "words"], ["Name", "City", "Pet"], ["Ann", "Oslo", "Cat"], ["bye"]]
    data = workbook(rows, lambda sheet: sheet.add_table(Table(displayName="People", ref="A2:C3")))
    assert flat(read(data)) == "Name,City,Pet/Ann,Oslo,Cat"


def declaring(**ranges):
    return lambda sheet: [sheet.add_table(Table(displayName=name, ref=ref)) for name, ref in ranges.items()]


def test_a_declared_totals_row_is_set_aside_whatever_it_says():
    def declare(sheet):
        sheet.add_table(Table(displayName="People", ref="A1:B4", totalsRowCount=1))

    data = workbook([*PEOPLE, ["Oldest", 4]], declare)
    assert flat(table := read(data)) == "Name,Age/Ann,3/Bob,4"
    assert noted(table, "total row on line 4", "--keep-totals")
    assert flat(read(data, keep_totals=True)) == "Name,Age/Ann,3/Bob,4/Oldest,4"


def test_declared_tables_side_by_side_stay_apart():
    rows = [
        ["Name", "Age", "Town", None, "Pet", "Legs", "Food"],
        ["Ann", 3, "Ayle", None, "Cat", 4, "fish"],
        ["Bob", 4, "Bree", None, "Hen", 2, "corn"],
        [None, None, None, None, "Ant", 6, "jam"],
    ]
    data = workbook(rows, declaring(People="A1:B3", Pets="E1:F4"))
    assert flat(table := read(data)) == "Name,Age,Town/Ann,3,Ayle/Bob,4,Bree"
    assert noted(table, "columns E-G", "--sheet 'Pets'")
    assert flat(table := read(data, sheet="pets")) == "Pet,Legs,Food/Cat,4,fish/Hen,2,corn/Ant,6,jam"
    assert noted(table, "columns A-C", "--sheet 'People'")


def test_declared_tables_one_below_another_stay_apart():
    data = workbook([*PEOPLE, ["Pet", "Food"], ["Cat", "fish"]], declaring(People="A1:B3", Pets="A4:B5"))
    assert flat(table := read(data)) == "Name,Age/Ann,3/Bob,4"
    assert noted(table, "A4:B5", "--sheet 'Pets'")
    assert flat(read(data, sheet="Pets")) == flat(read(data, header_line=4)) == "Pet,Food/Cat,fish"


def test_a_column_typed_beside_a_lone_declared_table_is_read():
    table = read(workbook([["Name", "Age", "Town"], ["Ann", 3, "Ayle"]], declaring(People="A1:B2")))
    assert (flat(table), table.notes) == ("Name,Age,Town/Ann,3,Ayle", [])


def test_a_table_away_from_the_corner():
    assert flat(read(workbook([[], [], *([None, None, *row] for row in PEOPLE)]))) == "Name,Age/Ann,3/Bob,4"


def test_typed_cells():
    def change(sheet):
        sheet.parent.epoch = CALENDAR_MAC_1904
        sheet["A2"].number_format = "mm-dd-yy"  # the built-in date that follows the reader's locale

    rows = [["Day", "Open", "Sum", "Year", "Text"], [date(2024, 3, 1), True, "#DIV/0!", 1997.0, "a_x000D_b"]]
    assert flat(read(workbook(rows, change))) == "Day,Open,Sum,Year,Text/2024-03-01,TRUE,,1997,a b"


def test_formulas_with_no_stored_result_are_reported():
    table = read(workbook([["Name", "Age", "Next"], ["Ann", 3, "=B2+1"], ["Total", "=SUM(B2:B2)"]]))
    assert flat(table) == "Name,Age,Next/Ann,3,"
    assert noted(table, "no stored result", "2 lines (2, 3)")


@pytest.mark.parametrize(("stored", "shown"), [(0, ""), (4, "4")])
def test_a_zero_that_only_stands_in_for_a_result(stored, shown):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Age"])
        sheet.write_rich_string(1, 0, "A", book.add_format({"bold": True}), "nn")
        sheet.write_formula(1, 1, "=2+2", None, stored)
    assert flat(read(file.getvalue())) == f"Name,Age/Ann,{shown}"


def test_xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Loans")
    for column, name in enumerate(["Bank", "Rate", "Start", "Code"]):
        sheet.write(0, column, name)
    sheet.write_merge(1, 3, 0, 0, "North")
    for row in (1, 2, 3):
        for column, (value, code) in enumerate(
            [(row / 40, "0.0%"), (date(2024, 3, row), "d mmm yyyy"), (row, "000")], 1
        ):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    sheet.row(2).hidden = True
    book.save(file)
    assert flat(read(file.getvalue())) == "Bank,Rate,Start,Code/North,2.5%,1 Mar 2024,001/North,7.5%,3 Mar 2024,003"
    with pytest.raises(TableError, match="not a whole Excel workbook"):
        read(file.getvalue()[:900])


def test_ods():
    blank = '<table:table-cell table:number-columns-repeated="16000"/>'
    twice = '<table:table-cell table:number-columns-repeated="2"><text:p>7.5%</text:p></table:table-cell>'
    tall = (
        '<table:table-cell table:number-rows-spanned="2"><office:annotation><text:p>old</text:p></office:annotation>'
        "<text:p>North<text:s/><text:span>Bank</text:span></text:p></table:table-cell>"
    )
    rows = [
        ods_row("Bank", "Low", "High", blank),
        ods_row(tall, twice),
        ods_row("<table:covered-table-cell/>", "1%", "2%"),
        ods_row("South", "3%", "4%", extra='table:visibility="filter"'),
        ods_row(blank, extra='table:number-rows-repeated="1048000"'),
    ]
    table = read(ods("".join(rows)))
    assert (flat(table), table.sheet) == ("Bank,Low,High/North Bank,7.5%,7.5%/North Bank,1%,2%", "Rates")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rich-text.xlsx", "Pump,Price,Service hours/Aqua,£29,10⁴/Brook,,250¹"),
        ("scaled-formats.xlsx", "Company,Revenue,Profit/Acme,1,250,000,-40,000/Bolt,980,000,30,000"),
        ("merged-across.xlsx", "Team,Q1,Q2,Q3/A,900 (shared by Q1 to Q3),,/B,1,2,3/C,4,5,6"),
        (
            "hyperlinks.xlsx",
            "Product,Price,Manual/Drill,£60,Open (https://example.com/drill.pdf)"
            "/Sander,£45,Open (https://example.com/sander.pdf)",
        ),
    ],
)
def test_samples(name, expected):
    assert flat(read(INPUTS / name)) == expected


def test_a_stray_cell_far_away():
    assert len(read(INPUTS / "stray-cell.xlsx").columns) == 8
    table = read(workbook(PEOPLE, lambda sheet: sheet.cell(3, 16384, "x")))
    assert flat(table) == "Name,Age/Ann,3/Bob,4"
    assert noted(table, "far to the right", "line 3")
    far_down = read(edited(workbook(PEOPLE), b'<row r="3"', b'<row r="1048576"'))
    assert next(far_down.source.batches()).lines == [2, 1_048_576]


def test_merged_labels_hold_for_each_cell_but_merged_figures_are_shared():
    rows = [["Order", "Year", "Item", "Total"], [17, 2024, "Lamp", 90], [None, None, "Rug"], [18, 2023, "Mat", 5]]
    table = read(workbook(rows, lambda sheet: [sheet.merge_cells(at) for at in ("A2:A3", "B2:B3", "D2:D3")]))
    assert list(table)[:2] == [("17", "2024", item, "90 (shared by 2 rows)") for item in ("Lamp", "Rug")]


def test_an_inline_text_with_a_value_beside_it():
    data = edited(workbook(PEOPLE), b't="n"><v>3</v>', b't="inlineStr"><v>3</v><is><t>3</t></is>')
    assert flat(read(data)) == "Name,Age/Ann,3/Bob,4"


def test_backslashes_in_member_names():
    source = zipfile.ZipFile(io.BytesIO(workbook(PEOPLE)))
    data = zipped(**{name.replace("/", "\\"): source.read(name) for name in source.namelist()})
    assert flat(read(data)) == "Name,Age/Ann,3/Bob,4"
    assert flat(read(written(read(data), "xlsx"))) == "Name,Age,description/Ann,3,Ann 3/Bob,4,Bob 4"


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (zipped(**{"[Content_Types].xml": "", "word/document.xml": ""}), "a Word document"),
        (zipped(**{"[Content_Types].xml": "", "ppt/presentation.xml": ""}), "a PowerPoint presentation"),
        (zipped(mimetype="application/vnd.oasis.opendocument.text", **{"content.xml": ""}), "an OpenDocument text"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "a Word document"),
        (b"%PDF-1.7", "a PDF"),
    ],
    ids=["docx", "pptx", "odt", "doc", "pdf"],
)
def test_other_documents_are_refused_by_name(data, name):
    with pytest.raises(TableError, match=f"is {name}, which Rowtell cannot read"):
        read(data)


def test_small_files_that_claim_too_much(monkeypatch):
    data = workbook(PEOPLE)
    cases = [
        (ods(ods_row("a", "b", extra='table:number-rows-repeated="999999999"')), "cells, which is the limit"),
        (ods(ods_row("a", extra='table:number-rows-repeated="1000000"')), "cells, which is the limit"),
        (workbook([range(5001)]), "columns, which is the limit"),
        (edited(data, b'<row r="3">', b'<row r="3">' + b" <!-- -->" * (2 << 20)), "damaged"),
        (edited(data, b"Ann", b"x" * (2 << 20)), "characters, which is the limit"),
        (edited(data, b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet'), "damaged"),
        (data[:-200], "damaged"),
        (zipped(**{"a.csv": "a", "b.csv": "b"}), "Unpack it"),
    ]
    for content, message in cases:
        with pytest.raises(TableError, match=message):
            read(content)
    monkeypatch.setattr(archive, "MAX_UNPACKED", 1000)
    with pytest.raises(TableError, match="unpacks to over"):
        read(data)
