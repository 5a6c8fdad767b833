import io
import json
import re
from dataclasses import replace

import pytest

import rowtell
from rowtell import Plan, RowtellError, RowtellWarning
from rowtell.plans import ColumnPlan
from tests.tables import LONG_PLAN, PETS, assert_faithful, long_csv

TABLE = PETS.encode()
LONG = long_csv(13_000).encode()


@pytest.fixture(scope="module")
def draft():
    return rowtell.plan(TABLE, model="none", subject="Name", noun="pet").to_toml()


def first_row(toml, **options):
    row = next(iter(rowtell.describe(TABLE, plan=Plan.from_toml(toml), **options)))
    table = rowtell.read_table(TABLE)
    assert_faithful(row, dict(zip(table.columns, next(iter(table)), strict=True)))
    return row


def edited(text, pattern, replacement):
    result, count = re.subn(pattern, replacement, text, count=1, flags=re.MULTILINE | re.DOTALL)
    assert count
    return result


def sources(row):
    return {span.column: span.source for span in row.spans}


def test_a_saved_plan_gives_what_describing_at_once_gives(tmp_path):
    rowtell.plan(TABLE, model="none").save(tmp_path / "plan.toml")
    assert list(rowtell.describe(TABLE, plan=tmp_path / "plan.toml")) == list(rowtell.describe(TABLE, model="none"))


def test_changing_the_subject_keeps_the_old_one_in_the_text(draft):
    row = first_row(edited(draft, r'^subject = \["Name"\]', 'subject = ["Species"]'))
    assert sources(row)["Species"] == "subject" != sources(row)["Name"]
    assert row == first_row(draft, subject="Species")


def test_a_subject_given_beside_a_plan_is_no_longer_skipped(draft):
    row = first_row(edited(draft, r"^skip = \[\]", 'skip = ["Species"]'), subject="Species")
    assert sources(row)["Species"] == "subject"


def test_changing_the_noun_with_no_subject(draft):
    text = edited(edited(draft, r'^noun = "pet"', 'noun = "patient"'), r'^subject = \["Name"\]', "subject = []")
    assert first_row(text).text.startswith("This patient ")
    assert first_row(text) == first_row(draft, subject="none", noun="patient")


def test_editing_a_phrase(draft):
    row = first_row(
        edited(draft, r'(\[columns."Weight \(kg\)"\]\nphrase = )[^\n]*', r'\1"tips the scales at {} kilos"')
    )
    assert "tips the scales at 12000.456 kilos" in row.text
    assert sources(row)["Weight (kg)"] == "user"


@pytest.mark.parametrize(
    "pattern", [r"^\[columns.Species\].*?\n\n", r"(?<=^sentences = \[\n)[^\n]*\n", r"^sentences = \[.*?^\]"]
)
def test_deleting_a_section_or_a_sentence_loses_no_cell(draft, pattern):
    assert not first_row(edited(draft, pattern, "")).omitted


def test_columns_that_a_plan_does_not_name_are_reported():
    with pytest.warns(RowtellWarning, match="'Species', 'Weight .kg.', 'Vaccinated'"):
        row = first_row('version = 1\nsubject = ["Name"]\nsentences = ["{Name} is {Age (years)}."]')
    assert row.text == "Rex is 3."
    assert {omission.reason for omission in row.omitted} == {"skipped"}


@pytest.mark.parametrize("columns", ["Species,Vaccinated", ["Species", "Vaccinated"]])
def test_columns_keeps_those_and_the_subject(draft, columns):
    assert set(sources(first_row(draft, columns=columns))) == {"Name", "Species", "Vaccinated"}
    assert rowtell.plan(TABLE, model="none", subject="Name", columns=columns).skip == ("Age (years)", "Weight (kg)")


def test_a_column_name_may_hold_a_comma():
    rows = [{"a, b": "1", "c": "2", "d": "3"}]
    for columns, said in {"a, b": {"a, b"}, '"a, b",c': {"a, b", "c"}}.items():
        (row,) = rowtell.describe(rows, model="none", subject="none", columns=columns)
        assert set(sources(row)) == said


@pytest.mark.parametrize(
    ("rows", "numbers"),
    [(5, [5]), ("7,1-3,2-4", [1, 2, 3, 4, 7]), ("12999-", [12999, 13000]), (range(2, 12_000), range(2, 12_000))],
)
def test_rows_are_worded_as_they_are_in_the_whole(rows, numbers):
    plan = Plan.from_toml(LONG_PLAN)
    whole = list(rowtell.describe(LONG, plan=plan).texts())
    chosen = rowtell.describe(LONG, plan=plan, rows=rows)
    assert [(row.row, row.line, row.text) for row in chosen] == [(n, n + 1, whole[n - 1]) for n in numbers]


def test_rows_past_the_end_are_reported():
    with pytest.warns(RowtellWarning, match="only 3 rows"):
        assert list(rowtell.describe(TABLE, model="none", rows="9-")) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"rows": rows}, "Rows count from 1") for rows in (0, "5-3", "a", "", "-4", range(1, 9, 2), [1, 2])),
        ({"subject": "Nmae"}, "no column 'Nmae'. Did you mean 'Name'"),
        ({"columns": "Name,zzz"}, "no column 'zzz'"),
        ({"noun": " "}, "The noun must be"),
        ({"delimeter": ";"}, "Did you mean 'delimiter'"),
        ({"model": "absent"}, "There is no model 'absent'"),
        ({"corrections": "absent"}, "holds no plans"),
        ({"dictionary": [{"a": "b"}]}, "needs the headers column and meaning"),
        ({"dictionary": [{"column": "b", "meaning": "c"}]}, "explains none"),
        ({"plan": Plan({}), "model": "default"}, "--model has no effect"),
        ({"plan": Plan({"Name": ColumnPlan("is {")})}, "columns.'Name'.phrase has a {"),
        ({"plan": {"version": 1}}, "A dict is not a plan"),
    ],
)
def test_a_bad_argument_is_one_line(options, message):
    with pytest.raises(RowtellError, match=re.escape(message)) as caught:
        rowtell.describe(TABLE, **{"model": "none"} | options)
    assert "\n" not in str(caught.value)


def test_a_dictionary_explains_a_header():
    meanings = [{"column": "QZX", "meaning": "The wing span.", "unit": "cm"}]
    rows = [{"name": "Kite", "qzx": "170.5"}, {"name": "Wren", "qzx": "15.5"}]
    text = next(rowtell.describe(rows, model="none", dictionary=meanings).texts())
    assert "span" in text and "170.5 cm" in text and "qzx" not in text.lower()


def test_corrections_carry_an_edit_to_another_table(tmp_path):
    Plan({"Weight (kg)": ColumnPlan("tips the scales at {} kg", kind="number")}).save(tmp_path / "mine.toml")
    assert "tips the scales" in next(rowtell.describe(TABLE, model="none", corrections=tmp_path).texts())


def test_a_result_can_be_read_again_written_and_shown(tmp_path):
    result, file, counts = rowtell.describe(TABLE, model="none"), io.BytesIO(), []
    result.write(file, "jsonl", progress=counts.append)
    result.write(tmp_path / "out.txt")
    assert list(map(json.loads, file.getvalue().splitlines())) == [row.to_dict() for row in result]
    assert (tmp_path / "out.txt").read_text(encoding="utf-8").splitlines() == list(result.texts())
    assert sum(counts) == 3
    assert ">Zoë</a>" in result._repr_html_()
    with pytest.raises(RowtellError, match="writes bytes"):
        result.write(io.StringIO())


def test_tidy_and_repeat_subject_are_kept_in_a_plan():
    plain = rowtell.plan(TABLE, model="none")
    assert rowtell.plan(TABLE, model="none", tidy=True, repeat_subject=True) == replace(
        plain, tidy=True, repeat_subject=True
    )
    assert "12,000.456" in next(rowtell.describe(TABLE, plan=plain, tidy=True).texts())
