import io
import json
import re

import pytest

import rowtell
from tests.summary.random_tables import NAMES, table
from tests.summary.recount import Recount

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")

SIZES = (90, 80, 80, 70, *range(10, 26))
STATES = [{"State": name, "Population": size} for name, size in zip(NAMES, SIZES, strict=False)]


def test_a_notable_row_gets_its_place_among_all_the_rows_and_ties_share_one():
    plain, ranked = (
        list(rowtell.describe(STATES, rows="1-4", standing=standing).texts()) for standing in (False, True)
    )
    assert [text.removeprefix(start) for start, text in zip(plain, ranked, strict=True)] == [
        " Of the 20 states, Alkar has the highest population.",
        " Of the 20 states, Alkas has the joint second highest population.",
        " Of the 20 states, Alkat has the joint second highest population.",
        "",
    ]


def test_every_output_agrees_and_the_place_has_a_span():
    described, output = rowtell.describe(STATES, standing=True), io.BytesIO()
    described.write(output, "jsonl")
    assert [json.loads(line) for line in output.getvalue().splitlines()] == [one.to_dict() for one in described]
    assert [one.text for one in described] == list(described.texts())
    first = next(iter(described))
    span = first.spans[-1]
    assert (first.text[span.start : span.end], span.kind, span.columns) == ("highest", "computed", ("Population",))


def test_places_in_random_tables_are_those_of_sql_rank():
    checked = 0
    for header, rows in map(table, range(0, 280, 4)):
        if "Sales" not in header or not rows:
            continue
        recount = Recount(header, rows)
        for row in rowtell.describe([dict(zip(header, row, strict=True)) for row in rows], standing=True):
            for joint, place, end in re.findall(r"the (joint )?(second |third )?(highest|lowest) sales", row.text):
                order = "DESC" if end == "highest" else "ASC"
                ranks = f"SELECT rowid AS row, rank() OVER (ORDER BY Sales {order}), count(*) OVER (PARTITION BY Sales)"
                ranks += " FROM t WHERE Sales IS NOT NULL AND Name <> 'Subtotal'"
                _, rank, tied = recount.database.execute(f"SELECT * FROM ({ranks}) WHERE row = ?", [row.row]).fetchone()
                assert (("", "second ", "third ")[rank - 1], tied > 1) == (place, bool(joint))
                checked += 1
    assert checked > 20


def test_a_stream_that_cannot_be_read_again_says_so():
    with pytest.raises(rowtell.RowtellError, match="Save it to a file"):
        list(rowtell.describe(({"Name": f"n{at}", "Sales": at} for at in range(120_000)), standing=True))
