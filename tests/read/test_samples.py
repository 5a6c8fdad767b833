import json
import subprocess
import sys
from pathlib import Path

import pytest

from rowtell.errors import TableError
from tests.read.helpers import cells, read

INPUTS = Path(__file__).parents[1] / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
ERRORS = {
    "long-row.csv": r"Line 3 has 4 cells.* 3 columns.*--skip-bad-rows",
    "no-header.csv": r"No header was found.*--names",
}
# Rows, columns and the second column's name.
PUBLIC = {
    "education_majors.csv": (40, 21, "Major_code"),
    "films_bechdel.csv": (40, 15, "imdb"),
    "finance_sp500.csv": (40, 14, "Name"),
    "geo_country_codes.csv": (40, 56, "Dial"),
    "gov_bad_drivers.csv": (40, 8, "Number of drivers involved in fatal collisions per billion miles"),
    "gov_population_semicolon.csv": (40, 31, "Race"),
    "gov_surplus_equipment.xlsx": (40, 14, "county"),
    "gov_unemployment_counties.csv": (40, 9, "State FIPS Code"),
    "gov_va_education_title_rows.csv": (40, 9, "State Abbreviate"),
    "hr_salaries.csv": (40, 11, "experience_level"),
    "logs_llm_requests.csv": (40, 3, "ContextTokens"),
    "medical_antibiotics.csv": (16, 5, "Penicillin"),
    "people_notes_above_below.xlsx": (10, 6, "Profession"),
    "products_beers.csv": (40, 15, "count.x"),
    "products_candy.csv": (40, 13, "chocolate"),
    "realestate_ames.csv": (40, 81, "MSSubClass"),
    "retail_supermarket_sales.xlsx": (40, 16, "Branch"),
    "science_penguins_raw.csv": (40, 17, "Sample Number"),
    "sports_fight_songs.csv": (40, 23, "conference"),
    "weather_seattle.csv": (40, 6, "precipitation"),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_input(name):
    expected = EXPECTED[name]
    if "error" in expected:
        with pytest.raises(TableError, match=ERRORS[name]):
            read(INPUTS / name)
        return
    table = read(INPUTS / name, **expected.get("options", {}))
    assert cells(table) == [expected["columns"], *expected["rows"]]
    assert table.caption == expected.get("caption")


@pytest.mark.parametrize("name", PUBLIC)
def test_public_table_opens_with_no_option(public_data, name):
    table = read(public_data / "tables" / name)
    assert (len(list(table)), len(table.columns), table.columns[1]) == PUBLIC[name]
    assert (table.caption is not None) == ("title_rows" in name)
    assert table.decimal == "."


def test_small_csv_imports_nothing_heavy():
    code = (
        "import sys; from rowtell.read.reader import *; import rowtell.write.output\n"
        "for path in sys.argv[1:]: list(read_table(path, ReadOptions()))\n"
        "print({'numpy', 'pyarrow', 'openpyxl', 'xlrd'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, INPUTS / "scripts.csv", INPUTS / "windows-1252.csv"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
