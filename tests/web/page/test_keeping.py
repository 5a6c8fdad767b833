"""What the browser keeps. `kept/` holds what each version of the page has left in one."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rowtell.web.settings import Settings
from tests.web.conftest import serving
from tests.web.page.steps import button, cell, choose, paste, planned_bikes, text, type_after

KEPT = Path(__file__).with_name("kept")
STORE = """async ({ localStorage: local, sessionStorage: session, database, files }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
    const opening = indexedDB.open(database);
    opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("files");
        const restored = (kept) => (kept.file ? { ...kept, file: new Blob([kept.file]) } : new Blob([kept]));
        for (const [key, kept] of Object.entries(files)) store.put(restored(kept), key);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
}"""


def with_kept(visit, client, version, **changes):
    kept = json.loads((KEPT / f"{version}.json").read_text("utf-8")) | changes
    page = visit(client, "/v1/health")
    page.evaluate(STORE, kept)
    page.goto(client.url)
    return page, kept


def recent(page, name):
    return page.locator("#recent li", has_text=name)


def trees(count):
    return "\n".join(["Name,Height", *(f"Tree {row},{row * 7}" for row in range(1, count + 1))]).encode()


def test_the_first_version_s_open_table_and_edits_come_back(visit, plain):
    page, kept = with_kept(visit, plain, 1)
    expect(page.locator("td.text")).to_have_text(kept["texts"])
    type_after(page, "Colour", " all over")
    expect(text(page)).to_contain_text("Swift is red all over and sells for")
    button(page, "Close table").click()
    expect(page.locator("#recent b")).to_have_text(["kites.csv"])
    recent(page, "kites.csv").get_by_role("button").first.click()
    expect(text(page)).to_be_visible()
    expect(text(page)).to_contain_text("all over")


@pytest.mark.parametrize("version", [1, 2])
def test_a_kept_table_opens_with_its_edits_in_a_new_tab(visit, plain, version):
    page, kept = with_kept(visit, plain, version, sessionStorage={})
    page.locator("#recent button").first.click()
    expect(page.locator("td.text")).to_have_text(kept["texts"])


def test_two_tabs_keep_each_other_s_edits(visit, plain):
    first = visit(plain)
    planned_bikes(first)
    second = visit(plain)
    recent(second, "bikes.csv").get_by_role("button").first.click()
    type_after(first, "Price", " new")
    expect(text(second)).to_contain_text("£1250 new")
    type_after(second, "Gears", " fine")
    expect(text(second)).to_contain_text("22 fine")
    first.reload()
    expect(text(first)).to_contain_text("£1250 new, has 22 fine gears")


def test_tables_and_places_outlive_the_server(visit):
    with serving(Settings()) as client:
        first = visit(client)
        paste(first, "Name\tAge\nRex\t3\n")
        expect(text(first)).to_contain_text("Rex")
        second = visit(client)
        choose(second, trees(200))
        expect(text(second)).to_be_visible()
    for _ in range(3):
        button(second, "Next rows").click()
    expect(second.get_by_role("alert")).to_contain_text("The server does not answer")
    with serving(Settings(), urlsplit(client.url).port):
        expect(second.locator("#alert")).to_be_hidden()
        button(second, "Next rows").click()
        expect(second.locator("tbody tr").first).to_have_attribute("data-row", "26")
        first.reload()
        expect(text(first)).to_contain_text("Rex")


def test_another_file_of_the_same_name_gets_a_plan_that_fits_and_may_borrow_the_wording(page):
    def orders(*numbers):
        rows = (
            f"{number},{name},{size}"
            for number, name, size in zip(numbers, ["Ash", "Elm", "Oak", "Yew", "Fir"], [4, 9, 2, 7, 5], strict=True)
        )
        return "\n".join(["index,Name,Size", *rows]).encode()

    choose(page, orders(0, 1, 2, 3, 4))
    expect(cell(page, 1, "index")).to_have_attribute("data-reason", "index")
    type_after(page, "Size", " spans")
    expect(text(page)).to_contain_text("4 spans")
    button(page, "Close table").click()
    choose(page, orders(7041, 312, 9980, 55, 1200))
    expect(text(page)).to_contain_text("7041")
    expect(text(page)).not_to_contain_text("spans")
    button(page, "Use that wording").click()
    expect(text(page)).to_contain_text("4 spans")
    expect(text(page)).to_contain_text("7041")


def test_a_recent_table_is_forgotten_with_its_edits(page):
    planned_bikes(page)
    button(page, "Close table").click()
    choose(page, trees(3), "trees.csv")
    button(page, "Close table").click()
    expect(page.locator("#recent b")).to_have_text(["trees.csv", "bikes.csv"])
    button(page, "Forget bikes.csv").click()
    expect(page.locator("#recent b")).to_have_text(["trees.csv"])
    page.reload()
    expect(page.locator("#recent li")).to_have_text(["trees.csv3 rows of Name, HeightForget"])
    assert page.evaluate("localStorage.length") == 0
