import pytest
from typer.testing import CliRunner

import rowtell
from rowtell.cli.main import application


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text("Name,Age\nRex,3\nTib,5\n")
    return lambda *more: CliRunner().invoke(
        application(), ["plan", "pets.csv", "-o", "pets.toml", *more], catch_exceptions=False
    )


def test_an_unedited_plan_is_replaced(plan, tmp_path):
    plan("--noun", "dog")
    plan("--noun", "cat")
    assert rowtell.Plan.load(tmp_path / "pets.toml").noun == "cat"


@pytest.mark.parametrize("edit", [lambda text: text.replace("dog", "pup"), lambda text: text + "# Mine\n", str.upper])
def test_an_edited_plan_is_replaced_only_by_force(plan, tmp_path, edit):
    path = tmp_path / "pets.toml"
    plan("--noun", "dog")
    path.write_text(edited := edit(path.read_text()))
    with pytest.raises(rowtell.RowtellError, match=r"may hold edits.*--force"):
        plan("--noun", "cat")
    assert path.read_text() == edited
    plan("--noun", "cat", "--force")
    assert rowtell.Plan.load(path).noun == "cat"


def test_the_table_is_never_replaced(plan):
    with pytest.raises(rowtell.RowtellError, match="is the input"):
        plan("-o", "pets.csv", "--force")
