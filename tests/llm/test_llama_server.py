"""A real server, and a model too weak for the job. It takes minutes, so it runs only where it is set up:

ROWTELL_TEST_GGUF=SmolLM2-135M-Instruct.gguf pytest tests/llm/test_llama_server.py -s
"""

import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

import pytest

import rowtell
from tests.command import run
from tests.llm.shop import TABLE

GGUF = os.environ.get("ROWTELL_TEST_GGUF")
pytestmark = pytest.mark.skipif(
    not (GGUF and shutil.which("llama-server")), reason="needs llama-server, and a model's file in ROWTELL_TEST_GGUF"
)


@contextmanager
def llama_server(*options):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = ["llama-server", "-m", GGUF, "--host", "127.0.0.1", "--port", port, "-np", 1, "-t", 1, "--seed", 1]
    command += ["-fa", "off"]  # flash attention is several times slower over a long request on a CPU
    with subprocess.Popen([*map(str, (*command, *options))]) as server:
        try:
            while server.poll() is None:
                with suppress(OSError):
                    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/health")
                    break
                time.sleep(0.2)
            yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1", "OPENAI_API_KEY": "", "no_proxy": "127.0.0.1"}
        finally:
            server.terminate()


def planned(tmp_path, *options):
    (tmp_path / "bikes.csv").write_bytes(TABLE)
    with llama_server(*options) as env:
        result = run("plan", "bikes.csv", "--llm", "smol", "--no-cache", cwd=tmp_path, env=env, timeout=900)
    print(result.stderr, result.stdout)
    assert all(line.startswith(("Note: ", "Warning: ", "Error: ")) for line in result.stderr.splitlines())
    return result


def test_a_weak_model_ends_in_a_checked_plan_or_a_clear_message(tmp_path):
    result = planned(tmp_path, "-c", 8192, "-n", 400)
    if result.returncode:
        assert "stronger model" in result.stderr.splitlines()[-1] and not result.stdout
    else:
        row = next(iter(rowtell.describe(TABLE, plan=rowtell.Plan.from_toml(result.stdout))))
        assert {omission.reason for omission in row.omitted} <= {"computed"}


def test_a_small_window_is_named(tmp_path):
    assert "has no room for the request" in planned(tmp_path, "-c", 1024).stderr


def test_a_missing_key_is_named(tmp_path):
    assert "needs a key" in planned(tmp_path, "-c", 1024, "--api-key", "only-for-this-test").stderr
