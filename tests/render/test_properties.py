import json
import pickle
import re
from dataclasses import replace
from functools import reduce

from hypothesis import given, settings
from hypothesis import strategies as st

import rowtell
from rowtell.language import Language
from rowtell.planner.findings import check_plan
from rowtell.plans.column import KINDS
from rowtell.plans.template import references
from rowtell.render.formats import already_tidy, cell_format
from rowtell.render.renderer import Renderer, Style
from rowtell.table import Batch
from tests.tables import assert_faithful, made_plans, tables

styles = st.builds(Style, brief=st.sampled_from([False, False, True]), vary=st.none() | st.integers(0, 3))


def check(plan, table, style):
    renderer = Renderer(plan, table, style)
    (batch,) = table.source.batches()
    described = renderer.descriptions(batch)
    for description, row in zip(described, table, strict=True):
        assert_faithful(description, dict(zip(table.columns, row, strict=True)))
    assert list(renderer.texts(batch)) == [description.text for description in described]
    assert renderer.fill(batch).characters() == sum(len(description.text) for description in described)
    assert list(renderer.json_lines(batch)) == [json.dumps(d.to_dict(), ensure_ascii=False) for d in described]
    fresh, last = pickle.loads(pickle.dumps(renderer)), len(batch) - 1
    assert fresh.descriptions(batch.cut(last, last + 1)) == described[-1:]
    return described


@settings(max_examples=60)
@given(tables(), styles)
def test_any_table_is_planned_and_described_faithfully(table, style):
    plan = rowtell.plan(table, cache=False)
    assert rowtell.Plan.from_toml(plan.to_toml()) == plan
    check(plan, table, style)


@settings(max_examples=150)
@given(made_plans(), styles)
def test_any_plan_is_followed_faithfully(made, style):
    plan, table = made
    described = check(plan, table, style)
    with_choices = [text for text in plan.sentences if isinstance(text, str) and "?" in text]
    excused = {column for text in with_choices for name in references(text) for column in plan.inputs(name)}
    excused |= {name for name, column in plan.columns.items() if column.quiet}
    unsaid = {omission.column for row in described for omission in row.omitted if omission.reason == "not_chosen"}
    assert style.brief or unsaid <= excused


@settings(max_examples=50)
@given(made_plans())
def test_any_plan_can_be_grouped_and_checked(made):
    plan, table = replace(made[0], group_by=made[1].columns[:1]), made[1]
    keys = [row[0] for row in table]
    starts = [key is None or at == 0 or key != keys[at - 1] for at, key in enumerate(keys)]
    described = Renderer(plan, table).descriptions(next(table.source.batches()))
    assert [bool(row.text) for row in described] == starts
    assert check_plan(plan, table).rows == sum(starts)


def test_a_sentence_with_more_blanks_than_one_key_holds():
    rows = [
        {f"m{at}": f"{row}.{at}" if (row * 2654435761 >> at % 29) & 1 else "" for at in range(80)} for row in range(60)
    ]
    table = rowtell.read_table(rows)
    check(rowtell.Plan(sentences=(table.columns,)), table, Style())


def test_a_large_batch_is_worded_like_its_rows():
    cells = ["1", "0", "", "yes", "eight", "Inc.", "終。", "2.5"]
    table = rowtell.read_table({name: cells[at:] * 2000 + ["1"] * 2000 * at for at, name in enumerate("abc")})
    columns = {"c": rowtell.ColumnPlan("has {} rooms", "plain", "number", values={"0": "no"})}
    renderer = Renderer(rowtell.Plan(columns, sentences=("{b?Yes|No}.", "It is a {a}.", ("c",))), table)
    batch = reduce(Batch.followed_by, table.source.batches())
    assert len(batch) == 16_000
    assert renderer.json_lines(batch)[:200].to_list() == renderer.json_lines(batch.cut(0, 200)).to_list()


def test_nearly_blank_columns_are_worded_like_full_ones():
    cells = ["1", "0", "yes", "eight", "Inc.", "終。", "2.5", "1/2", "2024-01-05", "May", "{x}"]
    kinds = ("number", "date", "flag", "text")
    names = [f"c{at}" for at in range(12)]
    rows = [
        {name: cells[(row + at) % 11] if row % 60 == at else "" for at, name in enumerate(names)} for row in range(660)
    ]
    table = rowtell.read_table([{"id": f"R{at}", **row} for at, row in enumerate(rows)], header_rows=1)
    phrases = ("has {} rooms", "has a {}", "is on|is off", "is \\{{}\\}")
    columns = {name: rowtell.ColumnPlan(phrases[at % 4], "plain", kinds[at % 4]) for at, name in enumerate(names)}
    renderer = Renderer(rowtell.Plan(columns, subject=("id",)), table)
    (batch,) = table.source.batches()
    texts = renderer.texts(batch)
    assert [texts[0], texts[61], texts[362], texts[547]] == [
        "R0 has 1 room.",
        "R61 has c1 recorded as 1/2.",
        "R362 is off.",
        "R547 is {Inc.}.",
    ]
    filled = batch.filter(batch.places["row"] % 60 <= 12)
    full = reduce(Batch.followed_by, [filled] * 20)
    assert renderer.json_lines(full)[: len(filled)].to_list() == (
        renderer.json_lines(batch).filter(batch.places["row"] % 60 <= 12).to_list()
    )


def test_a_renderer_of_a_very_long_sentence_can_be_pickled_after_use():
    table = rowtell.read_table([{f"m{at}": f"v{at}" for at in range(1500)}])
    check(rowtell.Plan(sentences=(table.columns,)), table, Style())


@settings(max_examples=300)
@given(st.data(), st.sampled_from(KINDS), st.sampled_from(".,"), st.sampled_from(["en", "de"]))
def test_tidying_changes_no_cell_that_is_passed_over_as_tidy(data, kind, decimal, code):
    column, language = rowtell.ColumnPlan(kind=kind), Language(code)
    tidied = cell_format(column, True, decimal, language)
    if pattern := already_tidy(column, decimal, language):
        near = ["12.0", "12,0", "1200", "+5", ".5", "0.73199999", "a &amp; b", "2024-01-05 00:00", "1/2/2024 0:00:00.0"]
        cells = [
            data.draw(st.from_regex(pattern, fullmatch=True)),
            *(cell for cell in near if re.search(pattern, cell)),
        ]
        assert list(map(tidied, cells)) == cells
