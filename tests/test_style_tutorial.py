"""The commands of docs/style.md run, and give what the page shows."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rowtell
from rowtell.cli.main import application

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "style.md").read_text(encoding="utf-8")
COMMANDS = [shlex.split(line)[1:] for line in re.findall(r"^rowtell .*", PAGE, re.MULTILINE)]


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "catalogue", tmp_path / "examples" / "catalogue")
    monkeypatch.chdir(tmp_path)


def run(command):
    result = CliRunner().invoke(application(), command, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_plan():
    plan, describe = COMMANDS[:2]
    run(plan)
    assert re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1] in Path("style.toml").read_text(encoding="utf-8")
    assert run(describe) in PAGE


@pytest.mark.filterwarnings("ignore::rowtell.errors.RowtellWarning")
def test_the_model():
    """One epoch on fewer rows keeps this quick. So raw a model must fall back, or be true."""
    pytest.importorskip("torch").set_num_threads(1)
    train, to_csv, to_records = COMMANDS[2:]
    assert "Trained on 10 rows" in run([*train, "--sample=10", "--epochs=1", "--set=beam=1", "--set=rank=1"])
    run([*to_csv, "--rows=51-52"])
    with Path("described.csv").open(encoding="utf-8-sig") as file:
        _, *rows = csv.reader(file)
    assert len(rows) == 2 and all(row[1] in row[-1] for row in rows)
    table = list(rowtell.read_table("examples/catalogue/products.csv"))
    records = [json.loads(line) for line in run([*to_records, "--rows=96"]).splitlines()]
    assert records and all(table[record["row"] - 1][1] in record["text"] for record in records)
