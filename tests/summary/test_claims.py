"""A summary's words claim no more than the cells show."""

import pytest

import rowtell
from rowtell.planner.aggregation import default_aggregates
from rowtell.planner.profile import profile_of

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.errors.RowtellNote")

SPREAD = (12, 7, 8, 30, 21, 9, 140, 15, 11, 64, 18, 25)
DIGITS = (1, 3, 2, 4, 1, 2, 3, 3, 4, 1, 2, 3)
NAMES = ["Aland", "Boria", "Cesk", "Dorn", "Elvia", "Fent", "Garu", "Holm", "Istra", "Jura", "Kelt", "Lomb"]


def summary_of(**columns):
    return rowtell.summarize([dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)])


def text_of(**columns):
    return str(summary_of(**columns))


def kinds(summary):
    return {statement.kind for statement in summary}


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Plumage", DIGITS, "none"),
        ("Rating", DIGITS, "mean"),
        ("Bedrooms", DIGITS, "mean"),
        ("Survey target", [digit % 2 for digit in DIGITS], "none"),
        ("Gorilla", (*SPREAD[2:], 1, 12), "none"),
        ("Schooling", (*DIGITS, 14, 99), "none"),
        ("Price", (*DIGITS, 14, 99), "mean"),
        ("dep_time", [600 + 100 * at + 5 * digit for at, digit in enumerate(DIGITS)], "none"),
        ("Lead time", SPREAD, "mean"),
        ("Wind direction", SPREAD, "none"),
        ("county_xq", SPREAD * 2, "none"),
        ("PNUM", SPREAD, "none"),
        ("Total", SPREAD, "sum"),
        ("Total", [400 + cell for cell in SPREAD], "mean"),
        ("Fuel consumption", SPREAD, "mean"),
        ("Tuition fees", SPREAD, "mean"),
        ("gdp_cap", SPREAD, "mean"),
        ("Market cap", SPREAD, "sum"),
    ],
)
def test_what_may_be_a_code_or_a_score_is_not_added(header, cells, expected):
    profile = profile_of(rowtell.read_table([{"Name": "x", header: cell} for cell in cells]))
    assert default_aggregates(profile).get(header, "none") == expected


def test_a_guessed_noun_counts_only_what_a_column_names(tmp_path):
    path = tmp_path / "hotels.csv"
    path.write_text("id,income\n" + "".join(f"{at + 101},{cell}\n" for at, cell in enumerate(SPREAD)))
    assert "hotel" not in str(rowtell.summarize(path))
    assert "12 guests" in str(rowtell.summarize(path, noun="guest"))
    path.write_text(path.read_text().replace("id,", "hotel_id,"))
    assert "12 hotels" in str(rowtell.summarize(path))


def test_a_territory_is_not_counted_as_a_country():
    assert "12 countries" in str(summary_of(Country=NAMES, Population=SPREAD))
    assert "12 rows" in str(summary_of(Country=[*NAMES[1:], "Guam"], Population=SPREAD))


def test_a_region_is_not_added_to_its_countries():
    assert "total" in kinds(summary_of(Country=NAMES, Population=SPREAD))
    assert not {"total", "average"} & kinds(summary_of(Country=[*NAMES[1:], "Asia"], Population=SPREAD))


def test_a_figure_of_a_group_that_two_columns_make_is_not_added():
    seats = [(county, ward) for county in NAMES[:3] for ward in ("Upper", "Lower") for _ in range(2)]
    county, ward = zip(*seats, strict=True)
    summary = summary_of(County=county, Ward=ward, Electorate=[SPREAD[at // 2] for at in range(12)], Name=NAMES)
    assert "range" in kinds(summary)
    assert not {"total", "average", "group totals"} & kinds(summary)


def test_national_as_a_kind_of_row_is_no_total():
    assert "subtotals" not in kinds(summary_of(Service=["National"] * 9 + ["International"] * 3, Trips=SPREAD))


def test_a_stock_is_not_added_over_the_months_of_a_year():
    years, months = [2020] * 4 + [2021] * 4 + [2022] * 4, ["Jan", "Apr", "Jul", "Oct"] * 3
    assert "Summed" not in str(summary_of(Year=years, Month=months, Employees=SPREAD))


def test_a_trend_does_not_compare_different_things():
    countries = [NAMES[at] for first in (0, 1, 2) for at in range(first, first + 4)]
    summary = summary_of(Country=countries, Year=[2020] * 4 + [2021] * 4 + [2022] * 4, Exports=SPREAD)
    assert "Summed" not in str(summary)


def test_only_a_noun_that_can_be_counted_is_made_plural():
    cells = [NAMES[at] for at in (0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4)]
    assert "of 5 teams" in str(summary_of(Team=cells, Score=SPREAD))
    assert "value of education is" in str(summary_of(Education=cells, Score=SPREAD))


def test_the_commonest_of_many_rare_values_is_not_said():
    assert "share" not in kinds(summary_of(Team=NAMES[:6] + NAMES[:3] + NAMES[6:9], Score=SPREAD))


def test_a_percent_sign_after_a_header_makes_no_share_of_it():
    assert "percentage of" not in str(summary_of(Name=NAMES, **{"Returns (%)": SPREAD}))


def test_a_measure_keeps_a_header_of_initials():
    assert "PAX" in str(summary_of(Name=NAMES, PAX=SPREAD))


def test_a_column_that_is_mostly_not_numbers_has_no_range():
    plan = rowtell.Plan.from_toml('version = 2\n[columns.Days]\nkind = "number"\naggregate = "mean"\nphrase = "has {}"')
    rows = [{"Days": cell} for cell in ("3", "22", "9", "4 or 5", "6 or 7", "1 or 2", "8 or 9")]
    assert "range" in kinds(rowtell.summarize(rows[:4], plan=plan))
    assert "range" not in kinds(rowtell.summarize(rows, plan=plan))


def test_small_whole_numbers_with_a_unit_are_no_codes():
    rows = [{"Margin (%)": at % 4, "Gap (mm)": at % 3} for at in range(12)]
    assert {column.aggregate for column in rowtell.plan(rows).columns.values()} == {"mean"}


@pytest.mark.parametrize(
    ("header", "cells", "aggregate"),
    [
        ("terms served", ["32,33", "40", "9,22", "15,16,17", "12"] * 4, None),
        ("priority", [1, 10, 6, 2] * 5, "none"),
        ("easting rounded", range(504650, 506650, 100), "none"),
        ("USRN", [21400113 + 7 * (at // 2) for at in range(20)], "none"),
        ("arr", range(29000, 49000, 1000), "mean"),
        ("april_pop", range(4997, 9997, 250), "sum"),
    ],
)
def test_only_amounts_are_combined(header, cells, aggregate):
    profile = profile_of(rowtell.read_table([{header: cell} for cell in cells]))
    assert default_aggregates(profile).get(header) == aggregate


def test_a_coordinate_that_repeats_is_no_category():
    summary = summary_of(name=NAMES, latitude=[31.43, 33.01, 31.43] * 4, sales=SPREAD)
    assert "latitude" not in {column for sentence in summary if sentence.kind == "share" for column in sentence.columns}


def test_a_country_is_not_added_to_some_of_its_states():
    states = ["United States", "Alabama", "Alaska", "Arizona", "Arkansas", "California", "Colorado"]
    text = text_of(state=states, votes=[900, 12, 7, 8, 30, 140, 9])
    assert "206 in all" in text and "“United States”" in text


def test_a_year_is_not_compared_with_its_own_quarters():
    text = text_of(period=["2014", "2014Q1", "2014Q2", "2014Q3", "2014Q4"], sales=[100, 10, 20, 25, 40])
    assert "rose" in text and "fell" not in text and "“2014”" in text


def test_a_place_that_comes_again_is_not_counted_twice():
    dates = {"year": range(1901, 1913), "month": [3] * 12, "day": range(1, 13)}
    assert "12 rows" in text_of(**dates, area=[*NAMES[:11], NAMES[0]], deaths=SPREAD)


def test_half_of_a_measure_is_not_averaged():
    rows = [{"film": name, "length_hrs": 1 + at % 2, "length_mins": SPREAD[at] % 60} for at, name in enumerate(NAMES)]
    assert {column.aggregate for column in rowtell.plan(rows).columns.values()} == {None, "none"}
    assert "1 hour 12 minutes" in next(rowtell.describe(rows).texts())


def test_months_that_start_at_0_are_not_named():
    assert "February" not in text_of(month=[0, 2, 6] * 4, dose=SPREAD)


def test_a_unit_agrees_with_1():
    assert "1 minute " in text_of(name=NAMES, **{"wait (minutes)": [1, *SPREAD[1:]]}).replace(")", " ")
