"""Kinds of header that are easy to word falsely or stiffly. Each holds with the model and without it."""

import pytest

import rowtell

NAMES = ["Ash", "Elm", "Fir", "Oak", "Yew", "Bay"]
COUNTS = ["12", "7", "31", "18", "5", "26"]
YES_NO = ["yes", "no"] * 3


@pytest.fixture(params=["none", None], ids=["rules", "model"])
def said(request):
    def first_row(header, cells=COUNTS, beside=(), noun="item"):
        rows = [
            {"name": name, header: cell} | {other: str(40 + place * row) for place, other in enumerate(beside, 2)}
            for row, (name, cell) in enumerate(zip(NAMES, cells, strict=True))
        ]
        return next(rowtell.describe(rows, model=request.param, subject="name", noun=noun, columns=[header]).texts())

    return first_row


@pytest.mark.parametrize(
    ("header", "cells", "beside", "words"),
    [
        ("Apr", COUNTS, ["Mar", "May"], "12 in Apr"),
        ("Age 5 to 9", COUNTS, ["Total"], "has 12 aged 5 to 9"),
        ("Age 5 to 9", ["1.5", "2.5"] * 3, ["Total"], "1.5 for age 5 to 9"),
        ("Price/Book", ["1.5", "2.5"] * 3, [], "price-to-book ratio of 1.5"),
        ("biomass_kg_ha", COUNTS, [], "12 kg/ha"),
        ("Turnover (millions)", ["$5.2", "$1.9"] * 3, [], "$5.2 million"),
        ("Exam (/40)", COUNTS, [], "12 out of 40"),
        ("int_rate", ["1.5", "2.5"] * 3, [], "interest rate of 1.5"),
        ("dep_delay", COUNTS, ["arr_delay"], "departure delay of 12"),
        ("dogs_allowed", YES_NO, [], "allows dogs"),
        ("OnLoanInd", YES_NO, [], "is on loan"),
        ("I enjoy my lessons.", ["Agree", "Disagree"] * 3, [], 'answered "Agree" to "I enjoy my lessons."'),
        ("Attending", ["Yes", "No", "Maybe"] * 2, [], "is marked Yes for attending"),
        ("Sesame", YES_NO, ["Milk", "Eggs"], "contains sesame"),
        ("sulphur", ["1.5", "2.5"] * 3, [], "the sulphur is 1.5"),
    ],
)
def test_it_says(said, header, cells, beside, words):
    assert words in said(header, cells, beside)


@pytest.mark.parametrize(
    ("header", "cells", "noun", "false_words"),
    [
        ("W", COUNTS, "box", "win"),
        ("MPG", COUNTS, "van", "game"),
        ("wages", COUNTS, "shop", "12 wages"),
        ("Gain/Loss", COUNTS, "fund", " per "),
        ("Gain/Loss", COUNTS, "fund", "ratio"),
        ("Phase", ["Seed Phase", "Leaf Phase"] * 3, "plant", "Phase phase"),
        ("Full time", COUNTS, "course", "time of"),
        ("notice_m", COUNTS, "lease", "million"),
        ("max_wait_min", COUNTS, "ride", "minimum"),
        ("Average wait from first call to a reply", COUNTS, "desk", "a value of"),
        ("Last", COUNTS, "share", "lasts"),
        ("orig", ["LHR", "CDG"] * 3, "trip", "original"),
        ("Year", ["2019", "2020"] * 3, "county", "is from"),
    ],
)
def test_it_does_not_say(said, header, cells, noun, false_words):
    assert false_words not in said(header, cells, beside=["dest"], noun=noun)


def test_initials_are_spelled_out_in_their_own_field(said):
    assert "12 wins" in said("W", noun="team")


def test_a_match_is_named_by_its_two_sides():
    rows = [
        {"Home": a, "Away": b, "Score": "2-1", "Venue": "Mill Lane"} for a, b in zip(NAMES, NAMES[::-1], strict=True)
    ]
    assert "the match ash v bay" in next(rowtell.describe(rows).texts()).lower()


def test_people_are_known_by_their_first_names():
    names = ["Anna Voss", "Peter Quill", "Maria Okell", "Zed Tolley"]
    assert rowtell.plan([{"Name": name, "Laps": "3"} for name in names], model="none").person
    assert not rowtell.plan([{"Name": f"{name} Hill", "Laps": "3"} for name in NAMES], model="none").person


def test_headers_point_to_a_common_noun():
    rows = [{"Ref": f"R{n}", "Bedrooms": "3", "Price": "900", "Garage": "yes"} for n in range(6)]
    assert rowtell.plan(rows, model="none").noun == "property"


def test_two_phrases_of_one_event_are_joined():
    plan = rowtell.Plan.from_toml(
        'version = 1\nsubject = ["n"]\n[columns.a]\nphrase = "was built by {}"\n[columns.b]\nphrase = "was built in {}"'
    )
    assert (
        next(rowtell.describe({"n": "Ash", "a": "Ann", "b": "1990"}, plan=plan).texts())
        == "Ash was built by Ann in 1990."
    )


def test_a_name_with_a_row_for_each_year_takes_the_year_into_its_subject():
    rows = [
        {"country": name, "zone": "West", "year": year, "output": "1.5"} for name in NAMES for year in ("2001", "2002")
    ]
    assert set(rowtell.plan(rows).subject) == {"country", "year"}


def test_a_row_number_is_not_taken_for_an_order_number():
    rows = [{"Row ID": str(n + 1), "Order ID": f"A{n // 2}", "Quantity": "2", "Total": "9"} for n in range(8)]
    assert "Order 1 " not in next(rowtell.describe(rows).texts())


def test_a_coded_sex_is_no_yes_or_no(said):
    assert "sex is 1" in said("sex", ["1", "0"] * 3)


def test_a_start_in_the_past_is_not_told_as_to_come(said):
    assert "starts" not in said("Start date", [f"201{n}-02-01" for n in range(6)], noun="employee")


def test_a_code_that_rows_share_is_better_than_no_subject():
    rows = [{"tank": f"T{n // 2}", "ph": f"7.{n}", "temp": f"2{n}.5"} for n in range(8)]
    assert rowtell.plan(rows).subject == ("tank",)


def test_votes_against_are_no_number(said):
    assert "number" not in said("Motion 4 NO", beside=["Motion 4 YES"])
