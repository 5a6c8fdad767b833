import io
import json
import re
import shutil
import tempfile
from pathlib import Path

import lxml.html
import pytest

import rowtell
from rowtell import Plan, RowtellError, RowtellWarning
from rowtell.summary import queries
from rowtell.summary.figures import cleaned, figure, percent
from tests.command import error_of, output_of
from tests.summary.recount import KINDS

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.errors.RowtellNote")

BIKES = Path(rowtell.__file__).with_name("examples") / "bikes.csv"
PANEL = "Country,Year,Population,Exports,Inflation (%)\n" + "".join(
    f"{country},{year},{size + growth * at},{10 + at + size // 100},{2 + at / 2}\n"
    for country, size, growth in (("Aland", 100, -5), ("Boria", 200, 2), ("Cesk", 700, 28))
    for at, year in enumerate(range(2018, 2023))
)


@pytest.fixture
def summary(tmp_path):
    def of(text, **options):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return rowtell.summarize(tmp_path / "table.csv", **options)

    return of


def said(summary, kind):
    return [statement.text for statement in summary if statement.kind == kind]


def plan_of(text):
    return Plan.from_toml(f"version = 2\n{text}")


def test_a_table_is_summarised_in_paragraphs():
    text = str(rowtell.summarize(BIKES))
    assert text.startswith("The table has 8 bikes, with figures for price, weight and gears.")
    assert (
        "\n\nAcross the 8 bikes, price averages about £1,123, with a median of £1,085. It is highest for Comet "
        "(£2,100), followed by Dune (£1,475) and Alder (£1,250), and lowest for Harbour (£455).\n\n"
    ) in text


def test_length_sets_how_much_is_said_and_nothing_is_said_twice(summary):
    texts = [[one.text for one in summary(PANEL, length=length)] for length in ("short", "medium", "long")]
    assert len(texts[0]) == 4 < len(texts[1]) <= len(texts[2]) == len(set(texts[2]))


def test_two_rows_are_compared():
    compared = said(rowtell.summarize(BIKES, rows="1,3"), "comparison")
    assert compared[0] == "Price is higher for Comet (£2,100) than for Alder (£1,250), by £850, or 68%."
    assert any(re.fullmatch("Category is .road. for Alder and .electric. for Comet.", text) for text in compared)


def test_where_and_columns_choose_the_region():
    chosen = rowtell.summarize(BIKES, where="Gears > 5", columns="Weight (kg)")
    assert str(chosen).startswith("The selection has 6 bikes") and "£" not in str(chosen)
    assert {statement.where for statement in chosen} == {"(Gears > 5)"}
    assert str(rowtell.summarize(BIKES, where="Gears > 99")) == "The selection has no rows."


def test_by_gives_a_paragraph_for_each_group_and_one_for_blanks(summary):
    groups = summary("Name,Team,Goals\nAl,Reds,1\nBo,Blues,2\nCy,Reds,3\nDi,,4\n", by="Team").paragraphs[1:]
    assert [(group[0].value["group"], group[0].rows) for group in groups] == [
        ("Reds", (1, 3)),
        ("Blues", (2,)),
        (None, (4,)),
    ]


def test_a_panel_is_totalled_within_a_year_unless_its_measure_is_a_flow(summary):
    text = str(summary(PANEL, length="long"))
    assert "population rose by 10%, from 1,000 in 2018 to 1,100 in 2022" in text
    assert "the largest rise in population was for Cesk (up 112) and the largest fall for Aland (down 20)" in text
    assert "In 2022, across the 3 countries, population comes to 1,100 in all" in text
    assert "5,250" not in text
    assert "exports come to 230 in all" in str(summary(PANEL, columns="Exports"))


def test_a_change_in_a_percentage_is_in_points(summary):
    assert "inflation rose by 2 percentage points, from 2% in 2018 to 4% in 2022" in str(
        summary(PANEL, columns="Inflation (%)")
    )


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("Item,Amount\nA,$5\nB,€7\nC,$9\nD,€2\nE,$12\n", "35", "$26"),
        ("Item,Amount,Currency\nA,5,USD\nB,7,EUR\nC,9,USD\nD,2,EUR\nE,12,USD\n", "35", "26 USD"),
        ("Item,Weight\nA,5 kg\nB,700 g\nC,7 kg\nD,150 g\nE,12 kg\n", "174", "averages 8 kg"),
        ("Place,Indicator,Value\nA,GDP,100\nA,Age,70\nB,GDP,300\nB,Age,80\nC,GDP,50\nC,Age,66\n", "111", "averages 72"),
        (
            "Area,City,Sales\nNorth,A,10\nNorth,B,20\nNorth,Total,30\nSouth,C,5\nSouth,D,6\nSouth,Total,11\nEast,E,3\n",
            "85",
            "44 in all",
        ),
        ("State,Population\nThe Union,1500\nA,100\nB,200\nC,300\nD,400\nE,500\n", "3,000", "1,500 in all"),
        ("Country,Population\nWorld,900\nEurope,300\nA,100\nB,200\nC,600\n", "in all", "to 600"),
        ("Date,Cases\n" + "".join(f"2020-03-0{day},{day * day}\n" for day in range(1, 9)), "204", "Cases rose"),
        ("City,Rainfall\nA,10\nB,20\nC,40\nD,5\n", "75", "averages"),
        ("Country,Men\nA,70.5\nB,80.2\nC,66\nD,75\n", "in all", "men average"),
        (
            "Line,Amount\nTools,100\nRepairs,50\nTotal revenue,150\nGoods,60\nGross profit,90\nRent,20\n",
            "in all",
            "ranges",
        ),
        ("Line,Amount\nTea,10\nJam,5\nTotal food,15\nRent,60\nHeat,20\n", "110", "95 in all"),
        ("Supplier,Spend,Paid in\nA,100,dollars\nB,2000,yen\nC,50,dollars\nD,300,euros\n", "2,450", "3 currencies"),
        ("Item,Amount,Currency\nA,5,USD\nB,7,EUR\nC,9,USD\nD,2,\n", "3 currencies", "2 currencies, and in some"),
        ("Firm,Revenue\nA,$1.2M\nB,$900K\nC,$2B\nD,$500\n", "units", "highest for firm C ($2 billion)"),
        ("Site,Temperature\nA,12\nB,-999\nC,14\nD,15\nE,11\n", "189", "averages 13"),
        ("Country,2019,2020\nAa,10,12\nBb,5,0\nWorld,16,14\nCc,1,2\nDd,0,0\n", "for World", "4 countries"),
        (
            "Area,Sex,Deaths\nAa,Men,10\nAa,Women,12\nAa,Persons,22\nBb,Men,5\nBb,Women,6\nBb,Persons,11\n",
            "66",
            "33 in all",
        ),
        ("Depot,When,Employees\nA,Jan,3\nA,Feb,3\nA,Mar,4\nB,Jan,8\nB,Feb,8\nB,Mar,9\n", "in all", "employees average"),
        ("Dept,Case,Revenue\nA,Budget,100\nA,Actual,90\nB,Budget,50\nB,Actual,60\n", "300", "150 in all"),
        ("Name,Sales\nAl,10\nBo,20\nAverage,15\nCy,15\nMedian,15\nDi,1\n", "76", "46 in all"),
        ("Order ID,Product,Order total\n1,a,30\n1,b,30\n2,a,12\n2,c,12\n3,b,7\n", "91", "from 7"),
    ],
)
def test_what_cannot_be_added_is_not(summary, text, wrong, right):
    result = str(summary(text))
    assert wrong not in result and right in result


@pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")
@pytest.mark.parametrize("times", [("2021", "2022", "2023", "2024"), [f"0{day}/02/2024" for day in range(1, 5)]])
def test_a_stock_is_not_added_over_times_that_are_left_out_or_unread(summary, times):
    text = "Date,Population\n" + "".join(f"{time},{size}\n" for time, size in zip(times, (9, 5, 7, 4), strict=True))
    assert "population averages 6.25" in str(summary(text, subject="none", columns="Population")).replace("about ", "")


def test_a_column_that_is_left_out_shows_nowhere(summary):
    output = io.BytesIO()
    summary(PANEL, subject="none", columns="Year,Population", length="long").write(output, "html")
    assert b"1,100" in output.getvalue() and not re.search(b"Cesk|ountr", output.getvalue())


def test_a_name_that_several_rows_have_gets_its_row(summary):
    text = "Region,City,Sales\nNorth,Leeds,10\nNorth,York,20\nSouth,Bath,5\nWest,Hove,7\n"
    assert "has 1 row: North (row 2)." in str(summary(text, subject="Region", where="Sales > 15"))


def test_a_cell_that_may_be_the_highest_is_allowed_for(summary, tmp_path):
    cells = ("<5", 10, ">100", 20, 30, 7, 12, 14, 15, 16, 18)
    result = summary("Site,Cases\n" + "".join(f"S{chr(97 + at)},{cell}\n" for at, cell in enumerate(cells)))
    assert said(result, "ranking")[0].endswith("among the cells that are numbers.")
    assert not any("highest" in text for text in rowtell.describe(tmp_path / "table.csv", standing=True).texts())
    assert {question.kind for question in rowtell.questions(tmp_path / "table.csv")} == {"cell"}


def test_one_cell_settles_its_column_s_decimal_mark(summary):
    assert "to 78.2" in str(summary("Mass\n78.2\n" + "".join(f"{mass}\n" for mass in range(70, 40, -1))))


def test_a_filter_on_an_ambiguous_number_is_refused(summary):
    with pytest.raises(RowtellError, match="--decimal"):
        summary("City;Sales\nA;1.234\nB;2.500\nC;980\n", where="Sales > 100")


def test_rows_in_different_units_are_set_side_by_side(summary):
    assert "$100 for Ash and €200 for Elm" in str(summary("Name,Price\nAsh,$100\nElm,€200\n"))


def test_a_name_that_only_starts_like_a_total_is_kept(summary):
    assert "has 4" in str(summary("Cereal,Sales\nTotal Bran,5\nOats,20\nAll Corn,3\nRice,30\n"))


def test_a_cell_in_another_unit_past_the_sample_is_left_out_and_counted():
    rows = [{"Sales": "€1000" if at == 1234 else "2"} for at in range(5000)] + [{"Sales": "4"}]
    result = rowtell.summarize(rows)
    assert [one.value["total"] for one in result if one.kind == "total"] == [10_002]
    assert said(result, "unread") == ["Some cells are not counted: 1 in sales that cannot be read as a number."]


def test_blanks_behind_a_figure_are_said_at_any_length(summary):
    result = summary("Name,Sales\nAl,1\nBo,\nCy,3\nDi,4\nEd,9\n", length="short")
    assert said(result, "blanks") == ["The figures leave out blank cells: 1 in sales."]


def test_a_part_month_is_not_compared_with_whole_ones():
    days = [f"2024-{month:02}-{day:02}" for month in range(1, 6) for day in range(1, 29)][:-20]
    rows = [
        {"Order ID": f"A{at}{copy}", "Date": day, "Sales": 1 + at // 28} for at, day in enumerate(days) for copy in "xy"
    ]
    (trend,) = said(rowtell.summarize(rows), "trend")
    assert trend.endswith("from 56 in January 2024 to 224 in April 2024, counting whole months only.")


@pytest.mark.parametrize(
    ("text", "question", "answer", "expected"),
    [
        ("Date,Sales\n01/02/2024,5\n01/03/2024,7\n01/04/2024,9\n", "day first", {"date_order": "dmy"}, "in April 2024"),
        ("Town;Sales\nA;1,200\nB;9,500\nC;1,250\nD;3,100\n", "a decimal mark", {"decimal": ","}, "15.05 in all"),
        ("Town,Sales\nA,1.200\nB,950\nC,12.500\nD,3.100\n", "a decimal mark", {"decimal": ","}, "17,750"),
    ],
)
def test_what_is_ambiguous_is_asked_about_and_not_used(summary, text, question, answer, expected):
    with pytest.warns(RowtellWarning, match=question):
        unsure = summary(text)
    assert len(unsure.questions) == 1 and not {"trend", "total"} <= {one.kind for one in unsure}
    assert expected not in str(unsure) and expected in str(summary(text, **answer))


def test_the_plan_gives_the_words_and_the_way_to_aggregate(summary):
    text = "n,g,w,p,q\nA,x,1,0.1,2\nB,x,2,0.2,2\nC,y,3,0.3,2\nD,x,5,0.45,3\n"
    plan = """noun = "ox"\nnouns = "oxen"\nsubject = ["n"]\nsentences = [["g", "w", "p", "q"]]
    computed = { load = "w * q" }
    columns.g = { label = "herd", values = { x = "Upland", y = "Lowland" } }
    columns.w = { label = "feed", unit = "kg", aggregate = "sum" }
    columns.p = { label = "fat", number_format = ".0%" }
    columns.q = { aggregate = "none", label = "pen" }
    columns.load = { aggregate = "sum" }"""
    result = str(summary(text, plan=plan_of(plan), length="long"))
    assert "4 oxen" in result and "Herd is Upland for 3 oxen" in result and "45% for D" in result
    assert "load comes to 27 in all" in result and "pen ranges" not in result.lower()
    assert "11 kg in all" in str(summary(text, plan=plan_of(plan), columns="w"))
    assert "in all" not in str(summary(text, plan=plan_of(plan.replace('"sum"', '"mean"'))))


def test_each_filter_gives_its_rows_back(summary, tmp_path):
    dated = PANEL.replace("Year", "Date").replace(",20", ",31/12/20").replace(",31/12/200,", ",200,")
    dated = re.sub(r",31/12/(20\d),", r",\1,", dated)
    for text in (PANEL, dated, "Name,Sales\nAl,1\nO'Hare total,4\nTotal,9\nCy,3\nDi,\nEd,5\nFa,1\n"):
        filtered = [one for one in summary(text, length="long") if one.where]
        assert filtered
        for one in filtered:
            chosen = {row.row for row in rowtell.describe(tmp_path / "table.csv", where=one.where)}
            assert chosen >= set(one.rows) and (one.kind not in ("count", "subtotals") or chosen == set(one.rows))


def test_a_long_stream_is_read_once_and_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setattr(queries, "_BYTES_HELD", 1000)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = rowtell.summarize({"Name": f"n{at}", "Sales": at} for at in range(120_001))
    total, top = (next(one for one in result if one.kind == kind) for kind in ("total", "ranking"))
    assert (total.value["total"], total.value["median"], total.rows) == (60_000 * 120_001, 60_000, None)
    assert top.rows == (120_001, 120_000, 119_999, 1) and "n120000" in top.text
    assert not list(tmp_path.iterdir())


def test_the_page_is_whole_and_each_sentence_leads_to_its_rows(summary):
    output = io.BytesIO()
    result = summary(PANEL.replace("Cesk", "<img src=x>"))
    result.write(output, "html")
    page = lxml.html.fromstring(output.getvalue())
    assert not page.xpath("//script | //img | //link | //*[@src]")
    links = page.xpath("//section/p/a")
    assert [link.text for link in links] == [one.text for one in result]
    for link, one in zip(links, result, strict=True):
        assert [int(row[0].text) for row in page.get_element_by_id(link.get("href")[1:]).xpath(".//tbody/tr")] == list(
            one.rows
        )
    assert len(page.xpath("//svg")) == sum(bool(one.chart) for one in result)
    assert all(one.chart for one in result if one.kind in ("trend", "ranking")) and said(result, "trend")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length": "huge"}, "short, medium, long"),
        ({"by": "Colr"}, "Did you mean 'Colour'"),
        ({"date_order": "ymd"}, "dmy"),
        ({"brief": True}, "--brief has no effect"),
        ({"plan": plan_of('language = "de"\nsentences = ["{Name}."]')}, "language is 'de'"),
    ],
)
@pytest.mark.filterwarnings("ignore:Skipped")
def test_a_mistake_names_its_cure(options, message):
    with pytest.raises(RowtellError, match=message):
        rowtell.summarize(BIKES, **options)


def test_too_many_groups_are_refused():
    with pytest.raises(RowtellError, match="more than 100 values"):
        rowtell.summarize([{"Code": f"c{at}"} for at in range(101)], by="Code")


def test_the_command_reads_a_pipe_and_writes_proof():
    lines = output_of("summarize", "-", "--format", "jsonl", input=BIKES.read_text(encoding="utf-8")).splitlines()
    ranking = next(record for record in map(json.loads, lines) if record["kind"] == "ranking")
    assert (ranking["columns"], ranking["rows"]) == (["Price"], [3, 4, 1, 8])
    assert ranking["value"]["lowest"] == [{"value": 455, "count": 1}]


def test_the_command_refuses_a_format_and_spares_its_input(tmp_path):
    assert "text, jsonl, html" in error_of("summarize", BIKES, "-o", tmp_path / "out.xlsx")
    (table := tmp_path / "table.txt").write_bytes(BIKES.read_bytes())
    error_of("summarize", table, "-o", table)
    assert table.read_bytes() == BIKES.read_bytes()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (figure(1234.5, "$#"), "$1,234.50"),
        (figure(-5, "$#"), "-$5"),
        (figure(2 / 3, "# kg", True), "about 0.667 kg"),
        (figure(0.00000123456), "about 0.00000123"),
        (figure(45_000_000), "45 million"),
        (figure(12_345_678), "about 12.3 million"),
        (figure(12_345_678, "$# thousand"), "$12,345,678 thousand"),
        (figure(2.0**60), "about 1,153,000,000,000,000,000"),
        (figure(cleaned(0.1 + 0.2 - 0.3, 0.3)), "0"),
        (percent(1, 4), "25%"),
        (percent(9999, 10_000), "99.99%"),
        (percent(1, 300_000), "about 0.0003%"),
    ],
)
def test_a_figure_says_about_only_if_it_is_rounded(text, expected):
    assert text == expected


def test_the_manual_shows_what_its_examples_give(monkeypatch, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "summaries.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", manual, re.MULTILINE | re.DOTALL))
    assert blocks["text"].split() == str(rowtell.summarize(BIKES)).split()
    assert json.loads(blocks["json"]) in [question.to_dict() for question in rowtell.questions(BIKES)]
    assert all(f"`{kind}`" in manual for kind in KINDS)
    monkeypatch.chdir(tmp_path)
    shutil.copy(BIKES, tmp_path)
    exec(blocks["python"], {})
