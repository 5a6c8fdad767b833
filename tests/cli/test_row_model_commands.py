import csv
import json

import pytest
import typer
from typer.testing import CliRunner

from rowtell.cli.data import data
from rowtell.cli.evaluate import evaluate
from rowtell.cli.explain import explain
from rowtell.cli.train import train
from rowtell.errors import RowtellError
from tests.toy_rows import QUICK, TINY, toy_examples, write_vectors

app = typer.Typer()
for command in (train, evaluate, explain, data):
    app.command()(command)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "teams.csv"
    with path.open("w", newline="") as file:
        rows = [(*example.cells, example.sentence) for example in toy_examples(60)[1::2]]
        csv.writer(file).writerows([("Team", "Year", "Goals", "Text"), *rows])
    return path


def test_train_then_evaluate_and_explain(table, tmp_path):
    model, vectors = tmp_path / "model", write_vectors(tmp_path / "vectors.txt")
    settings = [f"--set={name}={value}" for name, value in (TINY["base"] | QUICK).items()]
    shown = run(
        "train", table, "--target=Text", "--arch=alignnet", "--epochs=10", "--vectors", vectors, "-o", model, *settings
    )
    assert "Trained on 27 rows. On 3 held out: BLEU 100.0" in shown

    assert "BLEU-4           100.00" in run("evaluate", table, "--model", model, "--predictions", tmp_path / "out.txt")
    example = toy_examples(2)[1]
    assert (tmp_path / "out.txt").read_text().splitlines()[0] == " ".join(example.words(example.sentence))
    assert json.loads(run("evaluate", table, "--model", model, "--split=dev", "--json"))["rows"] == 3

    shown = run("explain", table, "--model", model, "-o", tmp_path / "map.png")
    assert shown.startswith(example.sentence)
    assert f"{example.cells[1]}  ← 2" in shown
    assert "Year → Year" in shown
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_evaluate_splits_a_dataset_as_training_did(tmp_path):
    for split, tables in {"train": range(20), "dev": range(4), "test": range(4)}.items():
        lines = (f"3\tsubj_title_||_subj_subtitle_||_a\tt{i}_||_s_||_{split}\tt{i} is {split} .\n" for i in tables)
        (tmp_path / f"MSRA_NLC.Table2Text.{split}").write_text("".join(lines))
    dataset, model, out = f"wikitabletext:{tmp_path}", tmp_path / "model", tmp_path / "out.txt"
    run("train", dataset, "--arch=copy-every-cell", "--by-table", "--no-caption", "--sample=5", "-o", model)
    run("evaluate", dataset, "--model", model, "--predictions", out)
    assert "train" in out.read_text().splitlines()
    assert json.loads(run("evaluate", dataset, "--model", model, "--split=train", "--json"))["rows"] == 5
    with pytest.raises(RowtellError, match="has no attention"):
        run("explain", dataset, "--model", model)


def test_evaluate_scores_a_plan_and_the_built_in_planner(table, tmp_path):
    plan, out = tmp_path / "plan.toml", tmp_path / "out.txt"
    plan.write_text('version = 2\nskip = ["Text"]\nsentences = ["In {Year}, {Team} scored {Goals} goals."]')
    assert json.loads(run("evaluate", table, "--target=Text", "--plan", plan, "--json"))["bleu"] == 100
    assert 0 < json.loads(run("evaluate", table, "--target=Text", "--json", "--predictions", out))["chrf"] < 100
    example = toy_examples(2)[1]
    assert all(" ".join(example.words(cell)) in out.read_text().splitlines()[0] for cell in example.cells)


def test_a_plan_is_tokenised_as_its_dataset_is(tmp_path):
    for split in ("train", "dev", "test"):
        line = "3\tsubj_title_||_subj_subtitle_||_a\tt_||_s_||_st._$$_ives\twell , it is st._$$_ives .\n"
        (tmp_path / f"MSRA_NLC.Table2Text.{split}").write_text(line)
    (tmp_path / "plan.toml").write_text('version = 2\nsentences = ["Well, it is {a}."]')
    assert "BLEU-4           100.00" in run("evaluate", f"wikitabletext:{tmp_path}", "--plan", tmp_path / "plan.toml")


def test_mistakes_are_named_before_any_training(table, tmp_path):
    for arguments, message in [
        (("train", table, "--target=Text", "-o", table.parent), "no part of a model"),
        (("train", table, "--target=Text", "--set=beam", "-o", tmp_path), "NAME=VALUE"),
        (("train", table, "--arch=phrases", "-o", tmp_path), "no architecture 'phrases'"),
        (("evaluate", table, "--model", tmp_path), "not a model folder"),
        (("evaluate", table, "--model", tmp_path, "--plan", table), "Give one"),
        (("data", "imagenet"), "Choose from wikitabletext"),
    ]:
        with pytest.raises(RowtellError, match=message):
            run(*arguments)


def test_data_lists_each_download_with_its_credit():
    assert "wikibio          Lebret, Grangier and Auli 2016" in run("data")
