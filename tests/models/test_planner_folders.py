"""A folder of the architecture "phrases" stands for the built-in planner, and needs neither its files nor a network."""

from pathlib import Path

import pytest

import rowtell
from rowtell.cli.prepare import prepare
from rowtell.errors import RowtellNote

ROWS = [{"Name": "Alder", "Price": "£1250"}]


def test_a_stored_folder_and_a_prepared_one_describe_as_the_default_does(tiny_base, tmp_path, capsys):
    stored = Path(__file__).with_name("phrases-1")
    prepare()
    assert "nothing to prepare" in capsys.readouterr().err
    prepare(tmp_path / "plain")
    prepare(tmp_path / "copied", str(stored))
    for folder in (stored, tmp_path / "plain", tmp_path / "copied"):
        with pytest.warns(RowtellNote, match="built-in planner"):
            assert list(rowtell.describe(ROWS, model=folder).texts()) == list(rowtell.describe(ROWS).texts())


def test_prepare_copies_a_t5_model_whole(adapter, tmp_path):
    prepare(tmp_path / "carried", str(adapter.path))
    assert (tmp_path / "carried" / "model.bin").is_file()
