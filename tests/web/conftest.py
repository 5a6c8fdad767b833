import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import pytest
import requests

from rowtell.web.app import create_app, listen, server_for
from rowtell.web.settings import Limits, Settings
from tests.toy_rows import QUICK, TINY, toy_examples, write_vectors


class Client(requests.Session):
    """Calls one server that a test started, and nothing else."""

    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url.rstrip("/"), False

    def request(self, method, url, **options):
        return super().request(
            method, url if url.startswith(self.url) else self.url + url, **{"timeout": 120, **options}
        )

    def upload(self, data, **query):
        reply = self.post("/v1/tables", data=data, params=query)
        assert reply.status_code == 201, reply.text
        return f"/v1/tables/{reply.json()['id']}"

    def another(self):
        return Client(self.url)


@contextmanager
def serving(settings, port=0):
    with listen("127.0.0.1", port) as listener:
        server = server_for(create_app(settings))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    """Starts a server with some settings or limits, on loopback."""
    with ExitStack() as stack:

        def start(model="none", token=None, allowed_hosts=(), llm=None, **limits):
            settings = Settings(model=model, token=token, allowed_hosts=allowed_hosts, limits=Limits(**limits), llm=llm)
            return stack.enter_context(serving(settings))

        yield start


@pytest.fixture(scope="session")
def plain():
    """A server with the default settings, in this process."""
    with serving(Settings(model="none")) as client:
        yield client


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """The command itself, as a user starts it. Its standard error goes to the file `log`."""
    command = [sys.executable, "-m", "rowtell", "serve", "--port", "0"]
    environment = {name: value for name, value in os.environ.items() if name != "ROWTELL_TOKEN"}
    log = tmp_path_factory.mktemp("served") / "log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment) as process,
    ):
        try:
            with Client(re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]) as client:
                client.log = log
                yield client
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def teams():
    rows = [",".join(example.cells) for example in toy_examples(60)[1::2]]
    return "\n".join(["Team,Year,Goals", *rows]).encode()


@pytest.fixture(scope="session")
def alignnet(tmp_path_factory):
    """A tiny model that says "In YEAR, TEAM scored GOALS goals." of the teams."""
    from typer.testing import CliRunner

    from rowtell.cli.main import application

    folder = tmp_path_factory.mktemp("alignnet")
    rows = [f'{",".join(example.cells)},"{example.sentence}"' for example in toy_examples(60)[1::2]]
    (folder / "teams.csv").write_text("\n".join(["Team,Year,Goals,Text", *rows]))
    arguments = [
        "train",
        folder / "teams.csv",
        "--target=Text",
        "--arch=alignnet",
        "--epochs=10",
        "-o",
        folder / "model",
    ]
    arguments += ["--vectors", write_vectors(folder / "vectors.txt")]
    arguments += [f"--set={name}={value}" for name, value in (TINY["base"] | QUICK).items()]
    CliRunner().invoke(application(), list(map(str, arguments)), catch_exceptions=False)
    return str(folder / "model")
