import gzip
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from fastapi import HTTPException

import rowtell
from rowtell.errors import OptionError
from rowtell.read.options import ReadOptions
from rowtell.web.settings import Limits, Settings
from rowtell.web.uploads import Uploads

PETS = {"columns": ["Name", "Age"], "rows": [["Rex", "3"]]}
CSV = b"Name,Age\nRex,3\nTib,9\n"
TOKEN = "a-token-for-the-tests"


def unfinished_request(client):
    connection = HTTPConnection(urlsplit(client.url).netloc, timeout=60)
    connection.request("POST", "/v1/tables", CSV[:5], {"Content-Length": len(CSV)})
    return connection


def until(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("path", ["/", "/v1/health", "/examples/bikes.csv"])
def test_host_and_origin_are_checked(plain, path):
    port = urlsplit(plain.url).port
    for headers, status in [
        ({"Host": f"localhost:{port}"}, 200),
        ({"Host": f"[::1]:{port}"}, 200),
        ({"Origin": plain.url}, 200),
        ({"Host": f"other.example:{port}"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": f"http://127.0.0.1:{port + 1}"}, 403),
        ({"Origin": "null"}, 403),
    ]:
        assert plain.get(path, headers=headers).status_code == status, headers


def test_settings_that_reach_other_machines_need_a_token():
    for reach in ({"host": "0.0.0.0"}, {"host": "::"}, {"host": ""}, {"allowed_hosts": ("rows.example",)}):
        with pytest.raises(OptionError, match="needs a token"):
            Settings(**reach)
    with pytest.raises(OptionError, match="16 or more"):
        Settings(token="short")
    shared = Settings(host="0.0.0.0", token=TOKEN)
    assert shared.answers_to("192.0.2.7") and not shared.answers_to("other.example")
    assert not Settings().answers_to("192.0.2.7")


def test_a_token_guards_every_route_but_health(serve):
    client = serve(token=TOKEN, allowed_hosts=("rows.example",))
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods:
            for headers in ({}, {"Authorization": f"Bearer {TOKEN}é"}, {"Authorization": TOKEN}):
                assert client.request(method, path, headers=headers).status_code == (200 if "health" in path else 401)
    headers = {"Authorization": f"Bearer {TOKEN}", "Host": "rows.example", "Origin": "https://rows.example"}
    assert client.post("/v1/describe", json=PETS, headers=headers).status_code == 200


def test_sizes_are_bounded(serve):
    client = serve(json_bytes=50_000, upload_bytes=100_000, table_bytes=300_000, reply_cells=100)
    large = CSV + b"Rex,3\n" * 100_000
    for reply, cause in [
        (client.post("/v1/describe", json=PETS | {"rows": [["x" * 50_000, ""]]}), "upload the table"),
        (client.post("/v1/tables", data=large), "a file this large"),
        (client.post("/v1/tables", data=iter([large[:60_000], large[:60_000]])), "a file this large"),
        (client.post("/v1/tables", data=gzip.compress(large)), "once read"),
        (client.post("/v1/describe", json=PETS | {"rows": PETS["rows"] * 51}), "at most 100 cells"),
    ]:
        assert reply.status_code == 413 and cause in reply.json()["detail"]
    assert client.post("/v1/describe", json=PETS | {"rows": PETS["rows"] * 50}).status_code == 200


@pytest.mark.parametrize(
    "plan",
    [
        {"sentences": ["{Name} " * 500]},
        {"subject": ["Name"], "opening": "{Name} " * 500},
        {"columns": {"Age": {"phrase": "is {} " + "very " * 20_000}}},
        {"columns": {"Age": {"phrase": "is {}", "values": {"3": "three" * 20_000}}}},
    ],
    ids=["template", "opening", "phrase", "values"],
)
def test_a_small_request_cannot_make_a_huge_reply(serve, plan):
    client = serve(reply_characters=1 << 20, export_characters=1 << 20)
    rows, plan = [["R" * 200, "3"]] * 20, {"version": 1, **plan}
    assert client.post("/v1/describe", json=PETS | {"rows": rows[:1], "plan": plan}).status_code == 200
    assert client.post("/v1/describe", json=PETS | {"rows": rows, "plan": plan}).status_code == 413
    table = client.upload("\n".join(map(",".join, [PETS["columns"], *rows])))
    assert client.post(f"{table}/export", json={"format": "text", "plan": plan}).status_code == 413
    assert client.post(f"{table}/export", json={"format": "text"}).status_code == 200


def test_an_export_may_be_longer_than_a_reply_but_no_group_may(serve):
    client = serve(reply_characters=10_000)
    table = client.upload(CSV + b"Rex,3\n" * 500)
    plan = {"version": 2, "sentences": ["{Name} is {Age}."]}
    reply = client.post(f"{table}/export", json={"format": "text", "plan": plan})
    assert reply.text.splitlines() == ["Rex is 3.", "Tib is 9.", *["Rex is 3."] * 500]
    reply = client.post(f"{table}/export", json={"format": "text", "plan": plan | {"group_by": ["Name"]}})
    assert reply.status_code == 413


def test_a_busy_server_says_so_and_recovers(serve):
    client = serve(requests=1)

    def status():
        return client.post("/v1/describe", json=PETS).status_code

    waiting = unfinished_request(client)
    until(lambda: status() == 503)
    assert client.post("/v1/plan", json=PETS).headers["Retry-After"]
    assert client.get("/v1/health").status_code == 200
    waiting.close()
    until(lambda: status() == 200)


def test_a_body_that_never_ends_is_given_up(serve):
    assert unfinished_request(serve(body_seconds=0.1)).getresponse().status == 408


@pytest.mark.parametrize("whole_requests", [0, 1])
def test_a_client_that_sends_half_a_header_is_dropped(serve, whole_requests):
    address = urlsplit(serve(header_seconds=0.5).url)
    with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
        replies = connection.makefile("rb")
        for _ in range(whole_requests):
            connection.sendall(b"GET /v1/health HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert b"200" in replies.readline()
        connection.sendall(b"GET /v1/health HTTP/1.1\r\nHo")
        assert b"HTTP" not in replies.read()


def test_a_slow_body_outlasts_the_wait_for_headers(serve):
    connection = unfinished_request(serve(header_seconds=0.5))
    time.sleep(1)
    connection.send(CSV[5:])
    assert connection.getresponse().status == 201


def test_no_cell_reaches_the_log(served):
    data = b"Secret title\n\nName,Born,Age\nRex,01/02/2021,3\nTib,03/04/2015,9\nBo,05/06/2023,1\n"
    with pytest.warns(rowtell.RowtellWarning) as warned:
        rowtell.summarize(data)
    assert all(any(secret in str(one.message) for one in warned) for secret in ("Secret title", "01/02/2021"))
    table = served.upload(data)
    for route, body in (("plan", {}), ("describe", {}), ("export", {"format": "csv"})):
        assert served.post(f"{table}/{route}", json=body).ok
    page = table.replace("tables", "page")
    plan = served.post(f"{page}/draft", json={}).json()["plan"]
    assert served.post(f"{page}/summary", json={"plan": plan}).json()["questions"]
    assert served.log.read_text() == ""


def test_an_export_shows_progress_and_stops_when_its_client_leaves(plain):
    table = plain.upload(CSV + b"Rex,3\n" * 400_000)
    connection = HTTPConnection(urlsplit(plain.url).netloc)
    connection.request("POST", f"{table}/export", b'{"format": "xlsx"}', {"Content-Type": "application/json"})
    seen = []

    def progress():
        seen.append(plain.get(table).json()["exported_rows"])
        return seen[-1]

    until(progress)
    assert plain.post(f"{table}/export", json={"format": "csv"}).status_code == 409
    connection.close()
    until(lambda: progress() is None)
    assert max(filter(None, seen)) < 300_000


def test_uploads_fill_a_bounded_store_and_expire_unless_used():
    now = [0]
    uploads = Uploads(Limits(stored_bytes=150_000, idle_seconds=10), lambda: now[0])
    used, unused = uploads.add(CSV, "", ReadOptions()), uploads.add(CSV, "", ReadOptions())
    with pytest.raises(HTTPException, match="503"):
        uploads.add(CSV, "", ReadOptions())
    now[0] = 8
    uploads.get(used.id)
    now[0] = 16
    uploads.add(CSV, "", ReadOptions())
    assert uploads.get(used.id) is used
    with pytest.raises(HTTPException, match="404"):
        uploads.get(unused.id)


def test_the_command_refuses_in_one_line(plain, tmp_path):
    for arguments, cause in [
        (["--port", str(urlsplit(plain.url).port)], "Try another --port"),
        (["--port", "0", "--model", str(tmp_path)], "not a model folder"),
    ]:
        command = [sys.executable, "-m", "rowtell", "serve", *arguments]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert result.returncode == 1 and cause in result.stderr and result.stderr.count("\n") == 1
