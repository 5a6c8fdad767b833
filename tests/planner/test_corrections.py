import json
from dataclasses import replace

import pytest

import rowtell
from rowtell import ColumnPlan, Plan, RowtellWarning
from tests.llm.shop import Script

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")

MARCH = {
    "Name": ["Alder", "Birch"],
    "Price (USD)": [1250, 900],
    "Weight (kg)": [8.9, 13.5],
    "Units sold": [3, 0],
    "In stock": ["yes", "no"],
}
REPLY = {
    "noun": "bike",
    "subject": ["Name"],
    "computed": {"light": '"Weight (kg)" < 10'},
    "sentences": [
        "{Name} is yours for ${Price (USD)}.",
        "It is a {light?light|sturdy} {Weight (kg)} kg.",
        "We sold {Units sold}, and {In stock?have more|have none left}.",
    ],
}
TEXT = "Alder is yours for $1,250. It is a light 8.9 kg. We sold 3, and have more."
EDITED = """
version = 1
[columns.wind_speed]
phrase = "has winds of {} knots"
kind = "number"
[columns.Price]
phrase = "is yours for ${}"
[columns.shift]
phrase = "runs a {} shift"
values = { N = "night" }
"""


def rows_of(columns):
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def changed(old, new, cells=None):
    return {new if name == old else name: cells if name == old and cells else own for name, own in MARCH.items()}


@pytest.fixture
def saved(tmp_path):
    rowtell.plan(rows_of(MARCH), reply=json.dumps(REPLY)).save(tmp_path / "march.toml")
    return tmp_path


def next_month(columns, saved, **options):
    model = Script()
    described = rowtell.describe(rows_of(columns), corrections=saved, llm=model, **options)
    assert not model.requests and Plan.from_toml(described.plan.to_toml()) == described.plan
    return next(iter(described))


@pytest.mark.parametrize(
    "columns",
    [
        MARCH,
        dict(reversed(MARCH.items())),
        {name.upper().replace(" ", "_"): cells for name, cells in MARCH.items()},
        changed("Weight (kg)", "weightKg"),
        changed("Weight (kg)", "Weight (kilograms)"),
    ],
)
def test_a_saved_plan_serves_a_later_file_with_no_call(saved, columns):
    row = next_month(columns, saved)
    assert row.text == TEXT and {span.source for span in row.spans} == {"model"}


def test_a_new_column_is_said_plainly_and_named(saved):
    with pytest.warns(RowtellWarning, match="Reused the plan march.toml. No sentence of it could be used for 'Gears'"):
        text = next_month(MARCH | {"Gears": [22, 12]}, saved).text
    assert text.startswith(TEXT) and "22" in text


def test_a_dropped_column_costs_only_its_sentence(saved):
    row = next_month({name: cells for name, cells in MARCH.items() if name != "In stock"}, saved)
    assert row.text.startswith(TEXT.partition("We")[0]) and "We" not in row.text and not row.omitted


@pytest.mark.parametrize(
    ("columns", "untrue"),
    [
        (changed("Price (USD)", "Price (EUR)"), "$"),
        (changed("Price (USD)", "Price"), "$"),
        (changed("Price (USD)", "Price (USD)", ["€5", "€7"]), "$"),
        (changed("Weight (kg)", "Weight (lb)"), "kg"),
        (changed("Weight (kg)", "Weight (lb)"), "light"),
        (changed("Units sold", "Units sold", ["many", "few"]), "We sold"),
    ],
)
def test_a_sentence_needs_header_kind_and_unit_to_agree(saved, columns, untrue):
    row = next_month(columns, saved)
    assert untrue not in row.text and not row.omitted
    assert any(sentence in row.text for sentence in TEXT.split(". "))


def test_a_count_may_be_all_zeros_and_ones_next_month(saved):
    assert "We sold 1," in next_month(changed("Units sold", "Units sold", [1, 0]), saved).text


def test_an_edited_sentence_stays_the_users(saved):
    plan = Plan.load(saved / "march.toml")
    replace(plan, sentences=("{Name}: ${Price (USD)}.", *plan.sentences[1:])).save(saved / "march.toml")
    row = next_month(changed("Name", "NAME"), saved)
    assert [span.source for span in row.spans[:3]] == ["user", "user", "model"]


def test_another_table_or_language_does_not_take_the_plan(saved):
    cars = {"Name": ["Mini", "Uno"], "Price (USD)": [9000, 7000], "Doors": [3, 5], "Seats": [4, 5]}
    assert "yours" not in next(rowtell.describe(rows_of(cars), corrections=saved).texts())
    with pytest.raises(rowtell.RowtellError, match="reply is empty"):
        rowtell.plan(rows_of(MARCH), corrections=saved, language="de", llm=Script(""))


@pytest.fixture
def corrections(tmp_path):
    (tmp_path / "harbour.toml").write_text(EDITED)
    return tmp_path


def planned(row, **options):
    return rowtell.plan([{"Name": "Alpha", **row}, {"Name": "Beta", **row}], subject="Name", **options)


def worded(row, **options):
    return next(rowtell.describe([{"Name": "Alpha", **row}], plan=planned(row, **options)).texts())


def test_an_edited_phrase_serves_the_same_column_of_any_table(corrections):
    text = worded({"Wind Speed": 12, "SHIFT": "N", "Price": 5, "Berths": 4}, corrections=corrections)
    assert all(words in text for words in ("has winds of 12 knots", "runs a night shift", "is yours for $5"))


@pytest.mark.parametrize(
    "row",
    [
        {"wind_speed_mph": 12},
        {"max wind speed": 30},
        {"wind speed": "12 mph"},
        {"Price (EUR)": 5},
        {"Price": "€5"},
        {"Price": "$5"},
        {"Price": 5, "Currency": "EUR"},
        {"Price": 5, "Tax (€)": 1.5},
    ],
)
def test_an_edited_phrase_never_brings_a_wrong_unit(corrections, row):
    text = worded(row, corrections=corrections)
    assert "knots" not in text and "yours" not in text


def test_headers_that_differ_between_their_digits_are_not_the_same(tmp_path):
    Plan({"age 1-2": ColumnPlan("has {} toddlers", kind="number")}).save(tmp_path / "mine.toml")
    assert "toddlers" in worded({"AGE_1_2": 5}, corrections=tmp_path)
    assert "toddlers" not in worded({"age 12": 5}, corrections=tmp_path)


def test_an_edited_phrase_wins_over_a_new_models_sentence(tmp_path):
    Plan({"Units sold": ColumnPlan("found {} homes", kind="number")}).save(tmp_path / "mine.toml")
    text = next(rowtell.describe(rows_of(MARCH), reply=json.dumps(REPLY), corrections=tmp_path).texts())
    assert "found 3 homes" in text and "We sold" not in text


def test_a_dictionary_explains_an_opaque_header(tmp_path):
    dictionary = tmp_path / "dictionary.csv"
    dictionary.write_text("column,meaning,unit\nFRG,The road frontage.,furlongs\nZN,Planning zone,\n")
    text = worded({"FRG": 12, "ZN": "RL"}, dictionary=dictionary)
    assert "road frontage of 12 furlongs" in text and "planning zone" in text


def test_a_dictionary_for_another_table_is_an_error(tmp_path):
    dictionary = tmp_path / "dictionary.csv"
    dictionary.write_text("column,meaning\nOTHER,Something else\n")
    with pytest.raises(rowtell.RowtellError, match="none of this table's columns"):
        planned({"FRG": 12}, dictionary=dictionary)
