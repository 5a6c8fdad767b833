from dataclasses import asdict

import pytest

from research.experiments import report, runner, t5_report
from research.experiments.claims import band, epochs_to_converge
from research.experiments.papers import RUNS
from research.experiments.records import difference, with_tables
from research.experiments.runner import Run, stored
from rowtell.row_models.registry import ARCHITECTURES
from rowtell.train.row_model import TrainOptions


@pytest.mark.parametrize("writer", [report, t5_report])
def test_each_page_agrees_with_the_stored_runs(writer):
    page = writer.PAGE.read_text(encoding="utf-8")
    assert with_tables(page, writer.TABLES) == page, f"run: python -m {writer.__name__}"


def test_each_stored_run_has_the_settings_that_its_command_gives_today():
    records = [(run, record) for run in RUNS if (record := stored(run))]
    assert records
    for run, record in records:
        assert (record["arch"], record["draw"]) == (run.arch, asdict(run.draw))
        if "torch" in (architecture := ARCHITECTURES[run.arch]).runs_on:
            options = TrainOptions(settings=run.settings)
            settings = architecture.model_class().settings_for(record["train_rows"], options, **architecture.variant)
            assert record["config"]["settings"] == asdict(settings), run.name


def test_a_failed_run_stops_no_other_and_a_stored_one_is_skipped(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("ROWTELL_CACHE", str(tmp_path / "cache"))
    (tmp_path / "wikitabletext").mkdir()
    for split in ("train", "dev", "test"):
        line = f"3\tsubj_title_||_subj_subtitle_||_a\tt_||_s_||_{split}\tthe a of t is {split} .\n"
        (tmp_path / "wikitabletext" / f"MSRA_NLC.Table2Text.{split}").write_text(line)
    runs = [Run("toy", "broken", "template", settings={"beam": 1}), Run("toy", "sound", "template")]
    runs.append(Run("toy", "choosy", "template", choose=lambda model, dev: {"dev": model.predict(dev)}))
    arguments = ["--data", str(tmp_path), "--results", str(tmp_path / "results")]
    assert runner.main(runs, arguments) == 1
    assert "toy/broken.1 failed" in capfd.readouterr().err
    assert stored(runs[1], tmp_path / "results")["test"]["bleu"] == 100
    assert stored(runs[2], tmp_path / "results")["choice"] == {"dev": ["the a of t is dev ."]}
    assert runner.main(runs[1:], arguments) == 0
    assert "0 runs to do" in capfd.readouterr().out


def test_the_measures_behind_the_claims():
    parts = {"0.3": {"rows": 5, "bleu": 99}, "0.4": {"rows": 1, "bleu": 10}, "0.6": {"rows": 3, "bleu": 30}}
    assert band({"test": {"by_unseen_share": parts}}, "middle") == 25
    assert epochs_to_converge({"history": {"dev_bleu": [5, 17, 18, 20, 10]}}) == 3
    assert difference([1, 2, 3]) == "+2.0 (-0.5 to +4.5)"
