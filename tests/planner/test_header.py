import pytest

from rowtell.planner.kinds import read_columns


def column(header, cells=("12", "34"), beside=()):
    names = [header, *beside]
    return read_columns(names, [[cell] * len(names) for cell in cells])[0]


@pytest.mark.parametrize(
    ("header", "name", "unit"),
    [
        ("wingSpan", "wing span", None),
        ("WING_SPAN", "wing span", None),
        ("wing.span", "wing span", None),
        ("wing-span", "wing span", None),
        ("shelfwidth", "shelf width", None),
        ("AvgOrderQty", "average order quantity", None),
        ("n_visits", "number of visits", None),
        ("Spanish Speakers", "Spanish speakers", None),
        ("XQR", "XQR", None),
        ("Tail Length (mm)", "tail length", "mm"),
        ("load_kg", "load", "kg"),
        ("Revenue ($M)", "revenue", "$ million"),
        ("Nitrate (mg/L)", "nitrate", "mg/L"),
        ("pct_late", "late", "%"),
        ("screen_in", "screen", "inches"),
        ("transfers_in", "transfers in", None),
        ("cost per km", "cost per km", None),
        ("orders last 30 days", "orders last 30 days", None),
        ("Score (adjusted)", "score (adjusted)", None),
    ],
)
def test_words_and_unit(header, name, unit):
    found = column(header).header
    assert (found.name, found.unit) == (name, unit)


def test_min_is_read_from_its_neighbours():
    assert column("hum_min", beside=["hum_max"]).header.name == "minimum hum"
    assert column("prep_min", beside=["max_servings"]).header.unit == "minutes"
    assert column("min_age").header.name == "minimum age"


def test_a_percent_header_over_fractions_gives_no_percent_sign():
    assert column("win_pct", ("0.61", "0.5")).header.unit is None
    assert column("win_pct", ("61", "0.5")).header.unit == "%"


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("active", ("yes", "no"), "flag"),
        ("garage", ("1", "0"), "flag"),
        ("children", ("1", "0"), "number"),
        ("sex", ("F", "M"), "text"),
        ("size", ("F", "F"), "text"),
        ("zip", ("10001", "60614"), "code"),
        ("branch", ("007", "012"), "code"),
        ("founded", ("1990", "2004"), "year"),
        ("price", ("1999", "2010"), "number"),
        ("price", ("$19", "$25"), "amount"),
        ("sent", ("2024-01-05", "2024-02-11"), "date"),
        ("sent", ("2024-01-05 10:00", "2024-02-11 09:30"), "timestamp"),
        ("Unnamed: 0", ("0", "1", "2"), "index"),
        ("rank", ("1", "2", "3"), "number"),
        ("2019", ("1", "2", "3"), "number"),
        ("weight_kg", ("", ""), "number"),
    ],
)
def test_kind(header, cells, kind):
    assert column(header, cells).kind == kind
