"""Every screen fits a phone, and axe finds no serious fault in it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.page.steps import PHONE, PLAN, button, cell, choose, planned_bikes, press, text, use_plan

AUDIT = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    const boxes = [document.documentElement, ...document.querySelectorAll(".side, .start, dialog[open]")];
    return [
        ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        ...boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `too wide: ${box.className}`),
    ];
}"""


@pytest.mark.parametrize(
    ("size", "scheme"), [(PHONE, "dark"), ({"width": 1280, "height": 800}, "light")], ids=["phone", "desk"]
)
def test_the_whole_job(page, size, scheme):
    def audit():
        expect(page.locator("#status")).to_be_empty()
        assert page.evaluate(AUDIT) == []

    def audit_dialog(control, when):
        button(page, control).click()
        expect(page.get_by_role("dialog").locator(when).first).to_be_visible()
        audit()
        press(page, "Escape")

    page.evaluate(Axe().axe_script)
    page.emulate_media(color_scheme=scheme)
    planned_bikes(page)
    use_plan(page, PLAN + 'columns.Category.values = { road = "racing" }')
    page.set_viewport_size(size)
    expect(text(page)).to_be_in_viewport(ratio=1)
    page.get_by_label("Choose row 2").check()
    audit()
    button(page, "Clear").click()
    audit_dialog("Summarise", "svg")
    audit_dialog("How it is read", "select")

    cell(page, 4, "In stock").click()
    expect(page.get_by_label("If In stock is no")).to_be_visible()
    page.keyboard.type(" today")
    shown = page.locator("#preview") if size == PHONE else text(page, 4)
    expect(shown).to_contain_text("Dune is a gravel bike. It costs £1475, has 11 gears and is in stock today.")
    expect(page.locator("#findings li")).to_have_count(1)
    for within_reach in (shown, button(page, "Undo"), button(page, "Redo"), button(page, "Download")):
        expect(within_reach).to_be_in_viewport()
    audit()
    page.locator(".chip", has_text="gravel").click()
    audit_dialog("Format Category", "input")
    audit_dialog("Insert a column", "b")
    audit_dialog("Add a condition", "select")
    audit_dialog("Better wording", "button:enabled:has-text('Copy')")

    button(page, "Close table").click()
    expect(page.locator("#recent")).to_be_visible()
    audit()
    choose(page, b"1,2\n3,4\n5,6\n")
    expect(button(page, "Change how it is read")).to_be_focused()
    audit()
