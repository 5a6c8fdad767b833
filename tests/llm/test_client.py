import json
import re
import socket
import traceback

import pytest

import rowtell
from rowtell import RowtellError, RowtellWarning
from rowtell.planner.llm import cache
from tests.command import run
from tests.llm.shop import FIRST_ROW, TABLE, reply

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")
KEY = "sk-test-0123456789abcdef"


def first_row(**options):
    return next(rowtell.describe(TABLE, **{"llm": "tiny"} | options).texts())


def failing(status, message):
    return status, {"error": {"message": message}}


def completion(text, finish="stop", **more):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}], **more}


def test_one_call_words_the_table_and_one_line_says_where_it_goes(server):
    server.answers = [reply()]
    with pytest.warns(RowtellWarning) as caught:
        assert first_row() == FIRST_ROW
    assert re.fullmatch(r"Sending 7 headers, .* 4 rows to tiny at 127\.0\.0\.1:\d+\.", str(caught[0].message))
    (call,) = server.seen
    assert (call["path"], call["model"]) == ("/v1/chat/completions", "tiny")
    assert [message["content"] for message in call["messages"]] == rowtell.plan_requests(TABLE)
    assert call["response_format"]["json_schema"]["strict"]


def test_nothing_is_sent_unless_it_is_asked_for(server):
    list(rowtell.describe(TABLE))
    rowtell.plan_requests(TABLE)
    rowtell.plan(TABLE, reply=reply())
    assert not server.seen


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("OPENAI_BASE_URL", "", "no default server. Name one, as in export OPENAI_BASE_URL="),
        ("OPENAI_BASE_URL", "127.0.0.1:80", "no web address"),
        ("OPENAI_BASE_URL", "http://127.0.0.1:port", "no web address"),
        ("OPENAI_API_KEY", "sk-“curly”", "Copy the key again"),
        ("ROWTELL_LLM_TIMEOUT", "soon", "number of seconds"),
    ],
)
def test_a_bad_setting_stops_before_anything_is_sent(server, monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(RowtellError, match=message):
        first_row()
    assert not server.seen


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (failing(401, f"Incorrect key {KEY}"), "refused the key"),
        (failing(404, "no such model"), "has no model 'tiny'"),
        (failing(429, "slow down"), "is limiting your requests"),
        (failing(500, f"crashed\nwith {KEY}"), r"error 500 \(crashed with …\)"),
        (failing(400, "exceeds the available context size"), "has no room for the request"),
        ((307, {}), "redirects"),
        ((200, b"<html>Welcome</html>"), "sent no chat reply"),
        ((200, {"choices": []}), "sent no chat reply"),
        (completion(None), "reply is empty"),
        (completion(reply()[:80], "length"), "was cut off"),
        (reply()[:80], "is cut off, or is not valid JSON"),
        ("I would be glad to help!", "holds no JSON object"),
        (completion(reply(), usage={"prompt_tokens": 2048}), "read only 2,048 tokens"),
        (completion(reply(), usage={"prompt_tokens": 700}), "read only 700 tokens"),
    ],
)
def test_a_lasting_fault_is_one_line_without_the_key(server, monkeypatch, tmp_path, answer, message):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.answers = [answer]
    with pytest.raises(RowtellError, match=message) as caught:
        first_row()
    assert "\n" not in str(caught.value)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert {(call["path"], call["key"]) for call in server.seen} == {("/v1/chat/completions", f"Bearer {KEY}")}
    assert len(server.seen) <= 3 and not list(tmp_path.rglob("*.json"))


@pytest.mark.parametrize("fault", [failing(429, "slow down"), failing(503, "loading"), "", "Sure!", reply()[:80]])
def test_a_passing_fault_is_retried(server, fault):
    server.answers = [fault, reply()]
    assert first_row() == FIRST_ROW


def test_a_server_that_refuses_the_schema_is_asked_without_it(server):
    server.answers = [failing(400, "unknown field"), f"Here it is:\n```json\n{reply()}\n```"]
    assert first_row() == FIRST_ROW
    assert ["response_format" in call for call in server.seen] == [True, False]


def test_a_reply_may_come_in_parts(server):
    server.answers = [completion([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": reply()}])]
    assert first_row() == FIRST_ROW


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setenv("ROWTELL_LLM_TIMEOUT", "0.05")
    server.answers = [None]
    with pytest.raises(RowtellError, match=r"did not answer in 0\.05 seconds"):
        first_row()


def test_a_server_that_is_down_is_named_without_its_password(server, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:{KEY}@127.0.0.1:{closed.getsockname()[1]}/v1")
        with pytest.raises(RowtellError, match=r"^Cannot reach 127\.0\.0\.1:\d+\. Check"):
            first_row()


def test_a_small_window_gets_the_table_in_smaller_parts(server):
    def answer(body):
        names = re.findall(r'^- "(score \w)"', body["messages"][0]["content"], re.MULTILINE)
        sentences = [f"It scored {{{name}}}." for name in names]
        return failing(400, "maximum context length") if len(names) > 8 else json.dumps({"sentences": sentences})

    server.answers = [answer]
    rows = [{f"score {letter}": 10 * at + row for at, letter in enumerate("abcdefghijkl", 1)} for row in range(3)]
    described = rowtell.describe(rows, llm="tiny")
    assert next(described.texts()) == " ".join(f"It scored {10 * at}." for at in range(1, 13))
    assert rowtell.plan(rows, llm="tiny") == described.plan and len(server.seen) == 3


def test_a_repair_that_does_not_fit_leaves_a_checked_plan(server):
    server.answers = [reply({3: "It has {W} wins in 2019."}), failing(400, "maximum context length")]
    assert "2019" not in first_row()


def test_replies_are_cached_by_all_that_shapes_them(server):
    server.answers = [reply()]
    variants = [{}, {"llm": "other"}, {"style": "brisk"}, {"caption": "Shop"}, {"headers_only": True}]
    for options in variants * 2:
        assert first_row(**options) == FIRST_ROW
    assert len(server.seen) == len(variants)
    first_row(cache=False)
    assert len(server.seen) == len(variants) + 1


def test_a_cached_reply_that_is_cut_short_is_not_trusted(server, tmp_path):
    server.answers = [reply()]
    first_row()
    (stored,) = tmp_path.glob("cache/replies/*")
    assert stored.parent.stat().st_mode & 0o077 == 0
    stored.write_bytes(stored.read_bytes()[:-1])
    assert first_row() == FIRST_ROW and len(server.seen) == 2


def test_the_cache_is_bounded_and_keeps_no_failure(server, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_ENTRIES", 2)
    server.answers = [reply({3: "It has {Wins}."})]
    first_row()
    server.answers = [reply()]
    first_row(cache=False)
    assert not list(tmp_path.glob("cache/replies/*"))
    for model in "abc":
        first_row(llm=model)
    assert len(list(tmp_path.glob("cache/replies/*"))) == 2


def test_the_command_keeps_an_echoed_key_out_of_all_that_it_writes(server, tmp_path):
    server.answers = [reply(noun=f"bike {KEY}")]
    (tmp_path / "bikes.csv").write_bytes(TABLE)
    result = run("plan", "bikes.csv", "--llm", "tiny", "-o", "bikes.toml", cwd=tmp_path, env={"OPENAI_API_KEY": KEY})
    assert result.returncode == 0 and result.stderr.startswith("Note: Sending ")
    written = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    assert len(written) == 3 and not any(KEY in text for text in (*written, result.stderr))
    assert next(rowtell.describe(TABLE, plan=tmp_path / "bikes.toml").texts()) == FIRST_ROW
