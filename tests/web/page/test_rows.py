from playwright.sync_api import expect

from tests.web.page.steps import button, choose, press, text, use_plan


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

    held = []
    page.route("**/export", lambda route: held.append(route))
    button(page, "Download").click()
    page.get_by_role("button", name="Plain text").click()
    expect(page.get_by_role("dialog")).to_contain_text("0 of 100,000 rows")
    with page.expect_download() as saved:
        held[0].continue_()
    assert saved.value.path().read_text().splitlines()[-1] == "Tree 100000 reaches 700000."
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_found_groups_that_share_a_key_stay_apart(page):
    choose(page, b"Name,Size\nTee,S\nTee,M\nCap,XS\nTee,L\n")
    use_plan(page, 'version = 2\ngroup_by = ["Name"]\nsentences = ["{Name} comes in {Size}."]')
    page.get_by_label("Find rows").fill("tee")
    expect(page.locator("td.text")).to_have_text(["Tee comes in S and M.", "", "Tee comes in L."])
