import json
import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

import rowtell
from rowtell.render.renderer import Renderer, Style
from tests.tables import assert_faithful, made_plans, tables

styles = st.builds(Style, brief=st.sampled_from([False, False, True]), vary=st.none() | st.integers(0, 3))


def check(plan, table, style):
    renderer = Renderer(plan, table.columns, table.decimal, style)
    (batch,) = table.source.batches()
    described = renderer.descriptions(batch)
    for description, row in zip(described, table, strict=True):
        assert_faithful(description, dict(zip(table.columns, row, strict=True)))
        assert style.brief or all(omission.reason != "not_chosen" for omission in description.omitted)
    assert list(renderer.texts(batch)) == [description.text for description in described]
    assert list(renderer.json_lines(batch)) == [json.dumps(d.to_dict(), ensure_ascii=False) for d in described]
    fresh = pickle.loads(pickle.dumps(renderer))
    alone = [fresh.descriptions(batch.cut(row, row + 1))[0] for row in reversed(range(len(batch)))]
    assert alone[::-1] == described
    assert [fresh.json_lines(batch.cut(row, row + 1))[0] for row in range(len(batch))] == renderer.json_lines(batch)
    return described


@settings(max_examples=150)
@given(tables(), styles)
def test_any_table_is_planned_and_described_faithfully(table, style):
    plan = rowtell.plan(table, model="none", cache=False)
    assert rowtell.Plan.from_toml(plan.to_toml()) == plan
    assert all(span.kind != "formatted" for row in check(plan, table, style) for span in row.spans)


@settings(max_examples=300)
@given(made_plans(), styles)
def test_any_plan_is_followed_faithfully(made, style):
    check(*made, style)


def test_a_wide_sparse_table_is_never_cut_and_its_forms_stay_bounded(monkeypatch):
    monkeypatch.setattr("rowtell.render.passages._FORMS_IN_ALL", 0)
    rows = [
        {f"m{at}": f"{row}.{at}" if row * 2654435761 >> at % 29 & 1 else "" for at in range(80)} for row in range(150)
    ]
    table = rowtell.read_table(rows)
    plan = rowtell.Plan({}, sentences=tuple(table.columns[at : at + 4] for at in range(0, 80, 4)))
    check(plan, table, Style())
    renderer = Renderer(plan, table.columns)
    renderer.texts(next(table.source.batches()))
    assert max(map(len, renderer._passages)) <= 64
