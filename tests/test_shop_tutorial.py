import csv
import shutil

from tests.test_docs import DOCS, blocks, run_commands


def test_the_tutorial_gives_the_copy_that_it_shows(tmp_path, monkeypatch):
    shutil.copy(DOCS.parent / "examples" / "shop" / "export.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.toml").write_text("\n".join(blocks("shop", "toml")), encoding="utf-8")
    printed = run_commands(blocks("shop", "sh")[0])
    (copy,) = blocks("shop", "text")
    assert printed.startswith("4 rows described, 0 findings.") and printed.endswith(copy)
    with (tmp_path / "described.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [bool(row["description"]) for row in rows] == [bool(row["Title"]) for row in rows]
    assert [row["description"] for row in rows if row["Title"]] == copy.splitlines()
