import json
import os
import sys
from subprocess import run as run_process

import pytest

import rowtell
from tests.command import error_of, output_of, run
from tests.tables import PETS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "pets.csv").write_text(PETS, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_command_and_the_library_agree_on_every_option():
    flags = "--subject Name --noun pet --columns Species --columns Vaccinated --rows 2- --vary 1 --missing eel,cat"
    switches = "--brief --tidy --repeat-subject --no-cache --format jsonl --model none"
    lines = output_of("describe", "pets.csv", *flags.split(), *switches.split()).splitlines()
    options = {"subject": "Name", "noun": "pet", "columns": ["Species", "Vaccinated"], "rows": "2-", "vary": 1}
    options |= {"missing": ["eel", "cat"], "brief": True, "tidy": True, "repeat_subject": True, "model": "none"}
    assert list(map(json.loads, lines)) == [row.to_dict() for row in rowtell.describe("pets.csv", **options)]
    assert len(lines) == 2


def test_standard_input_and_an_ascii_terminal():
    shown = output_of("describe", "-", "--model", "none", input=PETS, env={"PYTHONIOENCODING": "ascii", "LC_ALL": "C"})
    assert shown.splitlines() == list(rowtell.describe(PETS.encode(), model="none").texts())


def test_plan_then_describe_loads_no_model(folder):
    (folder / "plan.toml").write_text(output_of("plan", "pets.csv", "--model", "none"), encoding="utf-8")
    result = run("describe", "pets.csv", "--plan", "plan.toml", "-o", "out.jsonl", env={"PYTHONPROFILEIMPORTTIME": 1})
    records = map(json.loads, (folder / "out.jsonl").read_bytes().splitlines())
    assert list(records) == [row.to_dict() for row in rowtell.describe("pets.csv", model="none")]
    assert not imported(result) & {*HEAVY, "rich", "rowtell.planner"}


HEAVY = ("ctranslate2", "torch", "numpy", "pyarrow", "huggingface_hub", "sentencepiece", "fastapi")


def imported(result):
    names = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "rowtell" in names
    return names


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_help_loads_no_model(arguments):
    result = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": 1})
    assert "describe" in result.stdout
    assert not imported(result) & set(HEAVY)


def test_notes_and_warnings_go_to_standard_error(folder):
    (folder / "totals.csv").write_text("Shop,Sales\nNorth,1\nSouth,2\nEast,4\nTotal,7\n")
    result = run("describe", "totals.csv", "--model", "none", "--rows", "1-2,9")
    assert len(result.stdout.splitlines()) == 2
    assert [line.partition(":")[0] for line in result.stderr.splitlines()] == ["Note", "Warning"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("describe absent.csv", "absent.csv"),
        ("describe empty.csv", "empty"),
        ("plan binary.csv", "neither text nor"),
        ("describe pets.csv --subject Nmae", "Did you mean 'Name'"),
        ("describe pets.csv --plan pets.csv", "not valid TOML"),
        ("describe pets.csv --model damaged", "damaged"),
        ("describe pets.csv --format pdf", "no output format"),
        ("describe pets.csv --model none -o pets.csv", "never writes over"),
        ("plan pets.csv --model none -o pets.csv", "never writes over"),
        ("describe pets.csv --model none -o absent/out.txt", "Cannot write absent/out.txt"),
        ("describe pets.csv --breif", "--brief"),
        ("describe pets.csv --vary x", "--vary"),
        ("describe", "Missing argument"),
    ],
)
def test_bad_input_gives_one_line(folder, arguments, cause):
    (folder / "empty.csv").touch()
    (folder / "binary.csv").write_bytes(bytes(range(256)) * 8)
    (folder / "damaged").mkdir()
    (folder / "damaged" / "manifest.json").write_text("{")
    assert cause in error_of(*arguments.split())
    assert (folder / "pets.csv").read_text(encoding="utf-8") == PETS


@pytest.mark.parametrize("command", ["describe", "plan"])
def test_a_pipe_that_is_already_closed_is_quiet(command):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert run(command, "pets.csv", "--model", "none", stdout=pipe, env={"PYTHONUNBUFFERED": ""}).stderr == ""


def test_a_script_with_no_main_guard_runs_once(folder):
    """Workers must not import the user's script."""
    (folder / "large.csv").write_text("id,text\n" + "".join(f"{row},{'word ' * 40}\n" for row in range(25_000)))
    (folder / "script.py").write_text(
        "import rowtell; print(1); rowtell.describe('large.csv', model='none').write('o')"
    )
    assert run_process([sys.executable, "script.py"], capture_output=True, check=True).stdout == b"1\n"
    assert (folder / "o").read_bytes().count(b"\n") == 25_000
