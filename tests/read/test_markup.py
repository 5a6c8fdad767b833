"""HTML and Markdown."""

from pathlib import Path

import pytest

from rowtell.errors import TableError
from tests.read.helpers import flat, noted, read, upload

INPUTS = Path(__file__).parents[1] / "inputs"
PEOPLE = "Name,Age/Ann,3/Bob,4"
MARKED = [
    ("10<sup>-3</sup>", "10⁻³"),
    ("10<sup>1.5</sup>", "10¹·⁵"),
    ("42<sup>1</sup><sup>,2</sup>", "42¹,²"),
    ("42<sup>Q1</sup>", "42^(Q1)"),
    ('42<a href="#n1"><sup>1</sup></a>', "42"),
    ("21<sup>st</sup>", "21st"),
    ("Acme<sup>®</sup>", "Acme®"),
    ("<sup>42</sup>", "42"),
    ("101<sub>2</sub>", "101₂"),
    ("<s>10</s>8", "8"),
    ("<del><b>10</b></del><ins>8</ins>", "8"),
    ('7<span style="vertical-align: super">2</span>', "7²"),
    ('<span style="TEXT-DECORATION: red line-through !important">9</span>7', "7"),
    ('<span style="text-decoration:none">7</span>', "7"),
    ("<span hidden>007</span>7", "7"),
    ("100<br>200", "100; 200"),
    ("<div>100</div><div>200</div>", "100; 200"),
    ("<ul><li>red</li><li>blue</li></ul>", "red blue"),
    ("$19<small>99</small>", "$19; 99"),
    ("19.<small>99</small>", "19.99"),
    ('5<span class="sr-only">5 stars</span>', "5; 5 stars"),
    ('42<span class="note">1</span>', "42; 1"),
    ('42<span style="position:relative;top:-4px">1</span>', "42; 1"),
    ('42<a href="#n1">1</a>', "42; 1"),
    ('<span class="sign">$</span>1<span style="margin-left:2px">200</span>', "$1200"),
    ('42<span style="visibility:collapse">1</span>', "42"),
    ("2*3*4", "2*3*4"),
    ("1<!-- 2 -->3", "13"),
    ("1<b>2</b>", "12"),
    ("<input type=checkbox checked>", "Yes"),
    ("[ ]", "No"),
    ('<img src="t.png" alt="Sold out">', "Sold out"),
]


@pytest.mark.parametrize(
    ("name", "expected", "note"),
    [
        ("superscripts.html", "Town,Populationᵃ,Area (km²)/Northam,4200¹,12/Southam,9100,10³", None),
        ("struck-prices.html", "Product,Price,Colour/Lamp,£29,red/Stool,45,oak/Rug,,blue", "struck"),
        ("struck.md", "Name,Price/Box,8/Bag,5", "struck"),
        ("hidden-cells.html", "Name,Price/Tea,2.50/Jam,3.00", "hidden columns: 'Cost'"),
        ("checkboxes.html", "Room,Seats,Projector/Ash,8,Yes/Beech,20,No", None),
        (
            "row-headers.html",
            "Region,Quarter,Sales,Returns/North,Q1,410,12/North,Q2,455,9/South,Q1,300,7/South,Q2,320,5",
            None,
        ),
    ],
)
def test_samples(name, expected, note):
    assert flat(table := read(INPUTS / name)) == expected
    assert note is None or noted(table, note)


@pytest.mark.parametrize(("cell", "text"), MARKED)
@pytest.mark.parametrize("table", ["<table><tr><th>A<th>B<tr><td>x<td>{}</table>", "|A|B|\n|-|-|\n|x|{}|"])
def test_markup_never_changes_a_number(table, cell, text):
    assert list(read(table.format(cell))) == [("x", text)]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<h3>12</h3><section>34</section>", "12; 34"),
        ('<span style="display:block">12</span>34', "12; 34"),
        ("<select><option>1<option selected>2</select>", "2"),
        ("<input value=5><input type=hidden value=9>", "5"),
        ("<input type=checkbox checked>Wifi <input type=checkbox>Parking", "☑ Wifi ☐ Parking"),
        ("<ruby>東<rt>ひがし</rt></ruby>", "東"),
    ],
)
def test_what_a_browser_shows(cell, text):
    assert list(read(f"<table><tr><th>A<th>B<tr><td>x<td>{cell}</table>")) == [("x", text)]


def test_html():
    page = """<!doctype html><title>Site</title><table><tr><td>Menu</table>
    <table><caption>Hotel rates</caption>
    <thead><tr><th rowspan=2>Region<th colspan=2>Rate<tr><th>Low<th>High</thead>
    <tfoot><tr><td>Total<td>9<td>12</tfoot>
    <tr><td rowspan=2>Coast<sup class="reference">[1]</sup><td>1<td><span style="display:none">002</span>2
    <tr><td>3<script>x()</script><td>4
    <tr hidden><td>Old<td>0<td>0
    <tr><td>Hills<br>&amp; <b>dales</b><td>5<td>6</table>"""
    table = read(upload(page.encode(), "export.xls"))
    assert flat(table) == "Region,Rate Low,Rate High/Coast,1,2/Coast,3,4/Hills & dales,5,6"
    assert (table.caption, table.sheets) == ("Hotel rates", ("Table 1", "Hotel rates"))
    assert read(page, sheet="1").columns == ("Menu",)


@pytest.mark.parametrize(
    "page",
    [
        "<table><tr><th>Name<th>Age<tr><td><div>Ann<td><i>3<tr><td>Bob<td>4</table>",
        "<html><body></body></html><table><th>Name<th>Age<tr><td>Ann<td>3<tr><td>Bob<td>4</table>",
        "<table><thead><tr><th rowspan=2>Name<th>Age<tbody><tr><td>Ann<td>3<tr><td>Bob<td>4</table>",
        "<table><thead><tr><th>Name<th>Age<tbody><tr><th>Ann<th>3<tr><th>Bob<th>4</table>",
        "<table><tr><th>Name<th>Age<tr><td hidden>17<td>Ann<td>3<tr><td hidden>18<td>Bob<td>4</table>",
        "<table><thead><tr><th>Name<th>Age<select><option>All</select><tr hidden><th>x<th>y"
        "<tbody><tr><td>Ann<td>3<tr><td>Bob<td>4</table>",
        "<table><tr><th hidden>Id<th>Name<th>Age<tr><td>Ann<td>3<tr><td>Bob<td>4</table>",
        "<table><tr><th>Name<th>Age<tr><td>Ann<td>3<tr><td>Bob<td>4<tbody hidden><tr><td>Cy<td>5</table>",
        "<table><tr><th>Name<th>Age<template><tr><td>Cy<td>5</template><tr><td>Ann<td>3<tr><td>Bob<td>4</table>",
        "<style>table .h, td:nth-child(9) {display:none} .menu td, td:hover {display:none}</style>"
        "<table><tr><th>Name<th class=h>Cost<th>Age<tr><td>Ann<td class=h>1<td>3<tr><td>Bob<td class=h>2<td>4</table>",
        "<style>.a{display:none} @media (min-width:9em){.a{display:table-cell} .b{display:none}}</style>"
        "<table><tr><th class=a>Name<th class=b>Age<tr><td class=a>Ann<td class=b>3<tr><td>Bob<td>4</table>",
    ],
)
def test_pages_that_show_the_same_table(page):
    assert flat(read(page)) == PEOPLE


def test_a_span_of_0_reaches_the_end_of_its_section():
    page = "<table><tr><th>Area<th>Town<tbody><tr><td rowspan=0>N<td>Ayle<tr><td>Bree<tbody><tr><td>S<td>Cove</table>"
    assert flat(read(page)) == "Area,Town/N,Ayle/N,Bree/S,Cove"


def test_a_lone_hidden_or_struck_cell_is_blank_unless_it_is_asked_for():
    page = "<table><tr><th>Name<th>Age<th>Pet<tr><td>Ann<td hidden>3<td>Cat<tr><td>Bob<td>4<td><s>Hen</s></table>"
    assert flat(table := read(page)) == "Name,Age,Pet/Ann,,Cat/Bob,4,"
    assert noted(table, "hidden cells", "--keep-hidden") and noted(table, "struck cells", "--keep-hidden")
    assert flat(read(page, keep_hidden=True)) == "Name,Age,Pet/Ann,3,Cat/Bob,4,Hen"


def test_links():
    table = read("|Name|Manual|\n|-|-|\n|[Drill](d.html)|[Open](d.pdf)|\n|[Saw](s.html)|[Open](s.pdf)|")
    assert flat(table) == "Name,Manual/Drill,Open (d.pdf)/Saw,Open (s.pdf)"
    assert noted(table, "without their addresses")
    assert read("|Name|Site|\n|-|-|\n|Drill|<https://example.com/>|").notes == []


def test_rows_keep_their_lines_in_a_long_page():
    table = read("<html>" + "\n" * 70_000 + "<table><tr><th>Name\n<tr><td>Ann\n<tr\n><td>Bob</table>")
    assert next(table.source.batches()).lines == [70_002, 70_003]


def test_a_page_that_cannot_be_read_to_its_end_is_refused():
    with pytest.raises(TableError, match="left open"):
        read("<table>" + "<tr><td><div>a" * 1000)


def test_html_names_its_own_encoding():
    page = '<html><meta charset="koi8-r"><table><tr><th>Имя<tr><td>Я</table>'
    assert flat(read(page.encode("koi8_r"))) == "Имя/Я"


@pytest.mark.parametrize(
    "text",
    [
        "| Name | Age |\n|:--|--:|\n| **Ann** | 3 |\n| [Bob](bob.md) | `4` |\n\nMore words.\n",
        "Some words.\nName | Age\n--- | ---\nAnn | 3\nBob | 4\n# Next",
        "+------+-----+\n| Name | Age |\n+------+-----+\n| Ann  |   3 |\n| Bob  |   4 |\n+------+-----+\n2 rows in set",
        "      Name | Age \n-----------+-----\n Ann       |   3\n Bob       |   4\n(2 rows)\n",
        "db=# table people;\n      Name | Age \n-----------+-----\n Ann       |   3\n Bob       |   4\n",
        "<details>\n|Name|Age|\n|-|-|\n|Ann|3|\n|Bob|4|\n</details>",
        "> |Name|Age|\n> |-|-|\n> |Ann|3|\n> |Bob|4|\n",
        "- Item\n\n  |Name|Age|\n  |-|-|\n  |Ann|3|\n  |Bob|4|\n- Next",
        "```markdown\n|Name|Age|\n|-|-|\n|Ann|3|\n|Bob|4|\n```",
        "```\n|a|b|c|\n|-|-|-|\n|1|2|3|\n|4|5|6|\n```\n\n|Name|Age|\n|-|-|\n|Ann|3|\n|Bob|4|\n",
    ],
)
def test_pipe_tables(text):
    assert flat(read(upload(text.encode(), "people.md"))) == PEOPLE


def test_a_line_with_no_pipe_is_a_row():
    assert flat(read("Name | Age\n-|-\nAnn | 3\nCy\nBob | 4")) == "Name,Age/Ann,3/Cy,/Bob,4"


def test_markdown_heading_and_escapes():
    table = read("# Signs\n\n| Sign | Name |\n|---|---|\n| a \\| b | snake_case_name |\n| 2 * 3 | List<S> |\n")
    assert (list(table), table.caption) == ([("a | b", "snake_case_name"), ("2 * 3", "List<S>")], "Signs")
    with pytest.raises(TableError, match="Line 3 has 3 cells"):
        read("| a | b |\n|---|---|\n| x | y | z |\n")
