"""What a user does on the page. No test relies on the built-in planner's choice of words."""

import io

import openpyxl
from playwright.sync_api import expect

PLAN = """
version = 2
noun = "bike"
subject = ["Name"]
sentences = [
    "{@name} is a[ {Colour}] {Category} bike.",
    "{@it} {and: {=Price}|has {Gears} gears|{=In stock}}.",
]
skip = ["Weight (kg)"]
columns.Name = { kind = "name" }
columns.Price = { phrase = "costs {}", source = "model" }
columns."In stock" = { phrase = "is in stock|is sold out", kind = "flag" }
"""
ALDER = "Alder is a red road bike. It costs £1250, has 22 gears and is in stock."
PHONE = {"width": 360, "height": 700}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def text(page, row=1):
    return page.locator(f'tr[data-row="{row}"] td.text')


def cell(page, row, name):
    return page.locator(f'tr[data-row="{row}"] td[data-name="{name}"]')


def sentence(page, number):
    return page.get_by_role("textbox", name=f"Sentence {number}", exact=True)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def choose(page, content, name="table.csv", control="Choose a file"):
    with page.expect_file_chooser() as chooser:
        button(page, control).click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def use_plan(page, plan):
    with page.expect_response("**/unfold"):
        choose(page, plan.encode(), "plan.toml", "Use a saved plan")
    expect(page.locator("#status")).to_be_empty()


def planned_bikes(page):
    page.locator('[data-example="bikes.csv"]').click()
    use_plan(page, PLAN)
    expect(text(page)).to_have_text(ALDER)


def click_value(page, name, row=1):
    """Leaves the caret just after the value."""
    page.evaluate("document.activeElement.blur()")
    cell(page, row, name).click()
    expect(page.locator(".field:focus")).to_be_visible()


def type_after(page, name, words, row=1):
    click_value(page, name, row)
    page.keyboard.type(words)


def hold(page, address):
    """Keeps back the next such request. Gives a function that lets it go, once it has been made."""
    held = []
    page.route(address, lambda route: held.append(route), times=1)

    def release():
        for _ in range(400):
            if not held:
                page.wait_for_timeout(50)
        held[0].continue_()

    return release


def download(page, name):
    button(page, "Download").click()
    with page.expect_download() as saved:
        page.locator("#downloads").get_by_text(name, exact=True).click()
    return saved.value.path()


def paste(page, plain, html=None):
    """Through the browser's own clipboard, into whatever has the focus."""
    expect(button(page, "Choose a file")).to_be_visible()
    page.evaluate(
        """([plain, html]) => {
            const copy = (event) => {
                event.preventDefault();
                event.clipboardData.setData("text/plain", plain);
                if (html) event.clipboardData.setData("text/html", html);
            };
            addEventListener("copy", copy, { once: true });
            document.execCommand("copy");
        }""",
        [plain, html],
    )
    press(page, "ControlOrMeta+v")


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def expect_table(page, headings, *rows):
    expect(page.locator("thead th[data-column]")).to_have_text(headings)
    expect(page.locator("td[data-column]")).to_have_text([cell for row in rows for cell in row])
