import contextlib
import copy
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rowtell
from rowtell.errors import PlanError
from rowtell.plans import ColumnPlan, Plan
from tests.tables import made_plans

STORED = Path(__file__).with_name("version-1.toml")
TEXT = STORED.read_text()
NEWEST = STORED.with_name("version-2.toml").read_text(encoding="utf-8")
DRIVERS = (
    b"Badge,Hired,Contract,Van,Pay,Currency,Miles,Insured,Secret,Badge copy\n"
    b"D7,2021-03-04,FT,yes,41000,EUR,12345.678,no,x,D7\n"
    b"D8,2022-11-30,P T,no,950.5,GBP,1,yes,y,Z9\n"
)


def test_the_newest_stored_plan_uses_every_key():
    data = tomllib.loads(NEWEST)
    assert set(data) == {"version", *(field.name for field in fields(Plan))}
    used = {key for column in data["columns"].values() for key in column}
    assert used == {"stamp", *(field.name for field in fields(ColumnPlan))}


def test_the_stored_plan_is_still_followed():
    first, second = rowtell.describe(DRIVERS, plan=STORED)
    for words in ("driver with badge D7", "4 March 2021", "full-time", "D7 drives a van.", "41,000.00 EUR"):
        assert words in first.text
    assert "12,345.678 miles" in first.text and "is not insured" in first.text
    assert {(omission.column, omission.reason) for omission in first.omitted} == {
        ("Secret", "skipped"),
        ("Badge copy", "duplicate"),
    }
    assert "part-time" in second.text and "1 mile " in second.text and "also goes by Z9" in second.text
    assert first.fallback
    assert {span.column: span.source for span in first.spans}["Pay"] == "model"


def test_the_stored_plan_of_format_2_is_followed():
    rows = b"Code,Name,Size,Price,Rank,Tags,Body,Since,Zip,Copy,Cost\n"
    rows += b'A,TRAIL SHORTS,S,"1,5",2,a;b,<p>Light</p>,01/02/2024,501,A,1\n'
    first, second = rowtell.describe(rows + b"A,,M,2,,,,,,A,1\n", plan=Plan.from_toml(NEWEST))
    assert first.text == (
        "The Trail Shorts come in small and M, from 1,50. The Trail Shorts rank 2nd and suit a and b. Light. "
        "The Trail Shorts have shipped from 00501 since 1 February 2024."
    )
    assert not second.text


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("[new] {@it} [{=x}]", "[new] 1 [2]"),
        ("{and: y} {Paid??paid #1|due}", "3 paid #1"),
        (r"a\[ \{{No. [#]}\}", r"a\[ {4}"),
    ],
)
def test_what_format_2_made_syntax_is_plain_text_in_format_1(template, text):
    row = {"@it": "1", "=x": "2", "and: y": "3", "Paid?": "yes", "No. [#]": "4"}
    unnamed = [name for name in row if name not in template]
    plan = Plan.from_data({"version": 1, "sentences": [template], "skip": unnamed})
    assert list(rowtell.describe([row], plan=Plan.from_toml(plan.to_toml())).texts()) == [text]


def test_a_format_1_amount_is_still_said_without_its_blank_unit():
    assert "earns 950.50" in list(rowtell.describe(DRIVERS.replace(b"GBP", b""), plan=STORED).texts())[1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sentences": ["Fine.", "It is[ {A}."]}, "sentence 2 has a [ with no partner, at character 6"),
        ({"sentences": ["{A?yes {B}}"]}, "sentence 1 has a choice without exactly two sides, at character 1"),
        ({"computed": {"x": "A +"}}, "computed.x ends where it needs a column"),
        ({"computed": {"x": "y", "y": "A"}}, "computed.x uses 'y', which is not computed above it"),
        ({"computed": {"x": "min(A)"}}, "needs group_by"),
        ({"computed": {"x": "A"}, "skip": ["x"]}, "skip names 'x', which is computed"),
        ({"language": "zz-9"}, "names no language"),
        ({"language": "de", "sentences": ["{@its} Preis"]}, "uses {@its}, which is English"),
        ({"opening": "{@name}"}, "opening is the row's name"),
        ({"columns": {"A": {"phrase": "{} {=B}"}}}, "uses another phrase"),
        ({"columns": {"A": {"pad": 10**9}}}, "pad is 1000000000"),
    ],
)
def test_a_mistake_in_format_2_is_named_with_its_place(keys, message):
    with pytest.raises(PlanError) as caught:
        Plan.from_data({"version": 2, **keys})
    assert message in str(caught.value)


def test_the_stored_plan_survives_saving(tmp_path):
    plan = Plan.load(STORED)
    plan.save(tmp_path / "plan.toml")
    assert Plan.load(tmp_path / "plan.toml") == plan == Plan.from_data(plan.to_data())


@settings(max_examples=40)
@given(made_plans())
def test_any_plan_survives_toml(made):
    assert Plan.from_toml(made[0].to_toml()) == made[0]


def test_an_edited_phrase_becomes_the_users():
    drafted = Plan.from_toml(TEXT).columns["Pay"]
    edited = Plan.from_toml(TEXT.replace("earns {}", "makes {}")).columns["Pay"]
    assert (drafted.source, drafted.review) == ("model", True)
    assert (edited.source, edited.review) == ("user", False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_plan_saved_by_a_windows_editor(tmp_path, encoding):
    (tmp_path / "plan.toml").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert Plan.load(tmp_path / "plan.toml") == Plan.load(STORED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "version is missing"),
        ("version = 1", "version = 3", "Upgrade Rowtell"),
        ('noun = "driver"', "noun = driver", "line 3"),
        ('noun = "driver"', 'noun = " "', "noun is empty"),
        ('noun = "driver"', 'nuon = "driver"', "'nuon' is not a known key. Write noun"),
        ('subject = ["Badge"]', 'subject = "Badge"', "subject must be a list"),
        ("person = true", 'person = "yes"', "person must be true or false"),
        ('"works {}"', '"works"', "columns.'Contract'.phrase needs a {}"),
        ('"works {}"', '"works {"', "columns.'Contract'.phrase has a { that starts no cell"),
        ('"works {}"', '"works\\n{}"', "line break"),
        ('"full-time"', "3", "columns.'Contract'.values must map"),
        ('kind = "id"', 'kind = "key"', "Choose one of"),
        ('",.2f"', '"{0.__class__}"', "is no number format"),
        ('"%-d %B %Y"', '"%Q"', "is no date format"),
        ('["is paid {} {Currency}"]', '["is paid"]', "runners_up holds 'is paid'"),
        ('"Pay", "Miles"', '"Pay", "Hired"', "sentence 3 lists 'Hired' a second time"),
        ("{Badge} drives", "{} drives", "sentence 2 has an empty {}"),
        ('["Hired", "Contract"]', "7", "sentence 1 must be a template"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, message):
    assert old in TEXT
    with pytest.raises(PlanError) as caught:
        Plan.from_toml(TEXT.replace(old, new, 1))
    assert message in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Miles", ', '"Mlies", ', "'Mlies' in sentence 3.*Did you mean 'Miles'"),
        ("{Van?", "{Lorry?", "'Lorry' in sentence 2"),
        ("earns {} {Currency}", "earns {} {Coin}", "'Coin' in the phrase of 'Pay'"),
        ('["Secret"]', '["Hidden"]', "'Hidden' in skip"),
    ],
)
def test_a_column_that_the_table_lacks(old, new, message):
    with pytest.raises(PlanError, match=message):
        rowtell.describe(DRIVERS, plan=Plan.from_toml(TEXT.replace(old, new, 1)))


def test_files_that_are_no_plans(tmp_path):
    (tmp_path / "binary").write_bytes(bytes(range(128, 256)))
    (tmp_path / "deep").write_text("a = " + "[" * 5000)
    for name, message in {
        "binary": "not UTF-8",
        "deep": "not valid TOML",
        "absent": "Cannot read",
        "": "Cannot",
    }.items():
        with pytest.raises(PlanError, match=message):
            Plan.load(tmp_path / name)


def follow(read_plan):
    """Any error but a PlanError fails the test."""
    with contextlib.suppress(PlanError):
        plan = read_plan()
        assert Plan.from_toml(plan.to_toml().encode().decode()) == plan
        assert all(row.text for row in rowtell.describe(DRIVERS, plan=plan, vary=1))


@pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")
@settings(max_examples=100)
@given(st.lists(st.tuples(st.integers(0, len(TEXT)), st.integers(0, 12), st.text("{}|\\?\"'[]=,.%# \na1", max_size=3))))
def test_a_garbled_plan_works_or_is_refused(edits):
    text = TEXT
    for start, length, inserted in edits[:2]:
        text = text[:start] + inserted + text[start + length :]
    follow(lambda: Plan.from_toml(text))


DATA = Plan.from_toml(TEXT).to_data()
PLACES = [(None, f.name) for f in fields(Plan)] + [
    (name, f.name) for name in DATA["columns"] for f in fields(ColumnPlan)
]
words = st.sampled_from(
    ["Pay", "Badge", "Van", "{}", "{Van?|}", "{Pay}", "|", " ", "has a ", " of ", "index", "\ud800"]
)
texts = st.lists(words, max_size=5).map("".join)
values = st.recursive(
    texts | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")
@settings(max_examples=150)
@given(st.sampled_from(PLACES), texts | values)
def test_any_value_in_any_place_works_or_is_refused(place, value):
    data = copy.deepcopy(DATA)
    (data if place[0] is None else data["columns"][place[0]])[place[1]] = value
    follow(lambda: Plan.from_data(data))
