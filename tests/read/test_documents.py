import json

import pytest

from rowtell.errors import TableError
from tests.read.helpers import cells, flat, noted, read, upload

PEOPLE = "Name,Age/Ann,3/Bob,4"
RECORDS = [{"Name": "Ann", "Age": 3}, {"Name": "Bob", "Age": 4}]


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        [{"Name": "Ann", "Age": 3.0}, {"Age": 4.0, "Name": "Bob"}],
        [["Name", "Age"], ["Ann", 3], ["Bob", 4]],
        {"count": 2, "result": {"items": RECORDS}},
        {"schema": {"fields": [{"name": "Name"}]}, "data": RECORDS},
        {"columns": ["Name", "Age"], "index": [0, 1], "data": [["Ann", 3], ["Bob", 4]]},
        {"Name": ["Ann", "Bob"], "Age": [3, 4]},
        {"Name": {"0": "Ann", "1": "Bob"}, "Age": {"0": 3, "1": 4}},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_shapes(document, indent):
    assert flat(read(json.dumps(document, indent=indent))) == PEOPLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": 1, "b": [1, 2]}', [["a", "b"], ["1", "1, 2"]]),
        ('{"ann": {"age": 3}, "bob": {"age": 4}}', [["key", "age"], ["ann", "3"], ["bob", "4"]]),
        ('[{"a": 0.10, "b": 12345678901234567890}]', [["a", "b"], ["0.10", "12345678901234567890"]]),
        ('[{"a": 5.0}, {"a": 4.7}, {"a": NaN}]', [["a"], ["5.0"], ["4.7"], [None]]),
        ('[{"at": null}, {"at": {"city": "Oslo"}}]', [["at.city"], [None], ["Oslo"]]),
        ('[{"a": 1, "a": 2}]', [["a", "a 2"], ["1", "2"]]),
        ('{\n"a": 1\n}\n{\n"a": 2\n}', [["a"], ["1"], ["2"]]),
    ],
)
def test_json_values(text, expected):
    assert cells(read(text)) == expected


def test_json_lines_keep_late_keys_and_their_lines():
    table = read('{"a": 1}\n\n' + '{"a": 2}\n' * 2500 + '{"b": 3}\n')
    assert table.columns == ("a", "b")
    assert list(table)[-1] == (None, "3")
    assert list(table.source.batches())[-1].lines[-1] == 2503


def test_bad_json():
    for text, message in (
        ('[{"a": 1},]', "Take the comma out"),
        ('[{"a": 1}, {"a', "cut short"),
        ('{"a": 1}\n{"a": }\n', "Line 2.*--skip-bad-rows"),
        ('[{"a": 1}, 2]', "Row 2"),
        ("[" * 100_000, "nested more than"),
        ('{"a":' * 100 + "1" + "}" * 100, "nested more than"),
    ):
        with pytest.raises(TableError, match=message):
            read(text)
    table = read('{"a": 1}\n{"a": }\n{"a": 3}\n', skip_bad_rows=True)
    assert flat(table) == "a/1/3"
    assert noted(table, "line 2")


def test_html():
    page = """<!doctype html><title>Site</title><table><tr><td>Menu</table>
    <table><caption>Hotel rates</caption>
    <thead><tr><th rowspan=2>Region<th colspan=2>Rate<tr><th>Low<th>High</thead>
    <tr><td rowspan=2>Coast<sup class="reference">[1]</sup><td>1<td><span style="display:none">002</span>2
    <tr><td>3<script>x()</script><td>4
    <tr hidden><td>Old<td>0<td>0
    <tr><td>Hills<br>&amp; <b>dales</b><td>5<td>6
    <tfoot><tr><td>Total<td>9<td>12</table>"""
    table = read(upload(page.encode(), "export.xls"))
    assert flat(table) == "Region,Rate Low,Rate High/Coast,1,2/Coast,3,4/Hills & dales,5,6"
    assert (table.caption, table.sheets) == ("Hotel rates", ("Table 1", "Hotel rates"))
    assert read(page, sheet="1").columns == ("Menu",)


def test_html_names_its_own_encoding():
    page = '<html><meta charset="koi8-r"><table><tr><th>Имя<tr><td>Я</table>'
    assert flat(read(page.encode("koi8_r"))) == "Имя/Я"


@pytest.mark.parametrize(
    "text",
    [
        "| Name | Age |\n|:--|--:|\n| **Ann** | 3 |\n| [Bob](bob.md) | `4` |\n\nMore words.\n",
        "Name | Age\n--- | ---\nAnn | 3\nBob | 4",
        "+------+-----+\n| Name | Age |\n+------+-----+\n| Ann  |   3 |\n| Bob  |   4 |\n+------+-----+\n",
        " Name | Age \n------+-----\n Ann  |   3\n Bob  |   4\n(2 rows)\n",
        "Name|Age\nAnn|3\nBob|4\n",
    ],
)
def test_pipe_tables(text):
    assert flat(read(text)) == PEOPLE


def test_markdown_heading_and_escapes():
    table = read("# Signs\n\n| Sign | Name |\n|---|---|\n| a \\| b | snake_case_name |\n| 2 * 3 | <unknown> |\n")
    assert (list(table), table.caption) == ([("a | b", "snake_case_name"), ("2 * 3", "<unknown>")], "Signs")
    with pytest.raises(TableError, match="Line 3 has 3 cells"):
        read("| a | b |\n|---|---|\n| x | y | z |\n")
