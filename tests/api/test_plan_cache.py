from dataclasses import replace
from pathlib import Path

import pytest

import rowtell
from rowtell import Plan
from rowtell.models.folder import ModelFolder
from rowtell.planner import cache
from rowtell.planner.options import PlanOptions
from rowtell.plans import ColumnPlan
from tests.tables import PETS

TABLE = PETS.encode()


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("ROWTELL_CACHE", str(tmp_path / "cache"))
    return lambda: sorted((tmp_path / "cache").glob("plans/*"))


def test_a_table_seen_before_takes_its_stored_plan(stored):
    made = rowtell.plan(TABLE, model="none")
    replace(made, noun="marker").save(stored()[0])
    assert rowtell.plan(TABLE, model="none").noun == "marker"
    assert rowtell.plan(TABLE, model="none", cache=False) == made


def test_no_cache_stores_nothing(stored):
    rowtell.describe(TABLE, model="none", cache=False)
    assert not stored()


def test_all_that_shapes_a_plan_is_in_its_key(stored, tmp_path, monkeypatch):
    for name, phrase in {"a": "weighs {}", "b": "tips {}"}.items():
        Plan({"Weight (kg)": ColumnPlan(phrase)}).save(tmp_path / f"{name}.toml")
    variants = [
        (TABLE, {}),
        (TABLE.replace(b"Species", b"Breed"), {}),
        (TABLE.replace(b"dog", b"fox"), {}),
        (TABLE, {"caption": "Zoo"}),
        (TABLE, {"missing": ["eel"]}),
        (TABLE, {"subject": "none"}),
        (TABLE, {"noun": "beast"}),
        *((TABLE, {"corrections": tmp_path / f"{name}.toml"}) for name in "ab"),
        *((TABLE, {"dictionary": [{"column": "Species", "meaning": meaning}]}) for meaning in ("breed", "kind")),
    ]
    for source, options in variants * 2:
        rowtell.plan(source, model="none", **options)
    assert len(stored()) == len(variants)
    monkeypatch.setattr(cache, "_planner_version", lambda: "another")
    rowtell.plan(TABLE, model="none")
    assert len(stored()) == len(variants) + 1


def test_the_model_is_in_the_key(stored):
    for files, config in [("a", "x"), ("b", "x"), ("a", "y"), ("a", "x")]:
        folder = ModelFolder(Path(), "phrases", {"base": config}, {"adapter": files})
        cache.cached_plan(rowtell.read_table(TABLE), PlanOptions(), folder, lambda: Plan({}))
    assert len(stored()) == 3


def test_options_of_one_run_never_reach_the_cache(stored):
    rowtell.plan(TABLE, model="none", tidy=True, columns="Species")
    assert rowtell.plan(TABLE, model="none") == rowtell.plan(TABLE, model="none", cache=False)


def test_a_fallback_plan_is_never_stored(stored):
    cache.cached_plan(rowtell.read_table(TABLE), PlanOptions(), None, lambda: Plan({}, fallback=True))
    assert not stored()


def test_a_damaged_or_unwritable_cache_costs_only_time(stored, tmp_path, monkeypatch):
    made = rowtell.plan(TABLE, model="none")
    stored()[0].write_bytes(b"\xff not a plan")
    assert rowtell.plan(TABLE, model="none") == made == Plan.load(stored()[0])
    monkeypatch.setenv("ROWTELL_CACHE", str(stored()[0]))
    assert rowtell.plan(TABLE, model="none") == made


def test_the_cache_is_bounded(stored, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_PLANS", 2)
    for noun in "abcd":
        rowtell.plan(TABLE, model="none", noun=noun)
    assert len(stored()) == 2
