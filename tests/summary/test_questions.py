import json
from collections import Counter
from pathlib import Path

import pytest

import rowtell
from tests.command import output_of
from tests.summary.random_tables import table

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.errors.RowtellNote")

BIKES = Path(rowtell.__file__).with_name("examples") / "bikes.csv"


def test_the_command_writes_each_question_with_its_answer_and_cells():
    records = {one["question"]: one for one in map(json.loads, output_of("questions", BIKES, "--rows", 3).splitlines())}
    assert records["How much does Comet weigh?"] == {
        "question": "How much does Comet weigh?",
        "answer": "21.5 kg",
        "kind": "cell",
        "row": 3,
        "column": "Weight (kg)",
        "cells": {"Name": "Comet", "Weight (kg)": "21.5"},
    }
    assert records["Is Comet in stock?"]["answer"] == "no"
    assert records["Which bike has the highest price?"]["answer"] == "Comet"


def test_a_shared_name_or_a_tie_gets_no_question_even_if_the_other_row_is_not_chosen():
    rows = [
        {"Name": name, "Score": score} for name, score in (("Ann", 9), ("Bob", 1), ("ANN", 5), ("Cy", 1), (None, 3))
    ]
    with pytest.warns(rowtell.RowtellWarning, match="2 rows share a name"):
        asked = [(one.row, one.kind) for one in rowtell.questions(rows, subject="Name", rows="1-2,5")]
    assert asked == [(2, "cell")]


def test_rows_without_names_are_refused():
    with pytest.raises(rowtell.RowtellError, match="--subject"):
        rowtell.questions(BIKES, subject="none")


@pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")
def test_in_random_tables_a_question_comes_once_and_its_cells_pick_out_its_row():
    kinds = Counter()
    for header, cells in map(table, range(24)):
        if not cells:
            continue
        read = rowtell.read_table([dict(zip(header, row, strict=True)) for row in cells])
        rows = [dict(zip(header, row, strict=True)) for row in read]
        asked = list(rowtell.questions(read, subject=header[:2] if header[:2] == ["Region", "Year"] else header[0]))
        assert len({one.question for one in asked}) == len(asked)
        for one in asked:
            naming = {name: cell for name, cell in one.cells.items() if name != one.column}
            assert [at for at, row in enumerate(rows, 1) if naming.items() <= row.items()] == [one.row]
            assert rows[one.row - 1][one.column] == one.cells[one.column]
            if one.kind != "cell":
                sign, own = 1 if one.kind == "highest" else -1, float(one.cells[one.column])
                values = [float(row[one.column]) for row in rows if row[one.column] and row.get("Name") != "Subtotal"]
                assert sum(sign * value >= sign * own for value in values) == 1
            kinds[one.kind] += 1
    assert min(kinds[kind] for kind in ("cell", "highest", "lowest")) > 5
