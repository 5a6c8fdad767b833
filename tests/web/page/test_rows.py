from playwright.sync_api import expect

import rowtell
from rowtell.web.app import EXAMPLES
from tests.web.page.steps import PLAN, button, choose, hold, planned_bikes, press, text, use_plan


def test_a_long_table_is_paged_searched_and_exported(page):
    choose(page, "\n".join(["Name,Height", *(f"Tree {row},{row * 7}" for row in range(1, 100_001))]).encode())
    use_plan(page, 'version = 2\nsentences = ["{Name} reaches {Height}."]')
    expect(page.locator("tbody tr")).to_have_count(25)
    button(page, "Next rows").click()
    expect(text(page, 26)).to_have_text("Tree 26 reaches 182.")
    page.get_by_label("First row shown").fill("99990")
    press(page, "Enter")
    expect(page.locator("tbody tr")).to_have_count(11)
    page.reload()
    expect(text(page, 100_000)).to_have_text("Tree 100000 reaches 700000.")

    page.get_by_label("Find rows").fill("TREE 777")
    expect(page.locator("#found")).to_have_text("111 rows found")
    button(page, "Next rows").click()
    expect(page.locator("td.text").first).to_have_text("Tree 77714 reaches 543998.")
    page.get_by_label("Find rows").fill("7.")
    expect(page.locator("#found")).to_have_text("No row has that")

    release = hold(page, "**/export")
    button(page, "Download").click()
    page.get_by_role("button", name="Plain text").click()
    expect(page.get_by_role("dialog")).to_contain_text("0 of 100,000 rows")
    with page.expect_download() as saved:
        release()
    assert saved.value.path().read_text().splitlines()[-1] == "Tree 100000 reaches 700000."
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_found_groups_that_share_a_key_stay_apart(page):
    choose(page, b"Name,Size\nTee,S\nTee,M\nCap,XS\nTee,L\n")
    use_plan(page, 'version = 2\ngroup_by = ["Name"]\nsentences = ["{Name} comes in {Size}."]')
    page.get_by_label("Find rows").fill("tee")
    expect(page.locator("td.text")).to_have_text(["Tee comes in S and M.", "", "Tee comes in L."])

    page.get_by_label("Find rows").fill("m")
    expect(page.locator("td.text")).to_have_text(["Tee comes in S and M.", ""])
    with page.expect_response("**/summary") as of_found:
        button(page, "Summarise these").click()
    press(page, "Escape")
    page.get_by_label("Choose row 2").check()
    with page.expect_response("**/summary") as of_ticked:
        button(page, "Summarise 1 row").click()
    assert of_found.value.json() == of_ticked.value.json()
    assert "2 rows" in of_found.value.text()


def test_all_found_or_chosen_rows_are_summarised_as_the_library_does(page):
    def expect_summary(control, **options):
        expected = rowtell.summarize(EXAMPLES / "bikes.csv", plan=rowtell.Plan.from_toml(PLAN), **options)
        if control:
            button(page, control).click()
        expect(page.locator(".summary [role=button]")).to_have_text([one.text for one in expected])
        expect(page.locator(".summary svg")).to_have_count(sum(bool(one.chart) for one in expected))
        return list(expected)

    planned_bikes(page)
    said = expect_summary("Summarise")
    expect(page.locator(".summary svg rect").first).to_be_visible()
    page.locator(".summary [role=button]").last.press("Enter")
    expect(page.locator(".behind :is(th, td)")).to_have_text([cell for row in said[-1].cells for cell in row])
    page.get_by_role("dialog").get_by_label("Rows", exact=True).select_option(label="By In stock")
    expect_summary(None, by="In stock")
    press(page, "Escape")

    page.get_by_label("Find rows").fill("yes")
    expect_summary("Summarise these", rows="1,2,4,5,7,8")
    press(page, "Escape")

    page.get_by_label("Choose row 2").check()
    page.get_by_label("Find rows").fill("comet")
    text(page, 3).press("Space")
    expect_summary("Compare 2 rows", rows="2,3")
