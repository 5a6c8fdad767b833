import json

import pytest
from playwright.sync_api import expect

from rowtell.errors import OptionError
from rowtell.web.app import create_app
from rowtell.web.settings import Settings
from tests.web.page.steps import button, choose, text

KEY = "a-key-for-the-tests"
PETS = b"Name,Age,Owner\nRex,3,Ada Obi\nTib,9,Bo Lind\nMog,4,Cy Rao\n"
REPLY = json.dumps({"noun": "pet", "subject": ["Name"], "sentences": ["{Name} has reached the age of {Age}."]})
WORDED = "Rex has reached the age of 3."


def shown_request(page):
    choose(page, PETS, "pets.csv")
    page.get_by_role("checkbox", name="Owner").uncheck()
    expect(text(page)).not_to_contain_text("Ada")
    button(page, "Better wording").click()
    page.get_by_label("Style").fill("a vet's notes")
    expect(button(page, "Copy the request")).to_be_enabled()
    request = page.get_by_label("The request").input_value()
    assert "a vet's notes" in request and "Rex" in request and "Ada" not in request
    return request


def test_the_request_is_copied_and_the_reply_pasted(page):
    request = shown_request(page)
    expect(page.get_by_role("button", name="Send to")).to_be_hidden()
    button(page, "Copy the request").click()
    assert page.evaluate("navigator.clipboard.readText()") == request
    page.get_by_label("Send the headings only").check()
    expect(page.get_by_role("dialog")).to_contain_text("and no cell.")
    assert "Rex" not in page.get_by_label("The request").input_value()

    page.get_by_label("The model’s reply").fill("Sorry, I cannot.")
    button(page, "Use this reply").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("holds no JSON")
    page.get_by_label("The model’s reply").fill(f"Here it is:\n```json\n{REPLY}\n```")
    button(page, "Use this reply").click()
    expect(text(page)).to_have_text(WORDED)
    button(page, "Undo").click()
    expect(text(page)).not_to_have_text(WORDED)


def test_the_server_s_model_gets_what_was_shown_and_only_when_asked(visit, serve, chat_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    chat_server.answers = [(401, {"error": {"message": f"{KEY} is wrong"}}), REPLY]
    client = serve(llm="writer")
    page = visit(client)
    request = shown_request(page)
    table = client.upload(PETS)
    assert client.post(f"{table}/describe", json={}).ok and client.post(f"{table}/plan", json={}).ok
    for naming in ({"llm": "other"}, {"model": "other"}, {"host": chat_server.server_name}):
        reply = client.post(f"{table}/reword".replace("tables", "page"), json={"use_llm": True, **naming})
        assert reply.status_code == 422
    assert not chat_server.seen

    send = button(page, f"Send to writer at 127.0.0.1:{chat_server.server_port}")
    send.click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("refused the key")
    assert KEY not in page.content()
    send.click()
    expect(text(page)).to_have_text(WORDED)
    assert [(seen["model"], seen["messages"][0]["content"]) for seen in chat_server.seen] == [("writer", request)] * 2


def test_a_column_that_is_left_out_is_not_sent_even_if_it_names_the_rows(plain):
    reword = f"{plain.upload(PETS)}/reword".replace("tables", "page")
    (request,) = plain.post(reword, json={"left_out": ["Name"]}).json()["requests"]
    assert "Ada Obi" in request and "Rex" not in request


def test_a_model_needs_an_address_and_must_be_named_at_the_start(plain, monkeypatch):
    reword = f"{plain.upload(PETS)}/reword".replace("tables", "page")
    assert plain.post(reword, json={"use_llm": True}).status_code == 409
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(OptionError, match="no default server"):
        create_app(Settings(llm="writer"))


def test_a_wide_table_goes_in_parts_and_a_faulty_reply_gets_a_request_for_repairs(page):
    def answer(sentence, then):
        page.get_by_label("The model’s reply").fill(json.dumps({"sentences": [sentence]}))
        button(page, "Use this reply").click()
        expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text(then)

    names = ["Name", *(f"{size} {part}" for size in ("Big", "Small") for part in range(26))]
    rows = [[pet, *(str(7 * row + at) for at in range(52))] for row, pet in enumerate(["Rex", "Tib", "Mog"], 1)]
    choose(page, "\n".join(map(",".join, [names, *rows])).encode())
    button(page, "Better wording").click()
    expect(page.get_by_role("dialog")).to_contain_text("It goes in parts, and 2 are left")
    answer("{Name} boasts {Big 0}.", "This is what would be sent")
    expect(page.get_by_role("dialog")).not_to_contain_text("are left")
    answer("It hides {No such column}.", "some of it failed the checks")
    expect(text(page)).to_contain_text("Rex boasts 7.")
    expect(page.locator("#notes")).to_contain_text("failed its checks")
