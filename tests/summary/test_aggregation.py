import pytest

import rowtell
from rowtell.planner.aggregation import adds_over_time, default_aggregates, parts_of_totals
from rowtell.planner.profile import profile_of

CELLS = (12, 7, 7, 30, 21, 9)
HEADERS = {
    "sum": ("Sales", "units_sold", "Number of deaths", "case_count", "Total cost", "Population", "Qty", "revenue_usd"),
    "mean": (
        *("Price", "unit_cost", "Score", "Sales growth", "Deaths per million", "Sales (%)", "Cumulative cases"),
        *(
            "Average sales",
            "Lead time",
            "Price index",
            "Age",
            "Zorblax",
            "Minimum amount",
            "Wind force",
            "Record attendance",
            "Bill last year",
            "YTD sales",
        ),
    ),
    "none": ("Rank", "Latitude", "Month", "Time", "Floor", "Round", "month_sold", "reports_to", "GDP (local currency)"),
}


@pytest.mark.parametrize(
    ("header", "expected"), [(header, way) for way, headers in HEADERS.items() for header in headers]
)
def test_only_counts_and_amounts_are_totalled(header, expected):
    profile = profile_of(rowtell.read_table([{"Name": "x", header: cell} for cell in CELLS]))
    assert default_aggregates(profile).get(header, "none") == expected


def test_sales_add_up_over_time_and_a_population_does_not():
    profile = profile_of(rowtell.read_table([{"Sales": 1, "Population": 2, "Total staff": 3}]))
    assert [adds_over_time(column) for column in profile.columns] == [True, False, False]


def test_the_columns_that_add_up_to_a_total_are_its_parts():
    rows = [{"Age": 3, "Coal": cell, "Gas": 5, "Total": cell + 5} for cell in CELLS]
    profile = profile_of(rowtell.read_table(rows))
    assert parts_of_totals(profile) == {"Total": ["Gas", "Coal"]}
    assert default_aggregates(profile) == {"Age": "mean", "Coal": "sum", "Gas": "sum", "Total": "sum"}


def test_numbers_that_count_up_from_one_are_no_measure():
    rows = [{"Name": "x", "Price": 10 + at, "Tally": 1 + at} for at in range(12)]
    assert default_aggregates(profile_of(rowtell.read_table(rows))) == {"Price": "mean", "Tally": "none"}
