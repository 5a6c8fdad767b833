"""Each table is written on one line, with "/" between its rows."""

import pytest

from rowtell.errors import TableError
from tests.read.helpers import flat, noted, read


def table_of(text, **options):
    return read(text.replace("/", "\n"), **options)


@pytest.mark.parametrize(
    "text",
    [
        "Country,2019,2020/France,10,11/Peru,3,4",
        "Country,2019/France,10/Peru,3",
        "2019,2020,2021/5,6,7/1,2,9",
        "Country,2024-01-01,2024-01-02/France,1,2/Peru,3,4",
        "Team,1,2,3,4,Total/Reds,7,0,3,7,17/Blues,0,14,0,3,17",
        "0,1,2/5,8,1/2,2,9",
        "#,Name/1,Ann/2,Bob",
        "# of units,Name/1,Ann/2,Bob",
        "Name,Q1,Q2/Ann,unknown,unknown/Bob,3,4/Cy,5,6",
        "Name,Score,Rank,Points/Ann,sick,late,away/Bob,3,4,5/Cy,5,6,7",
        "Name,Age,City/Ann,,/Bob,,/Cy,3,Oslo/Di,,",
        "Name,Note/Ann,/Bob,/Cy,x",
        "Name/Ann/Name/Bob",
        "Firm,Sales/Shell,300/BP,280/Total,200",
        "Firm,Country,Sales/Shell,UK,300/BP,UK,280/Total,France,900",
        "Film,Gross/Alien,100/Heat,50/Total Recall,261",
        "Film,Year/Alien,1979/Heat,1995/Source Code,",
        "Film,Year/Alien,1979/Heat,1995/Last Night in Soho,",
        "Sex,Year,N/Men,2019,1/Women,2019,2/Total,2019,3/Men,2020,2/Women,2020,2/Total,2020,4",
        "Account,Amount/Rent,100/Food,50/Total expenses,150/Net income,20",
        "Statistic,Value/Min,1/Max,5/Mean,3",
        "Name,Score/Ann,1/Bob,2/Cy,3",
        "Name,Age",
    ],
)
def test_every_real_row_is_kept(text):
    table = table_of(text)
    assert flat(table) == text
    assert table.caption is None


@pytest.mark.parametrize(
    ("top", "caption"),
    [
        ("Shop sales", "Shop sales"),
        (",,/Shop sales,,/in thousands,,/,,", "Shop sales"),
        ("Sales, 2024", "Sales, 2024"),
        ("Exported on 2024-01-05/Shop sales/", "Shop sales"),
        ("# Exported: today/# Source: till", None),
        ("Account:,12345/Period:,January", None),
        ("Statement/Account,12345/Holder,Ann/", "Statement"),
        ("```csv", None),
    ],
)
def test_rows_above_the_header(top, caption):
    table = table_of(f"{top}/Shop,Units,Price/A,1,2/B,3,4")
    assert (flat(table), table.caption) == ("Shop,Units,Price/A,1,2/B,3,4", caption)
    assert table.notes


@pytest.mark.parametrize(
    "bottom",
    [
        "Total,580,7",
        "TOTAL:,580,",
        "Grand Total,580,3.5",
        ",580,7",
        "All firms,580,7",
        "Total,580,7/Average,290,3.5//Source: us",
        "* provisional figures",
        "Source: ONS, Eurostat, World Bank, others",
        "Generated on 2024-01-05 by Ann",
        "/These figures have not been audited/Ask Ann",
        "/Notes/1. Rounded",
        "(2 rows)",
        "/City,People/Oslo,1/Rome,3",
        "/Costs/City,Rent,Fuel,Tax/Oslo,1,2,3/Rome,3,4,5",
    ],
)
def test_rows_below_the_data_are_set_aside_and_reported(bottom):
    table = table_of(f"Firm,Sales,Staff/Shell,300,3/BP,280,4/{bottom}")
    assert flat(table) == "Firm,Sales,Staff/Shell,300,3/BP,280,4"
    assert noted(table, "Set aside")


def test_options_keep_totals_and_notes():
    text = "Firm,Sales/Shell,300/BP,280/Total,580/Source: us,"
    assert flat(table_of(text, keep_totals=True)).endswith("BP,280/Total,580")
    assert flat(table_of(text, keep_totals=True, keep_notes=True)) == text


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Shop,Rate,,Cost,/,Low,High,Low,High", "Shop,Rate Low,Rate High,Cost Low,Cost High"),
        (",People,,GDP,/Land,2019,2020,2019,2020", "Land,People 2019,People 2020,GDP 2019,GDP 2020"),
        ("Land,People,,GDP,/,2019,2020,2019,2020", "Land,People 2019,People 2020,GDP 2019,GDP 2020"),
        ("Shop,Sales,Sales,Cost,Cost/Shop,Q1,Q2,Q1,Q2", "Shop,Sales Q1,Sales Q2,Cost Q1,Cost Q2"),
        ("Who,,Size,,/Name,Age,High,Wide,Deep", "Who Name,Who Age,Size High,Size Wide,Size Deep"),
        ("Name,Mass,Heat,Rank,Cost/,kg,°C,-,(EUR)", "Name,Mass (kg),Heat (°C),Rank,Cost (EUR)"),
        ("Name,A,B,C,D/----,-,-,-,-", "Name,A,B,C,D"),
        ("Name,Age,,,", "Name,Age,Column 3,Column 4,Column 5"),
        ("A,A,A 2,,Column 4", "A,A 3,A 2,Column 4,Column 4 2"),
        ("# name,a,b,c,d", "name,a,b,c,d"),
    ],
)
def test_column_names(header, names):
    assert flat(table_of(f"{header}/A,1,2,3,4/B,5,6,7,9")) == f"{names}/A,1,2,3,4/B,5,6,7,9"


@pytest.mark.parametrize(
    "text",
    [
        "Ann,1901,1980/Bob,1920,1999/Cy,1931,2001",
        "Ann,2019,2020/Bob,2018,2019/Cy,2020,2021",
        "Ann,ann@example.org/Bob,bob@example.org",
        "Ann,Paris,Yes/Bob,Paris,No/Cy,Rome,Yes",
        "AB-102,Saw/CD-977,Awl/EF-310,File",
        "4/8/15",
    ],
)
def test_no_header_is_an_error_that_column_names_settle(text):
    with pytest.raises(TableError, match="No header was found"):
        table_of(text)
    names = tuple("abc"[: text.split("/")[0].count(",") + 1])
    assert flat(table_of(text, names=names)) == f"{','.join(names)}/{text}"


def test_header_options():
    assert flat(table_of("1,2/3,4", header_line=1)) == "1,2/3,4"
    assert flat(table_of("a,b/c,d/e,f", header_line=2)) == "c,d/e,f"
    assert flat(table_of("a,b/c,d/e,f", header_rows=2)) == "a c,b d/e,f"
    assert flat(table_of("a,b/c,d", header_rows=0)) == "Column 1,Column 2/a,b/c,d"
    assert flat(table_of("a,b/c,d", header_rows=1, names=("x", "y"))) == "x,y/c,d"
    with pytest.raises(TableError, match="1 name for 2 columns"):
        table_of("1,2/3,4", names=("x",))
    with pytest.raises(TableError, match="--header-line"):
        table_of("a,b/c,d", header_line=9)


@pytest.mark.parametrize(
    "text",
    [
        "Name,,Age/Ann,,3/Bob,,4",
        ",Name,Age/,Ann,3/,Bob,4",
        "Name,Age,/Ann,3,/Bob,4,",
        "Name,Age/Ann,3,/Bob,4,",
        "Name,Age/Ann,3/Bob,4,",
        "Name,Age//Ann,3/ /,/Bob,4/,/,",
        "Name,Age/Ann,3/Name,Age/Bob,4",
        "Name,Age/Ann,3/# checked/Bob,4",
    ],
)
def test_spacers_and_repeats(text):
    assert flat(table_of(text)) == "Name,Age/Ann,3/Bob,4"


def test_a_split_cell_is_not_taken_for_a_trailing_separator():
    text = "Tool,Shelf,Qty/Saw,B2,4/File, round,C1,/Awl,C1,2"
    with pytest.raises(TableError, match="Line 3"):
        table_of(text)
    table = table_of(text, skip_bad_rows=True)
    assert flat(table) == "Tool,Shelf,Qty/Saw,B2,4/Awl,C1,2"
    assert noted(table, "Skipped", "line 3")


def test_row_numbers_that_r_leaves_unnamed():
    assert flat(table_of('"a","b"/"1",5,6/"2",7,8')) == "Column 1,a,b/1,5,6/2,7,8"


def test_doubts_are_reported():
    assert noted(table_of("Size,10,20,30/S,1.2,3,4/M,3,9,1"), "--names")
    assert noted(table_of("Firm,Sales/Shell,300/BP,280/Total,200"), "Kept line 4")
    assert noted(table_of("Name Age/Ann 3/Bob 4"), "--delimiter space")


def test_missing_markers_and_caption_can_be_named():
    table = table_of("Staff/Name,Age/Ann,NA/Bob,-1", missing=("-1",), caption="people")
    assert (list(table), table.caption) == ([("Ann", "NA"), ("Bob", None)], "people")
