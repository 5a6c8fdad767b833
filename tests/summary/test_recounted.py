"""Every fact of seeded random tables is worked out again by another engine."""

import csv
import io
from collections import Counter
from dataclasses import replace

import pytest

from rowtell.api.summaries import summarize
from rowtell.summary import queries
from tests.summary.random_tables import table
from tests.summary.recount import KINDS, Recount

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")

SEEDS = range(240)


def summary_of(header, rows, **options):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return summarize(io.BytesIO(text.getvalue().encode()), header_rows=1, decimal=".", length="long", **options)


def test_no_fact_of_a_random_table_is_wrong():
    seen = Counter()
    for seed in SEEDS:
        header, rows = table(seed)
        options = (
            {0: {"by": "Region"}, 1: {"where": "Region <> 'North'"}}.get(seed % 7, {}) if "Region" in header else {}
        )
        recount = Recount(header, rows)
        for statement in summary_of(header, rows, **options):
            seen[statement.kind] += 1
            try:
                recount.check(statement)
            except AssertionError as error:
                raise AssertionError(f"Seed {seed}: {statement}") from error
    assert set(seen) == KINDS


def test_the_recount_catches_a_wrong_figure_in_the_text_or_the_value():
    header, rows = ["Name", "Sales"], [(name, sales) for sales, name in enumerate("ABCDEF", 10)]
    total = next(statement for statement in summary_of(header, rows) if statement.kind == "total")
    Recount(header, rows).check(total)
    for wrong in (
        replace(total, text=total.text.replace("75", "76")),
        replace(total, value=total.value | {"median": 12}),
    ):
        with pytest.raises(AssertionError):
            Recount(header, rows).check(wrong)


def test_rows_kept_on_disk_and_medians_found_by_buckets_give_the_same_summary(monkeypatch):
    expected = [str(summary_of(*table(seed))) for seed in range(16)]
    monkeypatch.setattr(queries, "_BYTES_HELD", 0)
    monkeypatch.setattr(queries, "_VALUES_SORTED", 2)
    monkeypatch.setattr(queries, "_BUCKETS", 3)
    assert str(expected).count("a median of") > 5
    assert [str(summary_of(*table(seed))) for seed in range(16)] == expected
