import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rowtell
from rowtell import Plan, RowtellError, RowtellWarning
from rowtell.planner.llm import reply as replies
from tests.llm.shop import FIRST_ROW, SENTENCES, TABLE, TYPES, Script, reply

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")


def findings(text, table=TABLE, **options):
    return "".join(
        request.partition("A check found:")[2] for request in rowtell.plan_requests(table, reply=text, **options)
    )


def texts(table=TABLE, **options):
    return list(rowtell.describe(table, **options).texts())


GRAVE = [
    (reply({1: "Alder is a[ {Colour}] {TYP} bike that costs {Price}."}), "value of 'Name' as fixed words", "Alder"),
    (reply({1: "{Name} is a red {TYP} bike that costs {Price}."}), "value of 'Colour' as fixed words", "red"),
    (reply({1: "{Name} is a[ {Colour}] {TYP} bike that costs ${Price}."}), "the unit '$'", "$"),
    (reply({1: "{Name} is a[ {Colour}] {TYP} bike that costs {Price} euros."}), "the unit 'euros'", "euros"),
    (reply({1: "{Name} is a[ {Colour}] {TYP} bike that costs {Price} thousand."}), "'thousand'", "thousand"),
    (reply({2: SENTENCES[1].replace("} kg", "} lb")}), "the unit 'lb'", "lb"),
    (reply({2: SENTENCES[1].replace("is in stock|is sold out", "is sold out|is in stock")}), "swaps", "is sold out"),
    (reply({2: SENTENCES[1].replace("is in stock|is sold out", "is not in stock|is in stock")}), "swaps", "not in"),
    (reply({3: "It has {W?no wins|{W} wins}."}), "swaps", "no wins"),
    (reply({3: "It has {W} wins out of 20."}), "says '20'", "of 20"),
    (reply({3: "It has {W} wins: see https://shop.example/win."}), "shop.example", "shop.example"),
    (reply({3: "It has {Wins} wins."}), "names 'Wins', which is no column", "wins"),
    (reply({4: "It is the best bike in town."}), "has no cell", "best"),
    (reply({3: "It is red and has {W} wins."}), "value of 'Colour' as fixed words", "red"),
    (reply({3: "This red racer has {W} wins."}), "value of 'Colour' as fixed words", "red"),
    (reply({3: "It has {W} kg of wins."}), "gives 'W' the unit 'kg'", "kg of"),
    (reply({3: "It has two wheels and {W} wins."}), "says 'two'", "two"),
    (reply({3: "It has {W wins."}), "Sentence 3 has a {", "wins"),
    (reply({3: None}, skip=["W"]), "'W' is left out", "wins"),
    (reply({2: None}), "'In stock' is left out", "sold out"),
    (reply({3: "It has {W} wins and {n} cups."}, computed={"n": "7"}), "uses no column", "cups"),
    (reply({3: "It has {n} wins."}, computed={"n": "read_csv('x')"}), "read_csv", "wins"),
    (reply(columns=[TYPES, {"name": "Price", "number_format": ".0%"}]), "a hundred times", "%"),
    (reply(columns={"TYP": {"values": {"RD": "700c road", "MT": "mountain"}}}), "'700'", "700"),
]


@pytest.mark.parametrize(("text", "finding", "untrue"), GRAVE, ids=[case[1] for case in GRAVE])
def test_what_is_false_is_sent_back_twice_and_then_replaced(text, finding, untrue):
    assert finding in findings(text)
    model = Script(text)
    with pytest.warns(RowtellWarning, match="failed its checks"):
        described = rowtell.describe(TABLE, llm=model)
    assert len(model.requests) == 3 and described.plan.fallback
    row = list(described)[2]
    assert untrue not in row.text and not row.omitted
    assert Plan.from_toml(described.plan.to_toml()) == described.plan


def test_a_repair_is_taken_and_a_worse_one_is_not():
    spoilt = reply({3: "It has {W} wins out of 20."})
    model = Script(spoilt, reply())
    assert texts(llm=model)[0] == FIRST_ROW and len(model.requests) == 2
    assert spoilt in model.requests[1] and model.requests[1].startswith(model.requests[0])
    assert texts(llm=Script(spoilt, "Sorry.", reply({1: "{", 2: "{"})))[0].startswith(FIRST_ROW[:60])


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        (reply({2: "It weighs {Weight (kg)} kg and is {In stock?unavailable|available}."}), "order of its sides"),
        (reply(columns=[]), "codes of 'TYP' have no words"),
        (reply(columns={"TYP": {"values": {"RD": "road"}}}), "lack some cells. Add words for them. For example: 'MT'"),
        (reply({1: "{Name} is a {Colour} {TYP} bike that costs {Price}."}), "Sentence 1 fails to say"),
        (reply({1: "{Name} is a[ {Colour}] {TYP} road bike that costs {Price}."}), "doubles a word"),
    ],
)
def test_what_is_only_clumsy_is_sent_back_once_and_kept(text, finding):
    assert finding in findings(text)
    model = Script(text)
    assert not rowtell.plan(TABLE, llm=model).fallback and len(model.requests) == 2


@pytest.mark.parametrize(
    ("header", "cells", "sentence"),
    [
        ("YEAR_BUILT_027", [1961, 1987], "It was built in {c}."),
        ("price_usd", [5, 7], "It sells for ${c}."),
        ("wtLbs", [5, 7], "It weighs {c} pounds."),
        ("hoursworked", [5, 7], "It works {c} hours."),
        ("tees", [5, 7], "It sold {c} T-shirts."),
        ("goals_2h", [5, 7], "It scored {c} second-half goals."),
        ("Age", [5, 7], "It is {c} years old."),
        ("jobless_rate", [5.5, 7], "Unemployment is {c}%."),
        ("thefts_per_100k", [5, 7], "It has {c} thefts per 100,000 people."),
        ("fires_91_98", [5, 7], "It had {c} fires from 1991 to 1998."),
        ("pm25", [5, 7], "Its PM2.5 level is {c} in all."),
        ("Discontinued", ["yes", "no"], "It is {c?no longer sold|still on sale}."),
        ("Has pool", ["yes", "no"], "It {c?has one|lacks a pool}."),
        ("Shipped", ["yes", "no"], "It {c?is on its way|has had nothing shipped}."),
        ("Checked", ["yes", "no"], "It was seen{c? and checked out|}."),
        ("Paid", ["yes", "no"], "It is {c?settled|unpaid}."),
        ("Kind", ["other", "home"], "Unlike any other home, it is of the kind {c}."),
    ],
)
def test_good_prose_passes_without_the_headers_own_words(header, cells, sentence):
    rows = [{"Name": name, header: cell} for name, cell in zip(("Ash", "Elm"), cells, strict=True)]
    assert not findings(json.dumps({"sentences": ["This is {Name}.", sentence.replace("{c", "{" + header)]}), rows)


def test_the_owner_and_a_condition_can_give_a_unit_or_number():
    text = reply({3: "It has {W} wins{dear? and costs over 2,000|}, at €{Price}."}, computed={"dear": "Price > 2000"})
    assert "'€'" in findings(text) and "2,000" not in findings(text).partition("It words")[0]
    assert not findings(text, dictionary=[{"column": "Price", "unit": "EUR"}])
    assert not findings(text, style="Prices are in euros")


def test_a_share_may_take_a_percent_sign_if_it_is_listed_for_review():
    section = {"name": "W", "label": "percentage of races won"}
    for review in (True, False):
        text = reply({3: "It won {W}% of its races."}, columns=[TYPES, section | {"review": review}])
        assert ("the unit '%'" in findings(text)) != review


def test_a_reading_beyond_the_header_is_kept_and_listed():
    with pytest.warns(RowtellWarning, match="review 'TYP', 'W'"):
        plan = rowtell.plan(TABLE, reply=reply())
    assert [name for name, column in plan.columns.items() if column.review] == ["TYP", "W"]
    assert {span.source for span in next(iter(rowtell.describe(TABLE, plan=plan))).spans} == {"model"}


def test_a_column_that_repeats_another_may_be_left_out():
    rows = [{"Name": name, "Slug": name.lower(), "Town": town} for name, town in [("Ash", "Ely"), ("Elm", "Rye")]]
    with pytest.warns(RowtellWarning, match="left out 'Slug'"):
        assert texts(rows, reply='{"sentences": ["{Name} is in {Town}."], "skip": ["Slug"]}')[0] == "Ash is in Ely."


@pytest.mark.parametrize(
    ("header", "cell", "may_skip"),
    [
        ("Total", lambda n: n * n + 3 * n, True),
        ("Tally", lambda n: n + 7, True),
        ("Either", lambda n: n % 2 == 0 or n % 3 == 0, True),
        ("Total", lambda n: n * n + 4 * n, False),
        ("Either", lambda n: n % 5 == 0, False),
    ],
)
def test_a_column_that_follows_from_others_may_be_left_out(header, cell, may_skip):
    rows = [{"A": n * n, "B": 3 * n, "C": n % 2 == 0, "D": n % 3 == 0, header: cell(n)} for n in range(2, 14)]
    text = json.dumps({"sentences": ["It has {A}, {B}, {C} or {D}."], "skip": [header]})
    assert ("left out" not in findings(text, rows)) == may_skip


def test_in_another_language_a_failed_sentence_becomes_labels():
    sentences = ["{Name} ist ein {TYP}[ in {Colour}].", "Es kostet {Price} Euro.", "Es wiegt {Weight (kg)} kg."]
    sentences += ["Es ist {In stock?vorrätig|ausverkauft} and hat {W} {W#Sieg|Siege}."]
    columns = {"Colour": {"values": {"red": "Rot", "teal": "Petrol"}}, "Price": {"label": "Preis"}}
    columns |= {"TYP": {"values": {"RD": "Rennrad", "MT": "Bergrad"}}}
    text = texts(reply=reply(sentences=sentences, columns=columns), language="de")[0]
    assert text == "Alder ist ein Rennrad in Rot. Preis: 1.250. Es wiegt 8,9 kg. In stock: yes. W: 3."


@pytest.mark.parametrize(
    "wrapping", ["```json\n%s\n```", '<think>Or {"sentences": ["{Name}"]}? No.</think>%s', "Here {it} is: %s Enjoy {"]
)
def test_a_reply_may_be_wrapped(wrapping):
    assert texts(reply=wrapping % reply())[0] == FIRST_ROW


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_reply_may_be_saved_by_any_editor(tmp_path, encoding):
    (tmp_path / "reply.txt").write_text(reply().replace("bike that", "vélo that"), encoding=encoding)
    assert texts(reply=tmp_path / "reply.txt")[0] == FIRST_ROW.replace("bike", "vélo")


def test_the_example_in_the_instructions_passes_and_gives_what_they_say():
    instructions = Path(replies.__file__).with_name("instructions.md").read_text(encoding="utf-8")
    table = b"""row_no,Boat,TYP,Hirer,out_dt,hrs,fee,Late,dmg_n
1,Otter,K,ANN REYES,2024-05-04,1,12,no,0\n2,Pike,RB,,2024-05-06,3,0,yes,1\n3,Otter,K,BO LI,2024-05-07,2,24,no,"""
    assert not findings(instructions, table)
    assert texts(table, reply=instructions)[0] in " ".join(instructions.split())


def test_a_date_that_cannot_be_computed_spoils_only_its_sentence():
    rows = [{"Name": "Ash", "Seen": "01/02/2024"}, {"Name": "Elm", "Seen": "03/04/2024"}]
    text = json.dumps({"computed": {"m": "month(Seen)", "n": "m"}, "sentences": ["Meet {Name}.", "In month {n}."]})
    assert re.fullmatch(r"Meet Ash\. .*01/02/2024.*", texts(rows, reply=text)[0])


NAMES = st.sampled_from(["Name", "TYP", "W", "Price", "x", "", "he"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | NAMES | st.sampled_from([*SENTENCES, "{x}", "W > 1", "{=W}", ","]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            NAMES | st.sampled_from(["name", "sql", "values", "cell", "words", "list", "kind"]), inner, max_size=3
        )
    ),
    max_leaves=8,
)


@settings(max_examples=25)
@given(st.dictionaries(st.sampled_from([*replies.SCHEMA["properties"], "group_by"]), JUNK, max_size=3))
def test_any_reply_ends_in_a_plan_that_loses_nothing_or_in_one_line(keys):
    try:
        plan = rowtell.plan(TABLE, reply=reply(**keys), brief=True)
    except RowtellError as error:
        assert str(error).startswith("The model's reply ") and "\n" not in str(error)
    else:
        row = next(iter(rowtell.describe(TABLE, plan=Plan.from_toml(plan.to_toml()))))
        assert {omission.reason for omission in row.omitted} <= {"computed"}


def test_the_stored_reply_of_a_real_model_needs_no_repair():
    folder = Path(__file__).parents[2] / "examples" / "shelter"
    assert not findings(folder / "reply.json", folder / "animals.csv")
    assert texts(folder / "animals.csv", reply=folder / "reply.json")[2].startswith("Juno is an 11-year-old female dog")
