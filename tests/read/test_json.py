import json

import pandas as pd
import polars as pl
import pytest

from rowtell.errors import TableError
from tests.read.helpers import cells, flat, noted, read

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
        ('{"columns": ["a", "b"], "data": []}', [["a", "b"]]),
        ('[{"a.b": 1, "a": {"b": 2}}]', [["a.b", "a.b 2"], ["1", "2"]]),
        ('{"a": [], "b": []}', [["a", "b"]]),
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


def test_sparse_records_keep_each_value_under_its_key():
    records = [{f"k{(at * step) % 2000}": f"{at}x{step}" for step in (1, 7, 31)} for at in range(5000)]
    table = read(json.dumps(records))
    frame = pl.concat(batch.frame for batch in table.source.batches())
    columns = zip(table.columns, frame, strict=True)
    found = {(at, name, column[at]) for name, column in columns for at in column.is_not_null().arg_true()}
    assert found == {(at, key, value) for at, record in enumerate(records) for key, value in record.items()}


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


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
@pytest.mark.parametrize("labels", [["Ann", "Bob", "Cy"], ["ann", "bob", "cy"], [1001, 1002, 1003]])
def test_pandas_labels_stay_rows(orient, labels):
    frame = pd.DataFrame({"age": [30, 41, 25], "city": ["Leeds", "York", "Bath"]}, labels)
    assert list(read(frame.to_json(orient=orient))) == [tuple(map(str, row)) for row in frame.itertuples()]


def test_keyed_values_that_could_go_either_way_are_reported():
    table = read('{"age": {"Ann": 30, "Bob": 41}, "height": {"Ann": 170, "Bob": 182}}')
    assert flat(table) == "key,age,height/Ann,30,170/Bob,41,182"
    assert noted(table, "--transpose")
    assert flat(read('{"UK": {"2020": 1, "2021": 2}, "FR": {"2020": 3, "2021": 4}}')) == "key,2020,2021/UK,1,2/FR,3,4"
    assert flat(read('{"ann": {"city": "Ely", "job": "vet"}, "bob": {"city": "Rye"}}')).startswith("key,city,job/ann")


def test_a_list_of_objects_is_one_cell_that_reads_as_a_list():
    items = [{"name": "lamp", "qty": 2}, {"qty": 1, "name": "rug"}, {"name": "hook"}]
    orders = [{"order": "A1", "items": items}, {"order": "A2", "items": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]}]
    assert list(read(json.dumps({"shop": "Quay", "orders": orders}))) == [
        ("A1", "lamp (qty: 2), rug (qty: 1), hook"),
        ("A2", "x: 1, y: 2; x: 3, y: 4"),
    ]


def test_half_a_surrogate_pair_is_replaced():
    assert flat(read('[{"a\\ud800": "b\\udc00"}]')) == flat(read([{"a\ud800": "b\udc00"}])) == "a\ufffd/b\ufffd"
