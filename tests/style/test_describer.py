"""The stored sample of format version 1, a small adapter that was trained on pets.csv, runs on the real engine."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rowtell
from rowtell.errors import ModelError, RowtellNote, TableError
from rowtell.models.base import BaseUnavailableError
from rowtell.models.folder import new_folder, open_folder
from rowtell.models.prepare import prepared
from rowtell.style.t5 import T5Model
from rowtell.train.datasets.example import Example

SAMPLE = Path(__file__).with_name("version-1")
HEADERS = ("id", "age", "vaccinated", "breed", "name")


@pytest.fixture(scope="module")
def model():
    try:
        prepared(open_folder(SAMPLE / "model"))
    except BaseUnavailableError:
        pytest.skip("needs the network once, to download the base model")
    return SAMPLE / "model"


def describe(model, *rows):
    return list(rowtell.describe([dict(zip(HEADERS, row, strict=True)) for row in rows], model=model))


def test_cells_enter_through_slots_whatever_the_order_of_the_columns(model):
    first, second = describe(model, ("p1", "14", "Yes", "Otterhound", "小白 {x}"), ("p2", "2", "No", "Pug", "Mischung"))
    assert first.text == "小白 {x} is an otterhound aged 14 and fully vaccinated."
    assert second.text == "Mischung is a pug aged 2 and still needs jabs."
    assert [(span.column, span.kind, first.text[span.start : span.end]) for span in first.spans] == [
        ("name", "cell", "小白 {x}"),
        ("breed", "formatted", "otterhound"),
        ("age", "cell", "14"),
        ("vaccinated", "flag", "fully vaccinated"),
    ]
    assert [omission.to_dict() for omission in first.omitted] == [{"column": "id", "reason": "not_chosen"}]
    assert not first.fallback


def test_a_row_with_no_passing_sentence_falls_back_and_says_so(model):
    with pytest.warns(RowtellNote, match="failed its check in 1 of 2 rows"):
        good, odd = describe(model, ("p1", "3", "Yes", "Pug", "Rex"), ("p2", "2", "Unsure", "Pug", "Ada"))
    assert (good.fallback, odd.fallback, odd.row) == (False, True, 2)
    assert "Unsure" in odd.text


def test_patience_is_chosen_on_dev(model):
    from research.experiments.t5 import choose_patience

    loaded = T5Model.loaded(open_folder(model))
    text = "Rex is a pug aged 3 and fully vaccinated."
    dev = [Example(HEADERS, ("p1", "3", "Yes", "Pug", "Rex"), (text,))]
    assert choose_patience(loaded, dev) == {"patience": 1, "dev_bleu": [100, 100]}
    assert (loaded.writer.search.patience, loaded.predict(dev)) == (1, [text])


def test_a_missing_column_is_named(model):
    with pytest.raises(TableError, match=r"needs a column 'breed'.*Did you mean 'Breeds'"):
        rowtell.describe([{"name": "Rex", "Breeds": "Pug", "age": "3", "vaccinated": "No"}], model=model)


def test_describing_imports_no_torch(model):
    code = (
        "import sys, rowtell; print(*rowtell.describe(sys.argv[1], model=sys.argv[2], rows=1), 'torch' in sys.modules)"
    )
    shown = subprocess.check_output([sys.executable, "-c", code, SAMPLE / "pets.csv", model], text=True)
    assert shown == "Rex is a beagle aged 3 and fully vaccinated. False\n"


@pytest.mark.parametrize(("change", "message"), [({"version": 2}, "Upgrade Rowtell"), ({"style": 1}, "is damaged")])
def test_a_writer_that_cannot_be_read_is_named(tmp_path, change, message):
    old = open_folder(SAMPLE / "model")
    with new_folder(tmp_path / "model", old.arch, old.config) as draft:
        shutil.copy(old.file("adapter.safetensors"), draft)
        (draft / "writer.json").write_text(json.dumps(json.loads(old.file("writer.json").read_bytes()) | change))
    with pytest.raises(ModelError, match=message):
        rowtell.describe(SAMPLE / "pets.csv", model=tmp_path / "model")
