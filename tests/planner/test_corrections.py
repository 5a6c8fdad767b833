import pytest

import rowtell

EDITED = """
version = 1
[columns.wind_speed]
phrase = "has winds of {} knots"
kind = "number"
[columns.north_gate_width]
phrase = "has a north gate that is {} wide"
kind = "number"
[columns.shift]
phrase = "runs a {} shift"
values = { N = "night" }
"""


@pytest.fixture
def corrections(tmp_path):
    (tmp_path / "harbour.toml").write_text(EDITED)
    return tmp_path


def planned(row, **options):
    return rowtell.plan([{"Name": "Alpha", **row}, {"Name": "Beta", **row}], model="none", subject="Name", **options)


def test_a_sure_match_takes_the_phrase_as_it_is(corrections):
    plan = planned({"Wind Speed": 12, "SHIFT": "N"}, corrections=corrections)
    wind = plan.columns["Wind Speed"]
    assert (wind.phrase, wind.source, wind.review) == ("has winds of {} knots", "user", False)
    assert plan.columns["SHIFT"].values == {"N": "night"}


def test_a_loose_match_is_checked_and_marked(corrections):
    plan = planned({"south gate width": 4, "max wind speed": 30}, corrections=corrections)
    gate = plan.columns["south gate width"]
    assert (gate.phrase, gate.source, gate.review) == ("has a south gate that is {} wide", "aligned", True)
    assert "knots" not in plan.columns["max wind speed"].phrase


def test_another_unit_is_no_sure_match(corrections):
    assert "knots" not in planned({"wind_speed_mph": 12}, corrections=corrections).columns["wind_speed_mph"].phrase


def test_one_known_column_serves_only_its_best_match(corrections):
    plan = planned({"south gate width": 4, "North Gate Width": 5}, corrections=corrections)
    assert plan.columns["North Gate Width"].source == "user"
    assert "that is" not in plan.columns["south gate width"].phrase


def test_a_dictionary_explains_an_opaque_header(tmp_path):
    dictionary = tmp_path / "dictionary.csv"
    dictionary.write_text("column,meaning,unit\nFRG,The road frontage.,furlongs\nZN,Planning zone,\n")
    plan = planned({"FRG": 12, "ZN": "RL"}, dictionary=dictionary)
    assert plan.columns["FRG"].phrase == "has a road frontage of {} furlongs"
    assert "planning zone" in plan.columns["ZN"].phrase


def test_a_dictionary_for_another_table_is_an_error(tmp_path):
    dictionary = tmp_path / "dictionary.csv"
    dictionary.write_text("column,meaning\nOTHER,Something else\n")
    with pytest.raises(rowtell.RowtellError, match="none of this table's columns"):
        planned({"FRG": 12}, dictionary=dictionary)
