"""The manual's examples run, and nothing public is missing from it."""

import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from typer.main import get_command

import rowtell
from research.benchmarks.speed_page import PAGE, RESULTS, with_tables
from rowtell.cli.main import application
from rowtell.plans.column import KINDS, SOURCES, ColumnPlan
from rowtell.read.options import ReadOptions

DOCS = Path(__file__).parents[1] / "docs"
COMMANDS = get_command(application()).commands
PAGES = {"serve": "server", "summarize": "summaries", "questions": "summaries"} | dict.fromkeys(
    ("train", "evaluate", "explain", "data"), "training"
)


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)
    assert found
    return found


def flags(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def flags_of(command):
    return {
        flag
        for parameter in command.params
        if not parameter.hidden
        for flag in flags(" ".join(parameter.opts + parameter.secondary_opts))
    }


@pytest.fixture
def examples(tmp_path, monkeypatch):
    shutil.copytree(Path(rowtell.__file__).with_name("examples"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run_commands(script):
    """What a page's commands print. They may give notes, but no warning or error."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(
        ["bash", "-ec", script], capture_output=True, encoding="utf-8", env=environment, check=False
    )
    assert result.returncode == 0 and all(line.startswith("Note: ") for line in result.stderr.splitlines()), (
        result.stderr
    )
    return result.stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_and_flag_is_documented(name):
    assert f"`rowtell {name}" in page("command")
    text = page("command") + page(PAGES.get(name, "command"))
    named = flags(text) | ({"--output"} if " -o " in text else set())
    assert flags_of(COMMANDS[name]) - named == set()


def test_no_page_names_a_flag_that_is_gone():
    real = {"--help", "--version"}.union(*map(flags_of, COMMANDS.values()))
    assert flags(page("command") + page("plans") + page("python")) <= real


def test_each_public_name_and_key_is_documented():
    functions = (rowtell.describe, rowtell.plan)
    keywords = {name for function in functions for name in inspect.signature(function).parameters} - {"reading"}
    assert {*rowtell.__all__, *keywords} <= set(re.findall(r"(?<=[`(])\w+", page("python")))
    keys = {field.name for field in (*fields(rowtell.Plan), *fields(ColumnPlan))}
    assert {*keys, *KINDS, *SOURCES} <= set(re.findall(r"`(\w+)`", page("plans")))


def test_the_command_and_the_library_take_the_same_options():
    for function in (rowtell.describe, rowtell.plan):
        own = {p.name for p in COMMANDS[function.__name__].params} - {
            "file",
            "output",
            "format",
            "no_cache",
            "request",
            "force",
        }
        keywords = inspect.signature(function).parameters.keys() - {"source", "reading", "cache"}
        assert own == keywords | {field.name for field in fields(ReadOptions)}


@pytest.mark.usefixtures("examples")
@pytest.mark.parametrize("name", ["command", "plans", "summaries"])
def test_the_documented_commands_run(name):
    assert run_commands("".join(blocks(name, "sh")))


@pytest.mark.usefixtures("examples")
def test_the_python_examples_run():
    for code in blocks("python", "python"):
        exec(code, {})


@pytest.mark.usefixtures("examples")
@pytest.mark.parametrize("package", ["langchain_core", "llama_index"])
def test_the_loaders_examples_run(package):
    pytest.importorskip(package, reason="needs its extra")
    (code,) = [code for code in blocks("integrations", "python") if f".integrations.{package[:5]}" in code]
    exec(code, {})


@pytest.mark.usefixtures("examples")
def test_the_example_plan_gives_the_example_text():
    plan = rowtell.Plan.from_toml(blocks("plans", "toml")[0])
    assert next(rowtell.describe("bikes.csv", plan=plan).texts()) == blocks("plans", "text")[0].strip()


@pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")
def test_the_readme_shows_what_its_example_gives():
    table = DOCS.parent / "examples" / "shelter" / "animals.csv"
    texts = [
        next(rowtell.describe(table, rows=2, reply=reply).texts()) for reply in (None, table.with_name("reply.json"))
    ]
    assert texts == [text.strip() for text in blocks("../README", "text")]
    assert blocks("../README", "csv")[0].splitlines() == table.read_text("utf-8").splitlines()[:3:2]


@pytest.mark.usefixtures("examples")
def test_the_readme_s_commands_run():
    rowtell.describe("bikes.csv", model="none", columns="Price").write("products.xlsx")
    commands = blocks("../README", "sh")[1].replace("pip install .\n", "")
    assert "Alder" in run_commands(commands)
    exec(blocks("../README", "python")[0], {})


def test_every_link_between_pages_leads_somewhere():
    for path in (DOCS.parent / "README.md", *DOCS.glob("*.md")):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", path.read_text("utf-8")):
            linked = path.parent / target if target else path
            assert linked.exists(), (path.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.+)", linked.read_text("utf-8"), re.MULTILINE)
                assert anchor in {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


@pytest.mark.skipif(not RESULTS.exists(), reason="needs a run of python -m research.benchmarks.speed")
def test_the_speed_page_shows_the_stored_results():
    text = PAGE.read_text(encoding="utf-8")
    assert text == with_tables(text, json.loads(RESULTS.read_bytes()))
