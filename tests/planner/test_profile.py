from pathlib import Path

import pytest

from rowtell import read_table
from rowtell.planner.profile import profile_of

INPUTS = Path(__file__).parents[1] / "inputs"


def profiled(tmp_path, text):
    path = tmp_path / "table.csv"
    path.write_text(text, encoding="utf-8")
    return profile_of(read_table(path))


@pytest.mark.parametrize(("file", "column"), [("code-not-flag.csv", "Country code"), ("number-not-flag.csv", "Floor")])
def test_a_flag_needs_a_header_that_allows_it(file, column):
    assert profile_of(read_table(INPUTS / file)).column(column).kind != "flag"


def test_a_panel_has_its_key_and_time(tmp_path):
    rows = [
        f"{city},{country},{year},census,{size},{size - 2}"
        for size, (city, country) in enumerate([("Lyon", "France"), ("Nice", "France"), ("Bonn", "Germany")])
        for year in (2020, 2021)
    ]
    profile = profiled(tmp_path, "\n".join(["City,Country,Year,Source,Bus trips (km),Tram trips (km)", *rows]))
    assert (profile.file, profile.keys, profile.time) == ("table.csv", [("City", "Year")], "Year")
    assert profile.column("Source").is_constant
    trams = profile.column("Tram trips (km)")
    assert (trams.label, trams.unit, trams.range, trams.blanks) == ("tram trips", "km", ("-2", "0"), 0)
    assert trams.zeros == 1 / 3
    assert profile.rows(2) == [profile.sample[0], profile.sample[-1]]
