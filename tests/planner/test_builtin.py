"""The built-in planner, by the whole rows that its plans give."""

import io
import re
import tomllib
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rowtell
from rowtell.planner.builtin import make_plan, opaque_columns, sentences_for
from rowtell.planner.builtin.cell_tests import CELL_TESTS
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import profile_of
from rowtell.planner.vocabulary import data_file
from rowtell.plans.template import references

INPUTS = Path(__file__).parents[1] / "inputs"
EXAMPLES = Path(rowtell.__file__).with_name("examples")
CASES = [
    (case["table"], case.get("file"), case["first"])
    for case in tomllib.loads(Path(__file__).with_name("rows.toml").read_text(encoding="utf-8"))["cases"]
]


def table(text, file=None):
    """Rows are parted by semicolons."""
    read = rowtell.read_table(io.StringIO(text.replace(";", "\n")), header_line=1)
    return replace(read, path=Path(file)) if file else read


def planned(read, **options):
    return rowtell.Plan.from_toml(make_plan(profile_of(read), PlanOptions(**options)).to_toml())


def texts(read, plan=None, **options):
    return list(rowtell.describe(read, plan=plan or planned(read), **options).texts())


@pytest.mark.parametrize(
    ("text", "file", "first"),
    CASES,
)
def test_a_row_opens_as_what_it_is(text, file, first):
    assert texts(table(text, file))[0] == first


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("emp_id,dept,full_name;101,HR,Ann Lee;102,IT,Bo Chan;103,HR,Cy Ford", ("full_name",)),
        ("order_id,customer_name,total;101,Ann Lee,9;102,Bo Chan,8;103,Cy Ford,7", ("order_id",)),
        ("claim_no,insured_name,paid_amount;C1,Ann Lee,9;C2,Bo Chan,8", ("claim_no",)),
        ("first_name,last_name,title;Ann,Lee,Chemist;Bo,Chan,Baker", ("first_name", "last_name")),
        ("patient_id,visit,pulse;1,1,60;1,2,62;2,1,70;2,2,71", ("patient_id", "visit")),
        ("region_id,shop_name,rent;1,Quay,10;1,Mill,12;2,Dock,9", ("shop_name",)),
        ("dose,response;1.5,0.2;2.5,0.4;3,0.5", ()),
        ("city,price;Leeds,3.5;Leeds,inf;Bath,4.25", ("city",)),
    ],
)
def test_subject(text, subject):
    assert planned(table(text)).subject == subject


def test_the_subject_is_found_far_into_a_wide_table():
    figures = [f"m{number}" for number in range(60)]
    rows = [",".join([*(str(row * at + 2) for at in range(60)), name]) for row, name in enumerate(["Ash", "Elm"])]
    plan = planned(table(";".join([",".join([*figures, "name"]), *rows])))
    assert plan.subject == ("name",)
    assert max(len(references(sentence)) for sentence in plan.sentences) <= 16


@pytest.mark.parametrize(
    ("header", "cells", "said"),
    [
        ("accommodates", "4 2", "accommodates 4"),
        ("win_host", "no yes", "win host as no"),
        ("days to manufacture", "1 0", "takes 1 day to manufacture"),
        ("XQZR", "10.5 15.1", "10.5 for XQZR"),
        ("speed", "10 15", "a speed of 10."),
        ("depth_cm", "30 35", "a depth of 30 cm"),
        ("win_pct", "0.61 0.5", "a win percentage of 0.61."),
        ("durable goods", "900 800", "900 for durable goods"),
        ("death_count", "1 3", "has 1 death."),
        ("has_garage", "no yes", "has no garage"),
        ("survived", "0 1", "did not survive"),
        ("type", "veggie meat", "veggie as its type"),
        ("degree_highest", "Master Doctor", "Master as its highest degree"),
        ("m2", "3166.8 3179.2", "for m2"),
    ],
)
def test_a_header_is_not_bent(header, cells, said):
    one, other = cells.split()
    assert said in texts(table(f"name,{header};Ash,{one};Elm,{other}"))[0]


def test_headers_in_another_language_stay_whole_and_are_reported():
    read = table("Name,Hersteller,Gewicht,Baujahr,Farbe;Ahorn,Kolbe,12,2019,rot;Birke,Renz,14,2021,blau")
    assert all(header in texts(read)[0] for header in read.columns[1:])
    assert opaque_columns(profile_of(read), planned(read)) == list(read.columns[1:])
    bikes = rowtell.read_table(EXAMPLES / "bikes.csv")
    assert opaque_columns(profile_of(bikes), planned(bikes)) == []


def test_the_tense_follows_the_rows_time():
    def first(year):
        return texts(table(f"date,humidity;{year}-03-01,40;{year}-03-02,41"))[0]

    assert " was " in first(date.today().year - 1)
    assert " is " in first(date.today().year + 1)


def test_a_person_is_never_it_and_is_he_or_she_only_by_a_column():
    rows = "Ann Lee,{}2019-01-02,40000,3,Quay;Bo Chan,{}2020-02-03,41000,4,Mill"
    plain = texts(table("employee,hire date,salary,rating,desk;" + rows.format("", "")))
    plain += texts(table("First name,Job title,Age,Desk;Ann,Chemist,30,Quay;Bo,Baker,41,Mill"))
    assert not re.search(r"(?i)\b(it|its|he|she|his|her)\b", " ".join(plain))
    she, he = texts(table("employee,sex,hire date,salary,rating,desk;" + rows.format("F,", "M,")))
    assert "She " in she and "His " in he


def test_an_unseen_cell_leaves_the_text_true():
    plan = planned(table("name,price,gears,in stock;Ash,£10,3,yes;Elm,£12,5,no"))
    [text] = texts(table("name,price,gears,in stock;Oak,,unknown,maybe"), plan)
    assert "gears recorded as unknown" in text and "in stock recorded as maybe" in text and "cost" not in text


def test_midnight_is_left_out_but_an_unseen_time_is_not():
    plan = planned(table("invoice_id,date,total;1,2009-01-03 00:00:00,5;2,2009-01-06 00:00:00,8"))
    usual, timed = texts(table("invoice_id,date,total;1,2009-01-03 00:00:00,5;2,2009-01-06 14:30:00,8"), plan)
    assert "on 3 January 2009 " in usual and "2009-01-06 14:30:00" in timed


def test_a_list_whose_first_cell_is_blank_stays_whole():
    _, second, _ = texts(table("year,coal,oil,gas;2001,1.5,2.5,3.5;2002,,4.5,5.5;2003,6.5,7.5,8.5"))
    assert second == "In 2002, the figures were 4.5 for oil and 5.5 for gas."


def test_a_currency_joins_its_amount_and_is_not_lost_without_it():
    lamp, desk = texts(table("item,price,currency;Lamp,20,EUR;Desk,,SEK"))
    assert "costs 20 EUR" in lamp and lamp.count("EUR") == 1 and "SEK" in desk


def test_an_index_and_a_copy_are_omitted_with_their_reasons():
    read = table(";".join([",name,display,score", *(f"{n},{name},{name},{n % 3}" for n, name in enumerate("ABCDEF"))]))
    first = next(iter(rowtell.describe(read, plan=planned(read, subject=("name",)))))
    assert {(omitted.column, omitted.reason) for omitted in first.omitted} == {
        ("Column 1", "index"),
        ("display", "duplicate"),
    }


@pytest.mark.filterwarnings("ignore::rowtell.errors.RowtellNote")
def test_variants_and_nested_lists():
    assert texts(rowtell.read_table(INPUTS / "variant-rows.csv"))[1].startswith("Trail jacket (size M) ")
    order = texts(rowtell.read_table(INPUTS / "nested-lists.json"))[0]
    assert order.startswith("Order A1 is shipped") and "lamp (qty: 2) and rug (qty: 1)" in order


def test_a_saved_plan_takes_another_noun_subject_or_phrase():
    read = rowtell.read_table(EXAMPLES / "bikes.csv")
    plan = planned(read)
    assert "road cycle" in texts(read, replace(plan, noun="cycle"))[0]
    price = replace(plan.columns["Price"], phrase="sells for {}", source="user")
    text = texts(read, replace(plan, columns={**plan.columns, "Price": price}))[0]
    assert "sells for £1250" in text and "costs" not in text
    assert texts(read, plan, brief=True)[0] == "Alder is a red road bike that costs £1250."


@pytest.mark.parametrize(("text", "file", "first"), CASES)
def test_repeat_subject_names_the_row_in_every_sentence(text, file, first):
    read = table(text, file)
    plan = replace(planned(read), repeat_subject=True)
    names = [read.sample[0][read.columns.index(column)] for column in plan.subject[-1:]]
    sentences = re.split(r"(?<=\w\w\.) (?=[A-Z])", texts(read, plan)[0])
    assert all(name in sentence for name in names for sentence in sentences)


def test_sentences_for_some_columns_say_just_those():
    read = rowtell.read_table(EXAMPLES / "staff.csv")
    sentences = sentences_for(profile_of(read), planned(read), ["Manager", "Remote"])
    assert {name for sentence in sentences for name in references(sentence)} == {"Manager", "Remote"}


def test_the_data_files_name_only_what_exists():
    entries = [entry for topic in data_file("roles").values() for entry in topic]
    roles = {entry.get("role") for entry in entries}
    assert {entry["takes"] for entry in entries} == set(CELL_TESTS) - {"lower case"}
    assert {entry.get("with") for entry in entries} <= roles
    for pattern in data_file("patterns")["patterns"]:
        assert set(references(pattern["say"])) <= {*roles, "when"} and pattern["topic"] in data_file("roles")


WORDS = """name first last date year month day time total price unit currency sex age city state address home away
team id order
is has min max per % # (kg) ( ) / { } [ ] | \\ ? : @ = " of by
paid value indicator share count email latitude longitude start end 2020 _"""
CELLS = [
    "",
    "0",
    "1",
    "2",
    "-3.5",
    "£4",
    "7%",
    "yes",
    "no",
    "F",
    "2020",
    "2021-03-04",
    "10:30",
    "Ann Lee",
    "a|{b}",
    "A1",
]
HEADERS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=3).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(HEADERS, min_size=1, max_size=7, unique=True), st.data())
def test_any_table_gets_a_plan_that_loads_and_loses_no_cell(headers, data):
    pools = [data.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3)) for _ in headers]
    rows = [{header: pool[row % len(pool)] for header, pool in zip(headers, pools, strict=True)} for row in range(3)]
    if not any(rows[0].values()):
        return
    read = rowtell.read_table(rows)
    plan = planned(read)
    assert set(plan.columns) == set(read.columns) and all(column.phrase for column in plan.columns.values())
    assert not [finding for finding in rowtell.check(plan, read).findings if finding.kind == "never_said"]
    for row in rowtell.describe(read, plan=plan):
        assert row.text and not re.search(r"  |, [,.]", row.text)
