import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.seen.append({"path": self.path, "key": self.headers["Authorization"], **body})
        answer = server.answers[min(len(server.seen), len(server.answers)) - 1]
        answer = answer(body) if callable(answer) else answer
        if answer is None:
            server.done.wait()
            return
        if isinstance(answer, str):
            answer = 200, {"choices": [{"message": {"content": answer}, "finish_reason": "stop"}]}
        status, content = answer
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        headers = {"Content-Type": "application/json", "Retry-After-Ms": 1, "Location": "/moved"}
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A chat server on loopback. Each of `answers` is a reply, a status and body, None for silence, or a function."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.seen, server.done = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        monkeypatch.setenv("ROWTELL_CACHE", str(tmp_path / "cache"))
        yield server
        server.done.set()
        server.shutdown()
