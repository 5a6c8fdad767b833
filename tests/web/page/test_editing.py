import csv
import json
import re

import openpyxl
from playwright.sync_api import expect

import rowtell
from rowtell.web.app import EXAMPLES
from tests.web.page.steps import (
    ALDER,
    PLAN,
    button,
    cell,
    choose,
    click_value,
    download,
    hold,
    planned_bikes,
    press,
    sentence,
    text,
    type_after,
    use_plan,
)

BIKES = EXAMPLES / "bikes.csv"


def test_an_edit_of_a_drafted_plan_survives_a_reload_and_is_in_every_download(page):
    choose(page, BIKES.read_bytes(), "bikes.csv")
    type_after(page, "Price", "2013 dollars or {best} [offer]")
    expect(text(page, 2)).to_contain_text("£980 2013 dollars or {best} [offer]")
    shown = page.locator("td.text").all_text_contents()

    page.reload()
    expect(page.locator("td.text")).to_have_text(shown)
    assert list(rowtell.describe(BIKES, plan=download(page, "Plan")).texts()) == shown
    assert [json.loads(line)["text"] for line in download(page, "JSON Lines").read_bytes().splitlines()] == shown
    assert [row[-1] for row in csv.reader(download(page, "CSV").read_text("utf-8").splitlines())][1:] == shown
    with download(page, "Excel workbook").open("rb") as file:
        assert [row[-1] for row in openpyxl.load_workbook(file).active.values][1:] == shown

    button(page, "Start over").click()
    expect(text(page)).not_to_contain_text("offer")
    button(page, "Undo").click()
    expect(page.locator("td.text")).to_have_text(shown)
    button(page, "Redo").click()
    expect(text(page)).not_to_contain_text("offer")


def test_sentences_read_as_their_row_does_and_take_typing_anywhere(page):
    planned_bikes(page)
    click_value(page, "Price", row=3)
    assert sentence(page, 2).text_content().replace("\ufeff", "") == "It costs £2100, has 9 gears and is sold out."
    press(page, "ArrowLeft")
    page.keyboard.type("just ")
    expect(text(page)).to_contain_text("It costs just £1250, has")
    press(page, "ControlOrMeta+z")
    expect(text(page)).to_have_text(ALDER)

    type_after(page, "Gears", "t")
    press(page, "ArrowLeft", "Backspace", "ArrowRight", "h")
    expect(text(page)).to_contain_text("has 22th gears")

    click_value(page, "Price")
    press(page, "Delete", "Backspace")
    page.keyboard.type(" but ")
    expect(text(page)).to_contain_text("It costs £1250 but has 22th gears and is in stock.")

    press(page, "ControlOrMeta+a")
    page.keyboard.type("Ride it!")
    expect(text(page)).to_have_text("Alder is a red road bike. Ride it!")
    expect(page.get_by_role("checkbox", name="Price")).not_to_be_checked()


def test_a_click_among_a_row_s_words_puts_the_caret_there(page):
    planned_bikes(page)
    box = text(page, 2).get_by_text("12", exact=True).bounding_box()
    page.mouse.click(box["x"] + box["width"] + 5, box["y"] + box["height"] / 2)
    expect(sentence(page, 2)).to_be_focused()
    page.keyboard.type("low ")
    expect(text(page)).to_contain_text("has 22 low gears")


def test_chips_are_cut_and_pasted_and_an_input_method_can_type(page):
    planned_bikes(page)
    click_value(page, "Category")
    press(page, "Shift+ArrowLeft", "Shift+ArrowLeft", "ControlOrMeta+x", "End", "ArrowLeft")
    page.keyboard.type(" for the")
    press(page, "ControlOrMeta+v")
    expect(text(page, 2)).to_contain_text("Bramble is a green bike for the mountain.")

    session = page.context.new_cdp_session(page)
    session.send("Input.imeSetComposition", {"text": "tra", "selectionStart": 3, "selectionEnd": 3})
    session.send("Input.insertText", {"text": "trail"})
    press(page, "s")
    expect(text(page, 2)).to_contain_text("for the mountain trails.")


def test_an_emptied_side_says_nothing_and_an_emptied_noun_stays(page):
    planned_bikes(page)
    click_value(page, "In stock")
    press(page, *["Backspace"] * 15)
    expect(text(page)).to_contain_text("It costs £1250 and has 22 gears.")
    page.get_by_label("If In stock is no").fill("is on order")
    expect(text(page, 3)).to_contain_text("It costs £2100, has 9 gears and is on order.")
    expect(text(page)).to_contain_text("It costs £1250 and has 22 gears.")

    page.get_by_label("Each row is one").click()
    press(page, "End", *["Backspace"] * 6, "Tab")
    expect(page.get_by_label("Each row is one")).to_have_value("bike")


def test_a_column_is_inserted_made_optional_and_checked_by_keyboard_alone(page):
    planned_bikes(page)
    button(page, "How it is read").focus()
    press(page, "Tab", "ArrowDown", "ArrowRight", "ArrowRight")
    expect(page.locator("#grid mark.lit")).to_have_text(["£980"])
    press(page, "Enter")
    expect(sentence(page, 2)).to_be_focused()
    press(page, "Enter")
    page.keyboard.type("Ours is the one in")
    press(page, "Tab", "Enter", *["Tab"] * 5, "Enter", ".")
    expect(text(page)).to_contain_text("Ours is the one in red.")
    expect(text(page, 4)).not_to_contain_text("Ours")

    press(page, "ArrowLeft", *["Shift+ArrowLeft"] * 5, "Tab", "Tab", "Enter")
    expect(text(page, 4)).to_contain_text("Ours is the one.")
    expect(button(page, "Always say")).to_be_visible()
    press(page, "Tab", "Tab", "Enter")
    expect(text(page, 4)).not_to_contain_text("Ours")


def test_a_condition_is_made_from_menus(page):
    planned_bikes(page)
    click_value(page, "Price")
    button(page, "Add a condition").click()
    expect(page.get_by_label("Column", exact=True)).to_have_value("Price")
    page.get_by_label("Test").select_option("is under")
    page.get_by_label("Value").fill("1000")
    press(page, "Enter")
    page.keyboard.type("(a bargain)")
    expect(text(page, 2)).to_contain_text("costs £980 (a bargain), has")
    page.get_by_label("Otherwise").fill(" or less")
    expect(text(page)).to_contain_text("costs £1250 or less, has")

    click_value(page, "Category")
    press(page, "End", "ArrowLeft", *["Shift+ArrowLeft"] * 5)
    button(page, "Add a condition").click()
    page.get_by_label("Test").select_option("contains")
    page.get_by_label("Value").fill("OU")
    press(page, "Enter")
    expect(text(page)).to_contain_text("Alder is a red road.")
    expect(text(page, 2)).to_contain_text("mountain bike.")
    assert rowtell.Plan.load(download(page, "Plan")).computed["Price is under 1000"] == '"Price" < 1000'


def test_formats_and_codes_are_set_and_a_finding_leads_to_its_row(page):
    rows = [f"Pet {row},{'X' if row == 60 else 'CD'[row % 2]},{row * 1000},03/04/2024" for row in range(1, 80)]
    choose(page, "\n".join(["Name,Kind,Worth,Born", *rows]).encode())
    use_plan(page, 'version = 2\nsentences = ["{Name} is a {Kind} worth {Worth}, born {Born}."]')
    expect(page.locator("#findings")).to_contain_text("No fault was found in 79 rows.")
    for column, choices in {
        "Worth": {"Numbers": "12,500.50"},
        "Born": {"Dates": "31 March 2024", "01/02/2024 is": "1 February"},
    }.items():
        click_value(page, column)
        button(page, f"Format {column}").click()
        for label, choice in choices.items():
            page.get_by_label(label, exact=True).select_option(label=choice)
        button(page, "Done").click()
    click_value(page, "Kind")
    button(page, "Format Kind").click()
    page.get_by_label("C", exact=True).fill("cat")
    page.get_by_label("D", exact=True).fill("dog")
    press(page, "Escape")
    expect(text(page)).to_have_text("Pet 1 is a dog worth 1,000.00, born 3 April 2024.")
    expect(sentence(page, 1).locator("mark")).to_have_text(["Pet 1", "dog", "1,000.00", "3 April 2024"])

    expect(page.locator("#findings li")).to_have_text(re.compile("Some codes of Kind have no words: “X”."))
    button(page, "Show row 60").click()
    expect(text(page, 60)).to_be_focused()
    expect(text(page, 60)).to_be_in_viewport()
    expect(sentence(page, 1)).to_contain_text("Pet 60")


def test_items_and_sentences_are_said_in_the_order_given(page):
    page.locator('[data-example="staff.csv"]').click()
    click_value(page, "Office")
    while page.locator(".tools button:not([aria-disabled])", has_text="Say earlier").count():
        button(page, "Say earlier").click()
    expect(page.locator(".field:focus mark[data-column]").filter(has_not_text="Ines").first).to_have_text("Lisbon")

    use_plan(
        page,
        """version = 1
        subject = ["Full name"]
        person = true
        sentences = [["Job title", "Department", "Office"]]
        columns."Job title".phrase = "is a {}"
        columns.Department.phrase = "works in {}"
        columns.Office.phrase = "has an office in {}"
        """,
    )
    click_value(page, "Office")
    button(page, "Say earlier").click()
    button(page, "Say earlier").click()
    expect(text(page)).to_have_text("Ines Carvalho has an office in Lisbon, is a director and works in Operations.")
    click_value(page, "Department")
    button(page, "Start a new sentence here").click()
    button(page, "Move sentence 2 up").click()
    expect(text(page)).to_have_text(
        "Ines Carvalho works in Operations. Ines Carvalho has an office in Lisbon and is a director."
    )
    button(page, "Delete sentence 2").click()
    expect(text(page)).to_have_text("Ines Carvalho works in Operations.")


def test_a_value_moves_with_its_words_in_a_sentence_that_is_no_list(page):
    def move(column, keys, expected, row=1):
        if column:
            click_value(page, column)
        press(page, *keys)
        expect(text(page, row)).to_contain_text(expected)

    choose(page, b"Name,Job,Team,Office,Days,Pay\nAda,clerk,Sales,Oslo,4,90\nBo,cook,Food,,5,80\n")
    use_plan(
        page,
        """version = 2
        subject = ["Name"]
        sentences = [
            "{@name} is a {Job}[ in the {Team} team][, based in {Office}].",
            "Works {Days} days and earns ${Pay} a day.",
        ]""",
    )
    as_it_was = "Ada is a clerk in the Sales team, based in Oslo."
    move("Office", ["Alt+ArrowUp"] * 4, "Based in Oslo, Ada is a clerk in the Sales team.")
    move(None, [], "Bo is a cook in the Food team.", row=2)
    expect(button(page, "Say earlier")).to_be_disabled()
    move(None, ["Alt+ArrowDown"] * 3, as_it_was)
    move("Pay", ["Alt+ArrowUp"], f"{as_it_was} Earns $90 a day and works 4 days.")
    button(page, "Say later").click()
    move(None, [], "Works 4 days and earns $90 a day.")

    use_plan(page, 'version = 2\nsubject = ["Name"]\nsentences = ["{@name} is a[ {Job}] {Team} hand[ in {Office}]."]')
    move("Team", ["Alt+ArrowUp"], "Ada is a Sales clerk hand in Oslo.")
    move("Office", ["Alt+ArrowUp"], "Ada in Oslo is a Sales clerk hand.")
    move(None, ["Alt+ArrowUp"], "In Oslo, Ada is a Sales clerk hand.")


def test_an_edit_holds_whether_or_not_its_sentence_names_the_row(page):
    choose(page, b"Name,Job,Team,Remote\nAda,clerk,Sales,yes\nBo,cook,Food,no\n")
    named = "{@name} {and: {=Team}|{Remote?is remote|is on site}}"
    again = "They {and: work in {Team}|{Remote?are remote|are on site}}"
    sentences = ["{@name} is a {Job}.", f"{{@repeat?{named}|{again}}}."]
    phrase = 'columns.Team.phrase = "works in {}"'
    use_plan(page, f'version = 2\nsubject = ["Name"]\nsentences = {json.dumps(sentences)}\n{phrase}')
    type_after(page, "Team", " today")
    click_value(page, "Remote")
    page.get_by_label("If Remote is no").fill("are here")
    other = page.get_by_label("Said instead if the row is named here")
    expect(other).to_contain_text("today")
    expect(text(page, 2)).to_have_text("Bo is a cook. They work in Food today and are here.")
    button(page, "Move sentence 2 up").click()
    expect(text(page, 2)).to_have_text("Bo works in Food today and is here. Bo is a cook.")

    click_value(page, "Team")
    page.get_by_label("Said instead if the row is already named").fill("So it is")
    type_after(page, "Team", " again")
    expect(text(page)).to_contain_text("Ada works in Sales again today")
    button(page, "Move sentence 1 down").click()
    expect(text(page)).to_contain_text("Ada is a clerk. So it is.")


def test_typed_words_keep_their_spaces_and_wait_for_a_slow_row(page):
    planned_bikes(page)
    release = hold(page, "**/specimen")
    cell(page, 2, "Gears").click()
    page.keyboard.type("very loww")
    press(page, "Backspace")
    release()
    expect(text(page)).to_contain_text("has 22 very low gears")
    expect(page.get_by_label("Choose row 2")).not_to_be_checked()
    page.keyboard.type(" old steel ")
    type_after(page, "Colour", " and black ", row=2)
    said = download(page, "Plain text").read_text("utf-8")
    assert "red and black road bike. It costs £1250, has 22 very low old steel gears" in said


def test_a_download_waits_for_the_sentences_of_a_new_subject(page):
    page.locator('[data-example="bikes.csv"]').click()
    expect(text(page)).to_be_visible()
    release = hold(page, "**/draft")
    page.get_by_label("named by").select_option(label="Category")
    button(page, "Download").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Plain text").click()
        expect(page.get_by_role("dialog")).to_be_visible()
        release()
    expect(page.locator("td.text")).to_have_text(saved.value.path().read_text("utf-8").splitlines())


def test_a_wide_table_shows_fewer_rows_and_one_doubt_for_many_columns(page):
    names = [f"q{number}" for number in range(50)]
    rows = [names, *([str(row * at) for at in range(7, 57)] for row in range(3, 33))]
    choose(page, "\n".join(map(",".join, rows)).encode())
    columns = "".join(f'columns.{name} = {{ phrase = "has {name} {{}}", review = true }}\n' for name in names[:6])
    use_plan(page, f"version = 2\n{columns}")
    expect(page.locator("tbody tr")).to_have_count(20)
    expect(page.locator("#findings li", has_text="Check the words")).to_have_text([re.compile("6 columns: “q0”")])
    button(page, "They are right").click()
    expect(page.locator("#grid .doubtful")).to_have_count(0)


def test_columns_are_left_out_and_a_plan_that_lacks_one_says_so(page):
    planned_bikes(page)
    expect(cell(page, 1, "Weight (kg)")).to_have_attribute("title", "8.9\nNot said: you left it out")
    use_plan(page, PLAN.replace('skip = ["Weight (kg)"]', "").replace('"model"', '"model", review = true'))
    expect(page.locator("#notes")).to_contain_text("plan.toml does not name “Weight (kg)”")
    expect(cell(page, 1, "Weight (kg)")).to_have_attribute("title", "8.9\nNot said: no sentence names it")
    page.get_by_role("checkbox", name="Weight (kg)").check()
    page.get_by_role("checkbox", name="Gears").uncheck()
    expect(text(page)).to_contain_text("It costs £1250 and is in stock. It has the Weight (kg) 8.9.")

    expect(text(page).locator("mark.doubtful")).to_have_text(["£1250"])
    button(page, "They are right").click()
    expect(page.locator("#grid .doubtful")).to_have_count(0)


def test_another_subject_or_noun_drafts_again_unless_the_sentences_were_edited(page):
    page.locator('[data-example="bikes.csv"]').click()
    page.get_by_role("checkbox", name="Gears").uncheck()
    page.get_by_label("named by").select_option(label="no column")
    page.get_by_label("Each row is one").fill("cycle")
    press(page, "Enter")
    plan = rowtell.plan(BIKES, subject=[], noun="cycle", cache=False)
    expected = rowtell.describe(BIKES, plan=rowtell.Plan.from_data(plan.to_data() | {"skip": ["Gears"]}))
    expect(page.locator("td.text")).to_have_text(list(expected.texts()))

    use_plan(page, PLAN)
    page.get_by_label("named by").select_option(label="no column")
    expect(text(page)).to_have_text(re.compile(ALDER.replace("Alder", "This bike") + " It .* Alder.$"))


def test_html_stays_text_and_marks_count_code_points(page):
    header, value = "<img src=x onerror=alert(1)>", "😀😀 <script>alert(2)</script><em>"
    page.get_by_label("Or paste some cells").fill(
        f"Name\t{header}\t__proto__\tconstructor\nAda\t{value}\t17\tred\nBo\t&amp;\t4\ttan"
    )
    button(page, "Describe these cells").click()
    expect(page.locator("thead th").nth(2)).to_have_text(header)
    type_after(page, "__proto__", " <u>points</u>")
    expect(text(page)).to_contain_text("17 <u>points</u>")
    for position, shown in enumerate(["Ada", value, "17", "red"]):
        expect(text(page).locator(f'mark[data-column="{position}"]').first).to_have_text(shown)
    expect(text(page, 2)).to_contain_text("&amp;")
    assert page.locator("#work :is(img, script, em, u)").count() == 0

    cell(page, 1, "constructor").hover()
    expect(page.locator("#grid mark.lit")).to_have_text(["red"])
    text(page, 2).get_by_text("tan", exact=True).hover()
    expect(page.locator("td.lit")).to_have_text(["tan"])
