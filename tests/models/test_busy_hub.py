"""The hub here is a server of our own, which answers some requests with an error first."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from rowtell.models.base import BASE_FILES, BaseUnavailableError, PretrainedBase

BASE = PretrainedBase("test/tiny", "0" * 40)


@pytest.fixture
def faults(tmp_path, monkeypatch):
    """The statuses that each method is yet to answer with."""
    waiting = {"HEAD": [], "GET": []}

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(waiting[self.command].pop(0) if waiting[self.command] else 200)
            for header in {"X-Repo-Commit": BASE.revision, "ETag": "1" * 40, "Content-Length": "4"}.items():
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"data")

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield waiting
        server.shutdown()


@pytest.mark.parametrize("method", ["HEAD", "GET"])
def test_a_busy_answer_does_not_end_the_download(faults, method):
    faults[method] += [429, 503]
    folder = BASE.fetch()
    assert not faults[method]
    assert [(folder / name).read_bytes() for name in BASE_FILES] == [b"data"] * len(BASE_FILES)


@pytest.mark.parametrize(("status", "asked", "message"), [(503, 6, "503.*try again later"), (404, 1, "404")])
def test_a_hub_that_stays_busy_or_refuses_is_named(faults, status, asked, message):
    faults["HEAD"] += [status] * 10
    with pytest.raises(BaseUnavailableError, match=message):
        BASE.fetch()
    assert len(faults["HEAD"]) == 10 - asked
