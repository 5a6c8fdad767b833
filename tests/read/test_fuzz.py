"""Whatever the input, only Rowtell's own errors come out, and a table that does come out is sound."""

import io
import json
import random
import zipfile
from pathlib import Path

import pytest

from rowtell.errors import RowtellError
from rowtell.read.formats import delimited
from tests.read.helpers import read

ROUNDS = 600
CELLS = [
    *(
        "",
        "",
        "",
        " ",
        "Name",
        "Ann",
        "x y",
        "1",
        "2",
        "3",
        "2019",
        "2020",
        "3,5",
        "-",
        "NA",
        "kg",
        "(m)",
        "Total",
        "Mean",
    ),
    *(
        "Source: us",
        "Date:",
        "# c",
        "#",
        "*",
        '"',
        '"a',
        'a"',
        "\0",
        "\xa0",
        "\u2003",
        "2024-01-05",
        "1e9",
        "é",
        "\\",
        ":",
    ),
]
OPTIONS = [
    *(
        {},
        {},
        {},
        {},
        {"header_line": 2},
        {"header_rows": 0},
        {"header_rows": 2},
        {"header_rows": 9},
        {"quote": "none"},
    ),
    *(
        {"names": ("a", "b")},
        {"skip_bad_rows": True},
        {"keep_totals": True},
        {"keep_notes": True},
        {"delimiter": "space"},
    ),
]
TAGS = (
    "<table> </table> <tr> </tr> <td> <th> </td> <thead> <tfoot> <caption> </caption> <h1> <script> <!-- <![ &#x <br>"
)


def check(data, **options):
    try:
        table = read(data, **options)
        rows = list(table)
    except RowtellError as error:
        assert "\n" not in str(error)
        return False
    except Exception as error:
        raise AssertionError(f"{data[:600]!r} with {options}") from error
    assert len(set(table.columns)) == len(table.columns) > 0
    assert all(len(row) == len(table.columns) for row in [*rows, *table.sample])
    return True


def grid(chance):
    width = chance.randint(1, 5)
    return [chance.choices(CELLS, k=chance.choice([width] * 5 + [0, 1, 6])) for _ in range(chance.randint(0, 8))]


def text(chance):
    return "\n".join(map(chance.choice(",,;\t|").join, grid(chance)))


def markdown(chance):
    rows = [f"|{'|'.join(row)}|" for row in grid(chance)]
    return "\n".join([*rows[:1], chance.choice(["|--|--|", "--+--"]), *rows[1:]])


def html(chance):
    def cell(text):
        stray = chance.choice(TAGS.split()) if chance.random() < 0.05 else ""
        spans = f"rowspan={chance.choice('11112')} colspan={chance.choice('111130')}"
        return f"<{chance.choice(['td', 'td', 'td', 'th'])} {spans}>{text}{stray}"

    return "<table>" + "".join(
        f"<tr{chance.choice([''] * 9 + [' hidden'])}>{''.join(map(cell, row))}" for row in grid(chance)
    )


def document(chance):
    def value(depth):
        kind = chance.random()
        if depth == 0 or kind < 0.2:
            return chance.choice([None, 1, 2.0, 1e300, True, "a", "", "\ud800"])
        items = [value(depth - 1) for _ in range(chance.randint(0, 3))]
        keys = chance.choices(["a", "b", "a.b", "0", "", "columns", "data", "index"], k=len(items))
        return items if kind < 0.55 else dict(zip(keys, items, strict=True))

    return "\n".join(json.dumps(value(3)) for _ in range(chance.choice([1, 1, 2])))


@pytest.mark.parametrize(
    ("make", "format"), [(text, "csv"), (markdown, "markdown"), (html, "html"), (document, "json")]
)
def test_random_layouts(make, format):
    chance = random.Random(1)
    opened = [check(make(chance), input_format=format, **chance.choice(OPTIONS)) for _ in range(ROUNDS)]
    assert sum(opened) > ROUNDS / 4


def test_random_layouts_of_long_files(monkeypatch):
    monkeypatch.setattr(delimited, "SMALL_TEXT", 0)
    chance = random.Random(2)
    assert sum(check(text(chance), **chance.choice(OPTIONS)) for _ in range(ROUNDS)) > ROUNDS / 4


@pytest.mark.parametrize("name", ["merged.xlsx", "number-formats.xlsx"])
def test_damaged_workbooks(name):
    chance, opened = random.Random(3), []
    source = zipfile.ZipFile(Path(__file__).parents[1] / "inputs" / name)
    parts = {part: source.read(part) for part in source.namelist() if "theme" not in part}
    for _ in range(ROUNDS // 4):
        part = chance.choice([part for part in parts if part.startswith("xl/")] + ["xl/worksheets/sheet1.xml"] * 4)
        pieces = parts[part].split(b'"')
        pieces[chance.randrange(1, len(pieces), 2)] = chance.choice(
            [b"", b"0", b"-1", b"A0", b"s", b"9", b"D9:A1", b"inf"]
        )
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for one, content in (parts | {part: b'"'.join(pieces)}).items():
                archive.writestr(one, content)
        opened.append(check(file.getvalue()))
    assert any(opened)
    assert not all(opened)
