import contextlib
import sqlite3
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rowtell
from rowtell import ColumnPlan, Plan, RowtellError
from tests.command import error_of, output_of

ROW = {"N": "1.1", "Price": "£1,200.50", "Unit price": "(30)", "Zip": "007", "Name": "Ada_Obi", "Blank": None}
ROW |= {"Start": "2024-02-27", "End": "25/03/2024", "Open": "Yes", "Tags": "a, b,c", "Huge": "9" * 19, "Tiny": "1e-30"}


def computed(sql, rows=(ROW,)):
    columns = dict.fromkeys(rows[0], ColumnPlan(quiet=True))
    plan = Plan(columns, sentences=("{first: {x}|blank}",), computed={"x": sql})
    return list(rowtell.describe(list(rows), plan=Plan.from_toml(plan.to_toml())).texts())


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("N * 3", "3.3"),
        ("0.1 + 0.2 = 0.3", "yes"),
        ("Price - 200", "1000.50"),
        ('-"Unit price" / 7', "4.285714"),
        ("round(100 * 1 / 8) + round(-2.5) + round(N, 1)", "11.1"),
        ("1 + 2 * 3 - 8 % 3", "5"),
        ("floor(-N) + ceil(N) + abs(-4)", "4"),
        ("N / 0", "Blank"),
        ("Huge * Huge", "Blank"),
        ("Huge + 1", "10000000000000000000"),
        ("Tiny > 0", "Blank"),
        ("Name + 1", "Blank"),
        ("Zip = 7 AND Zip <> '7' AND Zip = '007'", "yes"),
        ("Name <> 0", "yes"),
        ("Name > 0", "Blank"),
        ("Name < 'B'", "yes"),
        ('"End" - Start', "27"),
        ("Start + 3", "2024-03-01"),
        ("\"End\" > Start AND Start BETWEEN '2024-01-01' AND '2024-02-27'", "yes"),
        ('year("End") + month("End") + day("End")', "2052"),
        ('greatest(Start, "End")', "2024-03-25"),
        ("least(N, Price, 5)", "1.10"),
        ("Open AND NOT Open = FALSE", "yes"),
        ("Blank IS NULL AND N IS NOT NULL", "yes"),
        ("Blank > 1 OR N > 1", "yes"),
        ("coalesce(Blank, Price)", "£1,200.50"),
        ("coalesce(Blank, 0) + 1", "1"),
        ("nullif(N, 1.10)", "Blank"),
        ("CASE WHEN N < 1 THEN 'low' WHEN N < 2 THEN 'it''s mid' ELSE 'high' END", "it's mid"),
        ("CASE Zip WHEN '7' THEN 1 END", "Blank"),
        ("Name LIKE 'Ada%' AND Name NOT LIKE 'ada%' AND Name ILIKE 'a_a%I' AND Zip NOT IN ('1', '2')", "yes"),
        ("replace(upper(Name), '_', ' ')", "ADA OBI"),
        ("split_part(Name, '_', 2) = right(Name, 3) AND substr(Name, 1, 3) = left(Name, 3)", "yes"),
        ("items(Tags) + length(Zip)", "6"),
        ("starts_with(Name, 'Ada') AND ends_with(lower(Name), 'obi')", "yes"),
    ],
)
def test_values(sql, expected):
    assert computed(sql)[0].lower() == expected.lower()


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("(SELECT * FROM read_csv('table.csv'))", "where it needs"),
        ("read_csv('table.csv')", "not a function"),
        ("lpad(Name, 1000000000, 'x')", "not a function"),
        ("Name || Name", "at character 6"),
        ("replace(Name, 'a', 'aa')", "no longer"),
        ("N; DROP TABLE x", "at character 2"),
        ("Unit price > 1", "double quotes"),
        ("Prise > 1", "Did you mean 'Price'"),
        ("(" * 500 + "1" + ")" * 500, "steps deep"),
        ("+".join("1" * 500), "steps deep"),
    ],
)
def test_what_is_refused(sql, message):
    with pytest.raises(RowtellError, match=message):
        computed(sql)


def test_an_ambiguous_date_is_asked_about():
    with pytest.raises(RowtellError, match="date_order"):
        computed("month(Day)", [{"Day": "01/02/2024"}])
    assert computed("month(Day)", [{"Day": "01/02/2024"}, {"Day": "01/13/2024"}]) == ["1", "1"]


def test_a_long_chain_of_computed_columns():
    chain = {f"c{at + 1}": f"c{at} + 1" for at in range(400)}
    assert list(rowtell.describe([{"c0": 0}], plan=Plan(sentences=("{c400}",), computed=chain)).texts()) == ["400"]


def _nested(inner):
    two = st.sampled_from(["({} + {})", "({} - {})", "({} * {})", "coalesce({}, {})", "nullif({}, {})"])
    tests = st.sampled_from(["{} < {}", "{} = {}", "NOT {} >= {}", "{} IS NULL OR {} <> 2", "{} IN (0, {})"])
    condition = st.builds(str.format, tests, inner, inner)
    return st.builds(str.format, two, inner, inner) | st.builds(
        "CASE WHEN {} THEN {} ELSE {} END".format, condition, inner, inner
    )


@settings(max_examples=120)
@given(st.recursive(st.sampled_from(["a", "b", "0", "2", "-3"]), _nested, max_leaves=6))
def test_whole_numbers_agree_with_sqlite(sql):
    pairs = [(a, b) for a in (None, 0, 2, -10) for b in (None, 2, 9)]
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        expected = [database.execute(f"SELECT {sql} FROM (SELECT ? a, ? b)", pair).fetchone()[0] for pair in pairs]
    texts = computed(sql, [{"k": "x", "a": a, "b": b} for a, b in pairs])
    assert [None if text.lower() == "blank" else Decimal(text) for text in texts] == expected


_TOKENS = ["N", "Name", "Start", "Blank", "Open", "Huge", "1", "'x'", "''", "NULL", "TRUE", "'2024-01-01'"]
_SHAPES = [
    "{} + {}",
    "{} - {}",
    "{} % {}",
    "{} / {}",
    "{} < {}",
    "{} = {}",
    "{} AND {}",
    "least({}, {})",
    "coalesce({}, {})",
]
_SHAPES += ["year({})", "round({}, 99)", "items({})", "left({}, 0)", "NOT {}", "CASE WHEN {} THEN {} END", "{} {}"]


@settings(max_examples=250)
@given(
    st.recursive(
        st.sampled_from(_TOKENS),
        lambda inner: st.builds(str.format, st.sampled_from(_SHAPES), inner, inner).map("({})".format),
        max_leaves=5,
    )
)
def test_any_mix_of_kinds_gives_a_value_or_a_clear_error(sql):
    with contextlib.suppress(RowtellError):
        assert all(computed(sql, [ROW, dict.fromkeys(ROW) | {"N": "0"}]))


def test_where_chooses_rows_and_keeps_their_numbers():
    rows = [{"Name": name, "Price": price} for name, price in zip("ABCD", ("£5", "£50", None, "£7"), strict=True)]
    plan = Plan(subject=("Name",), skip=("Price",), computed={"cheap": "Price < 10"})
    assert [row.row for row in rowtell.describe(rows, plan=plan, where="cheap")] == [1, 4]
    assert [row.row for row in rowtell.describe(rows, plan=plan, where="Price < 10", rows="2-")] == [4]
    assert not list(rowtell.describe(rows, plan=plan, where="Name = 'Z'"))


def test_where_in_the_command():
    table = "Name,Price\nElm,5\nOak,50\n"
    assert output_of("describe", "-", "--where", "Price > 10", input=table).startswith("Oak")
    assert "single quotes" in error_of("describe", "-", "--where", "Name = Oak", input=table)


MIXED = [
    {"A": "2024-03-01", "B": "2024-02-27"},
    {"A": "10", "B": "9"},
    {"A": "2024-03-01", "B": "2"},
    {"A": "5", "B": "ask"},
    {"A": None, "B": "1.5"},
]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("A - B", ["3", "1", "2024-02-28", "Blank", "Blank"]),
        ("B + A", ["Blank", "19", "2024-03-03", "Blank", "Blank"]),
        ("A > B", ["yes", "yes", "Blank", "Blank", "Blank"]),
        ("least(A, B)", ["2024-02-27", "9", "Blank", "Blank", "1.5"]),
        ("B + 3 = A", ["yes", "no", "no", "Blank", "Blank"]),
    ],
)
def test_each_row_is_read_as_numbers_or_dates_whatever_the_others_hold(sql, expected):
    assert computed(sql, MIXED) == expected == [computed(sql, [row])[0] for row in MIXED]


def test_a_group_is_read_as_numbers_or_dates_whatever_the_others_hold():
    rows = {"K": list("aabbcc"), "V": ["10", "9", "2024-03-01", "2024-02-27", "3", "2024-01-01"]}
    plan = Plan({"V": ColumnPlan(quiet=True)}, sentences=("{K}[ {x}]",), group_by=("K",), computed={"x": "min(V)"})
    assert list(rowtell.describe(rows, plan=plan).texts())[::2] == ["a 9", "b 2024-02-27", "c"]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("CASE WHEN Kg < 3 THEN Kg / 2 ELSE Kg END", ["1,13", "4,50"]),
        ("split_part(Size, 'x', 1) * 2", ["3,00", "2400,00"]),
    ],
)
def test_a_decimal_comma_holds_for_picked_numbers_and_pieces_of_cells(sql, expected):
    columns = dict.fromkeys(("Kg", "Size"), ColumnPlan(decimal=",", quiet=True)) | {
        "x": ColumnPlan(number_format=".2f")
    }
    plan = Plan(columns, sentences=("{x}",), computed={"x": sql})
    assert list(rowtell.describe({"Kg": ["2,25", "4,5"], "Size": ["1,5x2", "1.200x3"]}, plan=plan).texts()) == expected


def test_a_leading_zero_groups_no_thousands():
    assert computed("A + 0", [{"A": "0,500"}, {"A": "1,500.5"}]) == ["Blank", "1500.5"]


def test_a_rounding_to_one_decimal_shows_one():
    assert computed("round(100 * A / 40, 1)", [{"A": "7.00"}]) == ["17.5"]


def test_a_long_chain_of_choices_is_refused():
    chain = {f"c{at + 1}": f"CASE WHEN TRUE THEN c{at} END" for at in range(400)}
    with pytest.raises(RowtellError, match="Shorten the chain"):
        list(rowtell.describe([{"c0": 0}], plan=Plan(sentences=("{c400}",), computed=chain)))


def test_a_mark_that_may_group_thousands_is_asked_about():
    table = b"City;Sales\nA;1.234\nC;980\n"
    with pytest.raises(RowtellError, match="--decimal"):
        list(rowtell.describe(table, where="Sales > 100"))
    assert [row.row for row in rowtell.describe(table, where="Sales > 1000", decimal=",")] == [1]
    assert [row.row for row in rowtell.describe(table, where="Sales = '1.234'")] == [1]
