"""The page, in Chromium. No test relies on the model's choice of words."""

import csv
import io
import json
import re
import subprocess
import sys

import openpyxl
from openpyxl.worksheet.table import Table
from playwright.sync_api import expect

from rowtell.web.app import EXAMPLES

BIKES = EXAMPLES / "bikes.csv"
PLAN = r"""
version = 1
noun = "bike"
subject = ["Name"]
sentences = [["Price", "Gears"], ["Colour"], "{Name} is \\{new\\}."]
columns.Name = { phrase = "is named {}", kind = "name" }
columns.Price = { phrase = "costs {}", source = "model", review = true, runners_up = ["is priced at {}"] }
columns.Gears = { phrase = "has {} gears", source = "model", review = true }
columns.Colour = { phrase = "is {}" }
"""
DRAGGED_FILE = """bytes => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "book.xlsx"));
    return data;
}"""


def choose(page, content, name="table.csv", control="Choose a file"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=control).click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def planned_bikes(page):
    page.get_by_role("button", name="Bikes").click()
    choose(page, PLAN.encode(), "plan.toml", "Use a saved plan")
    expect(text(page)).to_have_text("Alder costs £1250 and has 22 gears. It is red. Alder is {new}.")


def text(page, row=1):
    return page.locator(f'tr[data-row="{row}"] td.text')


def cell(page, row, name):
    return page.locator(f'tr[data-row="{row}"] td[data-name="{name}"]')


def reword(page, column, before, after=""):
    page.get_by_label(f"{column}: words before the value").fill(before)
    page.get_by_label(f"{column}: words after the value").fill(after)


def download(page, name):
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as saved:
        page.locator("#downloads").get_by_text(name, exact=True).click()
    return saved.value.path()


def test_an_edit_shows_survives_a_reload_and_gives_the_same_text_on_the_command_line(phrase_model, visit, served):
    page = visit(served)
    with page.expect_response(re.compile("/plan$")) as drafted:
        choose(page, BIKES.read_bytes(), "bikes.csv")
    plan = drafted.value.json()["plan"]
    assert not plan.get("fallback") and "model" in {column["source"] for column in plan["columns"].values()}
    reword(page, "Price", "sells for", "or {best} offer")
    page.get_by_label("In stock: if yes").fill("is on the shelf")
    page.get_by_label("In stock: if no").fill("is sold out")
    page.get_by_role("checkbox", name="Gears").uncheck()
    expect(cell(page, 1, "Gears")).to_have_attribute("data-reason", "skipped")
    expect(text(page)).to_contain_text("sells for £1250 or {best} offer")
    expect(text(page, 3)).to_contain_text("sold out")
    shown = page.locator("td.text").all_text_contents()

    page.reload()
    expect(page.locator("td.text")).to_have_text(shown)
    command = [sys.executable, "-m", "rowtell", "describe", BIKES, "--plan", download(page, "Plan")]
    assert subprocess.run(command, capture_output=True, check=True).stdout.decode().splitlines() == shown
    assert [json.loads(line)["text"] for line in download(page, "JSON Lines").read_bytes().splitlines()] == shown
    assert [row[-1] for row in csv.reader(download(page, "CSV").read_text("utf-8").splitlines())][1:] == shown
    book = openpyxl.load_workbook(io.BytesIO(download(page, "Excel workbook").read_bytes()))
    assert [row[-1] for row in book.active.values][1:] == shown

    page.get_by_role("button", name="Start over").click()
    expect(text(page)).not_to_contain_text("offer")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("td.text")).to_have_text(shown)


def test_html_stays_text_and_marks_count_code_points(visit, plain):
    header, value = "<img src=x onerror=alert(1)>", "😀😀 <script>alert(2)</script><em>"
    page = visit(plain)
    page.get_by_label("Or paste some cells").fill(
        f"Name\t{header}\t__proto__\tconstructor\nAda\t{value}\t17\tred\nBo\t&amp;\t4\ttan"
    )
    page.get_by_role("button", name="Describe these cells").click()
    expect(page.locator("thead th").nth(2)).to_have_text(header)
    reword(page, header, "<u>says</u>")
    reword(page, "__proto__", "counts")
    expect(text(page)).to_contain_text("counts 17")
    expect(text(page)).to_contain_text("<u>says</u>")
    for position, shown in enumerate(["Ada", value, "17", "red"]):
        expect(text(page).locator(f'mark[data-column="{position}"]').first).to_have_text(shown)
    expect(text(page, 2)).to_contain_text("&amp;")
    assert page.locator("#work :is(img, script, em, u)").count() == 0


def test_pointing_lights_a_value_s_cell_and_the_reverse(visit, plain):
    page = visit(plain)
    planned_bikes(page)
    text(page, 2).get_by_text("£980").hover()
    expect(page.locator("td.lit")).to_have_text(["£980"])
    cell(page, 3, "Colour").hover()
    expect(page.locator("mark.lit")).to_have_text(["silver"])
    expect(cell(page, 4, "Colour")).to_have_attribute("title", "Not said: missing")
    expect(cell(page, 1, "Category")).to_have_class(re.compile("omitted"))


def test_a_clicked_value_s_phrase_is_ready_to_type_in_and_its_column_stays_lit(visit, plain):
    page = visit(plain)
    planned_bikes(page)
    text(page, 2).get_by_text("£980").click()
    page.keyboard.type("just")
    expect(text(page, 2)).to_contain_text("Bramble costs just £980")
    page.locator(".brand").hover()
    expect(page.locator("td.lit")).to_have_count(8)
    expect(page.locator("#preview")).to_contain_text("Bramble costs just £980")


def test_runners_up_doubts_order_subject_and_noun(visit, plain):
    page = visit(plain)
    planned_bikes(page)
    expect(text(page).locator("mark.doubtful")).to_have_text(["£1250", "22"])
    text(page).get_by_text("£1250").click()
    page.get_by_role("button", name="is priced at £1250").click()
    expect(text(page)).to_contain_text("Alder is priced at £1250 and has 22 gears.")
    expect(page.locator(".doubts")).to_contain_text("1 phrase")
    cell(page, 1, "Gears").click()
    page.get_by_role("button", name="This is right").click()
    expect(page.locator("#grid .doubtful")).to_have_count(0)

    page.get_by_role("button", name="Start a new sentence here").click()
    expect(text(page)).to_contain_text("£1250. It has 22 gears.")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Say Gears earlier").click()
    expect(text(page)).to_contain_text("Alder has 22 gears and is priced at £1250.")
    page.locator(".head", has_text="Colour").drag_to(page.locator(".head", has_text="Gears"))
    expect(text(page)).to_contain_text("Alder is red, has 22 gears and is priced at £1250.")

    page.get_by_label("named by").select_option(label="no column")
    page.get_by_label("Each row is one").fill("cycle")
    with page.expect_response(lambda reply: reply.url.endswith("/plan") and "cycle" in reply.request.post_data):
        page.keyboard.press("Enter")
    expect(page.locator("#status")).to_be_empty()
    expect(text(page)).to_have_text("This cycle is red, has 22 gears and is priced at £1250. Alder is {new}.")


def test_the_keyboard_is_enough(visit, plain):
    page = visit(plain)
    planned_bikes(page)
    page.get_by_role("button", name="Download").focus()
    for key in ("Tab", "ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("mark.lit")).to_have_text(["£980"])
    for key in ("Enter", "End", "ArrowRight"):
        page.keyboard.press(key)
    page.keyboard.type("in all")
    expect(text(page)).to_contain_text("Alder costs £1250 in all and has 22 gears.")
    for key in ("Shift+Tab", "Shift+Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(text(page)).to_contain_text("Alder has 22 gears. It costs £1250 in all and is red.")


def test_a_dropped_workbook_s_sheets_on_a_narrow_screen(visit, plain):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, rows in [
        (book.active, [["Name", "Age"], ["Rex", 3]]),
        (book.create_sheet("Towns"), [["Town", "Bridges"], ["Ayle", 4]]),
    ]:
        for row in rows:
            sheet.append(row)
    book.save(file)
    page = visit(plain)
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator(".drop")).to_be_visible()
    page.dispatch_event(".drop", "drop", {"dataTransfer": page.evaluate_handle(DRAGGED_FILE, list(file.getvalue()))})
    expect(text(page)).to_contain_text("Rex")
    page.reload()
    page.get_by_label("Sheet").select_option("Towns")
    expect(text(page)).to_be_in_viewport(ratio=1)
    cell(page, 1, "Bridges").click()
    reword(page, "Bridges", "boasts", "crossings")
    expect(page.locator("#preview")).to_contain_text("boasts 4 crossings")
    expect(page.locator("#preview")).to_be_in_viewport()
    assert page.evaluate("[document.documentElement, document.querySelector('.side')].map(e => e.scrollWidth)") == [
        360,
        360,
    ]


def test_a_table_that_was_set_aside_is_reported(visit, plain):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "Age", None, "Town", "Bridges"], ["Rex", 3, None, "Ayle", 4]):
        book.active.append(row)
    for name, cells in (("Pets", "A1:B2"), ("Towns", "D1:E2")):
        book.active.add_table(Table(displayName=name, ref=cells))
    book.save(file)
    page = visit(plain)
    choose(page, file.getvalue(), "book.xlsx")
    expect(page.locator("#notes")).to_contain_text("the table 'Towns'")


def test_a_long_table_is_shown_a_page_at_a_time_and_outlives_its_upload(visit, plain):
    page = visit(plain)
    with page.expect_response(re.compile(r"/v1/tables\?")) as uploaded:
        choose(page, "\n".join(["Name,Height", *(f"Tree {row},{row * 7}" for row in range(1, 100_001))]).encode())
    reword(page, "Height", "reaches")
    expect(page.locator("tbody tr")).to_have_count(25)
    page.get_by_role("button", name="Next rows").click()
    expect(text(page, 26)).to_have_text("Tree 26 reaches 182.")
    page.get_by_label("First row shown").fill("99990")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(11)

    assert plain.delete(f"/v1/tables/{uploaded.value.json()['id']}").status_code == 204
    page.reload()
    expect(text(page, 100_000)).to_have_text("Tree 100000 reaches 700000.")

    held = []
    page.route("**/export", lambda route: held.append(route))
    page.get_by_role("button", name="Download").click()
    page.get_by_role("button", name="Plain text").click()
    expect(page.get_by_role("dialog")).to_contain_text("0 of 100,000 rows")
    with page.expect_download() as saved:
        held[0].continue_()
    assert saved.value.path().read_text().splitlines()[-1] == "Tree 100000 reaches 700000."
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_token_is_asked_for_faults_are_shown_and_every_example_opens(visit, serve):
    page = visit(serve(token="a-token-for-the-tests"))
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not the server’s")
    page.get_by_label("Token").fill("a-token-for-the-tests")
    page.keyboard.press("Enter")
    choose(page, b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("The file is a PDF")
    for example in EXAMPLES.glob("*.csv"):
        page.locator(f'[data-example="{example.name}"]').click()
        expect(text(page)).to_contain_text(example.read_text("utf-8").splitlines()[1].partition(",")[0])
        page.get_by_role("button", name="Close table").click()


def test_a_row_model_shows_its_attention_and_alignment(visit, serve, alignnet, teams):
    page = visit(serve(alignnet))
    choose(page, teams)
    text(page, 2).click()
    expect(page.locator(".sentence").first).to_have_text(text(page, 2).text_content())
    year = page.locator(".heat tbody tr", has_text=cell(page, 2, "Year").text_content())
    expect(year.locator("td")).to_have_text(["", "●", "", "", "", ""])
    expect(page.locator(".alignment")).to_contain_text("Year → Year")
    expect(page.get_by_role("button", name="Start over")).to_be_hidden()
