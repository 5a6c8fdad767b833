"""The shipped model, with and without a network. The only hub that these commands can reach is a port of our own."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import rowtell
from rowtell.planner.model import SHIPPED
from tests.command import error_of, output_of, run

ORDERS = Path(rowtell.__file__).with_name("examples") / "orders.csv"


@pytest.fixture
def port():
    """Bound, so that nothing else can take it, and closed to callers until a test listens on it."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound


@pytest.fixture
def offline(port, tmp_path):
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{port.getsockname()[1]}", "HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1"}
    return hub | {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_ETAG_TIMEOUT": "1"}


@pytest.fixture
def fresh(offline, tmp_path):
    return offline | {"ROWTELL_CACHE": str(tmp_path / "cache")}


def test_with_no_network_the_default_warns_and_works(fresh, tmp_path):
    result = run("describe", ORDERS, "--format", "jsonl", env=fresh)
    assert result.returncode == 0 and result.stderr.startswith("Warning: ") and result.stderr.count("\n") == 1
    records = list(map(json.loads, result.stdout.splitlines()))
    assert [record["text"] for record in records] == list(rowtell.describe(ORDERS, model="none").texts())
    assert all(record["fallback"] for record in records)
    assert not list(tmp_path.glob("cache/plans/*"))


def test_many_tables_warn_once_and_never_wait_to_try_again(fresh):
    script = f"""
import time, warnings, rowtell
waits = []
time.sleep = waits.append
warnings.simplefilter("always", rowtell.RowtellWarning)
for noun in ("order", "sale"):
    assert rowtell.plan({str(ORDERS)!r}, noun=noun).fallback
assert not waits, waits
"""
    result = subprocess.run([sys.executable, "-c", script], env=os.environ | fresh, capture_output=True, check=False)
    assert result.returncode == 0 and result.stderr.count(b"RowtellWarning: ") == 1, result.stderr


@pytest.mark.parametrize("arguments", [("describe", ORDERS, "--model", "default"), ("prepare",)])
def test_with_no_network_a_named_model_is_an_error(fresh, arguments):
    assert "Cannot download" in error_of(*arguments, env=fresh)


@pytest.mark.usefixtures("phrase_model")
def test_a_cached_model_never_touches_the_network(offline, port):
    port.listen()
    port.setblocking(False)
    plan = rowtell.Plan.from_toml(output_of("plan", ORDERS, "--no-cache", env=offline))
    assert not plan.fallback and "model" in {column.source for column in plan.columns.values()}
    assert plan == rowtell.plan(ORDERS, cache=False)
    with pytest.raises(BlockingIOError):
        port.accept()


@pytest.mark.usefixtures("phrase_model")
def test_a_table_seen_before_skips_the_model():
    texts = list(rowtell.describe(ORDERS).texts())
    result = run("describe", ORDERS, env={"PYTHONPROFILEIMPORTTIME": 1})
    assert result.stdout.splitlines() == texts
    assert "rowtell.planner.cache" in result.stderr and "ctranslate2" not in result.stderr


@pytest.mark.usefixtures("phrase_model")
def test_a_prepared_folder_works_on_a_machine_with_nothing(fresh, tmp_path):
    output_of("prepare", "-o", tmp_path / "made")
    carried = (tmp_path / "made").rename(tmp_path / "carried")
    shown = output_of("describe", ORDERS, "--model", carried, env=fresh)
    assert shown.splitlines() == list(rowtell.describe(ORDERS).texts())
    with (carried / "model.bin").open("r+b") as file:
        file.truncate(1000)
    assert "damaged" in error_of("describe", ORDERS, "--model", carried, env=fresh)


def test_a_damaged_adapter_is_one_line(fresh, tmp_path):
    copy = shutil.copytree(SHIPPED, tmp_path / "copy")
    (copy / "adapter.safetensors").write_bytes(b"not a model")
    assert "damaged" in error_of("describe", ORDERS, "--model", copy, env=fresh)
