import io
import re

import openpyxl
from openpyxl.worksheet.table import Table
from playwright.sync_api import expect

from rowtell.web.app import EXAMPLES
from tests.web.page.steps import (
    button,
    cell,
    choose,
    download,
    expect_table,
    hold,
    paste,
    press,
    text,
    use_plan,
    workbook,
)

# Excel ends lines with CR LF, and quotes a cell that holds a line break or starts with a quote.
EXCEL_TEXT = 'Name\tNote\tPrice\r\nCafé\t"two\nlines"\t1,250\r\nBar\t"""New"" oak"\t980\r\n'
EXCEL_HTML = """<html xmlns:o="urn:schemas-microsoft-com:office:office"
xmlns:x="urn:schemas-microsoft-com:office:excel">
<head><meta name=ProgId content=Excel.Sheet><style><!--br {mso-data-placement:same-cell;}
.xl65 {mso-number-format:"\\#\\,\\#\\#0";}--></style></head><body><table border=0 cellpadding=0 width=192>
<!--StartFragment--><col width=64 span=3>
<tr height=20><td height=20 width=64>Name</td><td>Note</td><td>Price</td></tr>
<tr><td>Café</td><td>two<br>
    lines</td><td class=xl65 align=right>1,250</td></tr>
<tr><td>Bar</td><td>&quot;New&quot; oak</td><td class=xl65 align=right>980</td></tr>
<!--EndFragment--></table></body></html>"""
SHEETS_TEXT = 'Name\tNote\tPrice\nCafé\t"two\nlines"\t1,250\nBar\t"New" oak\t980'
SHEETS_HTML = """<google-sheets-html-origin><style type="text/css"><!--td {border: 1px solid #cccccc;}--></style>
<table xmlns="http://www.w3.org/1999/xhtml" cellspacing="0" dir="ltr" data-sheets-root="1"><colgroup><col width="100"/>
</colgroup><tbody><tr><td>Name</td><td>Note</td><td>Price</td></tr><tr><td>Café</td><td>two<br/>lines</td>
<td data-sheets-value="{&quot;1&quot;:3,&quot;3&quot;:1250}">1,250</td></tr>
<tr><td>Bar</td><td>&quot;New&quot; oak</td><td>980</td></tr></tbody></table></google-sheets-html-origin>"""
PETS = [["Name", "Age"], ["Rex", 3], ["Tib", 9]]
TOWNS = [["Town", "Bridges"], ["Ayle", 4], ["Brey", 7]]
NUMBERS = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
DRAGGED_FILE = """bytes => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "book.xlsx"));
    return data;
}"""


def read_again(page, **choices):
    for name, label in choices.items():
        page.locator(f"dialog [name={name}]").select_option(label=label)
    button(page, "Read it again").click()


def test_what_spreadsheets_copy_gives_their_cells(page):
    narrow = EXCEL_HTML.replace("1,250", "#####")
    for copied in [(EXCEL_TEXT,), (EXCEL_TEXT, EXCEL_HTML), (EXCEL_TEXT, narrow), (SHEETS_TEXT, SHEETS_HTML)]:
        with page.expect_response("**/specimen"):
            paste(page, *copied)
        expect_table(page, ["Name", "Note", "Price"], ["Café", "two lines", "1,250"], ["Bar", '"New" oak', "980"])
        button(page, "Close table").click()


def test_each_paste_is_a_table_of_its_own_with_its_own_columns(page):
    for cells, *table in [
        (
            "Address\n1 Mill Lane, Leeds\n2 High Street, York",
            ["Address"],
            ["1 Mill Lane, Leeds"],
            ["2 High Street, York"],
        ),
        ("Name,Age\nRex,3", ["Name", "Age"], ["Rex", "3"]),
    ]:
        page.get_by_label("Or paste some cells").click()
        paste(page, cells)
        button(page, "Describe these cells").click()
        expect_table(page, *table)
        button(page, "Close table").click()
    page.get_by_label("Or paste some cells").click()
    paste(
        page,
        "Town, county\r\nAyle, Kent\r\n",
        "<table><tr><td>Town, county</td></tr><tr><td>Ayle, Kent</td></tr></table>",
    )
    button(page, "Describe these cells").click()
    expect_table(page, ["Town, county"], ["Ayle, Kent"])


def test_a_reading_is_settled_on_the_page_and_no_message_names_an_option(page):
    choose(page, "Список\n\nName;Age\nRex;3\nTib;9\nBo;1\nTotal;13\n".encode("cp1251"))
    expect(page.locator("#notes")).to_contain_text("Set aside the total row on line 7.")
    assert "--" not in page.locator("#notes").text_content()
    page.locator("#notes li", has_text="total row").get_by_role("button").click()
    press(page, "Space")
    read_again(page, encoding="Cyrillic")
    expect(cell(page, 4, "Name")).to_have_text("Total")
    expect(page.locator("#notes")).to_contain_text("Список")

    page.reload()
    button(page, "How it is read").click()
    page.get_by_label("Header is on line").fill("5")
    read_again(page, delimiter="None: one column")
    expect_table(page, ["Tib;9"], ["Bo;1"], ["Total;13"])

    button(page, "How it is read").click()
    page.get_by_label("Header is on line").fill("3")
    read_again(page, delimiter="Semicolon", transpose="A column (transposed)")
    expect_table(page, ["Name", "Rex", "Tib", "Bo", "Total"], ["Age", "3", "9", "1", "13"])

    button(page, "How it is read").click()
    read_again(page, header_rows="No header")
    expect(page.locator("#unread-cause")).to_contain_text("“transpose” takes names from the first column.")
    assert "--" not in page.locator("#unread-cause").text_content()


def test_blanks_are_filled_from_above_or_kept(page):
    def read_with(*boxes):
        for box in boxes:
            page.get_by_role("dialog").get_by_label(box).click()
        with page.expect_response("**/specimen"):
            read_again(page)

    choose(page, b"Zone,Shift,Crates\nNorth,early,4\n,,7\nSouth,late,9\n,,2\n")
    use_plan(page, 'version = 2\nsentences = ["[{Zone} ][{Shift} ]has {Crates}."]')
    button(page, "How it is read").click()
    page.get_by_text("Blanks that stand for the cell above").click()
    read_with("Fill Zone", "Fill Shift")
    expect(text(page, 4)).to_have_text("South late has 2.")
    button(page, "How it is read").click()
    read_with("Fill Zone", "Fill Shift", "None: keep the blanks")
    expect(text(page, 4)).to_have_text("Has 2.")


def test_a_note_leads_to_a_sheet_s_other_table_and_quotes_the_file_as_it_is(page):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Both=[[*pet, None, *town] for pet, town in zip(PETS, TOWNS, strict=True)]))
    )
    book.active.add_table(Table(displayName="Pets", ref="A1:B3"))
    book.active.add_table(Table(displayName="Towns", ref="D1:E3"))
    book.save(file := io.BytesIO())
    choose(page, file.getvalue(), "book.xlsx")
    for first in ("Ayle", "Rex"):
        button(page, "Read it").click()
        expect(page.locator("td[data-column]").first).to_have_text(first)

    button(page, "Close table").click()
    choose(page, b"Pets. Draft --final\n\nName,Age\nRex,3\nTib,9\n")
    expect(page.locator("#notes")).to_contain_text("'Pets. Draft --final'")


def test_a_sheet_that_cannot_be_read_does_not_lock_the_others(page):
    expect(page.locator(".drop")).to_be_visible()
    dragged = page.evaluate_handle(DRAGGED_FILE, list(workbook(Figures=NUMBERS, Pets=PETS)))
    page.dispatch_event(".drop", "drop", {"dataTransfer": dragged})
    expect(page.locator("#unread-cause")).to_contain_text("No header was found")
    page.get_by_label("Sheet").select_option("Pets")
    expect(text(page)).to_contain_text("Rex")
    page.reload()
    page.get_by_label("Sheet").select_option("Figures")
    button(page, "Change how it is read").click()
    read_again(page, header_rows="No header")
    expect(page.locator("#table-size")).to_have_text("3 rows, 3 columns")


def test_a_download_waits_for_the_sheet_that_is_being_read_and_opens_on_it(page):
    choose(page, workbook(Pets=PETS, Towns=TOWNS), "book.xlsx")
    expect(text(page)).to_contain_text("Rex")
    release = hold(page, re.compile("sheet=Towns"))
    page.get_by_label("Sheet").select_option("Towns")
    button(page, "Download").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Excel workbook").click()
        expect(page.locator("#status")).to_contain_text("Reading")
        release()
    with saved.value.path().open("rb") as file:
        sheet = openpyxl.load_workbook(file).active
    assert sheet.title == "Towns" and "Ayle" in sheet["C2"].value

    page.go_back()
    expect(button(page, "Choose a file")).to_be_visible()
    page.go_forward()
    expect(text(page)).to_be_visible()
    assert "Ayle" in download(page, "Plain text").read_text()


def test_a_token_is_asked_for_faults_are_shown_and_every_example_opens(visit, serve):
    token = "a-token-for-the-tests"
    page = visit(serve(token=token))
    page.get_by_label("Token").fill("wrong")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("not the server’s")
    page.get_by_label("Token").fill(token)
    press(page, "Enter")
    choose(page, b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("The file is a PDF")
    for example in EXAMPLES.glob("*.csv"):
        page.locator(f'[data-example="{example.name}"]').click()
        expect(text(page)).to_contain_text(example.read_text("utf-8").splitlines()[1].partition(",")[0])
        button(page, "Close table").click()


def test_a_row_model_shows_its_attention_and_alignment(visit, serve, alignnet, teams):
    page = visit(serve(alignnet))
    choose(page, teams)
    text(page, 2).click()
    expect(page.locator(".sentence").first).to_have_text(text(page, 2).text_content())
    year = page.locator(".heat tbody tr", has_text=cell(page, 2, "Year").text_content())
    expect(year.locator("td")).to_have_text(["", "●", "", "", "", ""])
    expect(page.locator(".alignment")).to_contain_text("Year → Year")
    expect(button(page, "Start over")).to_be_hidden()
