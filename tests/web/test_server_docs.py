"""docs/server.md's example runs, and the page lists exactly the routes that exist."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")


def test_the_documented_routes_are_the_real_ones(plain):
    paths = plain.get("/openapi.json").json()["paths"]
    real = {(method.upper(), re.sub(r"\{\w+\}", "{id}", path)) for path in paths for method in paths[path]}
    assert set(re.findall(r"^\| `([A-Z]+) (/[^`?]+)", PAGE, re.MULTILINE)) == real


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_documented_request_works(plain):
    (command,) = re.findall(r"^```sh\n(curl .*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    command = command.replace("curl http://127.0.0.1:8000", f"curl --noproxy '*' {plain.url}")
    assert plain.url in command
    (record,) = json.loads(subprocess.run(command, shell=True, capture_output=True, check=True).stdout)["descriptions"]
    assert "Rex" in record["text"]
